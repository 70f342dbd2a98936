#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <lagline/pipeline/finding.hpp>
#include <lagline/pipeline/layout.hpp>
#include <lagline/pipeline/scenario.hpp>

namespace lagline {

namespace detail {

/// Adds each Extract that starts further behind than its redo is kept.
void find_lost_redo(const LayoutData& layout, std::vector<Finding>& found);

/// What the layout alone shows.
std::vector<Finding> findings_of(const LayoutData& layout);

/// All findings of a scenario whose layout is at hand. A run ends at the horizon, or at `end` if that is later.
std::vector<Finding> findings_of(const Scenario& scenario, const LayoutData& layout, Duration end = {});

}  // namespace detail

/// Rows that arrive twice or never, related tables that are routed apart, and Streams pools that are too small.
std::vector<Finding> findings(const Layout& layout);

/// The same, with names of tables that match none, and what starts after the horizon.
std::vector<Finding> findings(const Scenario& scenario);

}  // namespace lagline

#ifndef LAGLINE_COMPILED
#include <lagline/pipeline/findings.ipp>
#endif
