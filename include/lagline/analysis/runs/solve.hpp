#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast.hpp>
#include <lagline/analysis/forecast/of_layout.hpp>
#include <lagline/analysis/runs/method.hpp>
#include <lagline/simulation/cost.hpp>
#include <lagline/simulation/simulate.hpp>

/// One run of a scenario, by either method. A question is about one Target or, if it names none, the worst of all.
namespace lagline::detail::runs {

/// How to run a scenario once.
struct RunRequest {
  Method method = Method::simulation;
  std::string target{};  ///< If not empty, the results hold this Target alone.
  Duration from{};
  std::optional<Duration> to{};
  std::function<bool(double)> progress{};
  std::optional<CapacityCache> capacities{};  ///< Shared by the forecasts of one question.
  Extent extent = Extent::whole;              ///< Of a forecast.
};

/// The figures of one run, in the same form whichever method gave them.
struct Solved {
  Results results{};
  std::vector<std::string> approximations{};  ///< Why a forecast's figures are rough, if they are.
  Duration cost{};                            ///< Of a forecast, as `CostedForecast` counts it.
};

/// Throws `Error` unless `target` is empty or names a Target.
inline void check_target(const Scenario& scenario, const std::string& target) {
  if (!target.empty() && !scenario.graph.stage(target).takes<Sql>()) fail({}, {"'", target, "' is not a Target"});
}

/// Marks `stage` and all that it reads, directly or not.
inline void mark_upstream(const Graph& graph, std::size_t stage, std::vector<bool>& marks) {
  marks.resize(graph.size());
  marks[stage] = true;
  for (const std::size_t each : graph.upstream(stage)) marks[each] = true;
}

/// The path with the highest peak, into the Target with the highest peak.
inline const PathFigures& worst_path(const Results& results) {
  return *std::ranges::max_element(results.worst().paths, {}, &PathFigures::peak_lag);
}

/// If a Target is named, drops the others, and names the queue on the way to this one.
inline void keep_target(const Graph& graph, const std::string& target, Results& results) {
  if (target.empty()) return;
  results.targets = {results.target(target)};
  std::vector<bool> on_route;
  mark_upstream(graph, graph.index(worst_path(results).name), on_route);
  const auto stay = [&](const StageFigures& stage) {
    return on_route[graph.index(stage.name)] ? stage.peak_stay.count() : -1;
  };
  results.growing_queue = std::ranges::max_element(results.stages, {}, stay)->name;
}

/// A forecast's figures for one Target, or for all if `target` is empty.
inline Solved solved_from(const CostedForecast& ahead, const Graph& graph, const std::string& target) {
  Solved solved{as_results(ahead.figures), ahead.figures.approximations, ahead.cost};
  keep_target(graph, target, solved.results);
  return solved;
}

/// Simulates or forecasts a scenario.
inline Solved solve(const Scenario& scenario, const RunRequest& request) {
  if (request.method == Method::forecast) {
    const ForecastOptions options{
        .from = request.from, .to = request.to, .outlook = Outlook::none, .capacities = request.capacities};
    const auto layout = std::make_shared<const LayoutData>(build_layout(scenario));
    return solved_from(forecast_layout(scenario, layout, options, request.extent), scenario.graph, request.target);
  }
  Solved solved{simulate(scenario, {.from = request.from, .to = request.to, .progress = request.progress})};
  keep_target(scenario.graph, request.target, solved.results);
  return solved;
}

/// The latest of one moment over all Targets; none if any Target lacks it.
inline std::optional<Duration> latest(const Results& results, std::optional<Duration> LagFigures::* moment) {
  Duration last{};
  for (const TargetFigures& target : results.targets) {
    if (!(target.*moment)) return std::nullopt;
    last = std::max(last, *(target.*moment));
  }
  return last;
}

/// Adds those of `more` that `texts` does not hold yet.
inline void add_new(std::vector<std::string>& texts, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
}

}  // namespace lagline::detail::runs
