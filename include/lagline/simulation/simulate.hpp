#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>

#include <lagline/pipeline/alone.hpp>
#include <lagline/simulation/simulator.hpp>

namespace lagline {

/// How `simulate` runs a scenario.
struct Run {
  Duration from{};               ///< Statistics drop all that came before.
  std::optional<Duration> to{};  ///< Takes the place of the horizon.
  /// Is told the share of the run that is done, about once in a million transactions. False cancels, with an `Error`.
  std::function<bool(double)> progress{};
  /// `observe` gets a snapshot at `from`, and at this many even steps after it.
  std::size_t samples = 0;
  std::function<void(const Snapshot&)> observe{};
};

/// Runs a scenario to its horizon.
inline Results simulate(const Scenario& scenario, const Run& run = {}) {
  if (run.to) detail::require(Range::span(), detail::measure_of(*run.to), {}, "to");
  const Duration end = run.to ? *run.to : horizon_of(scenario);
  detail::require(Range::time(), detail::measure_of(run.from), {}, "from");
  if (run.from >= end) detail::fail("from", {"must be before the end of the run, at ", to_string(end)});

  Simulator simulator{scenario};
  detail::require_moderate(simulator.layout(), end.count());
  unsigned batches = 0;
  const std::function<bool()> proceed = [&] {
    if (run.progress && ++batches % 512 == 0 && !run.progress(simulator.now() / end))
      throw Error{"the run was cancelled"};
    return true;
  };
  if (run.from > Duration{}) {
    simulator.run_to(run.from, proceed);
    simulator.reset_statistics();
  }
  for (std::size_t sample = 0; run.observe && run.samples > 0 && sample <= run.samples; ++sample) {
    const double share = static_cast<double>(sample) / static_cast<double>(run.samples);
    simulator.run_to(sample == run.samples ? end : std::min(end, run.from + (end - run.from) * share), proceed);
    run.observe(simulator.snapshot());
  }
  simulator.run_to(end, proceed);
  return simulator.results();
}

inline Results simulate(Graph graph, Duration horizon) {
  return simulate(Scenario{.graph = std::move(graph), .horizon = horizon});
}

/// Runs one stage alone. What leaves it is applied at once, at a Target named `out`.
template <Serves S>
Results simulate(S stage, const Flow& flow, Duration horizon) {
  return simulate(alone(std::move(stage), flow), horizon);
}

template <Serves S>
Results simulate(S stage, const std::vector<Recorded>& txns, Duration horizon) {
  return simulate(alone(std::move(stage), txns), horizon);
}

}  // namespace lagline
