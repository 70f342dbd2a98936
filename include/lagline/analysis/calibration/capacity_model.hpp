#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/calibration/mean.hpp>
#include <lagline/analysis/calibration/mean_flow.hpp>
#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/estimate/of_layout.hpp>

namespace lagline::detail::calibration {

/// The rows a second that one process was seen to pass.
struct MeasuredThroughput {
  std::size_t stage = 0;
  Mean rows{};
  std::optional<Interval> watched{};  ///< When it passed them; without that, no fault is taken to have held.
  std::optional<Interval> written{};  ///< When the Sources wrote them; without that, the long-run mix is taken.
};

/// What a process could pass if a queue stood before it.
struct Capacity {
  double rows = 0;             ///< A second; 0 if the scenario sends it nothing.
  double active_sessions = 0;  ///< How many of its servers would then be at work.
};

/// The capacities of a scenario's processes, under the faults and the mix of work that held while they were watched.
/// Each call covers all the processes at once, so that hundreds cost no more calls than one.
class CapacityModel {
 public:
  CapacityModel(Scenario scenario, std::span<const MeasuredThroughput> measured, CapacityCache trials)
      : scenario_{std::move(scenario)}, measured_{measured.begin(), measured.end()}, trials_{std::move(trials)} {
    std::optional<Interval> written;
    std::set<double> edges;
    for (const MeasuredThroughput& each : measured) {
      if (each.written && (!written || each.written->from < written->from)) written = each.written;
      if (each.watched) edges.insert({each.watched->from, each.watched->to});
    }
    if (!edges.empty()) split_at_faults({*edges.begin(), *edges.rbegin()});
    for (const Origin& origin : fault_free_layout(scenario_).origins) {
      const double rate = origin.kind == Origin::Kind::stream ? commit_rate(origin, written) : 0;
      rates_.push_back(rate > 0 ? rate : origin.rate.long_run());
    }
  }

  Scenario& scenario() { return scenario_; }
  std::span<const MeasuredThroughput> measured() const { return measured_; }

  /// Whether a fault holds at the end of the watch.
  bool holds(const Fault& fault) const { return !periods_.empty() && fault.covers(middle(periods_.back())); }

  /// One for each of `measured()`. Where a fault began or ended during the watch, it is the mean over time.
  std::vector<Capacity> capacities() const {
    std::vector<Capacity> all(measured_.size());
    for (std::size_t period = 0; period < std::max<std::size_t>(1, periods_.size()); ++period) {
      const LayoutData layout = layout_in(period);
      const Estimate steady = estimate_loads(layout, trials_);
      for (std::size_t each = 0; each < all.size(); ++each) {
        const StageEstimate& stage = steady.stage(layout.stages[measured_[each].stage].name);
        const double load = mean_flow(layout, measured_[each].stage).rows;
        if (load == 0 || stage.effective_utilization == infinity) continue;
        const double weight = share_of_watch(measured_[each], period) / stage.effective_utilization;
        all[each].rows += weight * load;
        all[each].active_sessions += weight * stage.server_utilization * stage.servers;
      }
    }
    return all;
  }

  /// For each of `measured()`, the work that its busiest queue gives one server each second, at the end of the watch.
  /// This is far cheaper than a capacity, and changes with a cost in nearly the same proportion.
  std::vector<double> work() const {
    const LayoutData layout = layout_in(std::max<std::size_t>(1, periods_.size()) - 1);
    std::vector<double> all;
    for (const MeasuredThroughput& each : measured_) {
      const StageLayout& stage = layout.stages[each.stage];
      double& busiest = all.emplace_back(0);
      for (const Station& station : std::span{layout.stations}.subspan(stage.first, stage.last - stage.first)) {
        double sum = 0;
        for (const Inflow& inflow : station.inflows)
          sum += layout.txn_rate(inflow) * service_time(layout, station, inflow);
        busiest = std::max(busiest, sum / std::max(station.servers, station.schedule.max_appliers));
      }
    }
    return all;
  }

 private:
  static Duration middle(Interval period) { return Duration{(period.from + period.to) / 2}; }

  /// With a queue before it, a Replicat that groups transactions fills its groups, and they share one commit.
  static double service_time(const LayoutData& layout, const Station& station, const Inflow& inflow) {
    const double rows = layout.substreams[inflow.substream].rows;
    return inflow.law.service(rows) - inflow.law.commit * (1 - rows / std::max(rows, station.schedule.group_rows));
  }

  void split_at_faults(Interval watch) {
    std::set<double> edges{watch.to};
    for (const Fault& fault : scenario_.faults) {
      for (const Duration edge : {fault.start, fault.end}) {
        if (watch.from < edge.count() && edge.count() < watch.to) edges.insert(edge.count());
      }
    }
    for (const double edge : edges) periods_.push_back({std::exchange(watch.from, edge), edge});
  }

  double share_of_watch(const MeasuredThroughput& measured, std::size_t period) const {
    if (!measured.watched) return period == 0 ? 1 : 0;
    const auto [from, to] = *measured.watched;
    return std::max(0.0, std::min(to, periods_[period].to) - std::max(from, periods_[period].from)) / (to - from);
  }

  LayoutData layout_in(std::size_t period) const {
    LayoutData layout = periods_.empty() ? fault_free_layout(scenario_)
                                         : build_layout(scenario_, scenario_.faults, middle(periods_[period]));
    for (std::size_t origin = 0; origin < rates_.size(); ++origin)
      layout.origins[origin].rate = {.base = rates_[origin]};
    return layout;
  }

  Scenario scenario_;
  std::vector<MeasuredThroughput> measured_;
  CapacityCache trials_;
  std::vector<Interval> periods_;  // the watch, cut wherever a fault starts or ends
  std::vector<double> rates_;      // of each origin, while it wrote what the process furthest behind was passing
};

}  // namespace lagline::detail::calibration
