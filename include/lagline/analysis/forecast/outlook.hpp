#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include <lagline/analysis/estimate/of_layout.hpp>
#include <lagline/analysis/forecast/figures.hpp>
#include <lagline/analysis/forecast/solver.hpp>

namespace lagline::detail::forecasting {

/// Tells, of a lag that has not caught up, whether it ever will, and how far a forecast must run to show when.
///
/// Once the last fault and the last step have passed, a scenario only repeats itself. From then on, a lag that does not
/// fall from one repetition to the next never will.
class CatchUpOutlook {
 public:
  CatchUpOutlook(const Problem& problem, const CapacityCache& capacities)
      : problem_{&problem}, capacities_{&capacities}, settled_{problem.start} {
    for (const Fault& fault : problem.scenario->faults) {
      for (const double edge : {fault.start.count(), fault.end.count()}) changes_until(edge);
    }
    for (const Origin& origin : problem.layout->origins) {
      if (origin.kind == Origin::Kind::batch) {
        changes_until(origin.commit);
        repeats_every(origin.every);
      }
      if (origin.trace) changes_until(origin.trace->entries().back().commit);
      if (origin.rate.daily.swing > 0 && origin.rate.long_run() > 0) repeats_every(86400);
      if (origin.rate.steps.empty()) continue;
      origin.rate.repeat < infinity ? repeats_every(origin.rate.repeat) : changes_until(origin.rate.steps.back().at);
    }
  }

  /// The horizon to try next for one path, or none if it never catches up.
  std::optional<double> next_horizon(const LagForecast& path, const Forecast& forecast) {
    const double from = forecast.from.count();
    const double end = forecast.to.count();
    const double lag = path.curve.points().back().value;
    if (end >= settled_ + period_ && is_stuck(path, forecast)) return std::nullopt;

    // The fall is taken over whole repetitions, and only from what was committed since the scenario settled.
    const double step = period_ > 0
                            ? period_ * std::max(1.0, std::floor((end - std::max(from, settled_)) / period_ / 8))
                            : (end - from) / 50;
    const bool comparable = end - 2 * step >= std::max(from, settled_);
    const double fall = comparable ? lowest(path, end - 2 * step, end - step) - lowest(path, end - step, end) : 0;
    const bool past_changes = comparable && end - 2 * step - path.curve.at(end - 2 * step) >= settled_;
    const bool drains = fall > slowest_drain * step;
    if (past_changes && !drains) return std::nullopt;
    const double to_drain = drains ? 1.1 * lag * step / fall + period_ : std::max(end - problem_->start, lag);
    return std::max(end + std::max(to_drain, step), settled_ + period_);
  }

 private:
  /// Lag that falls by less each second than this is level. No capacity is known so well, and the curve of a steady
  /// stream may slope as much, since it runs straight from its first transaction to its last.
  static constexpr double slowest_drain = 1e-5;

  void changes_until(double time) { settled_ = time < infinity ? std::max(settled_, time) : settled_; }
  void repeats_every(double time) { period_ = time < infinity ? std::max(period_, time) : period_; }

  static double lowest(const LagForecast& path, double from, double to) {
    const Polyline part = path.curve.between(from, to);
    return std::ranges::min_element(part.points(), {}, &Polyline::Point::value)->value;
  }

  /// Whether a stage on the way has abended, or cannot carry its load in the long run.
  bool is_stuck(const LagForecast& path, const Forecast& forecast) {
    const Scenario& scenario = *problem_->scenario;
    for (const std::size_t stage : scenario.graph.upstream(scenario.graph.index(path.name))) {
      const StageLayout& own = problem_->layout->stages[stage];
      if (own.main && forecast.stage(own.name).abended_at) return true;
    }
    if (!steady_) {
      auto lasting = layout_at(scenario, problem_->layout, Duration{settled_});
      if (std::ranges::any_of(lasting->origins, [](const Origin& origin) { return origin.trace != nullptr; })) {
        const auto ended = std::make_shared<LayoutData>(*lasting);
        for (Origin& origin : ended->origins) origin.rate.base = origin.trace ? 0 : origin.rate.base;
        lasting = ended;
      }
      steady_ = estimate_loads(*lasting, *capacities_);
    }
    return steady_->path(path.name).unstable;
  }

  const Problem* problem_;
  const CapacityCache* capacities_;
  double settled_;     ///< The time of the last change that does not repeat.
  double period_ = 0;  ///< The longest period of anything that repeats.
  std::optional<Estimate> steady_;
};

}  // namespace lagline::detail::forecasting
