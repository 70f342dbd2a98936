#pragma once

#include <algorithm>
#include <cstdint>

#include <lagline/simulation/scheduler/event_scheduler.hpp>

namespace lagline::detail {

/// Adds a short cut to the scheduler's events, for as long as no job waits. Each transaction in turn then takes the
/// next applier that is free, and the applier's last job commits as it does so. At a constant speed all commits are put
/// off until then, so the loop never has to guess whether an arrival or a finish comes next.
class UnblockedScheduler : public EventScheduler {
 protected:
  /// Goes on for as long as no job waits, up to the time `until` and the place `stop` in the trail. A `step` must
  /// follow.
  void run_unblocked(const StationContext& context, double until, std::uint64_t stop) {
    const LookaheadWindow::Ordering& ordering = window_.ordering();
    if (cursor() >= stop || !window_.none_waits() || any_locked_ || paused() || occupied() > places_) return;
    if (ordering.source_commits || (ordering.by_thread && places_ > 1)) return;
    until = std::min(until, appliers_.next_tick());
    if (contends()) {
      window_.groups() ? take_in_turn<true, true>(context, until, stop)
                       : take_in_turn<true, false>(context, until, stop);
    } else {
      window_.groups() ? take_in_turn<false, true>(context, until, stop)
                       : take_in_turn<false, false>(context, until, stop);
    }
  }

 private:
  template <bool Contends, bool Groups>
  LAGLINE_HINT(noinline)
  LAGLINE_HINT(flatten) void take_in_turn(const StationContext& context, double until, std::uint64_t stop) {
    TxnLog::Writer out = context.writer();
    WorkClock clock = clock_;
    while (cursor() < stop && window_.has_room()) {
      const Upcoming* const next = upcoming_.at(context, laws_, cursor());
      if (next == nullptr || next->large) [[unlikely]]
        break;
      if (Contends && !commit_until(next->txn.ready, clock, until, out)) break;
      const bool full = working() == places_;
      if constexpr (!Contends) {
        const double free_at = full ? running_.next_finish() : -infinity;
        const double now = later(later(clock.now(), next->txn.ready), free_at);
        if (now > until) break;
        clock = WorkClock{now};
        if (full) finish(running_.next(), free_at, out);
      } else if (full) {
        finish(running_.next(), clock.now(), out);
      }
      ++cursor();
      // A group that nothing can hold up or join is a job like any other.
      const bool alone =
          !Groups || (next->first_key == next->end_key && upcoming_.arrives_after(cursor(), clock.now()));
      const auto keys = upcoming_.keys_of(*next);
      const Index index = alone ? window_.admit_whole(next->txn, next->work, next->thread, keys)
                                : window_.admit(context, *next, laws_, keys);
      // If a job whose commit was put off holds it up, that commit frees it below, and the next step starts it.
      if (index == no_index || (!alone && !fill_group(context, index, clock.now()))) [[unlikely]] {
        if (full) running_.pop();
        break;
      }
      const JobFinish started = start(index, clock);
      full ? running_.replace_next(started) : running_.add(started);
      if (!alone && !window_.none_waits()) break;
    }
    while (!Contends && running_.next_finish() < clock.now()) {
      const double finished = running_.next_finish();
      finish(running_.pop(), finished, out);
    }
    clock_ = clock;
  }

  /// Moves the clock to when a transaction that arrives at `ready` can start, and commits the jobs that finish before.
  /// If it has to wait for an applier, that applier's job is left to commit. False if `until` comes first.
  bool commit_until(double ready, WorkClock& clock, double until, TxnLog::Writer& out) {
    for (;;) {
      clock.set_speed((*speeds_)[working()]);
      const bool full = working() == places_;
      if (!full && !clock.comes_first(running_.next_finish(), ready)) return clock.move_to_time(ready, until);
      if (!clock.move_to_finish(running_.next_finish(), until)) return false;
      if (full && ready <= clock.now()) return true;
      finish(running_.pop(), clock.now(), out);
    }
  }
};

}  // namespace lagline::detail
