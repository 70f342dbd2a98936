#pragma once

#include <lagline/pipeline/layout.hpp>
#include <lagline/pipeline/layout/build.hpp>

namespace lagline {

LAGLINE_INLINE Layout lay_out(const Graph& graph) {
  return detail::LayoutAccess::wrap(std::make_shared<const detail::LayoutData>(detail::build_layout(graph)));
}

LAGLINE_INLINE Layout lay_out(const Scenario& scenario) {
  return detail::LayoutAccess::wrap(std::make_shared<const detail::LayoutData>(detail::build_layout(scenario)));
}

LAGLINE_INLINE Layout lay_out(const Graph& graph, std::span<const Fault> faults, Duration time) {
  return detail::LayoutAccess::wrap(
      std::make_shared<const detail::LayoutData>(detail::checked_layout(graph, faults, time, {})));
}

}  // namespace lagline
