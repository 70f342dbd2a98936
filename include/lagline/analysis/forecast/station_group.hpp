#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include <boost/math/tools/toms748_solve.hpp>

#include <lagline/analysis/forecast/station_events.hpp>

/// Runs stations to the horizon: one alone, or all that share a database or a link.
namespace lagline::detail::forecasting {

struct RunningStation {
  RunningStation(const ForecastContext& context, std::size_t index, std::span<const FaultPeriod> periods,
                 const Flow& input, double behind)
      : pool{context, index, periods, input, behind}, events{context, index, pool} {}

  /// Does what is due at the pool's own time.
  void settle() {
    events.handle_due(pool.now());
    pool.settle();
  }

  /// Plans as if `users` servers were at work on the resource, and sets `working`.
  void plan(const SharedResource& shared, double users) {
    const double pace =
        shared.database ? shared.database->speed(users) : std::min(1.0, 1 / (users * pool.link_share()));
    working = pool.plan(pace) * (shared.database ? 1 : users * pace * pool.link_share());
  }

  /// Starts on the last plan, and sets `step`.
  void begin(double horizon) {
    const double edge = std::min(horizon, events.next());
    step = pool.begin();
    step.cut_to({edge - pool.now(), edge});
  }

  FluidPool pool;
  StationEvents events;
  double working = 0;  ///< The users that its last plan puts on a shared resource.
  Step step{};         ///< To its own next event.
};

using StationGroup = std::deque<RunningStation>;

/// Runs stations that share a resource. Each goes from one of its own events to the next, and all are planned together
/// only when the resource's speed must change, so that hundreds do not each pay for the events of all.
class SharedRun {
 public:
  SharedRun(StationGroup& group, const SharedResource& shared) : shared_{&shared} {
    for (RunningStation& station : group) stations_.push_back(&station);
  }

  void run(double horizon) && {
    const auto later = [](const RunningStation* a, const RunningStation* b) { return a->step.end > b->step.end; };
    // Before `due` is a heap of the stations that are in mid-step. The others have an event now.
    auto due = stations_.begin();
    for (double now = stations_.front()->pool.now(); now < horizon;) {
      for (RunningStation* station : std::span{due, stations_.end()}) settle(*station);
      replan_by_ = std::min(replan_by_, now + time_within_error());
      if (replan_by_ <= now) {
        for (RunningStation* station : std::span{stations_.begin(), std::exchange(due, stations_.begin())}) {
          station->pool.advance({std::min(station->step.length, now - station->pool.now()), now});
          station->settle();
        }
        plan_together();
      }
      while (due != stations_.end()) {
        (*due)->begin(horizon);
        std::push_heap(stations_.begin(), ++due, later);
      }
      now = std::min(stations_.front()->step.end, replan_by_);
      while (due != stations_.begin() && stations_.front()->step.end <= now) {
        std::pop_heap(stations_.begin(), due--, later);
        (*due)->pool.advance((*due)->step);
      }
    }
  }

 private:
  /// So few stations are planned together at once, whenever the speed changes.
  static constexpr std::size_t most_in_step = 8;
  static constexpr double tolerance = 1e-7;

  void settle(RunningStation& station) {
    working_ -= station.working;
    station.settle();
    station.plan(*shared_, users_);
    working_ += station.working;
  }

  double slowdown(double users) const {
    return shared_->database ? 1 / shared_->database->speed(std::max(1.0, users)) : std::max(1.0, users);
  }

  /// How long the present speed may last, now that the users have changed. Events that come close together, as when a
  /// change of rate reaches each path after its own latency, so share one plan.
  double time_within_error() const {
    const double error = std::abs(slowdown(working_) / planned_slowdown_ - 1);
    return error < tolerance ? infinity : allowed_error_ / (error * std::max(users_, working_));
  }

  /// Plans all stations for so many users, and gives the share by which they would then be more.
  double excess(double users) {
    users_ = users;
    working_ = 0;
    for (RunningStation* station : stations_) {
      station->plan(*shared_, users);
      working_ += station->working;
    }
    return working_ / users - 1 - 1e-9;
  }

  /// Users of a resource slow each other, which keeps more of them at work. This settles on the least number that
  /// sustains itself, so it climbs from one user until it has passed the first root.
  void plan_together() {
    double low = 1;
    double high = 1;
    double at_high = excess(high);
    double at_low = at_high;
    while (at_high > 0) {
      low = high;
      at_low = at_high;
      high *= std::max(1.05, 1 + at_low);
      at_high = excess(high);
    }
    if (low != high && at_high <= -tolerance) {
      std::uintmax_t most_steps = 60;
      const auto close = [](double a, double b) { return b - a <= tolerance * b; };
      const auto at = [&](double users) { return excess(users); };
      excess(boost::math::tools::toms748_solve(at, low, high, at_low, at_high, close, most_steps).second);
    }
    planned_slowdown_ = slowdown(working_);
    replan_by_ = infinity;
    if (stations_.size() <= most_in_step) return;
    double backlog = 0;
    for (const RunningStation* station : stations_) backlog += station->working * station->pool.waited();
    allowed_error_ = std::max(0.5, 1e-5 * backlog);
  }

  const SharedResource* shared_;
  double allowed_error_ =
      0;  ///< The seconds of one server's work that all together may gain or lose between two plans.
  std::vector<RunningStation*> stations_;
  double users_ = 1;    ///< What the stations' plans assume.
  double working_ = 0;  ///< What those plans add up to.
  double planned_slowdown_ = 1;
  double replan_by_ = -infinity;
};

inline void run(StationGroup& group, const SharedResource* shared, double horizon) {
  if (shared != nullptr) return SharedRun{group, *shared}.run(horizon);
  for (RunningStation& alone = group.front(); alone.pool.now() < horizon; alone.pool.advance(alone.step)) {
    alone.settle();
    alone.pool.plan(1);
    alone.begin(horizon);
  }
}

}  // namespace lagline::detail::forecasting
