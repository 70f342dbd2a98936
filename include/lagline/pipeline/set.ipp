#pragma once

#include <lagline/pipeline/set.hpp>

namespace lagline::detail {

/// Follows `path` below `place`. A `*` stands for each entry of a list.
LAGLINE_INLINE void locate_in(const Settings& settings, std::string_view place, std::string_view path,
                              std::vector<Located>& found) {
  const std::size_t star = join({path, "."}).find(".*.");
  if (star == std::string::npos) return found.push_back({below(place, path), find_setting(settings, path, place)});
  const std::string_view list = path.substr(0, star);
  for (std::size_t index = 0; index < find_setting(settings, list, place).field.size(); ++index) {
    locate_in(settings, place, join({list, ".", std::to_string(index), path.substr(star + 2)}), found);
  }
}

/// A name may hold dots, so each dot is tried as its end, and the longest name that exists wins.
LAGLINE_INLINE void locate_in(Graph& graph, std::string_view path, std::vector<Located>& found) {
  const auto [kind, rest] = split_at(path, '.');
  for (std::size_t end = rest.rfind('.'); end != std::string_view::npos && end > 0; end = rest.rfind('.', end - 1)) {
    const std::string_view name = rest.substr(0, end);
    const auto dots = std::ranges::count(name, '.');
    bool exists = false;
    // A plain name is looked up, since an import assumes settings of every one of hundreds of stages.
    const bool plain = name.find_first_of("*?") == std::string_view::npos;
    const std::size_t first = plain ? graph.find(name).value_or(graph.size()) : 0;
    const std::size_t last = plain ? std::min(first + 1, graph.size()) : graph.size();
    for (std::size_t position = first; position < last; ++position) {
      const AnyStage& stage = graph.stage(position);
      if (stage.kind() != kind || !matches(name, stage.name()) || std::ranges::count(stage.name(), '.') < dots)
        continue;
      exists = true;
      locate_in(graph.settings(position), stage.place(), rest.substr(end + 1), found);
    }
    if (exists) return;
  }
  const auto [name, key] = split_at(rest, '.');
  if (key.empty()) fail(path, {"names no setting; write kind.name.key, as in replicat.rep.appliers"});
  const std::string wanted = below(kind, name);
  std::vector<std::string_view> known;
  for (const AnyStage& stage : graph.stages()) known.emplace_back(stage.place());
  fail(path, {"there is no ", wanted, suggestion(wanted, known)});
}

/// The fault that keeps a stage down from time 0, if there is one.
inline Fault* restart_of(Scenario& scenario, std::string_view stage) {
  const auto found = std::ranges::find_if(scenario.faults, [&](const Fault& fault) {
    return fault.stage == stage && fault.stop == true && fault.start == Duration{};
  });
  return found == scenario.faults.end() ? nullptr : &*found;
}

}  // namespace lagline::detail

namespace lagline {

LAGLINE_INLINE std::vector<Located> locate(Scenario& scenario, std::string_view path) {
  std::vector<Located> found;
  const auto [first, rest] = detail::split_at(path, '.');
  if (rest.empty() || first == "fault") {
    detail::locate_in(scenario.settings(), {}, path, found);
  } else if (first == "restart") {
    Fault* const restart = detail::restart_of(scenario, rest);
    if (restart == nullptr) detail::fail(path, {"is not set: no fault stops '", rest, "' from time 0"});
    found.push_back({std::string{path}, detail::setting_named(restart->settings(), "end", path)});
  } else {
    detail::locate_in(scenario.graph, path, found);
  }
  if (found.empty()) detail::fail(path, {"matches nothing: the list is empty"});
  return found;
}

LAGLINE_INLINE std::vector<Located> locate(const Scenario& scenario, std::string_view path) {
  std::vector<Located> found = locate(const_cast<Scenario&>(scenario), path);  // finding writes nothing
  for (Located& each : found) each.setting.field = each.setting.field.read_only();
  return found;
}

LAGLINE_INLINE void set(Scenario& scenario, std::string_view path, std::string_view value) {
  if (const auto [first, stage] = detail::split_at(path, '.');
      first == "restart" && !detail::restart_of(scenario, stage)) {
    detail::at_place(path, [&] { scenario.graph.index(stage); });
    scenario.faults.push_back(Stop{std::string{stage}, {}, {}});
  }
  for (const Located& each : locate(scenario, path)) {
    detail::at_place(each.path, [&] { detail::assign(each.setting.field, value); });
  }
  std::erase_if(scenario.assumed, [&](const std::string& guess) { return detail::matches(path, guess); });
}

LAGLINE_INLINE void set(Scenario& scenario, std::string_view assignment) {
  if (assignment.find('=') == std::string_view::npos) detail::fail(assignment, {"has no value; write key=value"});
  const auto [path, given] = detail::split_at(assignment, '=');
  std::string_view value = detail::trim(given);
  if (value.size() >= 2 && value.front() == '"' && value.back() == '"') value = value.substr(1, value.size() - 2);
  set(scenario, detail::trim(path), value);
}

LAGLINE_INLINE Scenario with(Scenario scenario, const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments) set(scenario, assignment);
  return scenario;
}

}  // namespace lagline
