#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/figures.hpp>
#include <lagline/analysis/forecast/phases.hpp>
#include <lagline/analysis/forecast/solver.hpp>
#include <lagline/core/in_words.hpp>

/// Turns what the solver has found into the figures of a forecast.
namespace lagline::detail::forecasting {

inline std::uint64_t whole_count(double count) {
  return static_cast<std::uint64_t>(std::clamp(std::round(count), 0.0, 1e19));
}

/// `lag` is the whole curve, and `applied` is timed from the commit.
inline LagForecast lag_forecast(std::string name, const Polyline& lag, const Passed& applied, const Forecast& frame) {
  LagForecast figures{std::move(name), lag.between(frame.from.count(), frame.to.count())};
  const Polyline::Point peak = figures.curve.peak();
  figures.peak_lag = Duration{peak.value};
  figures.peak_at = Duration{peak.time};
  const std::vector<Span> spells = figures.curve.above(frame.lag_threshold.count());
  const auto end_of = [&](const Span& spell) {
    return spell.to < frame.to.count() ? std::optional{Duration{spell.to}} : std::nullopt;
  };
  figures.recovered_at = spells.empty() ? Duration{} : end_of(spells.back());
  const auto highest = std::ranges::lower_bound(spells, peak.time, {}, &Span::to);
  figures.caught_up_at = highest == spells.end() ? Duration{} : end_of(*highest);
  const std::vector<Span> breaches = figures.curve.above(frame.objective.count());
  if (!breaches.empty()) figures.breach_at = Duration{breaches.front().from};
  if (applied.txns > 0) figures.mean_lag = Duration{std::max(0.0, applied.seconds / applied.txns)};
  figures.applied_txn = whole_count(applied.txns);
  figures.applied_rows = applied.rows;
  return figures;
}

inline Passed applied_by(const Solver& solved, const ApplyPath& path) {
  Passed applied;
  for (const FlowSegment& segment : solved[path.station].output) {
    applied.add(segment, segment.first_commit, segment.last_commit, solved.span(),
                is_heartbeat(solved.layout(), segment));
  }
  applied.seconds -= applied.txns * solved[path.station].overstated;
  return applied;
}

inline TargetForecast target_forecast(std::size_t target, const Solver& solved, const Forecast& frame) {
  const LayoutData& layout = solved.layout();
  TargetForecast figures;
  std::vector<Polyline> lags;
  Passed all;
  for (const ApplyPath& path : layout.paths) {
    if (path.target != target) continue;
    const StageLayout& replicat = layout.stages[path.replicat];
    const Passed applied = applied_by(solved, path);
    lags.push_back(lag_of(solved[path.station].output, frame.to.count()));
    figures.paths.push_back(lag_forecast(replicat.name, lags.back(), applied, frame));
    figures.database_time += Duration{solved[*replicat.main].busy_time};
    all = {all.txns + applied.txns, all.rows + applied.rows, all.seconds + applied.seconds};
  }
  static_cast<LagForecast&>(figures) =
      lags.size() == 1 ? figures.paths.front() : lag_forecast({}, upper(lags), all, frame);
  figures.name = layout.stages[target].name;
  figures.active_sessions = figures.database_time / (frame.to - frame.from);
  return figures;
}

inline void add_station(const StationResult& own, StageForecast& figures) {
  if (!own.backlog.points().empty())
    figures.backlog = figures.backlog.points().empty() ? own.backlog : figures.backlog + own.backlog;
  if (own.passed.txns > 0) {
    figures.mean_stay =
        figures.mean_stay.value_or(Duration{}) + Duration{own.passed.seconds / own.passed.txns - own.spared};
  }
  figures.peak_stay = std::max(figures.peak_stay, Duration{own.passed.peak});
  if (own.server_time > 0) figures.busy = std::max(figures.busy, std::min(1.0, own.busy_time / own.server_time));
}

inline ProcessStatus status_at_end(const Scenario& scenario, const StageLayout& stage, const StationResult& main,
                                   Duration end) {
  ProcessStatus status = main.rereading ? ProcessStatus::recovering : ProcessStatus::running;
  if (main.abended_at) status = ProcessStatus::abended;
  for (const Fault& fault : scenario.faults) {
    if (fault.stage != stage.name || !fault.halts() || !fault.covers(end)) continue;
    if (fault.corrupt == true) return ProcessStatus::abended;
    status = ProcessStatus::stopped;
  }
  return status;
}

inline StageForecast stage_forecast(const Scenario& scenario, const StageLayout& stage, const Solver& solved) {
  const LayoutData& layout = solved.layout();
  const auto [from, to] = solved.span();
  const StationResult& main = solved[*stage.main];
  StageForecast figures{.name = stage.name, .abended_at = main.abended_at, .kind = stage.kind};
  for (std::size_t station = stage.first; station < stage.last; ++station) add_station(solved[station], figures);
  figures.status = status_at_end(scenario, stage, main, Duration{to});
  figures.servers = main.servers;
  figures.capacity_measured = main.capacity_measured;
  figures.backlog = figures.backlog.between(from, to);
  figures.peak_backlog = figures.backlog.peak().value;
  figures.row_bytes = Bytes{layout.mean_over_rows(layout.stations[*stage.entry], [&](const Inflow& inflow) {
    return layout.substreams[inflow.substream].row_bytes;
  })};
  figures.peak_trail_bytes = figures.row_bytes * figures.peak_backlog.count();
  if (figures.peak_trail_bytes > stage.intake.disk) {
    const std::vector<Span> full = figures.backlog.above(stage.intake.disk / figures.row_bytes);
    if (!full.empty()) figures.disk_full_at = Duration{full.front().from};
  }
  figures.passed_txn = whole_count(main.passed.txns);
  figures.passed_rows = main.passed.rows;
  figures.skipped_txn = whole_count(main.passed.skipped_txns);
  if (layout.stations[*stage.main].queue == Queue::capture) {
    figures.peak_open_bytes = Bytes{main.peak_open_bytes};
    figures.retention_needed = Duration{std::max(main.retention_needed, main.passed.peak)};
  }
  return figures;
}

inline std::vector<std::string> approximations_of(const Solver& solved) {
  const LayoutData& layout = solved.layout();
  std::vector<std::string> notes;
  for (std::size_t index = 0; index < layout.stations.size(); ++index) {
    const Station& station = layout.stations[index];
    const std::string& name = layout.stages[station.stage].name;
    if (station.behaviour && !station.fluid)
      notes.push_back(name + " has on_transaction() but no fluid(), so its service() stands in");
    if (solved[index].capacity_rough)
      notes.push_back(name + " gets a mix of tables that varies more than the trials of its capacity cover");
  }
  if (solved.daily_step() > WorkloadWriter::longest_fine_step) {
    notes.push_back("the Sources' daily cycles are many and unlike, so they are averaged over steps of " +
                    in_words(Duration{solved.daily_step()}));
  }
  if (solved.feedback() != nullptr) {
    notes.push_back(solved.feedback()->name +
                    " is shared by stages that feed each other, so it is solved by iteration");
  }
  return notes;
}

/// Fills in the figures of all stages and Targets. `result` has its span and its limits.
inline void read_figures(const Scenario& scenario, const Solver& solved, Forecast& result) {
  const LayoutData& layout = solved.layout();
  result.stages.reserve(layout.stages.size());
  for (std::size_t stage = 0; stage < layout.stages.size(); ++stage) {
    if (layout.stages[stage].main) result.stages.push_back(stage_forecast(scenario, layout.stages[stage], solved));
    if (scenario.graph.stage(stage).takes<Sql>()) result.targets.push_back(target_forecast(stage, solved, result));
  }
  result.approximations = approximations_of(solved);
}

/// Fills in the phases of each Target, from the other figures.
inline void read_phases(const Graph& graph, Forecast& result) {
  std::vector<const StageForecast*> by_stage(graph.size());
  for (const StageForecast& stage : result.stages) by_stage[graph.index(stage.name)] = &stage;
  for (TargetForecast& target : result.targets) {
    if (target.peak_lag <= result.lag_threshold) continue;
    std::vector<const StageForecast*> upstream;
    for (const std::size_t each : graph.upstream(graph.index(target.name))) {
      if (by_stage[each] != nullptr) upstream.push_back(by_stage[each]);
    }
    for (const Span& spell : target.curve.above(result.lag_threshold.count()))
      add_phases(spell, upstream, target.phases);
  }
}

}  // namespace lagline::detail::forecasting
