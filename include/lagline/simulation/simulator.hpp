#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/core/indirect.hpp>
#include <lagline/pipeline/assumptions.hpp>
#include <lagline/pipeline/layout.hpp>
#include <lagline/pipeline/set.hpp>
#include <lagline/simulation/figures.hpp>
#include <lagline/simulation/live.hpp>

namespace lagline {

namespace detail {
class Engine;
class Timeline;
}  // namespace detail

/// A fault's place in `Simulator::scenario().faults`.
enum class FaultId : std::size_t {};

/// How a `Simulator` starts.
struct SimulatorOptions {
  OnApplied on_applied{};  ///< See `Simulator::on_applied`. Given here, it also sees what is applied at time 0.
  /// How many transactions may wait before one stage and still be stored. Beyond that they are written again from the
  /// seed when their turn comes, which takes time and no memory. Results are the same. By default, stages share 32 MB.
  std::optional<std::size_t> stored_backlog{};
};

/// Runs a pipeline, exactly, in continuous time. Results do not depend on the size of the steps, and a copy is an
/// independent future. A call that throws leaves it usable.
class Simulator {
 public:
  /// The scenario's horizon does not bind it.
  explicit Simulator(Scenario scenario, SimulatorOptions options = {});
  /// Runs a graph with no faults.
  explicit Simulator(Graph graph, SimulatorOptions options = {});

  /// The time that it has reached.
  Duration now() const;
  /// With every change that has been made, and every fault that has been injected. The reference stays valid and
  /// current until the simulator is destroyed or assigned to.
  const Scenario& scenario() const;
  /// Under the faults that hold now. It is shared, not copied, and later steps leave it as it is.
  Layout layout() const;

  /// Runs on for `span`.
  void step(Duration span);

  /// Does all that happens up to and including `time`. `proceed` is asked after each batch; false stops early.
  void run_to(Duration time, const std::function<bool()>& proceed = {});

  /// Adds a fault. Its times count from the start of the run; if its start has passed, it begins now.
  FaultId inject(Fault fault);
  /// Ends a fault now.
  void lift(FaultId fault);

  /// Changes a setting from now on: `set("replicat.rpar.appliers", "16")`. One that would remove a timer, or add or
  /// remove a filter, a queue or a kind of transaction, throws `Error`.
  void set(std::string_view path, std::string_view value);

  /// The same in code: `change(rpar, [](auto& stage) { stage.appliers = 16; })`.
  template <class S>
  void change(const Node<S>& node, const std::invocable<S&> auto& edit) {
    change_graph(node, [&](Graph& graph) { edit(graph[node]); });
  }

  /// Has a Source commit a transaction, at `txn.commit` or, if that has passed, now. The Source needs a stream on its
  /// table, if need be at a rate of 0; that gives the size of a row and the number of keys. Without a key, one is
  /// drawn.
  void push(std::string_view source, const Recorded& txn);
  /// Pushes all that `next` gives, as the run needs it. A copy of the simulator gets a copy of the generator.
  void generate(std::string_view source, Generator next);
  /// Has `callback` called for each transaction that a Target commits from now on, in place of any earlier one. Calls
  /// come in batches, so `now()` may be a little ahead. A copy of the simulator calls nobody.
  void on_applied(OnApplied callback);

  /// Starts all peaks, means and counts afresh, as after a warm-up.
  void reset_statistics();

  /// The true lag of a Target, or of one Replicat's path.
  Duration lag(std::string_view name) const;

  /// The lag that `share` of the applied transactions kept within, to 0.8%; none if none was applied.
  std::optional<Duration> lag_quantile(std::string_view name, double share) const;

  /// The figures of a process.
  StageFigures stage(std::string_view name) const;
  /// The figures of a Target.
  TargetFigures target(std::string_view name) const;
  /// The figures of one Replicat's part of its Target.
  PathFigures path(std::string_view replicat) const;

  /// `TargetFigures` for a Target, and `StageFigures` for a process.
  template <class S>
    requires(!std::same_as<typename S::input, Nothing>)
  auto operator[](const Node<S>& node) const {
    if constexpr (std::same_as<typename S::input, Sql>) {
      return target(node);
    } else {
      return stage(node);
    }
  }

  /// What would a restart of this Extract cost now?
  RestartCost restart_cost(std::string_view extract) const;

  /// The figures of every Target.
  std::vector<TargetFigures> targets() const;
  /// All figures now.
  Snapshot snapshot() const;
  /// The same, with the cause of the peak, findings and assumptions.
  Results results() const;

 private:
  void change_graph(std::string_view stage, const std::function<void(Graph&)>& edit);
  const detail::Engine& engine() const;

  std::size_t index(std::string_view name, bool (AnyStage::*fits)() const, std::string_view what) const;

  std::vector<std::size_t> paths_of(std::string_view name) const;

  detail::Indirect<detail::Timeline> timeline_;
};

}  // namespace lagline

#ifndef LAGLINE_COMPILED
#include <lagline/simulation/simulator.ipp>
#endif
