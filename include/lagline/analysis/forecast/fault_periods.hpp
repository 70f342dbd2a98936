#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <vector>

#include <lagline/analysis/capacity/trial_need.hpp>
#include <lagline/analysis/forecast/of_layout.hpp>

namespace lagline::detail::forecasting {

/// A time for which the faults at a station do not change. It begins at the end of the period before.
struct FaultPeriod {
  Station station;  ///< As the faults leave it.
  /// A whole layout that has it so. It is kept only if the station's capacity may need a trial.
  std::shared_ptr<const LayoutData> layout{};
  double until = infinity;
};

/// For each station, its periods in order; none if it does not serve.
using FaultPeriods = std::vector<std::vector<FaultPeriod>>;

inline bool works_alike(const Station& a, const Station& b) {
  const auto same_law = [](const Inflow& one, const Inflow& other) {
    return one.law.per_row == other.law.per_row && one.law.per_txn == other.law.per_txn &&
           one.law.locked == other.law.locked;
  };
  return a.paused == b.paused && a.stopped == b.stopped && a.rolled_back == b.rolled_back &&
         a.checkpoints_stalled == b.checkpoints_stalled && std::ranges::equal(a.inflows, b.inflows, same_law);
}

inline FaultPeriods fault_periods(const Scenario& scenario, const std::shared_ptr<const LayoutData>& healthy,
                                  double start, double end) {
  std::set<double> edges{start};
  for (const Fault& fault : scenario.faults) {
    for (const double edge : {fault.start.count(), fault.end.count()}) {
      if (start < edge && edge < end) edges.insert(edge);
    }
  }
  FaultPeriods all(healthy->stations.size());
  for (const double edge : edges) {
    const auto layout = layout_at(scenario, healthy, Duration{edge});
    for (std::size_t index = 0; index < all.size(); ++index) {
      const Station& station = layout->stations[index];
      std::vector<FaultPeriod>& periods = all[index];
      if (!station.serves() || (!periods.empty() && works_alike(periods.back().station, station))) continue;
      if (!periods.empty()) periods.back().until = edge;
      // A station that the faults leave alone keeps no layout of its own, or each of many faults would hold one.
      const auto& kept = works_alike(station, healthy->stations[index]) ? healthy : layout;
      periods.push_back({station, capacities::may_need_trial(*layout, station) ? kept : nullptr});
    }
  }
  return all;
}

}  // namespace lagline::detail::forecasting
