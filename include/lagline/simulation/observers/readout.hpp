#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <lagline/pipeline/assumptions.hpp>
#include <lagline/pipeline/findings.hpp>
#include <lagline/simulation/engine/timeline.hpp>
#include <lagline/simulation/growing_queue.hpp>
#include <lagline/simulation/observers/catch_up.hpp>
#include <lagline/simulation/observers/stage_figures.hpp>

/// The figures of a whole run.
namespace lagline::detail {

inline StageFigures stage_figures(const Timeline& timeline, std::size_t stage) {
  StageFigures figures = stage_figures(timeline.engine(), timeline.engine().layout().stages[stage]);
  const FaultEffects& effects = timeline.effects(stage);
  figures.replayed_txn = effects.replayed;
  figures.sequences_left_nocache = effects.left_nocache;
  if (timeline.corrupt(stage)) figures.status = ProcessStatus::abended;
  return figures;
}

inline RestartCost restart_cost(const Engine& engine, std::size_t stage) {
  const std::size_t station = *engine.layout().stages[stage].main;
  if (const auto* reader = engine.model<RedoReader>(station))
    return reader->restart_cost(engine.context(station), engine.now());
  return {.retention_needed = Duration{engine.now()} - plain_recovery(engine, station).current};
}

inline std::vector<TargetFigures> all_target_figures(const Timeline& timeline) {
  std::vector<TargetFigures> targets;
  const std::vector<AnyStage>& stages = timeline.scenario().graph.stages();
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    if (stages[stage].takes<Sql>()) targets.push_back(target_figures(timeline.engine(), stage));
  }
  return targets;
}

inline Snapshot snapshot_of(const Timeline& timeline) {
  const Engine& engine = timeline.engine();
  Snapshot all{.time = Duration{engine.now()},
               .conflicts = engine.conflicts().count(),
               .conflict_window = conflict_window(engine)};
  const std::vector<AnyStage>& stages = timeline.scenario().graph.stages();
  all.stages.reserve(stages.size());
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    if (stages[stage].is_process()) all.stages.push_back(stage_figures(timeline, stage));
  }
  all.targets = all_target_figures(timeline);
  return all;
}

inline Results results_of(const Timeline& timeline) {
  const Engine& engine = timeline.engine();
  Results results{snapshot_of(timeline), Duration{engine.since()}, Duration{engine.meters().threshold()}};
  results.growing_queue = growing_queue(engine.layout(), results);
  results.starts_at = timeline.scenario().starts_at;
  add_catch_up_outlook(engine, timeline.scenario().graph, results);
  results.findings = findings_of(timeline.scenario(), engine.layout(), results.time);
  results.assumptions = assumptions(timeline.scenario());
  return results;
}

}  // namespace lagline::detail
