#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include <lagline/pipeline/alone.hpp>
#include <lagline/simulation/cost.hpp>
#include <lagline/simulation/simulator.hpp>

namespace lagline {

/// How `simulate` runs a scenario.
struct Run {
  Duration from{};               ///< Statistics drop all that came before.
  std::optional<Duration> to{};  ///< Takes the place of the horizon.
  /// Is told the share of the run that is done, about once in a million transactions. False cancels, with an `Error`.
  std::function<bool(double)> progress{};
  /// `observe` gets a snapshot at `from`, and at this many even steps after it.
  std::size_t samples = 0;
  std::function<void(const Snapshot&)> observe{};  ///< See `samples`.
  OnApplied on_applied{};     ///< Is called for each transaction that a Target commits, from time 0.
  bool targets_only = false;  ///< The snapshots of `observe` leave out the processes, which is quicker.
};

/// Runs a scenario to its horizon.
Results simulate(const Scenario& scenario, const Run& run = {});

/// Runs a graph with no faults.
Results simulate(Graph graph, Duration horizon);

/// Runs one stage alone. What leaves it is applied at once, at a Target named `out`.
template <Serves S>
Results simulate(const S& stage, const Flow& flow, Duration horizon) {
  return simulate(alone(stage, flow), horizon);
}

/// Runs one stage alone on recorded transactions.
template <Serves S>
Results simulate(const S& stage, const std::vector<Recorded>& txns, Duration horizon) {
  return simulate(alone(stage, txns), horizon);
}

}  // namespace lagline

#ifndef LAGLINE_COMPILED
#include <lagline/simulation/simulate.ipp>
#endif
