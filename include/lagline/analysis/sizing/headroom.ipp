#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <boost/math/tools/toms748_solve.hpp>

#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/estimate/of_layout.hpp>
#include <lagline/analysis/runs/solve.hpp>
#include <lagline/analysis/sizing/headroom.hpp>
#include <lagline/pipeline/findings.hpp>
#include <lagline/pipeline/layout/build.hpp>

namespace lagline::detail::sizing {

/// Finds the factor on all rates at which the first stage saturates.
class SaturationSearch {
 public:
  /// `rates` has one for each origin. The search changes the layout's rates, to save copying it.
  SaturationSearch(LayoutData& layout, std::vector<double> rates, CapacityCache capacities)
      : layout_{&layout}, rates_{std::move(rates)}, capacities_{std::move(capacities)} {}

  /// The stage that saturates first, as it is at that load, and the factor; none if no stage ever does.
  std::optional<std::pair<StageEstimate, double>> find() const {
    constexpr double precision = 1e-7;
    // Load is mostly in proportion to the rates, so that this guess is the answer.
    const double guess = std::clamp(1 / highest_load(at(1)), least, most);
    std::pair bounds{guess * (1 - precision), guess * (1 + precision)};
    Estimate above = at(bounds.second);
    if (above.stable() || !at(bounds.first).stable()) {
      // With grouping or a shared database, capacity depends on the load.
      const auto excess = [&](double exponent) {
        const Estimate steady = at(std::exp(exponent));
        const double distance = std::clamp(std::abs(std::log(highest_load(steady))), 1e-12, 100.0);
        return steady.stable() ? -distance : distance;
      };
      // The bracket widens from the guess, since far from it the mix differs and needs other trials.
      const double direction = above.stable() ? 1 : -1;
      double last = std::log(above.stable() ? bounds.second : bounds.first);
      std::pair<double, double> inner{last, excess(last)};
      std::pair<double, double> outer = inner;
      for (double stride = 0.25; outer.second * direction < 0; stride *= 2) {
        if (outer.first * direction >= std::log(most)) {
          return above.stable() ? std::nullopt : std::optional{std::pair{at(least).bottleneck(), 0.0}};
        }
        last = direction * std::min(direction * last + stride, std::log(most));
        inner = std::exchange(outer, {last, excess(last)});
      }
      const auto [low, at_low] = std::min(inner, outer);
      const auto [high, at_high] = std::max(inner, outer);
      const auto close = [](double a, double b) { return b - a <= precision; };
      std::uintmax_t most_steps = 200;
      bounds.second =
          std::exp(boost::math::tools::toms748_solve(excess, low, high, at_low, at_high, close, most_steps).second);
      above = at(bounds.second);
    }
    return std::pair{above.bottleneck(), bounds.second};
  }

 private:
  static constexpr double most = 1e9;
  static constexpr double least = 1 / most;

  static double highest_load(const Estimate& steady) {
    double highest = 0;
    for (const StageEstimate& stage : steady.stages)
      highest = std::max({highest, stage.utilization, stage.effective_utilization});
    return highest;
  }

  Estimate at(double factor) const {
    for (std::size_t index = 0; index < rates_.size(); ++index) {
      Origin& origin = layout_->origins[index];
      if (origin.kind != Origin::Kind::heartbeat) origin.rate = {.base = rates_[index] * factor};
    }
    return estimate_loads(*layout_, capacities_);
  }

  LayoutData* layout_;
  std::vector<double> rates_;
  CapacityCache capacities_;
};

/// The saturation at these rates. Adds to `rough` whatever makes that stage's capacity approximate.
inline std::optional<Saturation> saturation(LayoutData& layout, const std::vector<double>& rates,
                                            const CapacityCache& capacities, std::vector<std::string>& rough) {
  const auto found = SaturationSearch{layout, rates, capacities}.find();
  if (!found) return std::nullopt;
  const auto& [stage, factor] = *found;
  if (stage.capacity_measured)
    runs::add_new(rough,
                  {join({"the capacity of ", stage.name, " comes from a short trial, and is good to about 2%"})});
  if (std::ranges::count(stage.approximations, Approximation::own_process) > 0)
    runs::add_new(rough, {join({stage.name, " has behaviour of its own, and is known here only by its service()"})});
  return Saturation{stage.name, factor, stage.txn_rate, stage.row_rate};
}

}  // namespace lagline::detail::sizing

namespace lagline {

LAGLINE_INLINE Headroom headroom(const Scenario& scenario) {
  detail::LayoutData layout = detail::build_layout(scenario);
  Headroom room{.findings = detail::findings_of(scenario, layout), .assumptions = assumptions(scenario)};
  std::vector<double> long_run;
  std::vector<double> highest;
  for (const detail::Origin& origin : layout.origins) {
    long_run.push_back(origin.rate.long_run());
    highest.push_back(origin.rate.highest());
  }
  const CapacityCache capacities;
  room.long_run = detail::sizing::saturation(layout, long_run, capacities, room.approximations);
  room.at_peak = highest == long_run ? room.long_run
                                     : detail::sizing::saturation(layout, highest, capacities, room.approximations);
  return room;
}

}  // namespace lagline
