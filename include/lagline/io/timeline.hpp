#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <lagline/io/csv.hpp>
#include <lagline/io/files.hpp>
#include <lagline/simulation/figures.hpp>

namespace lagline::io {

namespace detail {

/// Calls `column(owner, figure, value)` for each column.
void timeline_columns(const Snapshot& now, auto column) {
  column("", "time_s", now.time);
  for (const TargetFigures& target : now.targets) {
    column(target.name, ".lag_s", target.lag);
    for (std::size_t queue = 0; queue < target.split.by_queue.size(); ++queue) {
      column(target.name, join({".", names(Queue{}).at(queue), "_lag_s"}), target.split.by_queue.at(queue));
    }
    column(target.name, ".heartbeat_lag_s", target.heartbeat_lag.value_or(off));
    column(target.name, ".heartbeat_age_s", target.heartbeat_age.value_or(off));
    column(target.name, ".applied_txn", target.applied_txn);
    for (const PathFigures& path : target.paths) column(path.name, ".path_lag_s", path.lag);
  }
  for (const StageFigures& stage : now.stages) {
    column(stage.name, ".backlog_rows", stage.backlog);
    column(stage.name, ".reported_lag_s", stage.shown.reported_lag.value_or(off));
  }
  column("", "conflicts", now.conflicts);
}

}  // namespace detail

/// Appends one row to a CSV timeline, after the header if `csv` is empty. A figure that does not exist is left blank.
inline void append_timeline(std::string& csv, const Snapshot& now) {
  if (csv.empty()) {
    detail::timeline_columns(now, [&](std::string_view owner, std::string_view figure, auto /*value*/) {
      csv += csv_cell(printable(detail::join({owner, figure}))) + ',';
    });
    csv.back() = '\n';
  }
  detail::timeline_columns(now, [&](std::string_view /*owner*/, std::string_view /*figure*/, auto value) {
    const double count = lagline::detail::measure_of(value).count;
    csv += std::isfinite(count) ? lagline::detail::exact_digits(count) + ',' : ",";
  });
  csv.back() = '\n';
}

}  // namespace lagline::io
