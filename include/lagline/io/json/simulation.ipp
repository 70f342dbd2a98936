#pragma once

#include <lagline/io/json/simulation.hpp>

namespace lagline::io {

namespace detail {

inline Json stage_json(const StageFigures& stage) {
  Json json = fields_json(fields_of(stage));
  json["recovery"] = stage.recovery ? fields_json(fields_of(*stage.recovery)) : Json(nullptr);
  return json;
}

/// The fields of a Target or a path, with the part of its lag that each stage adds.
Json split_lag_json(const std::derived_from<LagFigures> auto& figures) {
  Json json = fields_json(fields_of(figures));
  Json& by_stage = json["lag_by_stage_s"] = Json::object();
  for (const LagSplit::Share& share : figures.split.by_stage) by_stage[share.stage] = json_figure(share.lag);
  return json;
}

inline Json path_json(const PathFigures& path) {
  Json json = split_lag_json(path);
  Json& heartbeats = json["heartbeats"] = Json::object();
  for (const HeartbeatStamps& stamps : path.heartbeats) heartbeats[stamps.source] = fields_json(fields_of(stamps));
  return json;
}

inline Json target_json(const TargetFigures& target) {
  Json json = split_lag_json(target);
  json["paths"] = by_name_json(target.paths, path_json);
  return json;
}

}  // namespace detail

LAGLINE_INLINE Json to_json(const Snapshot& snapshot) {
  Json json = fields_json({{"time_s", snapshot.time}});
  json["targets"] = by_name_json(snapshot.targets, detail::target_json);
  json["stages"] = by_name_json(snapshot.stages, detail::stage_json);
  json["conflicts"] = snapshot.conflicts;
  json["conflict_window_s"] = json_figure(snapshot.conflict_window);
  return json;
}

LAGLINE_INLINE Json to_json(const Results& results) {
  Json json = to_json(static_cast<const Snapshot&>(results));
  json["from_s"] = json_figure(results.from);
  json["starts_at"] = json_name(lagline::detail::text_of(results.starts_at));
  json["lag_threshold_s"] = json_figure(results.lag_threshold);
  json["growing_queue"] = results.lagged() ? Json(results.growing_queue) : Json(nullptr);
  add_caveats(json, results.findings, results.assumptions);
  return json;
}

}  // namespace lagline::io
