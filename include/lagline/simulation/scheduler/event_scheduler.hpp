#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <lagline/simulation/scheduler/applier_count.hpp>
#include <lagline/simulation/scheduler/lookahead_window.hpp>
#include <lagline/simulation/scheduler/running_jobs.hpp>
#include <lagline/simulation/scheduler/upcoming_txns.hpp>
#include <lagline/simulation/scheduler/work_clock.hpp>
#include <lagline/simulation/stations/server.hpp>

namespace lagline::detail {

/// The general way to schedule appliers: at each event, jobs that are done commit, and then free appliers start the
/// oldest jobs that are ready. `Scheduler` leads it from one event to the next.
///
/// A transaction enters the window only when an applier could take it. That changes no result, and leaves a backlog in
/// the trail. Invariants, between events:
/// 1. Every job whose work is done has committed, or waits only for its turn in source order.
/// 2. No applier is free while a job is ready, or while a transaction that has arrived could enter the window.
/// 3. More jobs hold appliers than there are appliers only after their count has fallen.
class EventScheduler : public Server {
 public:
  /// Jobs keep their progress, unless the Replicat or its Target has gone down.
  void configure(const StationContext& context, double now) override {
    const Station& station = *context.station;
    const int before = appliers_.count();
    appliers_.configure(station.schedule, station.servers, now, all_work(context, now));
    const double work_now = clock_.work_at(now);
    const std::vector<RunningJobs::Progress> interrupted = running_.take_all(window_, work_now);
    for (const auto& each : interrupted) window_[each.job].started += paused() ? now - paused_since_ : 0;

    load_laws(context);
    upcoming_.forget();
    window_.configure(station.schedule, laws_, before != appliers_.count());
    any_locked_ = std::ranges::any_of(station.inflows, [](const Inflow& inflow) { return inflow.law.locked; });
    paused_since_ = station.paused ? now : infinity;
    clock_ = WorkClock{now};
    speeds_.reset();
    count_appliers();

    for (const auto& each : interrupted) station.rolled_back ? undo(each.job, now) : resume(each, now, work_now);
    if (!station.rolled_back) return;
    for (const Index finished : window_.take_finished()) window_.undo(finished);
  }

  double last_piece_committed() const { return window_.last_piece_committed(); }
  std::uint64_t held(const StationContext& context) const override {
    return cursor() - skipped_.position - context.out->end();
  }
  int servers() const override { return appliers_.count(); }
  double server_time(double /*since*/, double now) const override { return appliers_.time(now); }
  double backlog(const StationContext& context, double /*now*/) const override { return whole_backlog(context); }

  double work_in_progress(const StationContext& /*context*/, double now) const override {
    double work = 0;
    running_.for_each(window_, [&](const ApplyJob& job) { work += std::min(now, paused_since_) - job.started; });
    return work;
  }

  void reset_statistics(const StationContext& context, double now) override {
    earlier_work_ = all_work(context, now);
    Server::reset_statistics(context, now);
    appliers_.reset(now);
  }

  /// Whether its speed follows the load on its Target. That lasts until the next `configure`.
  bool contends() const { return speeds_.has_value(); }

  const WorkClock& clock() const { return clock_; }
  void set_clock(const WorkClock& clock) { clock_ = clock; }
  std::size_t working() const { return running_.working(); }
  RunningJobs& running() { return running_; }
  JobStore& jobs() { return window_; }

  /// Does what is due at the clock's last event: commits first, then starts. Gives the time at which it must next be
  /// called, if no job finishes before then. `finishes` is its `RunningJobs`, or stands in for their `pop_due` and
  /// `add`.
  double step(const StationContext& context, const WorkClock& clock, TxnLog::Writer& out, auto& finishes) {
    const bool surplus = occupied() > places_;
    for (Index due = no_index; (due = finishes.pop_due(clock.work())) != no_index;) finish(due, clock.now(), out);
    const double wake_at = dispatch(context, clock, surplus, finishes);
    assert((surplus || occupied() <= places_) && "only a fall in their count leaves more jobs than appliers");
    assert((wake_at <= clock.now() || occupied() >= places_ || !window_.any_ready()) &&
           "no applier idles beside a ready job");
    if (clock.now() < appliers_.next_tick()) [[likely]]
      return std::min(wake_at, appliers_.next_tick());
    if (wake_at > clock.now()) rescale(context, clock.now());
    return clock.now();
  }

 protected:
  bool paused() const { return paused_since_ < infinity; }
  std::size_t occupied() const { return running_.size() + window_.finished(); }

  /// Before a group starts, it takes in what has arrived for it. False if one of those must wait for a key.
  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) bool fill_group(const StationContext& context, Index group, double now) {
    for (Index other = no_index; window_.is_open(group) && admit_next(context, now, other) <= now; other = no_index) {
      if (other != no_index) window_.make_ready(other);
    }
    return window_[group].waits == 0;
  }

  JobFinish start(Index index, const WorkClock& clock) {
    ApplyJob& job = window_[index];
    window_.start(index);
    job.started = clock.now();
    return {job.finish = clock.work() + job.work, job.order, index};
  }

  /// The statistics count each transaction from its start to its commit, and `other_work_` the difference between that
  /// and the time that appliers worked.
  void finish(Index index, double now, TxnLog::Writer& out) {
    const auto depart = [this, now, &out](const Txn& txn, double started) {
      stats_.add(txn, started, now);
      out.push(txn, now);
    };
    if (window_.finish_alone(index, depart)) [[likely]]
      return;
    other_work_ += now - window_[index].started;
    window_.finish(index, now, [this, now, depart](const Txn& txn, double started) {
      other_work_ -= now - started;
      depart(txn, started);
    });
  }

  LookaheadWindow window_;
  RunningJobs running_;
  ApplierCount appliers_;
  UpcomingTxns upcoming_;
  WorkClock clock_;
  std::optional<SpeedTable> speeds_;
  std::size_t places_ = 0;  ///< The appliers that can take a job: none during a pause.
  bool any_locked_ = false;

 private:
  double all_work(const StationContext& context, double now) const { return earlier_work_ + work(context, now); }
  void count_appliers() { places_ = paused() ? 0 : static_cast<std::size_t>(appliers_.count()); }

  LAGLINE_HINT(noinline) void rescale(const StationContext& context, double now) {
    appliers_.tick(context.station->schedule, all_work(context, now));
    count_appliers();
  }

  /// Starts jobs, oldest first, while appliers are free. Gives when another transaction could enter the window.
  double dispatch(const StationContext& context, const WorkClock& clock, bool surplus, auto& finishes) {
    while (occupied() < places_ || (surplus && oldest_is_ready())) {
      Index index = no_index;
      if (window_.any_ready()) {
        index = window_.take_ready();
      } else if (const double at = admit_next(context, clock.now(), index); at > clock.now()) {
        return at;
      }
      if (index == no_index || (window_.is_open(index) && !fill_group(context, index, clock.now()))) continue;
      if (any_locked_ && window_.needs_locked_table(window_[index], laws_)) [[unlikely]] {
        start(index, clock);
        window_[index].finish = infinity;
        running_.stall(index, 1);
        continue;
      }
      const JobFinish started = start(index, clock);
      finishes.add(started);
      // A job that takes no time commits before the next one starts.
      if (started.time <= clock.work()) return clock.now();
    }
    return infinity;
  }

  /// After the count has fallen, the oldest unfinished job may start though no applier is free.
  LAGLINE_HINT(noinline) bool oldest_is_ready() const {
    if (paused() || !window_.any_ready()) return false;
    bool oldest = true;
    running_.for_each(window_, [&](const ApplyJob& job) { oldest = oldest && window_.oldest_ready() < job.order; });
    return oldest;
  }

  /// Gives when the next transaction or piece can enter the window, as that stands. If that is not after `now`, it has
  /// entered, and `ready` is its job if that is new and ready.
  double admit_next(const StationContext& context, double now, Index& ready) {
    if (window_.splitting()) [[unlikely]] {
      if (!window_.admits_piece(laws_)) return infinity;
      ready = window_.admit_piece(context, laws_);
      return now;
    }
    const Upcoming* const next = upcoming_.at(context, laws_, cursor());
    if (next == nullptr || !window_.admits(*next, laws_)) return infinity;
    if (next->txn.ready > now) return next->txn.ready;
    ++cursor();
    ready = window_.admit(context, *next, laws_, upcoming_.keys_of(*next));
    return now;
  }

  /// The time that was spent on it still counts as work.
  void undo(Index index, double now) {
    other_work_ += now - window_[index].started;
    window_.undo(index);
  }

  /// Goes on with a job under new laws, on a clock that has been set to `now` from `work_before`.
  void resume(const RunningJobs::Progress& progress, double now, double work_before) {
    ApplyJob& job = window_[progress.job];
    const double finish = std::exchange(job.finish, infinity);
    if (paused() || window_.needs_locked_table(job, laws_)) return running_.stall(progress.job, progress.left);
    // A job whose work is unchanged keeps its finish to the last bit, and so its ties with others.
    const bool unchanged = finish < infinity && job.work == progress.work;
    job.finish = unchanged ? finish + (now - work_before) : now + progress.left * job.work;
    running_.add(window_.finish_of(progress.job));
  }

  double paused_since_ = infinity;
  double earlier_work_ = 0;  ///< Before the statistics were last reset.
};

}  // namespace lagline::detail
