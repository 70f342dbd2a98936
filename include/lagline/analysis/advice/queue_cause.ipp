#pragma once

#include <lagline/analysis/advice/cause.hpp>
#include <lagline/analysis/advice/queue_cause.hpp>

namespace lagline {

LAGLINE_INLINE std::string queue_cause(const Scenario& scenario, const Results& results,
                                       const CapacityCache& capacities) {
  return detail::advice::CauseFinder{scenario, results, results.growing_queue, capacities}.find().account;
}

}  // namespace lagline
