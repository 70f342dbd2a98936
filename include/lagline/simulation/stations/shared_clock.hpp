#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include <lagline/simulation/engine/calendar_queue.hpp>
#include <lagline/simulation/scheduler/scheduler.hpp>

namespace lagline::detail {

/// A Replicat on a Target that slows with its load, for one batch.
struct SharingReplicat {
  Scheduler* scheduler;
  const StationContext* context;
};

/// Leads the Replicats on one Target through their events. They run on one `WorkClock`, so an event at one of them
/// changes nothing at the others, and one queue holds the finishes of all their jobs.
class SharedClock {
 public:
  /// Takes the clock and the finishes from the Replicats, which stand at `now`.
  SharedClock(const Resources& target, std::span<const SharingReplicat> replicats, double now)
      : speeds_{target}, members_(replicats.size()) {
    const Scheduler& first = *replicats.front().scheduler;
    clock_ = first.contends() ? first.clock() : WorkClock{now};
    for (Index each = 0; each < members_.size(); ++each) {
      const auto [scheduler, context] = members_[each].replicat = replicats[each];
      scheduler->contend(*context, target, true);
      members_[each].out.emplace(*context->out, *context->pool);
      while (scheduler->running().next_finish() < infinity)
        finishes_.push({scheduler->jobs().finish_of(scheduler->running().unqueue()), each});
      // A step at the last event tells when it next needs one.
      wakes_.push({members_[each].wake_at = clock_.now(), each});
    }
  }

  /// Goes on to `until`, or until the clock shows real time after at least `least_steps` steps. Gives the time that it
  /// has reached, and the clock and the finishes back to the Replicats.
  double run(double until, std::uint64_t least_steps) && {
    Stop stop = Stop::full_speed;
    while ((stop = take_steps(until, least_steps)) == Stop::full_speed) {
      const double lost = clock_.now() - clock_.work();
      for (Finish& finish : take_finishes()) {
        finish.time = scheduler_of(finish).jobs()[finish.job].finish += lost;
        finishes_.push(finish);
      }
      clock_ = WorkClock{clock_.now()};
    }
    for (const Finish& finish : take_finishes()) scheduler_of(finish).running().queue(finish);
    for (const Member& member : members_) member.replicat.scheduler->set_clock(clock_);
    return stop == Stop::up_to_date ? until : clock_.now();
  }

 private:
  /// At `full_speed`, the Target has not slowed for so long that the clock is to be set to real time.
  enum class Stop { up_to_date, full_speed, real_time };

  /// When a Replicat must next take a step, if none of its jobs finishes before then.
  struct Wake {
    double time = 0;
    Index replicat = 0;

    bool operator<(const Wake& other) const { return std::tie(time, replicat) < std::tie(other.time, other.replicat); }
  };

  /// Of finishes at one time, each Replicat's come together and oldest first.
  struct Finish : JobFinish {
    Index replicat = 0;

    bool operator<(const Finish& other) const {
      return std::tie(time, replicat, order) < std::tie(other.time, other.replicat, other.order);
    }
  };

  /// One Replicat's part of the queue of finishes.
  struct OwnFinishes {
    CalendarQueue<Finish>* all;
    RunningJobs* running;
    Index replicat;

    void add(JobFinish finish) const {
      all->push({finish, replicat});
      running->count_start();
    }

    Index pop_due(double work) const {
      if (all->earliest() > work || all->top().replicat != replicat) return no_index;
      running->count_finish();
      return all->pop().job;
    }
  };

  struct Member {
    SharingReplicat replicat{};
    double wake_at = infinity;
    std::optional<TxnLog::Writer> out{};
  };

  Scheduler& scheduler_of(const Finish& finish) { return *members_[finish.replicat].replicat.scheduler; }

  std::vector<Finish> take_finishes() {
    std::vector<Finish> all;
    while (!finishes_.empty()) all.push_back(finishes_.pop());
    finishes_ = {};
    return all;
  }

  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) Stop take_steps(double until, std::uint64_t least_steps) {
    for (;; ++steps_) {
      const SpeedTable::Speed speed = speeds_[finishes_.size()];
      if (speed.factor < 1 || !clock_.shows_real_time()) {
        if (clock_.count_full_speed(speed) > 64 * members_.size()) return Stop::full_speed;
        clock_.set_speed(speed);
      } else if (steps_ > least_steps && clock_.now() < until) {
        return Stop::real_time;
      }
      // A wake that has been called off must not move the clock, whose rounding would then depend on the batches.
      while (!wakes_.empty() && wakes_.earliest() != members_[wakes_.top().replicat].wake_at) wakes_.pop();
      if (!clock_.move_to_next(wakes_.earliest(), finishes_.earliest(), until)) return Stop::up_to_date;

      const bool finishing = finishes_.earliest() <= clock_.work();
      const Index due = finishing ? finishes_.top().replicat : wakes_.pop().replicat;
      Member& member = members_[due];
      const auto [scheduler, context] = member.replicat;
      OwnFinishes finishes{&finishes_, &scheduler->running(), due};
      const double wake_at = scheduler->step(*context, clock_, *member.out, finishes);
      if (finishing && wake_at == member.wake_at) continue;
      member.wake_at = wake_at;
      if (wake_at <= until) wakes_.push({wake_at, due});
    }
  }

  WorkClock clock_;
  SpeedTable speeds_;
  std::vector<Member> members_;
  CalendarQueue<Wake> wakes_;
  CalendarQueue<Finish> finishes_;
  std::uint64_t steps_ = 0;
};

}  // namespace lagline::detail
