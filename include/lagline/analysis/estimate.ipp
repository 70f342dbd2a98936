#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/estimate/conflicts.hpp>
#include <lagline/analysis/estimate/of_layout.hpp>
#include <lagline/analysis/estimate/solver.hpp>
#include <lagline/pipeline/assumptions.hpp>
#include <lagline/pipeline/layout.hpp>
#include <lagline/pipeline/layout/build.hpp>
#include <lagline/pipeline/scenario.hpp>

namespace lagline {

namespace detail::estimation {

inline bool is_heartbeat(const LayoutData& layout, const SubstreamLag& lag) {
  return layout.origin_of(lag.substream).kind == Origin::Kind::heartbeat;
}

inline LagEstimate lag_of(const LayoutData& layout, std::string name, std::span<const SubstreamLag> lags, bool waits) {
  LagEstimate figures{.name = std::move(name), .unstable = std::ranges::any_of(lags, &SubstreamLag::unstable)};
  if (!waits) return figures;
  SubstreamLag txns;
  SubstreamLag beats;
  for (const SubstreamLag& lag : lags) (is_heartbeat(layout, lag) ? beats : txns).blend(lag);
  figures.txn_rate = TxnRate{txns.rate};
  figures.approximate = txns.approximate;
  if (beats.rate > 0 && !beats.unstable) figures.heartbeat_lag = Duration{beats.mean_lag()};
  if (txns.rate == 0 || txns.unstable) return figures;

  for (const SubstreamLag& lag : lags) {
    if (!is_heartbeat(layout, lag)) lag.add_to(figures.distribution, layout.origin_of(lag.substream).rows_scv);
  }
  figures.kingman_wait = Duration{txns.kingman};
  figures.mean_wait = Duration{txns.mean_wait()};
  figures.mean_lag = Duration{txns.mean_lag()};
  figures.p99_lag = figures.distribution.quantile(0.99);
  std::ranges::transform(txns.by_queue, figures.by_queue.begin(), [](double time) { return Duration{time}; });
  return figures;
}

inline TargetEstimate target_of(const LayoutData& layout, const SteadyStateSolver& solved,
                                std::span<const ApplyPath> paths, Exchanges& exchanges) {
  const StageLayout& stage = layout.stages[paths.front().target];
  TargetEstimate target;
  std::vector<SubstreamLag> all;
  for (const ApplyPath& path : paths) {
    const std::span<const SubstreamLag> lags = solved.leaving(path.station);
    target.paths.push_back(lag_of(layout, layout.stages[path.replicat].name, lags, solved.has_waits()));
    target.active_sessions += solved.working(path.replicat);
    all.insert(all.end(), lags.begin(), lags.end());
  }
  static_cast<LagEstimate&>(target) =
      paths.size() == 1 ? target.paths.front() : lag_of(layout, {}, all, solved.has_waits());
  target.name = stage.name;
  for (const SubstreamLag& lag : all) {
    if (stage.resources.site.empty() || is_heartbeat(layout, lag)) continue;
    exchanges[{layout.stages[layout.origin_of(lag.substream).source].name, stage.resources.site}].push_back(lag);
  }
  return target;
}

inline Estimate solve(const LayoutData& layout, const CapacityCache& capacities, bool waits) {
  SteadyStateSolver solved{layout, CapacityCacheAccess::trials(capacities), waits};
  Exchanges exchanges;
  Estimate result;
  std::vector<ApplyPath> paths = layout.paths;
  std::ranges::sort(paths, {}, [](const ApplyPath& path) { return std::pair{path.target, path.replicat}; });
  for (auto first = paths.begin(); first != paths.end();) {
    const auto last = std::ranges::upper_bound(first, paths.end(), first->target, {}, &ApplyPath::target);
    result.targets.push_back(target_of(layout, solved, {first, last}, exchanges));
    first = last;
  }
  result.stages.reserve(layout.stages.size());
  for (std::size_t stage = 0; stage < layout.stages.size(); ++stage) {
    if (layout.stages[stage].main) result.stages.push_back(solved.take_figures(stage));
  }
  if (waits) add_conflicts(layout, exchanges, result);
  return result;
}

}  // namespace detail::estimation

LAGLINE_INLINE Estimate detail::estimate_loads(const LayoutData& layout, const CapacityCache& capacities) {
  return estimation::solve(layout, capacities, /*waits=*/false);
}

LAGLINE_INLINE Estimate estimate(const Layout& layout, const CapacityCache& capacities) {
  return detail::estimation::solve(detail::LayoutAccess::data(layout), capacities, /*waits=*/true);
}

LAGLINE_INLINE Estimate estimate(const Graph& graph, const CapacityCache& capacities) {
  Estimate result = detail::estimation::solve(detail::build_layout(graph), capacities, /*waits=*/true);
  result.assumptions = assumptions(graph);
  return result;
}

LAGLINE_INLINE Estimate estimate(const Scenario& scenario, const CapacityCache& capacities) {
  Estimate result = detail::estimation::solve(detail::build_layout(scenario), capacities, /*waits=*/true);
  result.assumptions = assumptions(scenario);
  return result;
}

}  // namespace lagline
