#pragma once

#include <lagline/analysis/estimate.hpp>

namespace lagline::detail {

/// For the library's own analyses, which ask many times what is loaded how far, and what is unstable. It has no waits,
/// lags or conflicts, which are most of an estimate's cost.
Estimate estimate_loads(const LayoutData& layout, const CapacityCache& capacities);

}  // namespace lagline::detail
