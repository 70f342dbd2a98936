#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/figures.hpp>
#include <lagline/analysis/advice/trials.hpp>
#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/estimate/of_layout.hpp>

namespace lagline::detail::advice {

/// Says what an entry assumes about the target and the keys, and what it gives if that is not so.
class CaveatWriter {
 public:
  /// The question and the trials must outlive it. `method` gives the entries' figures.
  CaveatWriter(const Question& question, const Trials& trials, Method method)
      : question_{&question},
        trials_{&trials},
        method_{question.by_catch_up() ? trials.search_method() : method},
        layout_{build_layout(question.base())},
        steady_{estimate_loads(layout_, trials.capacities())} {}

  /// Adds the assumptions of more appliers. With `figures`, adds the caveats and the range too, which takes runs.
  void add_to(Prospect& entry, const Plan& plan, const Scenario& posed, bool figures) const {
    // Replicats that only come with a new Extract or pump share the same work, so nothing rests on their scaling.
    std::set<std::size_t> targets;
    for (const Remedy& remedy : entry.remedies) {
      for (const std::string& name : both({remedy.stage}, remedy.also_at)) {
        const AnyStage* target = target_of(posed.graph, posed.graph.index(name));
        if (target != nullptr) targets.insert(posed.graph.index(target->name()));
      }
    }
    Doubt halved{"each added applier does half as much as the present ones", {}, {}};
    for (const std::size_t target : targets) add_scaling(entry, posed.graph, target, halved);
    if (!figures) return;
    if (!halved.set.empty()) add_caveat(entry, with(posed, halved.set), halved.premise, halved.check);
    for (const Step& step : plan.steps) {
      for (const Doubt& doubt : step.doubts) add_caveat(entry, with(posed, doubt.set), doubt.premise, doubt.check);
    }
    for (const Explanation& rival : question_->options().rivals) add_rival(entry, posed, rival);
    entry.caught_up_between = range_of(entry.caught_up_at, entry.caveats);
  }

  /// A backlog L that is drained in T goes at k = 1 + L/T times the load. Two standard errors on k give the range.
  std::optional<CatchUpRange> range_of(const std::optional<Duration>& caught_up_at,
                                       const std::vector<Caveat>& caveats) const {
    const double error = 2 * question_->options().capacity_error;
    if (!question_->from_now() || !caught_up_at || (error == 0 && caveats.empty())) return std::nullopt;
    const double behind = question_->lag_now().count();
    const auto at = [&](Duration time, double factor) {
      const double speed = (1 + behind / time.count()) * factor;
      return speed > 1 ? behind / (speed - 1) : infinity;
    };
    double earliest = at(*caught_up_at, std::exp(error));
    double latest = at(*caught_up_at, std::exp(-error));
    for (const Caveat& caveat : caveats) {
      earliest = std::min(earliest, at(caveat.caught_up_at.value_or(off), std::exp(error)));
      latest = std::max(latest, at(caveat.caught_up_at.value_or(off), std::exp(-error)));
    }
    return CatchUpRange{Duration{earliest}, moment(latest)};
  }

 private:
  /// The most appliers that all Replicats of a Target run.
  static int appliers_at(const Graph& graph, std::size_t target) {
    int count = 0;
    for (const std::size_t replicat : graph.inputs(target)) {
      const AnyStage& stage = graph.stage(replicat);
      count += std::max(stage.law(ProcessStep::service, {})->servers, stage.abilities().schedule.max_appliers);
    }
    return count;
  }

  /// How many appliers are known to work side by side: all of a Replicat that lags, and the busy ones of the others.
  double proven_at(std::size_t target) const {
    const Results& results = trials_->as_is(trials_->search_method()).results;
    double count = 0;
    for (const ApplyPath& path : layout_.paths) {
      if (path.target != target) continue;
      const StageEstimate& load = steady_.stage(layout_.stages[path.replicat].name);
      const int most =
          std::max(load.servers, layout_.stations[*layout_.stages[path.replicat].main].schedule.max_appliers);
      const bool lags = results.stage(load.name).peak_stay > results.lag_threshold;
      count += lags ? most : std::min(1.0, load.server_utilization) * load.servers;
    }
    return count;
  }

  bool keys_known(std::size_t target) const {
    return std::ranges::any_of(layout_.paths, [&](const ApplyPath& path) {
      return path.target == target &&
             std::ranges::any_of(layout_.stations[path.station].inflows, [&](const Inflow& inflow) {
               const Origin& origin = layout_.origin_of(inflow.substream);
               return origin.trace ||
                      std::ranges::any_of(origin.parts, [](const Part& part) { return part.keys.count > 0; });
             });
    });
  }

  /// Adds the assumptions of more appliers at one Target, and puts its part in the doubt that covers all Targets.
  void add_scaling(Prospect& entry, const Graph& changed, std::size_t target, Doubt& halved) const {
    const int before = appliers_at(question_->base().graph, target);
    const int after = appliers_at(changed, target);
    if (after <= before) return;
    const AnyStage& database = changed.stage(target);
    if (!keys_known(target))
      entry.assumptions.push_back({"source.*.streams.*.keys.count", "0: transactions do not collide on the same keys"});
    if (layout_.stages[target].resources.depends_on_load()) return;
    entry.assumptions.push_back(
        {below(database.place(), "contention"),
         join({"0: the target scales from ", std::to_string(before), " to ", std::to_string(after), " appliers"})});
    if (database.get_if<Target<>>() == nullptr) return;
    const int step = std::max(4, 2 * before);
    const std::string first = after > step ? join({"Go to ", std::to_string(step), " appliers first. "}) : "";
    const double cores = proven_at(target) + (after - before) / 2.0;
    halved.set.push_back(join({database.place(), ".cores=", exact_digits(cores)}));
    if (halved.check.empty())
      halved.check =
          first + "Compare the rows a second in STATS REPLICAT before and after, and watch the target's waits";
  }

  void add_caveat(Prospect& entry, const Scenario& scenario, std::string premise, std::string check) const {
    const Outcome outcome = trials_->solve(scenario, method_, question_->by_catch_up());
    const bool looks_ahead = outcome.catch_up == infinity && !question_->by_catch_up();
    const double catch_up = looks_ahead ? trials_->catch_up_ahead(scenario) : outcome.catch_up;
    entry.caveats.push_back({std::move(premise), std::move(check), Duration{outcome.peak}, moment(catch_up)});
  }

  /// A rival's change is made in the entry's new processes too. Where both set one figure, their factors multiply.
  Scenario under(const Explanation& rival, Scenario posed) const {
    const Graph& graph = question_->base().graph;
    const auto figure = [](const Scenario& scenario, std::string_view path) {
      return locate(scenario, path).front().setting.field.measure();
    };
    for (const std::string& change : rival.set) {
      const auto [path, text] = split_at(change, '=');
      const auto was = figure(question_->base(), path);
      const auto is = figure(posed, path);
      std::string value{text};
      if (was && is && std::isfinite(is->count / was->count) && is->count != was->count) {
        const Measure given = parse_measure(text);
        value = exact_text({given.count * is->count / was->count, given.dimension});
      }
      set(posed, path, value);
      const AnyStage* stage = stage_changed(graph, change);
      for (std::size_t added = graph.size(); stage != nullptr && added < posed.graph.size(); ++added) {
        const std::string place = posed.graph.stage(added).place();
        if (place.starts_with(stage->place() + '_'))
          set(posed, join({place, path.substr(stage->place().size())}), value);
      }
    }
    return posed;
  }

  void add_rival(Prospect& entry, const Scenario& posed, const Explanation& rival) const {
    add_caveat(entry, under(rival, posed), rival.cause, rival.check);
    const Duration then = entry.caveats.back().caught_up_at.value_or(off);
    if (then <= 1.25 * entry.caught_up_at.value_or(off) && then <= question_->deadline().value_or(off)) return;
    entry.assumptions.push_back({std::string{split_at(rival.set.back(), '=').first},
                                 join({"as fitted: it is not the case that ", rival.cause})});
  }

  const Question* question_;
  const Trials* trials_;
  Method method_;
  LayoutData layout_;  ///< Of the scenario as it is.
  Estimate steady_;
};

}  // namespace lagline::detail::advice
