#pragma once

#include <utility>

#include <lagline/io/json/simulation.hpp>
#include <lagline/io/json/sweep.hpp>

namespace lagline::io {

namespace detail {

/// The figures that a forecast gives of a run, under the names that a simulation's have.
inline Json forecast_run_json(const Results& results) {
  const auto lag_json = [](const LagFigures& lag) {
    return fields_json(peak_fields(lag) + ResultFields{{"lag_s", lag.lag}, {"mean_lag_s", lag.mean_lag}});
  };
  Json json = fields_json({{"time_s", results.time},
                           {"from_s", results.from},
                           {"lag_threshold_s", results.lag_threshold},
                           {"growing_queue", results.lagged() ? results.growing_queue : ""},
                           {"conflicts", results.conflicts}});
  json["targets"] = by_name_json(results.targets, [&](const TargetFigures& target) {
    Json own = lag_json(target);
    own["paths"] = by_name_json(target.paths, lag_json);
    return own;
  });
  json["stages"] = by_name_json(results.stages, [](const StageFigures& stage) {
    return fields_json({{"peak_backlog_rows", stage.peak_backlog},
                        {"peak_trail_bytes", stage.peak_trail_bytes},
                        {"disk_full_at_s", stage.disk_full_at},
                        {"busy", stage.busy}});
  });
  add_caveats(json, results.findings, results.assumptions);
  return json;
}

}  // namespace detail

LAGLINE_INLINE Json to_json(const Sweep& sweep) {
  Json json = fields_json({{"method", sweep.method}, {"approximations", sweep.approximations}});
  json["runs"] = Json::array();
  for (const SweepRun& run : sweep.runs) {
    Json entry;
    entry["set"] = run.set;
    entry.update(sweep.method == Method::simulation ? to_json(run.results) : detail::forecast_run_json(run.results));
    json["runs"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace lagline::io
