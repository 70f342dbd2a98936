#pragma once

#include <lagline/core/in_words.hpp>
#include <lagline/pipeline/findings.hpp>
#include <lagline/pipeline/findings/route_audit.hpp>
#include <lagline/pipeline/layout/build.hpp>
#include <lagline/pipeline/layout/volumes.hpp>

namespace lagline::detail {

LAGLINE_INLINE void find_unmatched_tables(const Graph& graph, const LayoutData& layout, std::vector<Finding>& found) {
  std::vector<std::string_view> known;
  for (const Origin& origin : layout.origins) {
    for (const Part& part : origin.parts) known.emplace_back(part.table);
  }
  std::ranges::sort(known);
  for (const AnyStage& stage : graph.stages()) {
    for_each_value(stage.settings(), {}, [&](const Setting& setting, std::string_view place) {
      const bool excludes = setting.role == Setting::Role::excluded_tables;
      const std::string pattern = excludes || setting.role == Setting::Role::tables ? setting.field.text() : "";
      if (pattern.empty()) return;
      const std::string_view start = std::string_view{pattern}.substr(0, pattern.find_first_of("*?"));
      for (auto table = std::ranges::lower_bound(known, start); table != known.end() && table->starts_with(start);
           ++table) {
        if (matches(pattern, *table)) return;
      }
      // To exclude what is never written is usual, so that counts only if letter case alone is amiss.
      const auto alike = [&](std::string_view table) { return matches(lower_case(pattern), lower_case(table)); };
      if (excludes && std::ranges::none_of(known, alike)) return;
      found.push_back({Finding::Kind::unmatched_table, stage.name(),
                       join({below(place, setting.name), " = '", pattern, "' matches no table that is written",
                             suggestion(pattern, known)})});
    });
  }
}

LAGLINE_INLINE void find_late_starts(const Scenario& scenario, const LayoutData& layout, Duration end,
                                     std::vector<Finding>& found) {
  const auto check = [&](const std::string& stage, const std::string& what, Duration start) {
    if (start <= end) return;
    found.push_back(
        {Finding::Kind::after_horizon, stage, join({what, " starts at ", in_words(start), ", after the horizon"})});
  };
  for (std::size_t index = 0; index < scenario.faults.size(); ++index) {
    check(scenario.faults[index].stage, "fault." + std::to_string(index), scenario.faults[index].start);
  }
  for (const Origin& origin : layout.origins) {
    const std::string& source = layout.stages[origin.source].name;
    if (origin.kind == Origin::Kind::batch)
      check(source, "a batch in " + origin.parts.front().table, Duration{origin.begin});
    if (origin.trace && origin.trace_table == 0)
      check(source, "its trace", Duration{origin.trace->entries().front().commit});
  }
}

LAGLINE_INLINE void find_lost_redo(const LayoutData& layout, std::vector<Finding>& found) {
  const std::vector<double> behind = starts_behind(layout);
  for (const StageLayout& stage : layout.stages) {
    if (!stage.main) continue;
    const Duration kept = layout.stations[*stage.main].recovery.archive_retention;
    const Duration needed{behind[*stage.main]};
    if (needed <= kept) continue;
    found.push_back({Finding::Kind::redo_past_retention, stage.name,
                     join({"it starts ", in_words(needed), " behind, but only ", in_words(kept),
                           " of archived redo is kept, so the redo that it needs is gone: ",
                           "restore the logs, or instantiate again"})});
  }
}

LAGLINE_INLINE std::vector<Finding> findings_of(const LayoutData& layout) {
  std::vector<Finding> found;
  find_lost_redo(layout, found);
  detail::RouteAudit audit{layout};
  for (const Origin& origin : layout.origins) {
    if (origin.replicated && origin.kind != Origin::Kind::heartbeat) audit.check(origin, found);
  }
  for (const StageLayout& stage : layout.stages) {
    if (Bytes{stage.pool_needed} <= stage.resources.streams_pool) continue;
    found.push_back({Finding::Kind::streams_pool_short, stage.name,
                     detail::join({"its processes need a Streams pool of ", to_string(Bytes{stage.pool_needed}),
                                   " and have ", to_string(stage.resources.streams_pool)})});
  }
  return found;
}

LAGLINE_INLINE std::vector<Finding> findings_of(const Scenario& scenario, const LayoutData& layout, Duration end) {
  std::vector<Finding> found = findings_of(layout);
  detail::find_unmatched_tables(scenario.graph, layout, found);
  if (scenario.horizon > Duration{}) detail::find_late_starts(scenario, layout, std::max(scenario.horizon, end), found);
  return found;
}

}  // namespace lagline::detail

namespace lagline {

LAGLINE_INLINE std::vector<Finding> findings(const Layout& layout) {
  return detail::findings_of(detail::LayoutAccess::data(layout));
}

LAGLINE_INLINE std::vector<Finding> findings(const Scenario& scenario) {
  return detail::findings_of(scenario, detail::build_layout(scenario));
}

}  // namespace lagline
