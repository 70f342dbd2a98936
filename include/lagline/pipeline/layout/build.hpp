#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <lagline/pipeline/layout/data.hpp>
#include <lagline/pipeline/scenario.hpp>

/// How the solvers get a layout. Each function throws an `Error` that names the stage and the cause.
namespace lagline::detail {

/// Checks a graph and its faults, and lays it out under those that hold at `time`, or else under none. `start` is the
/// time of day at time 0.
LayoutData checked_layout(const Graph& graph, std::span<const Fault> faults, std::optional<Duration> time,
                          Duration start);

/// Checks a graph and lays it out, with no fault.
LayoutData build_layout(const Graph& graph);

/// Checks all of a scenario but its horizon, and lays out its graph with no fault.
LayoutData build_layout(const Scenario& scenario);

/// Lays out a graph that has been checked, under the faults that hold at `time`. Only service laws and flags differ
/// from the layout without faults; all numbering is the same.
LayoutData build_layout(const Graph& graph, std::span<const Fault> faults, Duration time);

/// The same for a scenario, whose clock places the daily cycles.
LayoutData build_layout(const Scenario& scenario, std::span<const Fault> faults, Duration time);

/// Throws `Error` unless `fault` can strike this pipeline. `place` is as in `fault.0`.
void check_fault(const Fault& fault, const Graph& graph, const LayoutData& layout, std::string_view place);

}  // namespace lagline::detail

#ifndef LAGLINE_COMPILED
#include <lagline/pipeline/layout/build.ipp>
#endif
