#pragma once

#include <string>

#include <lagline/analysis/capacity_cache.hpp>
#include <lagline/pipeline/scenario.hpp>
#include <lagline/simulation/figures.hpp>

namespace lagline {

/// Why the queue grows at `results.growing_queue`, as a clause: "it is offered 280% of what it can do, mostly in
/// fetches for photo (99%)". The results are this scenario's, simulated or forecast. Pass the forecast's `capacities`
/// to save repeating its trials.
std::string queue_cause(const Scenario& scenario, const Results& results, const CapacityCache& capacities = {});

}  // namespace lagline

#ifndef LAGLINE_COMPILED
#include <lagline/analysis/advice/queue_cause.ipp>
#endif
