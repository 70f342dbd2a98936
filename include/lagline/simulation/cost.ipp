#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <lagline/pipeline/layout/build.hpp>
#include <lagline/pipeline/layout/volumes.hpp>
#include <lagline/simulation/cost.hpp>

namespace lagline::detail {

/// About how many transactions an origin writes from `from`, which is at most 0, until `to`.
inline double txns_written(const Origin& origin, double from, double to) {
  if (origin.trace) {
    const auto entries = origin.trace->entries();
    const auto within = std::ranges::upper_bound(entries, to, {}, &Recording::Entry::commit) - entries.begin();
    return origin.trace->tables()[origin.trace_table].txns * static_cast<double>(within) /
           static_cast<double>(entries.size());
  }
  if (origin.kind == Origin::Kind::batch || origin.kind == Origin::Kind::opening) {
    const double first = origin.kind == Origin::Kind::batch ? origin.commit : origin.begin;
    return to < first ? 0 : origin.count * (1 + std::floor((to - first) / origin.every));
  }
  // Many cycles average out, and need not be summed step by step.
  if (to - from > 10 * origin.rate.repeat) return origin.rate.long_run() * (to - from);
  RateCurve curve = origin.rate;
  if (to - from > 86400) curve.daily = {};
  return curve.total(from, to);
}

/// The nanoseconds that a station spends on one transaction, in round figures.
inline double nanoseconds_each(const Station& station, const Origin& origin, const ServiceLaw& law) {
  const auto draw = [](double scv) { return scv == 0 ? 0.0 : 3.0; };
  if (station.kind == Station::Kind::origin) return 1.5 + draw(origin.arrival_scv) + draw(origin.rows_scv);
  if (station.kind == Station::Kind::custom) return 120;
  if (station.kind == Station::Kind::capture) return 12 + draw(law.scv);
  if (station.kind != Station::Kind::scheduler) return 2.5 + draw(law.scv);
  const bool uneven = origin.rows_scv > 0 || law.scv > 0 || origin.trace;
  const bool ordered = station.schedule.by_thread || station.schedule.commit_order == CommitOrder::source;
  return 5 + draw(law.scv) + (uneven ? 12 : 0) + (ordered ? 25 : 0) +
         (origin.has_keys(0) ? 10 * origin.parts.front().keys.per_txn : 0);
}

}  // namespace lagline::detail

namespace lagline {

LAGLINE_INLINE SimulationCost simulation_cost(const Scenario& scenario, std::optional<Duration> to) {
  if (to) detail::require(Range::span(), detail::measure_of(*to), {}, "to");
  const double end = (to ? *to : horizon_of(scenario)).count();
  const detail::LayoutData layout = detail::build_layout(scenario);
  const double behind = std::ranges::max(detail::starts_behind(layout));
  SimulationCost cost;
  std::vector<double> written;
  for (const detail::Origin& origin : layout.origins)
    cost.transactions += written.emplace_back(detail::txns_written(origin, -behind, end));

  std::vector<double> sharing(layout.stations.size());
  for (const detail::SharedResource& resource : layout.shared) {
    for (const std::size_t station : resource.stations) sharing[station] = 60;
  }
  double nanoseconds = 0;
  for (std::size_t index = 0; index < layout.stations.size(); ++index) {
    const detail::Station& station = layout.stations[index];
    for (const detail::Inflow& inflow : station.inflows) {
      const detail::Substream& substream = layout.substreams[inflow.substream];
      const double pieces = std::max(1.0, substream.rows / inflow.law.split_above);
      nanoseconds += written[substream.origin] * substream.share * inflow.routes * pieces *
                     (detail::nanoseconds_each(station, layout.origins[substream.origin], inflow.law) + sharing[index]);
    }
  }
  // A large backlog is not stored but written a second time.
  const double rewriting = behind > 0 || !scenario.faults.empty() ? 1.6 : 1;
  cost.processor_time = Duration{nanoseconds * rewriting * 1e-9};
  return cost;
}

}  // namespace lagline
