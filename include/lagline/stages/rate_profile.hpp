#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include <lagline/core/setting.hpp>

namespace lagline {

/// From `at` on, a stream writes at `rate`.
struct RateStep {
  Duration at{detail::unset};
  ArrivalRate rate{};

  Settings settings() {
    return {{"at", &at, Range::time(), "When the rate changes"},
            {"rate", &rate, Range::non_negative(), "The rate from then on"}};
  }
};

/// A rate that follows the time of day as a cosine, in five-minute steps. A run starts at midnight.
struct DailyCycle {
  double swing = 0;
  Duration peak_at = std::chrono::hours{12};

  Settings settings() {
    return {{"swing", &swing, Range::share(), "How far the rate rises above its mean and falls below it, as a share"},
            {"peak_at", &peak_at, Range::between(0, 86400), "The time of day of the highest rate"}};
  }
};

/// Data that a scenario keeps in a file of its own. Setting the path drops the data until `lagline::io` loads it.
template <class Data>
struct FromFile {
  std::string path{};
  std::shared_ptr<const Data> data{};

  std::string text() const { return path; }
  void assign_text(std::string_view text) { *this = {.path = std::string{text}}; }
};

/// A stream's rate over time, in transactions a second. It is constant between edges.
struct RateCurve {
  struct Piece {
    double at;
    double rate;
  };

  double base = 0;             ///< Holds before the first step.
  std::vector<Piece> steps{};  ///< In order of time.
  double repeat = detail::infinity;
  DailyCycle daily{};

  struct Segment {
    double rate;
    double until;
  };

  /// The rate at `time`, which may be negative, and the next edge after it.
  Segment at(double time) const {
    Segment segment{base, detail::infinity};
    if (!steps.empty()) {
      const bool repeats = std::isfinite(repeat);
      const double lap = repeats ? laps(time, repeat) : 0;
      const double start = repeats ? lap * repeat : 0;
      const auto next = std::ranges::partition_point(steps, [&](const Piece& step) { return start + step.at <= time; });
      if (next != steps.begin()) segment.rate = std::prev(next)->rate;
      segment.until = next == steps.end() ? (lap + 1) * repeat : start + next->at;
    }
    if (daily.swing > 0) {
      constexpr double step = 300;
      const double begin = laps(time, step) * step;
      const double phase = 2 * std::numbers::pi * (begin + step / 2 - daily.peak_at.count()) / 86400;
      segment = {segment.rate * (1 + daily.swing * std::cos(phase)), std::min(segment.until, begin + step)};
    }
    return segment;
  }

  /// The rate in the long run: the mean over a period if the steps repeat, and otherwise the last step's.
  double long_run() const {
    if (!std::isfinite(repeat)) return steps.empty() ? base : steps.back().rate;
    double total = 0;
    Piece last{0, base};
    for (const Piece& step : steps) {
      total += last.rate * (step.at - last.at);
      last = step;
    }
    return (total + last.rate * (repeat - last.at)) / repeat;
  }

  double highest() const {
    double rate = base;
    for (const Piece& step : steps) rate = std::max(rate, step.rate);
    return rate * (1 + daily.swing);
  }

 private:
  /// Whole periods before `time`, such that the next multiple lies strictly after it however the quotient rounds.
  static double laps(double time, double period) {
    const double whole = std::floor(time / period);
    return (whole + 1) * period <= time ? whole + 1 : whole;
  }
};

}  // namespace lagline
