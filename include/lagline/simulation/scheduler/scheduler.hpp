#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <lagline/simulation/scheduler/fast_path.hpp>
#include <lagline/simulation/scheduler/thread_queues.hpp>
#include <lagline/simulation/scheduler/unblocked_scheduler.hpp>

namespace lagline::detail {

/// The station that hands transactions to appliers, for every Replicat mode. It goes from event to event, and leaves
/// the work to `SchedulerFastPath` while that can do it. Threads that are far behind keep their jobs in `ThreadQueues`.
/// Which of these is at work changes no result. While the fast path or the queues are, they hold all jobs and the
/// window is empty.
class Scheduler final : public Cloneable<Scheduler, UnblockedScheduler> {
 public:
  void configure(const StationContext& context, double now) override {
    return_to_events(context);
    EventScheduler::configure(context, now);
    on_shared_clock_ = false;
    threads_ = 0;
    for (const Inflow& inflow : context.station->inflows) {
      threads_ = std::max(threads_, static_cast<std::size_t>(inflow.law.first_thread + inflow.law.threads));
    }
  }

  void advance(const StationContext& context, double until) override {
    advance_in_step(context, until);
    const LogPosition left = std::exchange(left_, context.out->mark());
    if (too_few_for_peak(context, left) && skip_arrivals(context, until)) return;
    find_peak(context, left, until, [](std::uint64_t /*position*/, double /*time*/) { return 0.0; });
  }

  void advance_in_step(const StationContext& context, double until) override {
    if (on_shared_clock_ || until < clock_.now()) return;
    while (!(fast_.active()       ? run_fast_path(context, until)
             : queues_.size() > 0 ? run_queues(context, until)
                                  : run_events(context, until))) {
    }
  }

  void drop_held(const StationContext& context, double before,
                 const std::function<void(const Txn&)>& dropped) override {
    return_to_events(context);
    window_.skip_before(before, dropped);
  }

  void visit_held(const StationContext& /*context*/, double now, const Visitor& visit) const override {
    const auto visit_with = [&](const Txn& txn, double left) { visit(txn, left < laws_[txn].commit || left <= 0); };
    window_.for_each_txn([&](const Txn& txn, const ApplyJob* job) {
      visit_with(txn, job != nullptr ? job->finish - clock_.work_at(now) : infinity);
    });
    queues_.for_each([&](const Txn& txn, double finish) { visit_with(txn, finish - now); });
    for (const auto& booking : fast_.bookings())
      visit_with(booking.txn, booking.start <= now ? booking.finish - now : infinity);
  }

  /// Calls `visit` with the first transaction of each job that an applier is in the middle of.
  void for_each_running(auto visit) const {
    running_.for_each(window_, [&](const ApplyJob& job) { visit(job.txn); });
    queues_.for_each_working([&](const Txn& txn, double /*started*/) { visit(txn); });
    for (const auto& booking : fast_.bookings()) {
      if (booking.start <= fast_.now() && booking.finish > fast_.now()) visit(booking.txn);
    }
  }

  double work_in_progress(const StationContext& context, double now) const override {
    double work = EventScheduler::work_in_progress(context, now);
    queues_.for_each_working([&](const Txn& /*txn*/, double started) { work += now - started; });
    for (const auto& booking : fast_.bookings()) work += std::max(0.0, std::min(now, booking.finish) - booking.start);
    return work;
  }

  /// The appliers at work. One that waits for a lock uses none of the Target's cores.
  double demand(const StationContext& /*context*/, double /*now*/) const override {
    if (!fast_.active()) return static_cast<double>(working() + queues_.working());
    double count = 0;
    for_each_running([&](const Txn& /*txn*/) { ++count; });
    return count;
  }

  /// Makes its speed follow the load on its Target. Alone there, it goes on as before; if `shared`, the caller must
  /// lead it and the other Replicats through their events, by `step`.
  void contend(const StationContext& context, const Resources& target, bool shared) {
    return_to_events(context);
    if (!speeds_) speeds_.emplace(target);
    on_shared_clock_ = shared;
  }

  /// Goes on by itself at full speed. Its clock must show real time.
  void stop_contending() {
    assert(clock_.shows_real_time() && "its jobs' finishes are real times");
    speeds_.reset();
    on_shared_clock_ = false;
  }

  /// The most appliers that can be at work from now on, under the present laws. It may have more than those allow.
  std::size_t most_appliers(const Station& station) const {
    return std::max(occupied(), static_cast<std::size_t>(std::max(station.servers, station.schedule.max_appliers)));
  }
  /// Whether several appliers may work on one transaction.
  bool may_cut() const { return laws_.cut() || window_.has_pieces(); }
  /// About how many jobs and transactions a copy of it would copy.
  std::uint64_t footprint(const StationContext& context) const { return held(context) + window_.capacity(); }

 private:
  /// False if it stops short of `until`, because the fast path or the thread queues have taken over.
  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) bool run_events(const StationContext& context, double until) {
    for (;;) {
      const bool may_book = !contends() && window_.all_whole();
      run_unblocked(context, until, may_book ? retry_at_ : ~std::uint64_t{0});
      TxnLog::Writer out = context.writer();
      const double wake_at = step(context, clock_, out, running_);
      if (contends()) clock_.set_speed((*speeds_)[working()]);
      if (may_book && cursor() >= retry_at_ && suits_fast_path()) break;
      if (window_.unstarted() > long_queues && suits_queues() && enter_queues()) return false;
      if (!clock_.move_to_next(wake_at, running_.next_finish(), until)) return true;
    }
    enter_fast_path(context);
    return false;
  }

  /// Whether only free appliers and keys decide when the jobs in hand, and those to come, start.
  bool suits_fast_path() const {
    return window_.all_started_whole() && !any_locked_ && !paused() && occupied() <= places_ &&
           (!window_.ordering().by_thread || threads_ <= places_);
  }

  LAGLINE_HINT(noinline) void enter_fast_path(const StationContext& context) {
    fast_.begin(window_, laws_, places_, clock_.now());
    std::vector<Index> jobs = window_.take_finished();
    while (running_.working() > 0) jobs.push_back(running_.pop());
    std::ranges::sort(jobs, {}, [&](Index index) { return window_[index].order; });
    for (const Index index : jobs) {
      // A finished job's work has been counted, so it is booked as having none.
      const ApplyJob& job = window_[index];
      fast_.adopt(context, laws_[job.txn], job.txn, job.started, std::max(job.started, job.finish));
      window_.remove(index);
    }
    entered_at_ = cursor();
  }

  /// False if it stops short of `until`, having handed back to the events.
  bool run_fast_path(const StationContext& context, double until) {
    assert(occupied() == 0 && "the fast path holds all jobs");
    const double tick = appliers_.next_tick();
    const bool reached =
        fast_.run({&context, &laws_, &upcoming_, &cursor(), &stats_, &other_work_}, std::min(until, tick));
    if (reached && until < tick) return true;
    // A hand-over costs about as much for each job as several transactions, so one that did not pay is put off longer.
    const bool paid = reached || (!fast_.disordered() && cursor() - entered_at_ >= 8 * (fast_.bookings().size() + 2));
    patience_ = paid ? 0 : std::min(2 * patience_ + 8, 1024 * (1 + places_));
    retry_at_ = cursor() + 1 + patience_;
    return_to_events(context);
    return false;
  }

  LAGLINE_HINT(noinline) void return_to_events(const StationContext& context) {
    if (queues_.size() > 0) leave_queues(context);
    if (!fast_.active()) return;
    clock_ = WorkClock{fast_.now()};
    for (const Booking& booking : fast_.end()) take_back(context, booking);
  }

  /// Makes a booking the job that events would have left: blocked, ready, at work, or awaiting its turn to commit.
  void take_back(const StationContext& context, const Booking& booking) {
    const InflowLaw& law = laws_[booking.txn];
    const Index index =
        window_.admit_whole(booking.txn, law.service(booking.txn.rows) * service_factor(law, booking.txn),
                            window_.thread_for(context, booking.txn, law), keys_of(context, booking.txn));
    if (index == no_index) return;
    if (booking.start > clock_.now()) return window_.make_ready(index);
    put_to_work(index, booking.start, booking.finish);
    if (booking.finish > clock_.now()) return running_.add(window_.finish_of(index));
    other_work_ += booking.finish - booking.start;
    window_.await_turn(index);
  }

  void put_to_work(Index index, double started, double finish) {
    window_.start(index);
    window_[index].started = started;
    window_[index].finish = finish;
  }

  /// Whether each job waits for its thread alone, and every thread has an applier of constant speed.
  bool suits_queues() const {
    return window_.ordering().by_thread && cursor() >= retry_queues_at_ && !window_.ordering().source_commits &&
           !window_.in_order() && window_.all_whole() && !window_.any_ready() && !contends() && !any_locked_ &&
           !paused() && threads_ <= places_ && occupied() <= places_ && appliers_.next_tick() == infinity;
  }

  /// A hand-over costs about as much for each job as a transaction, so several times as many must pass before the next.
  void put_off_queues(std::size_t jobs) { retry_queues_at_ = cursor() + 4 * jobs; }

  LAGLINE_HINT(noinline) bool enter_queues() {
    put_off_queues(window_.unstarted());
    if (window_.least_work() < ThreadQueues::least_work) return false;
    std::vector<Index> firsts;
    while (running_.working() > 0) firsts.push_back(running_.pop());
    window_.remove_threads(firsts, [&](std::size_t thread, const ApplyJob& job) {
      queues_.push(thread, {job.txn, job.work, job.order}, job.started, job.finish);
      next_queued_ = std::max(next_queued_, job.order + 1);
    });
    return true;
  }

  /// False if it stops short of `until`, having handed back to the events: no job waits, or the next needs them.
  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) bool run_queues(const StationContext& context, double until) {
    TxnLog::Writer out = context.writer();
    while (queues_.size() > queues_.working()) {
      const std::optional<double> wake_at = fill_queues(context, clock_.now());
      if (!wake_at) break;
      if (!clock_.move_to_next(*wake_at, queues_.next_finish(), until)) return true;
      while (queues_.next_finish() <= clock_.work()) {
        queues_.commit_next([&](const Txn& txn, double started) {
          stats_.add(txn, started, clock_.now());
          out.push(txn, clock_.now());
        });
      }
    }
    leave_queues(context);
    return false;
  }

  /// Takes in transactions while an applier is free. Gives when another could enter, or nothing if it needs the events.
  std::optional<double> fill_queues(const StationContext& context, double now) {
    for (; queues_.working() < places_ && queues_.size() < window_.lookahead(); ++cursor()) {
      const Upcoming* const next = upcoming_.at(context, laws_, cursor());
      if (next == nullptr) break;
      if (next->txn.ready > now) return next->txn.ready;
      if (next->large || next->work < ThreadQueues::least_work) return std::nullopt;
      queues_.push(next->thread, {next->txn, next->work, next_queued_++}, now, now + next->work);
    }
    return infinity;
  }

  LAGLINE_HINT(noinline) void leave_queues(const StationContext& context) {
    put_off_queues(queues_.size());
    queues_.drain([&](std::size_t thread, const ThreadQueues::Job& job, double started, double finish) {
      const Index index = window_.admit_whole(job.txn, job.work, thread, keys_of(context, job.txn));
      if (index == no_index) return;
      put_to_work(index, started, finish);
      running_.add(window_.finish_of(index));
    });
  }

  /// Fewer waiting jobs than this stay in the cache, and are not worth a hand-over.
  static constexpr std::size_t long_queues = 32;

  ThreadQueues queues_;
  std::uint64_t next_queued_ = 0;      ///< The order of the next job to enter the queues.
  std::uint64_t retry_queues_at_ = 0;  ///< The place in the trail from which they may take over again.

  SchedulerFastPath fast_;
  std::uint64_t entered_at_ = 0;  ///< The place in the trail at which the fast path last took over.
  std::uint64_t retry_at_ = 0;    ///< The place from which it may take over again.
  std::size_t patience_ = 0;      ///< How far that lay ahead, the last time.
  std::size_t threads_ = 0;       ///< How many threads the laws name.

  bool on_shared_clock_ = false;
  LogPosition left_;  ///< What had left when the last batch ended.
};

}  // namespace lagline::detail
