#pragma once

#include <lagline/pipeline/layout/build.hpp>
#include <lagline/pipeline/layout/builder.hpp>
#include <lagline/pipeline/layout/fault_checks.hpp>
#include <lagline/pipeline/layout/validation.hpp>

namespace lagline::detail {

inline Duration start_of(const Scenario& scenario) { return scenario.starts_at.value_or(ClockTime{}).time_of_day(); }

LAGLINE_INLINE LayoutData checked_layout(const Graph& graph, std::span<const Fault> faults,
                                         std::optional<Duration> time, Duration start) {
  const std::vector<std::size_t> order = check_stages(graph);
  const auto place = [&](const Fault& fault) { return "fault." + std::to_string(&fault - faults.data()); };
  for (const Fault& fault : faults) require_fitting(fault, graph, place(fault));
  LayoutData layout =
      LayoutBuilder{graph, time ? faults : faults.first(0), time.value_or(Duration{}), start}.build(order);
  for (const Fault& fault : faults) check_table(fault, graph, layout, place(fault));
  return layout;
}

LAGLINE_INLINE LayoutData build_layout(const Graph& graph) { return checked_layout(graph, {}, {}, {}); }

LAGLINE_INLINE LayoutData build_layout(const Scenario& scenario) {
  LayoutData layout = checked_layout(scenario.graph, scenario.faults, {}, start_of(scenario));
  require(Range::time(), measure_of(scenario.lag_threshold), {}, "lag_threshold");
  return layout;
}

LAGLINE_INLINE LayoutData build_layout(const Graph& graph, std::span<const Fault> faults, Duration time) {
  return LayoutBuilder{graph, faults, time, {}}.build(flow_order(graph));
}

LAGLINE_INLINE LayoutData build_layout(const Scenario& scenario, std::span<const Fault> faults, Duration time) {
  return LayoutBuilder{scenario.graph, faults, time, start_of(scenario)}.build(flow_order(scenario.graph));
}

LAGLINE_INLINE void check_fault(const Fault& fault, const Graph& graph, const LayoutData& layout,
                                std::string_view place) {
  require_fitting(fault, graph, place);
  check_table(fault, graph, layout, place);
}

}  // namespace lagline::detail
