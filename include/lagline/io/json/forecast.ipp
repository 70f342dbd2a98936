#pragma once

#include <lagline/io/json.hpp>
#include <lagline/io/json/forecast.hpp>

namespace lagline::io {

namespace detail {

inline Json lag_forecast_json(const LagForecast& lag) {
  Json json = fields_json(peak_fields(lag) + ResultFields{{"peak_at_s", lag.peak_at},
                                                          {"would_catch_up_at_s", lag.would_catch_up_at},
                                                          {"never_catches_up", lag.never_catches_up},
                                                          {"breach_at_s", lag.breach_at},
                                                          {"mean_lag_s", lag.mean_lag},
                                                          {"lag_s", lag.curve.points().back().value},
                                                          {"applied_txn", lag.applied_txn},
                                                          {"applied_rows", lag.applied_rows}});
  Json& curve = json["curve"];
  for (const auto& [time, value] : lag.curve.points()) {
    Json& point = curve.emplace_back();
    point["time_s"] = time;
    point["lag_s"] = value;
  }
  return json;
}

inline Json target_forecast_json(const TargetForecast& target) {
  Json json = lag_forecast_json(target);
  json["database_time_s"] = json_figure(target.database_time);
  json["active_sessions"] = target.active_sessions;
  json["phases"] = Json::array();
  for (const BacklogPhase& phase : target.phases) {
    json["phases"].push_back(fields_json({{"from_s", phase.from},
                                          {"to_s", phase.to},
                                          {"stage", phase.stage},
                                          {"peak_backlog_rows", phase.peak_backlog}}));
  }
  json["paths"] = by_name_json(target.paths, lag_forecast_json);
  return json;
}

inline Json stage_forecast_json(const StageForecast& stage) {
  const double backlog = stage.backlog.points().back().value;
  return fields_json({{"kind", stage.kind},
                      {"status", stage.status},
                      {"servers", stage.servers},
                      {"peak_backlog_rows", stage.peak_backlog},
                      {"backlog_rows", backlog},
                      {"trail_bytes", stage.row_bytes * backlog},
                      {"peak_trail_bytes", stage.peak_trail_bytes},
                      {"disk_full_at_s", stage.disk_full_at},
                      {"busy", stage.busy},
                      {"mean_stay_s", stage.mean_stay},
                      {"peak_stay_s", stage.peak_stay},
                      {"passed_txn", stage.passed_txn},
                      {"passed_rows", stage.passed_rows},
                      {"skipped_txn", stage.skipped_txn},
                      {"abended_at_s", stage.abended_at},
                      {"capacity_measured", stage.capacity_measured}});
}

}  // namespace detail

LAGLINE_INLINE Json to_json(const Forecast& forecast, const std::string& cause) {
  Json json = fields_json({{"from_s", forecast.from},
                           {"time_s", forecast.to},
                           {"starts_at", forecast.starts_at ? forecast.starts_at->text() : ""},
                           {"lag_threshold_s", forecast.lag_threshold},
                           {"objective_s", forecast.objective},
                           {"growing_queue", forecast.growing_queue},
                           {"cause", cause},
                           {"conflicts", forecast.conflicts},
                           {"conflict_window_s", forecast.conflict_window},
                           {"approximate", forecast.approximate()},
                           {"approximations", forecast.approximations}});
  json["targets"] = by_name_json(forecast.targets, detail::target_forecast_json);
  json["stages"] = by_name_json(forecast.stages, detail::stage_forecast_json);
  add_caveats(json, forecast.findings, forecast.assumptions);
  return json;
}

}  // namespace lagline::io
