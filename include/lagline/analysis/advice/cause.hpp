#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/time_account.hpp>
#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/estimate/of_layout.hpp>
#include <lagline/analysis/runs/solve.hpp>
#include <lagline/pipeline/layout/build.hpp>

namespace lagline::detail::advice {

/// One account of why a queue grows.
struct Cause {
  std::string account{};            ///< A clause.
  std::string obstacle{};           ///< Why another change at the same stage does not help.
  double weight = 0;                ///< The seconds of lag that it could build, roughly.
  std::vector<TimeShare> shares{};  ///< What the stage's time goes to in the long run.
};

/// Weighs each mechanism that the scenario shows at one stage by the lag that it could build, and gives the heaviest.
class CauseFinder {
 public:
  /// The scenario and its results must outlive it.
  CauseFinder(const Scenario& scenario, const Results& results, const std::string& stage, CapacityCache capacities)
      : scenario_{&scenario},
        results_{&results},
        figures_{&results.stage(stage)},
        stage_{scenario.graph.index(stage)},
        capacities_{std::move(capacities)},
        layout_{build_layout(scenario)},
        shares_{TimeAccount{scenario.graph, layout_, stage_}.add_steady_load().shares()} {}

  Cause find() && {
    weigh_load(estimate_loads(layout_, capacities_).stage(name()));
    for (const Fault& fault : scenario_->faults) weigh_fault(fault);
    weigh_size(largest_at(layout_, stage_));
    weigh_waits(graph().stage(stage_).abilities());
    heaviest_.shares = shares_;
    return std::move(heaviest_);
  }

 private:
  const Graph& graph() const { return scenario_->graph; }
  const std::string& name() const { return figures_->name; }
  const AnyStage* target() const { return target_of(graph(), stage_); }
  std::string other_limit() const { return "that is not what limits " + name(); }
  double stay() const { return figures_->peak_stay.count(); }
  double behind() const { return layout_.stations[*layout_.stages[stage_].entry].backlog; }

  void weigh(Cause cause) {
    if (heaviest_.account.empty() || cause.weight > heaviest_.weight) heaviest_ = std::move(cause);
  }

  /// Weighs a cause that holds from time 0, together with any backlog that it has already built.
  void weigh_with_backlog(Cause cause) {
    if (behind() > 0)
      cause.account = join({"it starts ", in_words(Duration{behind()}), " behind, and ", cause.account});
    cause.weight += behind();
    weigh(std::move(cause));
  }

  Cause overload(const StageEstimate& load, Duration span, const std::string& spent_on) const {
    Cause cause{join({"it is offered ", runs::percent_text(load.utilization), " of what it can do", spent_on}),
                other_limit(), span.count() * (1 - 1 / std::max({1.0, load.effective_utilization, load.utilization}))};
    if (load.hot_key && load.servers > 1 && load.hot_key->utilization >= 1) {
      const std::string key =
          join({"one key of ", load.hot_key->table, " needs ", runs::percent_text(load.hot_key->utilization),
                " of an applier, and cannot use two"});
      cause.account = load.bound_by_key() ? key : join({cause.account, "; ", key});
      if (load.bound_by_key()) cause.obstacle = "the transactions on one key run one at a time";
    } else if (load.utilization < 1 && load.unstable) {
      cause.account += ", but keys, barriers or ordering leave the rest idle";
    } else if (target() != nullptr && load.servers > 1 && target()->abilities().resources.depends_on_load()) {
      cause.account += join({", and appliers slow each other at ", target()->name()});
    }
    return cause;
  }

  void weigh_load(const StageEstimate& load) {
    if (Duration{behind()} > layout_.stations[*layout_.stages[stage_].main].recovery.archive_retention) {
      return weigh_with_backlog({"it needs redo that is no longer kept", "the redo that it needs is gone", infinity});
    }
    if (load.unstable) {
      Cause cause = overload(load, results_->time, shares_text(shares_));
      // Where the appliers have room, a single transaction that explains the stay comes first.
      if (load.utilization < 1) cause.weight = std::min(cause.weight, stay() / 2);
      return weigh_with_backlog(std::move(cause));
    }
    if (behind() > 0)
      weigh_with_backlog({join({"it is ", runs::percent_text(load.utilization), " loaded"}), other_limit()});
    const bool surges = load.peak_utilization >= 1;
    const std::string share = runs::percent_text(std::max(load.utilization, load.peak_utilization));
    // These have no figure of their own, so they explain a stay of which nothing else explains a good part.
    weigh({surges ? join({"at the highest rates it is offered ", share, " of what it can do", shares_text(shares_)})
                  : join({"it is ", share, " loaded, and work reaches it in bursts"}),
           other_limit(), stay() / (surges ? 2 : 20)});
  }

  void weigh_fault(const Fault& fault) {
    const Duration span = std::min(fault.end, results_->time) - fault.start;
    const bool strikes = fault.stage == name() || (target() != nullptr && fault.stage == target()->name());
    if (span <= Duration{} || !strikes) return;
    const std::string when =
        fault_name(fault) + (fault.end == Duration{off} ? " has no end" : " lasts " + in_words(span));
    Cause cause;
    if (fault.halts() || (fault.capacity && fault.capacity->count() == 0)) {
      cause = {when + aftermath(fault, span), join({"nothing passes ", name(), " while the fault lasts"}),
               graph().stage(stage_).takes<Redo>() ? std::max(span.count(), stay() / 2) : span.count()};
    } else if (fault.lock) {
      cause = {when + ", and transactions that need it wait", "an applier waits for as long as the lock is held",
               span.count()};
    } else if (fault.capacity || fault.cost) {
      const Estimate under = estimate_loads(build_layout(*scenario_, scenario_->faults, fault.start), capacities_);
      cause = overload(under.stage(name()), span, {});
      cause.account = join({when, ", during which ", cause.account});
      if (fault.capacity) cause.obstacle = join({"the fault sets the rate of ", name(), " while it lasts"});
    } else {
      return;
    }
    if (fault.start == Duration{}) return weigh_with_backlog(std::move(cause));
    weigh(std::move(cause));
  }

  std::string aftermath(const Fault& fault, Duration span) const {
    if (!figures_->recovery || !fault.halts()) return {};
    if (figures_->status == ProcessStatus::abended && fault.corrupt != true && fault.end < results_->time) {
      return ", and the restart needs redo that is no longer kept";
    }
    const bool rereads = stay() > 1.1 * span.count() && figures_->recovery->peak_open_bytes > Bytes{0};
    return rereads ? ", and the restart must reread redo for open transactions" : "";
  }

  void weigh_size(const LargestTxn& largest) {
    if (largest.origin == nullptr) return;
    const Origin& origin = *largest.origin;
    const int servers = largest.barrier() ? 1 : figures_->servers;
    const bool cut = largest.rows > largest.law.split_above;
    const double turns = static_cast<double>(std::max(origin.count, 1)) / servers;
    double time = largest.law.service(largest.rows) * (cut ? turns : std::ceil(turns));
    // An Extract reads a batch while it is written.
    if (graph().stage(stage_).takes<Redo>()) time -= origin.commit - origin.begin;
    const bool drawn = origin.rows_scv > 0 && !origin.trace;
    const std::string what = join({origin.count > 1 ? std::to_string(origin.count) + " transactions" : "a transaction",
                                   drawn ? " of up to about " : " of ",
                                   in_words(Rows{drawn ? runs::to_digits(largest.rows, 2) : largest.rows}), " in ",
                                   origin.parts.front().table});
    const std::string takes =
        join({what, origin.count > 1 ? " take " : " takes ", in_words(Duration{time}),
              shares_text(TimeAccount{graph(), layout_, stage_}.add(*largest.substream, largest.law, 1).shares())});
    if (largest.barrier() && figures_->servers > 1) {
      weigh({takes + ", as each is a barrier", "a barrier runs alone, on one applier", time});
    } else {
      weigh({takes, cut || target() == nullptr ? other_limit() : "a whole transaction runs on one applier", time});
    }
  }

  /// How long a flush station takes to gather a full buffer.
  double fill_time(const Station& station) const {
    double bytes_per_s = 0;
    for (const Inflow& inflow : station.inflows) {
      const Substream& substream = layout_.substreams[inflow.substream];
      bytes_per_s += layout_.txn_rate(inflow) * substream.rows * substream.row_bytes;
    }
    return station.outlet.buffer.count() / bytes_per_s;
  }

  /// The longest that a stage's timers, buffer and latency hold a transaction.
  double held_at(std::size_t stage) const {
    const StageLayout& own = layout_.stages[stage];
    double held = 0;
    for (std::size_t index = own.first; own.main && index < own.last; ++index) {
      const Station& station = layout_.stations[index];
      if (station.kind == Station::Kind::poll || station.kind == Station::Kind::delay) held += station.time;
      if (station.kind != Station::Kind::flush) continue;
      const double longest_stay = results_->stage(own.name).peak_stay.count();
      held += std::min({station.outlet.flushsecs.count(), fill_time(station), longest_stay});
    }
    return held;
  }

  /// Waits that are set, and that no load causes. The timers stand for them unless one is most of their sum.
  void weigh_waits(const Abilities& has) {
    const double held = held_at(stage_);
    const auto weigh_wait = [&](std::string account, double weight) {
      weigh({std::move(account), join({"the lag is in the timers and latency of ", name()}), weight});
    };
    const Duration defer = has.schedule.defer;
    if (defer > Duration{}) weigh_wait(join({"it defers apply by ", in_words(defer), ", on purpose"}), defer.count());
    if (has.schedule.batch_window.count() > held / 2)
      weigh_wait(join({"its batch window gathers work for ", in_words(has.schedule.batch_window)}), held);
    if (has.log_switches.period > Duration{} && has.intake.eofdelay.count() < held / 2) {
      const std::size_t threads = graph().inputs(stage_).size();
      weigh_wait(join({"it reads only archived logs, and waits up to ", in_words(Duration{held}), " for a log switch",
                       threads > 1 ? " by the idlest of its " + std::to_string(threads) + " redo threads" : ""}),
                 held);
    }
    for (std::size_t index = layout_.stages[stage_].first; index < layout_.stages[stage_].last; ++index) {
      const Station& station = layout_.stations[index];
      if (station.kind != Station::Kind::flush || fill_time(station) > std::min(has.outlet.flushsecs.count(), 2 * held))
        continue;
      if (fill_time(station) > held / 2) {
        weigh_wait(join({"its buffer holds work until ", in_words(has.outlet.buffer), " have gathered, which takes ",
                         in_words(Duration{fill_time(station)})}),
                   held);
      }
    }
    const std::size_t replicat = graph().index(runs::worst_path(*results_).name);
    double on_route = held_at(replicat);
    for (const std::size_t stage : graph().upstream(replicat)) on_route += held_at(stage);
    weigh_wait(
        join({"its timers and latency hold work for up to ", in_words(Duration{held}),
              on_route > 1.2 * held ? ", and those of the whole route for " + in_words(Duration{on_route}) : ""}),
        held);
  }

  const Scenario* scenario_;
  const Results* results_;
  const StageFigures* figures_;
  std::size_t stage_;
  CapacityCache capacities_;
  LayoutData layout_;
  std::vector<TimeShare> shares_;
  Cause heaviest_;
};

}  // namespace lagline::detail::advice
