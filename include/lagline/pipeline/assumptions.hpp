#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <lagline/pipeline/set.hpp>

namespace lagline {

namespace detail {

/// Whether the size of a row can change a result. A stage that describes no settings might use it.
inline bool counts_bytes(const AnyStage& stage) {
  const Settings settings = stage.settings();
  bool counts = settings.empty() && !stage.takes<Nothing>();
  for_each_value(settings, {}, [&](const Setting& setting, std::string_view /*place*/) {
    const auto value = setting.field.measure();
    if (!value || !setting.in_use || !std::isfinite(value->count)) return;
    const bool in_bytes = value->dimension == Dimension::bytes || value->dimension == Dimension::byte_rate;
    const bool of_rows =
        setting.name != "row_bytes" && setting.name != "max_sga_size" && setting.name != "streams_pool";
    counts = counts || (in_bytes && of_rows) || setting.name == "gain";
  });
  return counts;
}

}  // namespace detail

/// The figures that were assumed, not given, and that bear on this graph's results.
inline std::vector<Assumption> assumptions(const Graph& graph) {
  std::vector<Assumption> list;
  bool sequences = false;
  for (const AnyStage& stage : graph.stages()) {
    detail::list_assumptions(stage.settings(), stage.place(), list);
    sequences = sequences || (stage.takes<Nothing>() && !stage.abilities().workload.sequences.empty());
  }
  const bool bytes = std::ranges::any_of(graph.stages(), detail::counts_bytes);
  std::erase_if(list, [&](const Assumption& each) {
    const bool of_sequences = each.setting.ends_with(".hard_parse") || each.setting.ends_with(".nextval");
    return (!bytes && each.setting.ends_with(".row_bytes")) || (!sequences && of_sequences);
  });
  return list;
}

/// The same, with the settings that the scenario itself marks as assumed.
inline std::vector<Assumption> assumptions(const Scenario& scenario) {
  std::vector<Assumption> list = assumptions(scenario.graph);
  for (const std::string& path : scenario.assumed) {
    // Locating writes nothing.
    for (const auto& [spelt, setting] : locate(const_cast<Scenario&>(scenario), path)) {
      const auto value = setting.field.measure();
      if (std::ranges::count(list, spelt, &Assumption::setting) > 0) continue;
      list.push_back({spelt, value ? detail::readable_text(*value) : setting.field.text()});
    }
  }
  return list;
}

}  // namespace lagline
