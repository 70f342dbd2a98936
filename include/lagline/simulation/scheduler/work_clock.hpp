#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <lagline/simulation/engine/txn_log.hpp>
#include <lagline/stages/target.hpp>

namespace lagline::detail {

/// A Target's speed for each count of appliers at work. It is worked out once for each count, since that takes three
/// divisions.
class SpeedTable {
 public:
  struct Speed {
    double factor;
    double inverse;
  };

  explicit SpeedTable(Resources target) : target_{std::move(target)} {}

  Speed operator[](std::size_t working) {
    if (working >= speeds_.size()) [[unlikely]]
      extend_to(working);
    return speeds_[working];
  }

 private:
  LAGLINE_HINT(noinline) LAGLINE_HINT(cold) void extend_to(std::size_t working) {
    while (speeds_.size() <= working) {
      const double speed = target_.speed(static_cast<double>(speeds_.size()));
      speeds_.push_back({speed, 1 / speed});
    }
  }

  Resources target_;
  std::vector<Speed> speeds_;
};

/// The virtual clock of processor sharing. Contention slows all appliers on a Target alike, so on a clock that counts
/// the work which one of them does, a job's finish never changes. Until a speed is set, work and time are equal.
///
/// It moves only from event to event, never to the end of a step, so results do not depend on the step size.
class WorkClock {
 public:
  explicit WorkClock(double now = 0) : now_{now}, work_{now} {}

  /// The time of the last event, and the work done by then.
  double now() const { return now_; }
  double work() const { return work_; }
  /// The work done by a time that is no later than the next event.
  double work_at(double time) const { return work_then_ + (time - set_at_) * speed_.factor; }

  /// Whether work and time are equal to the last bit.
  bool shows_real_time() const { return speed_.factor == 1 && set_at_ == 0 && work_then_ == 0; }

  /// Gives how often time has moved on since the speed was last below 1. It must come before each `set_speed`.
  std::size_t count_full_speed(SpeedTable::Speed next) {
    return at_full_speed_ = next.factor < 1 ? 0 : at_full_speed_ + (now_ > set_at_ ? 1 : 0);
  }

  /// Holds from the last event on.
  void set_speed(SpeedTable::Speed speed) {
    speed_ = speed;
    set_at_ = now_;
    work_then_ = work_;
  }

  /// Moves to the time `wake_at` or to the work `finish`, whichever comes first. False if that is after `until`.
  bool move_to_next(double wake_at, double finish, double until) {
    return comes_first(finish, wake_at) ? move_to_finish(finish, until) : move_to_time(wake_at, until);
  }

  /// The parts of that.
  bool comes_first(double finish, double wake_at) const { return finish <= work_at(wake_at); }
  bool move_to_time(double time, double until) { return move_to(time, work_at(time), until); }
  bool move_to_finish(double finish, double until) {
    return move_to(set_at_ + (finish - work_then_) * speed_.inverse, finish, until);
  }

 private:
  bool move_to(double time, double work, double until) {
    if (time > until) return false;
    now_ = later(now_, time);
    work_ = later(work_, work);
    return true;
  }

  double now_;
  double work_;
  SpeedTable::Speed speed_{1, 1};
  double set_at_ = 0;
  double work_then_ = 0;
  std::size_t at_full_speed_ = 0;
};

}  // namespace lagline::detail
