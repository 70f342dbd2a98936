#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/forecast.hpp>
#include <lagline/analysis/forecast/conflicts.hpp>
#include <lagline/analysis/forecast/of_layout.hpp>
#include <lagline/analysis/forecast/outlook.hpp>
#include <lagline/analysis/forecast/readout.hpp>
#include <lagline/core/in_words.hpp>
#include <lagline/pipeline/assumptions.hpp>
#include <lagline/pipeline/findings.hpp>
#include <lagline/simulation/growing_queue.hpp>

namespace lagline {

namespace detail::forecasting {

/// A forecast with its span and its limits, and no figures yet.
inline Forecast frame_of(const Scenario& scenario, const ForecastOptions& options) {
  const Duration start = options.start ? options.start->at : Duration{};
  require(Range::time(), measure_of(start), {}, "start");
  require(Range::time(), measure_of(options.from), {}, "from");
  Forecast frame{.from = std::max(options.from, start),
                 .to = options.to ? *options.to : horizon_of(scenario),
                 .lag_threshold = scenario.lag_threshold,
                 .objective = options.objective.value_or(scenario.lag_threshold),
                 .starts_at = scenario.starts_at};
  require(Range::time(), measure_of(frame.to), {}, "to");
  require(Range::time(), measure_of(frame.objective), {}, "objective");
  if (frame.from >= frame.to) {
    fail(options.from >= start ? "from" : "start",
         {"must be before the end of the forecast, at ", to_string(frame.to)});
  }
  return frame;
}

/// Puts the backlogs of a start in place of the scenario's, and gives a finding for each that is lost by that.
inline std::vector<Finding> replace_backlogs(const ForecastStart& start, const Graph& graph, LayoutData& layout) {
  std::vector<Finding> lost;
  for (Station& station : layout.stations) {
    const Duration before{std::exchange(station.backlog, 0)};
    const std::string& name = layout.stages[station.stage].name;
    if (before == Duration{} || start.backlogs.contains(name)) continue;
    lost.push_back(
        {Finding::Kind::backlog_replaced, name,
         join({"its backlog of ", in_words(before), " is left out, because the start names other backlogs"})});
  }
  for (const auto& given : start.backlogs) {
    std::optional<std::size_t> entry;
    at_place("backlog", [&] { entry = layout.stages[graph.index(given.first)].entry; });
    if (!entry) fail("backlog", {"'", given.first, "' is a database; name the process that has yet to read the work"});
    require(Range::time(), measure_of(given.second), "backlog", given.first);
    layout.stations[*entry].backlog = given.second.count();
  }
  return lost;
}

/// What solving has taken.
struct Effort {
  double segments = 0;  ///< `Solver::segments`, of the last pass.
  Duration cost{};      ///< Of all passes.
};

/// Fills in a frame's figures.
inline void solve(const Problem& problem, Extent extent, Forecast& frame, Effort& effort) {
  const Solver solved{problem, {frame.from.count(), frame.to.count()}};
  read_figures(*problem.scenario, solved, frame);
  if (extent == Extent::whole) frame.conflict_window = conflict_window(solved.layout(), frame);
  if (frame.conflict_window) frame.conflicts = whole_count(conflicts_of(solved));
  effort = {solved.segments(), effort.cost + solved.cost()};
}

/// Sets each open path's `never_catches_up` that `latest` shows, and gives the horizon that the others need.
/// A path is open until `is_over(its lag in latest)`.
double horizon_for_open_paths(CatchUpOutlook& outlook, const Forecast& latest, Forecast& result, auto is_over) {
  double horizon = 0;
  for (std::size_t target = 0; target < result.targets.size(); ++target) {
    for (std::size_t index = 0; index < result.targets[target].paths.size(); ++index) {
      LagForecast& path = result.targets[target].paths[index];
      const LagForecast& later = latest.targets[target].paths[index];
      if (path.caught_up_at || path.never_catches_up || is_over(later)) continue;
      const std::optional<double> needed = outlook.next_horizon(later, latest);
      path.never_catches_up = !needed;
      horizon = std::max(horizon, needed.value_or(0));
    }
  }
  return horizon;
}

/// Forecasts ever further from `frame`, until each lag of `result` has caught up or never will, or the cost is too
/// high.
inline void look_ahead(const Problem& problem, const CapacityCache& capacities, Outlook how, Extent extent,
                       Forecast frame, Forecast& result, Effort& effort) {
  constexpr double most_segments = 5e5;
  const auto spell_end = [&, end = result.to.count()](const LagForecast& later) -> std::optional<Duration> {
    const std::vector<Span> spells = later.curve.above(frame.lag_threshold.count());
    const auto spell = std::ranges::lower_bound(spells, end, {}, &Span::to);
    return spell != spells.end() && spell->to < frame.to.count() ? std::optional{Duration{spell->to}} : std::nullopt;
  };
  const auto is_over = [&](const LagForecast& later) { return how == Outlook::if_draining && spell_end(later); };
  CatchUpOutlook outlook{problem, capacities};
  std::optional<Forecast> further;
  while (true) {
    const double needed = horizon_for_open_paths(outlook, further ? *further : result, result, is_over);
    const double affordable =
        problem.start + (frame.to.count() - problem.start) * most_segments / std::max(1.0, effort.segments);
    const double horizon = std::min({needed, affordable, limits::seconds});
    if (horizon <= frame.to.count() + 0.01 * (frame.to - frame.from).count()) break;
    frame.to = Duration{horizon};
    if (how == Outlook::if_draining) {
      solve(problem, Extent::lag, further.emplace(frame), effort);
    } else {
      solve(problem, extent, result = frame, effort);
    }
  }
  for (std::size_t index = 0; index < result.targets.size(); ++index) {
    TargetForecast& target = result.targets[index];
    target.never_catches_up = !target.caught_up_at && std::ranges::any_of(target.paths, &LagForecast::never_catches_up);
    if (!further) continue;
    if (!target.caught_up_at) target.would_catch_up_at = spell_end(further->targets[index]);
    for (std::size_t path = 0; path < target.paths.size(); ++path) {
      if (!target.paths[path].caught_up_at)
        target.paths[path].would_catch_up_at = spell_end(further->targets[index].paths[path]);
    }
  }
}

/// Contention, and groups in a pool, can lower a Replicat's capacity once it has a backlog. A forecast stays in the
/// healthy state until something causes one, but in a real run chance may.
inline void note_fragile_stages(const LayoutData& layout, const CapacityCache& capacities, Forecast& result) {
  std::optional<Estimate> steady;
  for (const ApplyPath& path : layout.paths) {
    const StageLayout& stage = layout.stages[path.replicat];
    const Station& appliers = layout.stations[*stage.main];
    const bool groups = appliers.schedule.group_rows > 0 && !appliers.schedule.by_thread;
    if (!groups && !layout.stages[path.target].resources.depends_on_load()) continue;
    if (!result.path(stage.name).recovered_at) continue;
    if (!steady) steady = estimate_loads(layout, capacities);
    if (!steady->stage(stage.name).unstable) continue;
    result.approximations.push_back(stage.name +
                                    " keeps up only while no backlog forms, and chance alone may start one");
  }
}

inline LagFigures lag_figures(const LagForecast& lag) {
  return {.name = lag.name,
          .lag = Duration{lag.curve.points().back().value},
          .peak_lag = lag.peak_lag,
          .recovered_at = lag.recovered_at,
          .mean_lag = lag.mean_lag,
          .applied_txn = lag.applied_txn,
          .applied_rows = lag.applied_rows,
          .peak_at = lag.peak_at,
          .caught_up_at = lag.caught_up_at,
          .would_catch_up_at = lag.would_catch_up_at};
}

inline StageFigures stage_figures(const StageForecast& stage) {
  const double backlog = stage.backlog.points().back().value;
  StageFigures figures{.name = stage.name,
                       .kind = stage.kind,
                       .status = stage.status,
                       .servers = stage.servers,
                       .backlog = backlog,
                       .peak_backlog = stage.peak_backlog,
                       .trail_bytes = stage.row_bytes * backlog,
                       .peak_trail_bytes = stage.peak_trail_bytes,
                       .disk_full_at = stage.disk_full_at,
                       .passed_txn = stage.passed_txn,
                       .passed_rows = stage.passed_rows,
                       .mean_stay = stage.mean_stay,
                       .peak_stay = stage.peak_stay,
                       .busy = stage.busy,
                       .skipped_txn = stage.skipped_txn};
  if (stage.retention_needed) {
    figures.recovery =
        RecoveryFigures{.peak_open_bytes = stage.peak_open_bytes, .retention_needed = *stage.retention_needed};
  }
  return figures;
}

}  // namespace detail::forecasting

LAGLINE_INLINE detail::CostedForecast detail::forecast_layout(const Scenario& scenario,
                                                              const std::shared_ptr<const LayoutData>& layout,
                                                              const ForecastOptions& options, Extent extent) {
  const Forecast frame = forecasting::frame_of(scenario, options);
  const CapacityCache capacities = options.capacities ? *options.capacities : CapacityCache{};
  const forecasting::Problem problem{&scenario, layout, &CapacityCacheAccess::trials(capacities),
                                     options.start ? options.start->at.count() : 0};
  Forecast result = frame;
  forecasting::Effort effort;
  forecasting::solve(problem, extent, result, effort);
  const auto open = [](const TargetForecast& target) { return !target.caught_up_at || !target.recovered_at; };
  if (options.outlook != Outlook::none && std::ranges::any_of(result.targets, open))
    forecasting::look_ahead(problem, capacities, options.outlook, extent, frame, result, effort);
  result.growing_queue = growing_queue(*layout, as_results(result));
  if (extent == Extent::whole) {
    forecasting::read_phases(scenario.graph, result);
    forecasting::note_fragile_stages(*layout, capacities, result);
    result.findings = findings_of(scenario, *layout, result.to);
    result.assumptions = assumptions(scenario);
  } else {
    find_lost_redo(*layout, result.findings);
  }
  return {std::move(result), effort.cost};
}

LAGLINE_INLINE Forecast forecast(const Scenario& scenario, const ForecastOptions& options) {
  const auto layout = std::make_shared<detail::LayoutData>(detail::build_layout(scenario));
  std::vector<Finding> lost;
  if (options.start && !options.start->backlogs.empty())
    lost = detail::forecasting::replace_backlogs(*options.start, scenario.graph, *layout);
  Forecast result = detail::forecast_layout(scenario, layout, options, detail::Extent::whole).figures;
  result.findings.insert(result.findings.end(), lost.begin(), lost.end());
  return result;
}

LAGLINE_INLINE Results as_results(const Forecast& forecast) {
  Results results{{.time = forecast.to, .conflicts = forecast.conflicts, .conflict_window = forecast.conflict_window},
                  forecast.from,
                  forecast.lag_threshold,
                  forecast.growing_queue,
                  forecast.findings,
                  forecast.assumptions,
                  forecast.starts_at};
  results.stages.reserve(forecast.stages.size());
  for (const StageForecast& stage : forecast.stages)
    results.stages.push_back(detail::forecasting::stage_figures(stage));
  for (const TargetForecast& target : forecast.targets) {
    results.targets.push_back(
        {detail::forecasting::lag_figures(target), {}, target.database_time, target.active_sessions});
    for (const LagForecast& path : target.paths)
      results.targets.back().paths.push_back({detail::forecasting::lag_figures(path)});
  }
  return results;
}

}  // namespace lagline
