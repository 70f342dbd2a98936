#pragma once

#include <lagline/simulation/engine/size_limits.hpp>
#include <lagline/simulation/simulate.hpp>

namespace lagline {

LAGLINE_INLINE Results simulate(const Scenario& scenario, const Run& run) {
  if (run.to) detail::require(Range::span(), detail::measure_of(*run.to), {}, "to");
  const Duration end = run.to ? *run.to : horizon_of(scenario);
  detail::require(Range::time(), detail::measure_of(run.from), {}, "from");
  if (run.from >= end) detail::fail("from", {"must be before the end of the run, at ", to_string(end)});

  Simulator simulator{scenario, {.on_applied = run.on_applied}};
  detail::require_moderate(detail::LayoutAccess::data(simulator.layout()), end.count());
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
    run.observe(run.targets_only ? Snapshot{.time = simulator.now(), .targets = simulator.targets()}
                                 : simulator.snapshot());
  }
  simulator.run_to(end, proceed);
  return simulator.results();
}

LAGLINE_INLINE Results simulate(Graph graph, Duration horizon) {
  return simulate(Scenario{.graph = std::move(graph), .horizon = horizon});
}

}  // namespace lagline
