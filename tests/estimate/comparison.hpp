#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <lagline/analysis/estimate.hpp>
#include <lagline/simulation/simulate.hpp>

#include "estimate/drawn_pipelines.hpp"
#include "estimate/reference_rows.hpp"

/// The estimate beside longer computations of the same figures.
namespace lagline::test {

struct Comparison {
  Errors kingman_wait;
  Errors wait;
  Errors mean_lag;
  Errors p99_lag;
};

inline Comparison compare_with_reference() {
  Comparison errors;
  for (const SimulatedRow& row : simulated_rows()) {
    const TargetEstimate target = estimate(row.graph).target("target");
    errors.kingman_wait.add(target.kingman_wait.value().count(), row.mean_wait);
    errors.wait.add(target.mean_wait.value().count(), row.mean_wait);
    errors.mean_lag.add(target.mean_lag.value().count(), row.mean_lag);
    errors.p99_lag.add(target.p99_lag.value().count(), row.p99_lag);
  }
  return errors;
}

/// Simulates `count` pipelines of a family for `span` each, and longer where they are busy. It passes over those that
/// the estimate puts above `most_load`, which settle too slowly to measure. Waits are summed over all stages, and are
/// left out where they are under a thousandth of the lag.
inline Comparison compare_with_simulation(const Family& family, std::size_t count, Duration span, double most_load) {
  Comparison errors;
  for (std::uint64_t seed = 1; errors.mean_lag.size() < count; ++seed) {
    PipelineDice dice{detail::combine(seed, family.name)};
    const Graph graph = family.draw(dice);
    const Estimate estimated = estimate(graph);
    const double load =
        std::ranges::max(estimated.stages, {}, &StageEstimate::effective_utilization).effective_utilization;
    if (load > most_load + 1e-9) continue;
    const Duration length = span * std::max(1.0, 0.04 / ((1 - load) * (1 - load)));
    const Results simulated = simulate({.graph = graph, .horizon = length, .seed = seed}, {.from = length / 50});

    double kingman = 0;
    double best = 0;
    double seen = 0;
    for (const StageEstimate& stage : estimated.stages) {
      kingman += stage.txn_rate * stage.kingman_wait.value();
      best += stage.txn_rate * stage.wait.value();
      seen += stage.txn_rate * simulated.stage(stage.name).mean_wait.value_or(Duration{});
    }
    const TargetEstimate& target = estimated.targets.back();
    const TargetFigures& figures = simulated.targets.back();
    errors.mean_lag.add(target.mean_lag.value().count(), figures.mean_lag.value().count());
    errors.p99_lag.add(target.p99_lag.value().count(), figures.p99_lag.value().count());
    if (seen < 1e-3 * (target.txn_rate * *figures.mean_lag)) continue;
    errors.kingman_wait.add(kingman, seen);
    errors.wait.add(best, seen);
  }
  return errors;
}

}  // namespace lagline::test
