#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include <lagline/analysis/forecast/input_intervals.hpp>
#include <lagline/analysis/forecast/outflow.hpp>

namespace lagline::detail::forecasting {

/// The shortest period of the polls whose bursts are followed for `length` seconds. Shorter ones only delay the flow.
inline double shortest_followed_poll(const LayoutData& layout, double length) {
  constexpr double long_period = 10;
  constexpr double most_ticks = 40'000;
  std::map<double, double, std::greater<>> polls;
  for (const Station& station : layout.stations) {
    if (station.kind == Station::Kind::poll && station.time >= long_period) ++polls[station.time];
  }
  double ticks = 0;
  double shortest = infinity;
  for (const auto& [period, count] : polls) {
    ticks += count * length / period;
    if (ticks <= most_ticks) shortest = period;
  }
  return shortest;
}

/// A station that has no servers, and only holds work for a time.
class Timer {
 public:
  /// What arrived before `since` is already past it. A poll releases bursts if its period is `shortest_followed` or
  /// more.
  Timer(const LayoutData& layout, const Station& station, const Flow& input, double since, Span span,
        double shortest_followed = infinity)
      : layout_{&layout},
        station_{&station},
        intervals_{input},
        since_{since},
        follows_ticks_{station.time >= shortest_followed},
        outflow_{layout, span} {}

  StationResult run() && {
    intervals_.between(0, intervals_.position_at(since_), [&](std::size_t interval, double low, double high) {
      for (const FlowSegment& segment : intervals_[interval])
        outflow_.result().output.push_back(segment.part(low, high));
    });
    intervals_.between(intervals_.position_at(since_), static_cast<double>(intervals_.size()),
                       [&](std::size_t interval, double low, double /*high*/) { hold(intervals_[interval], low); });
    StationResult result = std::move(outflow_).finish(intervals_.unqueued());
    const bool spreads_evenly = station_->kind == Kind::flush || (station_->kind == Kind::poll && !follows_ticks_);
    if (spreads_evenly && result.passed.txns > 0) result.spared = result.passed.seconds / result.passed.txns / 2;
    return result;
  }

 private:
  using Kind = Station::Kind;
  using Interval = std::span<const FlowSegment>;

  /// Holds an interval from a share of the way through it.
  void hold(Interval interval, double low) {
    if (station_->kind == Kind::defer) return defer(interval, low);
    if (station_->kind == Kind::poll && follows_ticks_) return release_at_ticks(interval, low);
    // Lag follows the unluckiest transaction, which a short poll holds for its whole period.
    const double held = station_->kind == Kind::flush ? flush_time(interval) : station_->time;
    release(interval, {low, 1}, {interval.front().ready_at(low) + held, interval.front().to + held});
  }

  /// Nothing leaves before what came ahead of it.
  void release(Interval interval, Span shares, Span times) {
    const double from = std::max(last_left_, times.from);
    const double to = std::max(from, times.to);
    for (const FlowSegment& segment : interval) outflow_.add(segment.part(shares.from, shares.to), from, to);
    if (to < infinity) last_left_ = to;
  }

  /// A burst takes a moment, so that it stays in order.
  void release_at_ticks(Interval interval, double low) {
    constexpr double compression = 1e-5;
    const FlowSegment& head = interval.front();
    const double period = station_->time;
    double time = head.ready_at(low);
    do {
      const double tick = head.to > time ? next_multiple(time, period) : std::ceil(time / period) * period;
      const auto leaves = [&](double arrival) { return tick + (arrival - tick + period) * compression; };
      const double end = std::min(tick, head.to);
      const double high = head.share_ready(end);
      release(interval, {std::exchange(low, high), high}, {leaves(time), leaves(end)});
      time = end;
    } while (time < head.to);
  }

  /// Each transaction leaves at the latest of its arrival, its commit plus the deferral, and the last departure.
  void defer(Interval interval, double low) {
    const FlowSegment& head = interval.front();
    queueing::Polyline leaves{{low, std::max(last_left_, head.ready_at(low))}};
    leaves = upper(leaves, {{low, head.ready_at(low)}, {1, head.to}});
    for (const FlowSegment& segment : interval) {
      leaves =
          upper(leaves, {{low, segment.commit_at(low) + station_->time}, {1, segment.last_commit + station_->time}});
    }
    const auto points = leaves.points();
    for (std::size_t next = 1; next < points.size(); ++next) {
      const Span shares{points[next - 1].time, points[next].time};
      if (shares.to > shares.from) release(interval, shares, {points[next - 1].value, points[next].value});
    }
  }

  /// The first transaction in a buffer waits until that is full, or either timer runs out.
  double flush_time(Interval interval) const {
    const Outlet& outlet = station_->outlet;
    double txns = 0;
    double bytes = 0;
    for (const FlowSegment& segment : interval) {
      txns += segment.txns;
      bytes += segment.rows * layout_->substreams[segment.substream].row_bytes;
    }
    const double gap = (interval.front().to - interval.front().from) / txns;
    const double quiet = outlet.quiet.count();
    const double until_quiet = gap > 0 ? gap * std::expm1(quiet / gap) : quiet;
    const double more_to_fill = std::ceil(outlet.buffer.count() / bytes * txns) - 1;
    const double until_full = more_to_fill < infinity ? more_to_fill * gap : infinity;
    return std::min({outlet.flushsecs.count(), until_quiet, until_full});
  }

  const LayoutData* layout_;
  const Station* station_;
  InputIntervals intervals_;
  double since_;
  bool follows_ticks_;
  Outflow outflow_;
  double last_left_ = -infinity;
};

}  // namespace lagline::detail::forecasting
