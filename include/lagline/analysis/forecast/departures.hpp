#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/input_intervals.hpp>
#include <lagline/analysis/forecast/lane_cursors.hpp>
#include <lagline/analysis/forecast/like_streams.hpp>
#include <lagline/analysis/forecast/outflow.hpp>

namespace lagline::detail::forecasting {

/// Whether all that is asked of a station's output is its lag and its amount: it is the last before a Target that
/// nothing reads, and that is no active-active site.
inline bool ends_here(const Scenario& scenario, const LayoutData& layout, std::size_t station) {
  const auto path = std::ranges::lower_bound(layout.paths, layout.stations[station].stage, {}, &ApplyPath::replicat);
  return path != layout.paths.end() && path->station == station && layout.stages[path->target].resources.site.empty() &&
         scenario.graph.outputs(path->target).empty();
}

/// Turns the progress of a pool's lanes into the segments that leave it.
///
/// A lane's cursor marks where service starts. A transaction leaves one stay later, and never before the one ahead of
/// it in its lane.
class Departures {
 public:
  /// What the pool is doing when a run ends.
  struct Moment {
    double now;
    double repeats_until;  ///< What lies before this position has been passed on before.
    std::span<const FaultPeriod> periods;
    int servers;
  };

  /// If the flow `ends` here, substreams that leave side by side do so as one.
  Departures(const InputIntervals& intervals, const Lanes& lanes, const Station& station, Outflow& outflow, bool ends)
      : intervals_{&intervals},
        lanes_{&lanes},
        station_{&station},
        outflow_{&outflow},
        runs_(lanes.lanes.size()),
        ends_{ends} {}

  /// The speed of a lane's present run; 0 if it has none.
  double speed(std::size_t lane) const { return runs_[lane].speed; }
  /// Where that run began.
  double began_at(std::size_t lane) const { return runs_[lane].at; }
  double last_left(std::size_t lane) const { return runs_[lane].last_left; }

  void start_run(std::size_t lane, const LaneCursors::Cursor& cursor, double now, double pace) {
    runs_[lane] = {cursor.speed, cursor.at, now, pace, runs_[lane].last_left};
  }

  /// Passes on what a lane has done since its run began.
  void end_run(std::size_t lane, const LaneCursors::Cursor& cursor, const Moment& moment) {
    Run& run = runs_[lane];
    if (std::exchange(run.speed, 0) == 0 || cursor.at <= std::max(run.at, moment.repeats_until)) return;
    const auto interval = static_cast<std::size_t>(run.at);
    const auto share_at = [&](double progress) {
      return std::lerp(run.at, cursor.at, progress) - static_cast<double>(interval);
    };
    const auto waited_at = [&](double progress) {
      return std::lerp(run.since, moment.now, progress) - intervals_->head(interval).ready_at(share_at(progress));
    };
    const auto share_and_departure = [&](double progress) {
      const double started = std::lerp(run.since, moment.now, progress);
      run.last_left = std::max(run.last_left, leaving_time(lane, cursor.work, started, waited_at(progress), moment));
      return std::pair{share_at(progress), run.last_left};
    };
    // A long stay need not be the same all along the run, if groups grow or a fault begins or ends.
    const auto [shortest, longest] = std::minmax({cursor.work.stay(waited_at(0)), cursor.work.stay(waited_at(1))});
    const bool varies = moment.now + longest > moment.periods.front().until || longest - shortest > long_service;
    const int parts = longest > long_service && varies ? 16 : 1;
    auto [low, from] = share_and_departure(0);
    for (int part = 1; part <= parts; ++part) {
      const auto [high, to] = share_and_departure(static_cast<double>(part) / parts);
      pass_on(lane, interval, {std::exchange(low, high), high}, {std::exchange(from, to), to}, false);
    }
  }

  /// A lane's transactions between two `shares` of an interval leave evenly over `times`.
  void pass_on(std::size_t lane, std::size_t interval, Span shares, Span times, bool skipped) {
    FlowSegment held;
    const auto release = [&] {
      held.skipped = skipped;
      const FlowSegment part = held.part(shares.from, shares.to);
      if (part.txns > 0) outflow_->add(part, times.from, times.to);
    };
    for (const FlowSegment& segment : (*intervals_)[interval]) {
      const double share = lanes_->lanes[lane].share[capacities::inflow_index(*station_, segment.substream)];
      if (share * segment.txns == 0) continue;
      if (ends_ && held.txns > 0 && held.has_times_of(segment) &&
          is_heartbeat(outflow_->layout(), held) == is_heartbeat(outflow_->layout(), segment)) {
        held.txns += share * segment.txns;
        held.rows += share * segment.rows;
      } else {
        release();
        held = segment.scaled(share);
      }
    }
    release();
  }

 private:
  /// A lane's way through one interval at one speed.
  struct Run {
    double speed = 0;
    double at = 0;
    double since = 0;
    double pace = 1;
    double last_left = -infinity;
  };

  /// When a transaction leaves that `started` then. What is left of it at the end of a fault goes at the new speed.
  double leaving_time(std::size_t lane, const LaneWork& work, double started, double waited, const Moment& moment) {
    const double stay = work.stay(waited) / runs_[lane].pace;
    const double edge = moment.periods.front().until;
    if (started + stay <= edge || moment.periods[1].station.paused) return started + stay;
    const auto interval = (*intervals_)[static_cast<std::size_t>(runs_[lane].at)];
    const LaneWork next = LaneCosting{interval, moment.periods[1].station, *lanes_, lane, moment.servers}.total();
    return edge + std::min(stay, next.stay(waited)) * (started + stay - edge) / stay;
  }

  const InputIntervals* intervals_;
  const Lanes* lanes_;
  const Station* station_;
  Outflow* outflow_;
  std::vector<Run> runs_;
  bool ends_;
};

}  // namespace lagline::detail::forecasting
