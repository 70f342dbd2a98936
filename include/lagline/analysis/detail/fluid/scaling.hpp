#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <lagline/analysis/detail/fluid/stretch.hpp>
#include <lagline/pipeline/layout.hpp>

namespace lagline::detail::fluid {

/// A count of servers that may follow the load. Only the ticks at which it changes are events.
class ServerCount {
 public:
  ServerCount(const Station& station, double now)
      : schedule_{station.schedule}, count_{station.servers}, tick_{tick_after(now)} {
    if (tick_ < infinity) work_ = wanted_busy * count_ * (interval() - (tick_ - now));
  }

  int count() const { return std::min(count_, schedule_.lookahead); }

  double next_change(double now, double busy) const {
    if (tick_ == infinity) return infinity;
    const bool stays = wanted(work_ + busy * (tick_ - now)) == count_ && wanted(busy * interval()) == count_;
    return stays ? infinity : tick_;
  }

  /// `busy` servers have worked from `since` to `now`, which is not past the next change. True if the count changes.
  bool advance(double since, double now, double busy) {
    work_ += busy * (std::min(now, tick_) - since);
    if (now < tick_) return false;
    const int before = std::exchange(count_, wanted(work_));
    tick_ = tick_after(now);
    work_ = busy * (interval() - (tick_ - now));
    return count_ != before;
  }

 private:
  static constexpr double wanted_busy = 0.8;

  double interval() const { return schedule_.scale_interval.count(); }
  int wanted(double work) const {
    const double needed = std::ceil(work / interval() / wanted_busy - 1e-6);
    return static_cast<int>(std::clamp<double>(needed, schedule_.min_appliers, schedule_.max_appliers));
  }
  double tick_after(double time) const {
    return schedule_.max_appliers == 0 ? infinity : next_multiple(time, interval());
  }

  Schedule schedule_;
  int count_;
  double tick_;
  double work_ = 0;  ///< Since the last tick.
};

}  // namespace lagline::detail::fluid
