#pragma once

#include <algorithm>
#include <cmath>

#include <lagline/core/error.hpp>
#include <lagline/core/quantities.hpp>
#include <lagline/queueing/polyline.hpp>

/// Queues in which work flows as a fluid. A flow is a `Polyline` of how much has passed by each time, in seconds.
namespace lagline::queueing {

/// The backlog after `time` at constant rates.
constexpr Rows backlog_after(Rows backlog, RowRate arriving, RowRate capacity, Duration time) {
  return std::max(Rows{0}, backlog + (arriving - capacity) * time);
}

/// How long a backlog takes to drain at constant rates; infinite if it never does.
constexpr Duration drain_time(Rows backlog, RowRate arriving, RowRate capacity) {
  if (backlog == Rows{0} && arriving <= capacity) return {};
  return arriving < capacity ? backlog / (capacity - arriving) : Duration{off};
}

/// What leaves a queue that works at `capacity` whenever it holds anything. Its backlog is `arrived` less this.
inline Polyline served(const Polyline& arrived, RowRate capacity) {
  if (!(capacity > RowRate{0})) throw Error{"capacity", "must be above 0"};
  if (arrived.points().empty() || std::isinf(capacity.count())) return arrived;
  Polyline left;
  Polyline::Point last = arrived.points().front();
  Rows backlog = 0;
  const auto note_emptying = [&](RowRate arriving, double before) {
    const double time = drain_time(backlog, arriving, capacity).count();
    if (last.time + time < before) left.add(last.time + time, last.value + arriving.count() * time);
  };
  for (const Polyline::Point& point : arrived.points()) {
    const Duration time{point.time - last.time};
    const Rows added = point.value - last.value;
    if (time > Duration{}) note_emptying(added / time, point.time);
    backlog = time > Duration{} ? backlog_after(backlog, added / time, capacity, time) : backlog + added;
    left.add(point.time, point.value - backlog.count());
    last = point;
  }
  note_emptying(RowRate{0}, lagline::detail::infinity);
  return left;
}

/// What leaves a stage that holds all work for `time`.
inline Polyline delayed(const Polyline& arrived, Duration time) {
  Polyline left;
  for (const Polyline::Point& point : arrived.points()) left.add(point.time + time.count(), point.value);
  return left;
}

}  // namespace lagline::queueing
