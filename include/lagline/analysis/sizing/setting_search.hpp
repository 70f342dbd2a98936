#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/queue_cause.hpp>
#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/runs/solve.hpp>
#include <lagline/analysis/runs/tasks.hpp>
#include <lagline/analysis/sizing/edge_search.hpp>
#include <lagline/analysis/sizing/search_variable.hpp>
#include <lagline/analysis/sizing/trail_space.hpp>

namespace lagline::detail::sizing {

/// Finds the smallest or largest value of a variable that meets an objective. It first takes the values that do to lie
/// in one span, and then has the forecast look beyond that span for others.
class SettingSearch {
 public:
  /// All but `progress` must outlive it.
  SettingSearch(const Scenario& scenario, const SearchVariable& variable, const Objective& objective,
                const std::function<bool(double)>& progress)
      : scenario_{&scenario},
        variable_{&variable},
        objective_{&objective},
        grid_{variable.range, variable.whole},
        method_{objective.method ? *objective.method : runs::affordable_method(scenario, usual_runs)},
        rounds_{{.progress = progress}} {}

  Sizing find(bool smallest) && {
    const int direction = smallest ? -1 : 1;
    EdgeSearch search{grid_, objective_->lag.count(), [&](double value) { return trial(value, method_).cost; }};
    EdgeSearch::Edge edge = search.find(grid_.snap(variable_->start.count), direction);
    if (!trial(edge.value, method_).solved) throw Error{refusal_.value()};

    Sizing sizing{variable_->name, *objective_, smallest};
    const std::vector<double> aligned = checkpoint_probes(edge.value);
    look_beyond(edge, direction, aligned);
    for (const double value : aligned) {
      const bool nearest =
          !sizing.fails_at || smallest;  // `aligned` rises, and the failure furthest from the answer counts
      if (edge.passes && nearest && (edge.value - value) * direction > 0 && !passes(value, Method::forecast))
        sizing.fails_at = text(value);
    }
    describe(edge, sizing);
    return sizing;
  }

 private:
  static constexpr double usual_runs = 25;

  /// One value, run by one method.
  struct Trial {
    std::optional<runs::Solved> solved{};  ///< None if the scenario refused the value.
    double lag = infinity;                 ///< The objective's measure.
    TrailSpace fullest{};
    double cost = infinity;  ///< The lag; but above the objective, by its overflow, if a disk fills.
  };

  std::string text(double value) const { return runs::value_text({value, variable_->start.dimension}); }

  Scenario changed(double value) const {
    Scenario scenario = *scenario_;
    variable_->assign(scenario, text(value));
    return scenario;
  }

  const Trial& trial(double value, Method method) {
    const auto [entry, fresh] = trials_.try_emplace({value, method});
    rounds_.run(fresh ? 1 : 0, [&, made = &entry->second](std::size_t /*index*/, const auto& progress) {
      try {
        *made =
            run(changed(value), {method, objective_->target, objective_->from, {}, progress, capacities_, Extent::lag});
      } catch (const Error& error) {
        if (!refusal_) refusal_ = error;
      }
    });
    return entry->second;
  }

  bool passes(double value, Method method) { return trial(value, method).cost <= objective_->lag.count(); }

  Trial run(const Scenario& scenario, const runs::RunRequest& request) const {
    Trial made{runs::solve(scenario, request), 0};
    const Results& results = made.solved->results;
    const LagMeasure measure = objective_->measure;
    // A forecast shows no waiting by chance, and the steady state shows nothing else; the larger figure is taken.
    const bool adds_chance = request.method == Method::forecast && measure != LagMeasure::peak;
    const std::optional<Estimate> steady = adds_chance ? std::optional{estimate(scenario, capacities_)} : std::nullopt;
    const auto figure = [&](const auto& of) { return measure == LagMeasure::p99 ? of.p99_lag : of.mean_lag; };
    for (const TargetFigures& target : results.targets) {
      // Where nothing was applied, all that is known is the age of what waits.
      Duration lag = measure == LagMeasure::peak ? target.peak_lag : figure(target).value_or(target.lag);
      if (steady) lag = std::max(lag, figure(steady->target(target.name)).value_or(Duration{}));
      made.lag = std::max(made.lag, lag.count());
    }
    made.fullest = fullest_trail(scenario.graph, results);
    const double fill = fill_of(made.fullest);
    made.cost = fill > 1 ? std::max(made.lag, fill * (objective_->lag.count() + 1e-9)) : made.lag;
    return made;
  }

  /// If the variable is the period of an Extract's checkpoints, lag is a sawtooth in it: a restart is cheapest just
  /// after a checkpoint. Gives, in rising order, the periods that put one just before and just after each stop.
  std::vector<double> checkpoint_probes(double value) const {
    constexpr int most_checkpoints = 200;
    std::set<double> probes;
    const Scenario scenario = changed(value);
    for (const Fault& fault : scenario.faults) {
      const auto period = [&](const Scenario& of) {
        return of.graph.stage(fault.stage).abilities().recovery.br_interval;
      };
      if (!fault.halts() || variable_->start.dimension != Dimension::time || fault.start == Duration{}) continue;
      if (period(changed(2 * value)) == period(scenario)) continue;
      for (int count = 1; count <= most_checkpoints; ++count) {
        const double exact = 0.9995 * fault.start.count() / count;
        const double unit = runs::power_of_ten_below(exact) / 100;
        for (const double steps : {0, 1, 2}) probes.insert(grid_.snap((std::floor(exact / unit) + steps) * unit));
      }
    }
    return {probes.begin(), probes.end()};
  }

  /// Moves `edge` out to the furthest probe that passes, and on to the end of that probe's span.
  void look_beyond(EdgeSearch::Edge& edge, int direction, std::vector<double> probes) {
    if (edge.open) return;
    for (int step = -12; step <= 12; ++step) probes.push_back(grid_.snap(edge.value * std::exp2(step / 2.0)));
    std::ranges::sort(probes, {}, [&](double value) { return -direction * value; });
    std::optional<double> failed;
    int confirmations = 8;
    for (const double probe : probes) {
      if (edge.passes && (probe - edge.value) * direction <= 0) return;
      if (passes(probe, Method::forecast) && confirmations-- > 0 && passes(probe, method_)) {
        const auto meets = [&](double value) { return passes(value, method_); };
        edge = {failed ? runs::bisect(grid_, probe, *failed, meets) : probe, true, !failed};
        return;
      }
      failed = probe;
    }
  }

  void describe(const EdgeSearch::Edge& edge, Sizing& sizing) {
    const Trial& best = trial(edge.value, method_);
    const Results& results = best.solved->results;
    sizing.closest = text(edge.value);
    sizing.lag = Duration{best.lag};
    sizing.open_ended = edge.open;
    const runs::Solved whole =
        method_ == Method::simulation
            ? *best.solved
            : runs::solve(changed(edge.value),
                          {.method = method_, .from = objective_->from, .capacities = capacities_});
    sizing.findings = whole.results.findings;
    sizing.assumptions = whole.results.assumptions;
    sizing.method = method_;
    sizing.approximations = whole.approximations;
    const auto ran = [&](const auto& entry) { return entry.first.first != edge.value && entry.second.solved; };
    if (edge.passes) {
      sizing.value = sizing.closest;
    } else if (refusal_ && std::ranges::none_of(trials_, ran)) {
      sizing.reason = join({"it takes no other value: ", refusal_->what()});
    } else if (*sizing.lag <= objective_->lag) {
      sizing.reason = join({"at best, with ", sizing.closest, ", ", overflow_text(best.fullest)});
    } else {
      sizing.reason =
          join({"at best, with ", sizing.closest, ", lag is ", in_words(*sizing.lag), ", and the queue grows at ",
                results.growing_queue, ": ", queue_cause(changed(edge.value), results, capacities_)});
    }
  }

  const Scenario* scenario_;
  const SearchVariable* variable_;
  const Objective* objective_;
  runs::Grid grid_;
  Method method_;
  runs::Rounds rounds_;
  CapacityCache capacities_;
  std::map<std::pair<double, Method>, Trial> trials_;
  std::optional<Error> refusal_;  ///< Why the first value that could not be run was refused.
};

}  // namespace lagline::detail::sizing
