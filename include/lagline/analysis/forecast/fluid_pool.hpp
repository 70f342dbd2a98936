#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/capacity.hpp>
#include <lagline/analysis/forecast/context.hpp>
#include <lagline/analysis/forecast/departures.hpp>
#include <lagline/analysis/forecast/lane_builder.hpp>
#include <lagline/analysis/forecast/large_job_list.hpp>
#include <lagline/analysis/forecast/redo_reader.hpp>
#include <lagline/analysis/forecast/scaling.hpp>

namespace lagline::detail::forecasting {

/// The servers of one station, from event to event. Between two events every speed is constant.
///
/// Each round is `settle`, then `plan` any number of times, then `begin` and `advance`. These always hold:
/// - No lane is ahead of the front of arrivals, and no lane moves back but to reread redo.
/// - A lane that moves stays within one interval, and that interval is a fluid. Large transactions become jobs.
/// - Lanes and jobs together use no more servers than there are, unless the count has just fallen.
/// - Every transaction is passed on once: when it is done, when it is skipped, or as never ready at the end.
class FluidPool {
 public:
  /// What arrived more than `behind` seconds before the start has passed by then, without delay.
  FluidPool(const ForecastContext& context, std::size_t index, std::span<const FaultPeriod> periods, const Flow& input,
            double behind)
      : layout_{&context.streams->layout()},
        periods_{periods},
        lanes_{LaneBuilder{*context.streams, index, periods}.build()},
        intervals_{input},
        redo_{*layout_, station()},
        capacity_{*context.streams, index, lanes_, *context.trials},
        cursors_{intervals_, station(), lanes_,
                 [&](const FlowSegment& segment) { return was_read_ahead(segment) ? 0 : segment.rows; }},
        servers_{station(), context.start},
        outflow_{*layout_, context.span},
        departures_{intervals_, lanes_, station(), outflow_, ends_here(*context.scenario, *layout_, index)},
        priced_(lanes_.lanes.size(), none),
        now_{context.start} {
    outflow_.result().output.reserve(input.size() + 8);
    const double first = intervals_.position_at(now_ - behind);
    intervals_.between(0, first, [&](std::size_t interval, double low, double high) {
      for (const FlowSegment& segment : intervals_[interval]) {
        if (segment.txns > 0) outflow_.result().output.push_back(segment.part(low, high));
      }
    });
    for (LaneCursors::Cursor& cursor : cursors_.cursors) cursor.at = first;
    cursors_.front = intervals_.front_at(now_, cursors_.front);
  }

  // Its parts point to each other.
  FluidPool(const FluidPool&) = delete;
  FluidPool& operator=(const FluidPool&) = delete;

  /// As the faults leave it now.
  const Station& station() const { return periods_.front().station; }
  const InputIntervals& intervals() const { return intervals_; }
  RedoReader& redo() { return redo_; }
  double now() const { return now_; }
  bool rereading() const { return cursors_.rear() < rereading_to_; }
  /// How far it has read: if it has gone back, how far it had before.
  double furthest() const { return std::max(cursors_.rear(), rereading_to_); }
  /// The position of the oldest transaction that it has not passed on.
  double oldest() const {
    return jobs_.all().empty() ? furthest() : std::min(furthest(), static_cast<double>(jobs_.all().front().interval));
  }

  /// For how long that transaction has waited.
  double waited() const { return intervals_.size() == 0 ? 0 : std::max(0.0, now_ - intervals_.time_at(oldest())); }

  /// Does no work before `time`.
  void hold_until(double time) { held_until_ = std::max(held_until_, time); }

  /// Drops all before `position` that has arrived and is not done, the transactions in hand too.
  void skip_to(double position) {
    end_runs();
    give_up(std::clamp(position, rereading_to_, cursors_.front.at), now_, true);
  }

  /// Goes back, and passes nothing on until it is where it was.
  void reread_from(double position) {
    end_runs();
    rereading_to_ = furthest();
    for (LaneCursors::Cursor& cursor : cursors_.cursors) cursor.at = std::min(cursor.at, position);
  }

  /// Does all that takes no time: takes up large transactions, and sets each lane's top speed.
  void settle() {
    paused_ = station().paused || now_ < held_until_;
    while (!paused_ && take_large()) continue;
    locked_servers_ = 0;
    for (std::size_t lane = 0; lane < priced_.size(); ++lane) set_top_speed(lane);
    note_backlog();
  }

  /// How much of its link the work in hand takes at full speed.
  double link_share() const {
    return jobs_.all().empty() ? cursors_.cursors.front().work.link_share
                               : station().inflows[jobs_.all().front().inflow].law.link_share;
  }

  /// Shares out the servers, each at `pace` times its full speed, and gives how many are then at work.
  double plan(double pace) {
    pace_ = pace;
    const auto [held, idle] = jobs_.held();
    const double free = std::max(servers_.count() - held - locked_servers_, 0.0);
    const double left = cursors_.share_out(free, pace, jobs_.claims());
    assert(0 <= left && left <= free && "lanes and jobs take only servers that are free");
    const double working = paused_ ? 0 : held - idle + free - left;
    busy_ = std::min<double>(working + locked_servers_, std::max<double>(servers_.count(), held));
    return working;
  }

  /// Starts on the last plan, and gives the step to its end.
  Step begin() {
    double length = cursors_.time_to_meeting();
    for (std::size_t lane = 0; lane < priced_.size(); ++lane) length = std::min(length, begin_lane(lane));
    if (!paused_) length = std::min(length, jobs_.start(station(), lanes_.servers) / pace_);
    const double edge = std::min({periods_.front().until, held_until_ > now_ ? held_until_ : infinity,
                                  servers_.next_change(now_, busy_), intervals_.next_edge(cursors_.front)});
    return {std::min(length, edge - now_), std::min(now_ + length, edge)};
  }

  void advance(const Step& step) {
    assert(step.length >= 0 && now_ <= step.end && step.end <= periods_.front().until &&
           "a step ends by the next event");
    count_busy_time(step.end);
    outflow_.result().steps += static_cast<double>(priced_.size());
    const bool rescaled = servers_.advance(now_, step.end, busy_);
    now_ = step.end;
    cursors_.move(step.length, intervals_.flowed_to(now_, cursors_.front), [&](double at) { return run_limit(at); });
    if (!paused_) jobs_.work(step.length * pace_, station());
    note_backlog();
    cursors_.front = intervals_.front_at(now_, cursors_.front);
    for (std::size_t lane = 0; lane < priced_.size(); ++lane) {
      assert(cursors_.cursors[lane].at <= cursors_.front.at && "no lane is ahead of the arrivals");
      if (cursors_.cursors[lane].at == run_limit(departures_.began_at(lane))) end_run(lane);
    }
    jobs_.commit(station().schedule.commit_order, [&](std::size_t interval) {
      const double left = lanes_.servers == 1 ? std::max(now_, departures_.last_left(0)) : now_;
      outflow_.add(intervals_.head(interval), left, left);
    });
    if (rescaled || now_ >= periods_.front().until) change_speeds();
  }

  /// Ends the run. What it has not done is passed on as never ready.
  StationResult finish() && {
    end_runs();
    note_backlog();
    StationResult& result = outflow_.result();
    result.servers = servers_.count();
    result.capacity_measured = capacity_.measured();
    result.capacity_rough = capacity_.rough();
    result.rereading = rereading();
    result.peak_open_bytes = redo_.peak_open_bytes(now_);
    give_up(static_cast<double>(intervals_.size()), infinity, false);
    return std::move(outflow_).finish(intervals_.unqueued());
  }

 private:
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  /// An Extract reads a batch's rows as they are written, so at the commit they are no more work.
  bool was_read_ahead(const FlowSegment& segment) const {
    return segment.large && redo_.reads_ahead(layout_->origin_of(segment.substream));
  }

  /// Where a run from a position must end: with its interval, or with the rereading.
  double run_limit(double at) const {
    return std::min(std::floor(at) + 1, at < rereading_to_ ? rereading_to_ : infinity);
  }

  void set_top_speed(std::size_t lane) {
    LaneCursors::Cursor& cursor = cursors_.cursors[lane];
    const auto interval = static_cast<std::size_t>(cursor.at);
    cursor.top_speed = 0;
    cursor.waits_for_lock = false;
    if (paused_ || interval == intervals_.size() || intervals_.head(interval).large) return;
    if (jobs_.blocks(lane) || (lanes_.drains && !jobs_.all().empty())) return;
    if (std::exchange(priced_[lane], interval) != interval) {
      cursor.work = capacity_.price(intervals_[interval], periods_.front(), lane, servers_.count());
    }
    const ArrivalFront& front = cursors_.front;
    if (cursor.work.locked) {
      cursor.waits_for_lock = cursor.at < front.at || front.speed > 0;
      if (cursor.waits_for_lock) locked_servers_ += std::min(lockable_servers(lane), cursors_.txns_reached(lane));
      return;
    }
    const bool nothing_waits = cursor.at == front.at && front.speed * cursor.work.least_ungrouped <= 1;
    cursor.top_speed = 1 / (nothing_waits ? cursor.work.least_ungrouped : cursor.work.least);
  }

  /// Each locked transaction takes a server and keeps it, but only one on each key or thread can start.
  double lockable_servers(std::size_t lane) const {
    const int width = lanes_.lanes[lane].width;
    return width > 0 ? std::min(width, servers_.count()) : servers_.count();
  }

  /// Gives the time until the lane's plan must change.
  double begin_lane(std::size_t lane) {
    const LaneCursors::Cursor& cursor = cursors_.cursors[lane];
    if (cursor.speed != departures_.speed(lane)) end_run(lane);
    if (cursor.waits_for_lock && cursors_.txns_reached(lane) < lockable_servers(lane))
      return cursors_.time_to_next_txn(lane);
    if (cursor.speed == 0) return infinity;
    assert(!intervals_.head(static_cast<std::size_t>(cursor.at)).large && "only a fluid flows");
    if (departures_.speed(lane) == 0) departures_.start_run(lane, cursor, now_, pace_);
    return cursors_.keeps_up(cursor) ? infinity : (run_limit(cursor.at) - cursor.at) / cursor.speed;
  }

  /// Takes up a new count of servers, or the next fault period.
  void change_speeds() {
    end_runs();
    std::ranges::fill(priced_, none);
    if (now_ < periods_.front().until) return;
    periods_ = periods_.subspan(1);
    if (station().rolled_back) jobs_.roll_back();
  }

  /// Groups are priced as full, but smaller ones fill idle time with commits.
  void count_busy_time(double until) {
    const double time = std::min(until, outflow_.span().to) - std::max(now_, outflow_.span().from);
    if (time <= 0) return;
    double busy = busy_;
    for (const LaneCursors::Cursor& cursor : cursors_.cursors) busy += cursor.speed * cursor.work.extra_commits / pace_;
    // The commit of a batch window follows its rows, and so is not bound by the servers of the moment.
    if (station().schedule.batch_window == Duration{}) busy = std::min<double>(busy, servers_.count());
    outflow_.result().busy_time += busy * time;
    outflow_.result().server_time += servers_.count() * time;
  }

  /// Lets each lane that has come to large transactions turn them into jobs, and says whether any did.
  bool take_large() {
    bool taken = false;
    for (std::size_t lane = 0; lane < priced_.size(); ++lane) {
      double& at = cursors_.cursors[lane].at;
      const auto interval = static_cast<std::size_t>(at);
      if (interval >= cursors_.front.arrived || !intervals_.head(interval).large || jobs_.blocks(lane)) continue;
      const FlowSegment& large = intervals_.head(interval);
      const bool barrier = is_barrier(large, station().inflow_of(large.substream).law);
      if (barrier ? cursors_.rear() < at || !jobs_.all().empty() : !jobs_.has_room(interval, lanes_.servers)) continue;
      if (at >= rereading_to_) add_jobs(large, interval, lane);
      at += 1;
      for (LaneCursors::Cursor& other : cursors_.cursors) other.at = barrier ? at : other.at;
      taken = true;
    }
    return taken;
  }

  void add_jobs(const FlowSegment& large, std::size_t interval, std::size_t lane) {
    const Substream& substream = layout_->substreams[large.substream];
    const LargeJobMaker maker{large, interval, station(), lanes_, lane};
    for (LargeJob& job : maker.jobs(spreads(layout_->origins[substream.origin]))) {
      if (was_read_ahead(large))
        job.spill_time = redo_.spill_time(large.from, std::exchange(job.rows, 0) * substream.row_bytes);
      jobs_.add(std::move(job));
    }
  }

  /// Passes on all that is not done before `position` at `time`, with no work.
  void give_up(double position, double time, bool skipped) {
    jobs_.drop_before(position, [&](std::size_t interval) {
      FlowSegment large = intervals_.head(interval);
      large.skipped = skipped;
      outflow_.add(large, time, time);
    });
    for (std::size_t lane = 0; lane < priced_.size(); ++lane) {
      double& at = cursors_.cursors[lane].at;
      intervals_.between(std::max(at, rereading_to_), position, [&](std::size_t interval, double low, double high) {
        departures_.pass_on(lane, interval, {low, high}, {time, time}, skipped);
      });
      at = std::max(at, position);
    }
  }

  void end_run(std::size_t lane) {
    departures_.end_run(lane, cursors_.cursors[lane], {now_, rereading_to_, periods_, servers_.count()});
  }

  void end_runs() {
    for (std::size_t lane = 0; lane < priced_.size(); ++lane) end_run(lane);
  }

  void note_backlog() {
    double rows = cursors_.rows_waiting(rereading_to_);
    for (const LargeJob& job : jobs_.all()) rows += job.rows_left(station());
    outflow_.result().backlog.add(now_, std::max(rows, 0.0));
  }

  const LayoutData* layout_;
  std::span<const FaultPeriod> periods_;  ///< From the present one on.
  Lanes lanes_;
  InputIntervals intervals_;
  RedoReader redo_;
  StationCapacity capacity_;
  LaneCursors cursors_;
  ServerCount servers_;
  Outflow outflow_;
  Departures departures_;
  LargeJobList jobs_;
  std::vector<std::size_t> priced_;  ///< By lane: the interval that its cursor's work is of.
  double now_;
  double pace_ = 1;
  double busy_ = 0;
  double locked_servers_ = 0;
  bool paused_ = false;
  double held_until_ = -infinity;
  double rereading_to_ = 0;
};

}  // namespace lagline::detail::forecasting
