#pragma once

#include <utility>
#include <vector>

#include <lagline/io/json.hpp>
#include <lagline/io/json/estimate.hpp>

namespace lagline::io {

namespace detail {

inline Json stage_estimate_json(const StageEstimate& stage) {
  std::vector<std::string> rough;
  rough.reserve(stage.approximations.size());
  for (const Approximation each : stage.approximations) rough.push_back(lagline::detail::text_of(each));
  Json json = fields_json({{"kind", stage.kind},
                           {"servers", stage.servers},
                           {"utilization", stage.utilization},
                           {"kingman_wait_s", stage.kingman_wait},
                           {"wait_s", stage.wait},
                           {"stay_s", stage.stay},
                           {"queue_txn", stage.queue_txn},
                           {"unstable", stage.unstable},
                           {"backlog_growth_rows_per_s", stage.backlog_growth},
                           {"disk_full_in_s", stage.disk_full_in},
                           {"txn_per_s", stage.txn_rate},
                           {"rows_per_s", stage.row_rate},
                           {"server_utilization", stage.server_utilization},
                           {"effective_utilization", stage.effective_utilization},
                           {"peak_utilization", stage.peak_utilization},
                           {"capacity_measured", stage.capacity_measured},
                           {"approximations", rough}});
  const std::optional<HotKey>& key = stage.hot_key;
  json["hot_key"] = key ? fields_json({{"table", key->table}, {"utilization", key->utilization}, {"wait_s", key->wait}})
                        : Json(nullptr);
  return json;
}

inline Json lag_json(const LagEstimate& lag) {
  return fields_json({{"mean_wait_s", lag.mean_wait},
                      {"mean_lag_s", lag.mean_lag},
                      {"p99_lag_s", lag.p99_lag},
                      {"kingman_wait_s", lag.kingman_wait},
                      {"heartbeat_lag_s", lag.heartbeat_lag},
                      {"lag_by_queue_s", lag.mean_lag ? std::optional{lag.by_queue} : std::nullopt},
                      {"txn_per_s", lag.txn_rate},
                      {"unstable", lag.unstable},
                      {"approximate", lag.approximate}});
}

}  // namespace detail

LAGLINE_INLINE Json to_json(const Estimate& estimate, const std::vector<Finding>& findings) {
  Json json = fields_json({{"bottleneck", estimate.bottleneck().name}, {"stable", estimate.stable()}});
  json["stages"] = by_name_json(estimate.stages, detail::stage_estimate_json);
  json["targets"] = by_name_json(estimate.targets, [](const TargetEstimate& target) {
    Json entry = detail::lag_json(target);
    entry["active_sessions"] = json_figure(target.active_sessions);
    entry["paths"] = by_name_json(target.paths, [](const LagEstimate& path) { return detail::lag_json(path); });
    return entry;
  });
  json["conflicts_per_s"] = json_figure(estimate.conflicts_per_s);
  json["conflict_window_s"] = json_figure(estimate.conflict_window);
  add_caveats(json, findings, estimate.assumptions);
  return json;
}

}  // namespace lagline::io
