#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/judge.hpp>
#include <lagline/analysis/estimate/of_layout.hpp>
#include <lagline/analysis/runs/tasks.hpp>

namespace lagline::detail::advice {

/// Runs plans, each once by each method, within an allowance. The search uses the forecast wherever that is right.
class Trials {
 public:
  /// Runs the scenario as it is. The question must outlive it.
  explicit Trials(const Question& question) : question_{&question}, rounds_{question.options().workers} {
    const AdviceOptions& options = question.options();
    const Duration cost = simulation_cost(question.base()).processor_time;
    const double affordable = runs::simulation_budget / std::max(cost, Duration{1e-6});
    simulates_ = options.method ? options.method == Method::simulation : options.simulations || affordable >= 16;
    allowance_[Method::simulation] =
        options.simulations.value_or(static_cast<std::size_t>(std::clamp(affordable, 16.0, 150.0)));
    if (simulates_) run_as_is(Method::simulation);
    try {
      run_as_is(Method::forecast);
    } catch (const Error&) {
      if (!simulates_) throw;
    }
    const Outcome* foreseen = find({}, Method::forecast);
    if (foreseen != nullptr) usual_cost_ = std::max(usual_cost_, foreseen->cost);
    allowance_[Method::forecast] = static_cast<std::size_t>(std::max(10.0, forecast_budget / usual_cost_));
    if (foreseen == nullptr ||
        (simulates_ && !question.by_catch_up() && !agree(*foreseen, as_is(Method::simulation)))) {
      search_method_ = Method::simulation;
      measure_noise();
    } else if (simulates_ && !question.by_catch_up() && capacities_.trials() > 0 && affordable >= 150) {
      search_method_ = Method::simulation;  // it is quicker than the forecast's capacity trials
    }
  }

  /// Whether the scenario as it is was simulated.
  bool simulates() const { return simulates_; }
  /// Simulation if the forecast misses the scenario's own peak, as it does where chance causes the lag; or if it is the
  /// slower.
  Method search_method() const { return search_method_; }
  std::size_t simulations() const { return simulations_; }
  const CapacityCache& capacities() const { return capacities_; }
  const Outcome& as_is(Method method) const { return *find({}, method); }
  /// How far the simulated peak moves from seed to seed.
  double noise() const { return noise_; }

  /// Null if it has not been run, or was refused.
  const Outcome* find(const Plan& plan, Method method) const {
    const auto found = outcomes_.find({plan.key(), method});
    return found != outcomes_.end() && found->second ? &*found->second : nullptr;
  }
  /// How many more runs are allowed.
  std::size_t runs_left(Method method) const { return allowance_.at(method); }
  /// Whether it has been run, or refused.
  bool tried(const Plan& plan, Method method) const { return outcomes_.contains({plan.key(), method}); }

  /// Runs plans in order, while the allowance lasts. A forecast that is judged by its catch-up looks as far as it must.
  void run(const std::vector<Plan>& plans, Method method) {
    // A capacity trial, or a look far ahead, costs as much as several forecasts. They are counted between batches of a
    // fixed size, so that the count does not depend on the threads.
    const std::size_t batch = method == Method::forecast ? 8 : plans.size();
    for (std::size_t first = 0; first < plans.size(); first += batch) {
      const std::size_t trials_before = capacities_.trials();
      const auto some = std::span{plans}.subspan(first, std::min(batch, plans.size() - first));
      Duration beyond_usual = run_batch(some, method);
      beyond_usual += trial_cost * static_cast<double>(capacities_.trials() - trials_before);
      if (method == Method::forecast && beyond_usual > Duration{})
        allowance_[method] -= std::min(allowance_[method], static_cast<std::size_t>(beyond_usual / usual_cost_));
    }
  }

  /// The horizon that shows a plan's catch-up: the scenario's, or whole hours or days beyond the forecast's figure.
  Duration horizon_for(const Plan& plan) const {
    const Duration own = question_->base().horizon;
    const Outcome* foreseen = question_->by_catch_up() ? find(plan, Method::forecast) : nullptr;
    if (foreseen == nullptr || Duration{foreseen->first_catch_up} > foreseen->results.time ||
        Duration{foreseen->first_catch_up} < own)
      return own;
    const double unit = foreseen->first_catch_up > 4 * 86'400 ? 86'400 : foreseen->first_catch_up > 3600 ? 3600 : 60;
    return Duration{std::min(limits::seconds, std::ceil(1.1 * foreseen->first_catch_up / unit) * unit)};
  }

  /// One run that is not kept. With `looks_ahead`, a forecast goes on until it catches up, or is shown never to.
  Outcome solve(const Scenario& scenario, Method method, bool looks_ahead,
                const std::function<bool(double)>& progress = {}, Extent extent = Extent::lag) const {
    const std::string& target = question_->options().target;
    const auto layout = looks_ahead ? std::make_shared<const LayoutData>(build_layout(scenario)) : nullptr;
    Outcome outcome = method == Method::forecast && looks_ahead
                          ? forecast_ahead(scenario, layout, extent)
                          : Outcome{runs::solve(scenario, {method, target, {}, {}, progress, capacities_, extent})};
    if (looks_ahead && outcome.first_catch_up < infinity && !keeps_up(scenario, layout)) outcome.catch_up = infinity;
    return outcome;
  }

  /// When a scenario that is still behind at its horizon catches up, by the forecast.
  double catch_up_ahead(const Scenario& scenario) const {
    if (find({}, Method::forecast) == nullptr) return infinity;
    const auto layout = std::make_shared<const LayoutData>(build_layout(scenario));
    if (!keeps_up(scenario, layout)) return infinity;
    return std::max(forecast_ahead(scenario, layout, Extent::lag).first_catch_up, scenario.horizon.count());
  }

  /// Runs tasks on the workers. Only simulations count as progress.
  void each(std::size_t count, Method method, const runs::Task& task) {
    if (method == Method::forecast) return rounds_.run_quick(count, task);
    simulations_ += count;
    rounds_.run(count, task);
  }

 private:
  /// What the search's forecasts may cost together, as `CostedForecast` counts it. The entries take as much again.
  static constexpr Duration forecast_budget{0.6};
  static constexpr Duration trial_cost{0.006};

  /// Gives by how much the runs cost more than as many usual forecasts.
  Duration run_batch(std::span<const Plan> plans, Method method) {
    std::vector<std::pair<const Plan*, std::optional<Outcome>*>> fresh;
    for (const Plan& plan : plans) {
      if (allowance_[method] == 0 || tried(plan, method)) continue;
      --allowance_[method];
      fresh.emplace_back(&plan, &outcomes_[{plan.key(), method}]);
    }
    each(fresh.size(), method, [&](std::size_t index, const auto& progress) {
      const Plan& plan = *fresh[index].first;
      try {
        Scenario scenario = question_->posed(plan);
        if (method == Method::simulation) scenario.horizon = horizon_for(plan);
        *fresh[index].second = solve(scenario, method, question_->by_catch_up(), progress);
      } catch (const Error&) {
        fresh[index].second->reset();  // a table allows some values that the stage refuses, as 2 appliers if classic
      }
    });
    Duration beyond_usual{};
    for (const auto& [plan, made] : fresh) beyond_usual += *made ? (*made)->cost - usual_cost_ : Duration{};
    return beyond_usual;
  }

  Outcome forecast_ahead(const Scenario& scenario, const std::shared_ptr<const LayoutData>& layout,
                         Extent extent) const {
    const std::string& target = question_->options().target;
    const Duration later = question_->comparison_time();
    const ForecastOptions options{.to = later, .outlook = Outlook::until_caught_up, .capacities = capacities_};
    const CostedForecast costed = forecast_layout(scenario, layout, options, extent);
    const Forecast& ahead = costed.figures;
    Outcome outcome{runs::solved_from(costed, scenario.graph, target)};
    outcome.later_lag = 0;
    outcome.first_catch_up = 0;
    for (const TargetFigures& each : outcome.results.targets) {
      const TargetForecast& lag = ahead.target(each.name);
      outcome.later_lag = std::max(outcome.later_lag, lag.lag_at(later).count());
      outcome.first_catch_up = std::max(outcome.first_catch_up, catch_up_of(lag, ahead.to));
    }
    outcome.catch_up = outcome.first_catch_up;
    return outcome;
  }

  /// Whether the Targets in question keep up in the long run, under the faults that never end.
  bool keeps_up(const Scenario& scenario, const std::shared_ptr<const LayoutData>& layout) const {
    const std::string& target = question_->options().target;
    const Estimate steady = estimate_loads(*layout_at(scenario, layout, Duration{limits::seconds}), capacities_);
    return std::ranges::none_of(steady.targets, [&](const TargetEstimate& each) {
      return each.unstable && (target.empty() || each.name == target);
    });
  }

  /// A drain that takes longer than a forecast can follow is taken to go on at its mean speed.
  static double catch_up_of(const TargetForecast& lag, Duration end) {
    if (lag.caught_up_at) return lag.caught_up_at->count();
    const Duration gained = lag.peak_lag - lag.lag_at(end);
    if (lag.never_catches_up || gained <= Duration{}) return infinity;
    return (lag.peak_at + (end - lag.peak_at) * (lag.peak_lag / gained)).count();
  }

  void run_as_is(Method method) {
    const AdviceOptions& options = question_->options();
    const Scenario& base = question_->base();
    if (method == Method::simulation && options.announce)
      options.announce(simulation_cost(base).processor_time *
                       static_cast<double>(std::min<std::size_t>(allowance_[method] + 1, 20)));
    each(1, method, [&](std::size_t /*index*/, const auto& progress) {
      outcomes_[{"", method}] = solve(base, method, question_->by_catch_up(), progress, Extent::whole);
    });
  }

  bool agree(const Outcome& foreseen, const Outcome& simulated) const {
    const double least = question_->base().lag_threshold.count();
    return std::abs(std::max(least, foreseen.peak) - std::max(least, simulated.peak)) <=
           0.1 * std::max(least, simulated.peak);
  }

  void measure_noise() {
    std::vector<double> peaks(3, as_is(Method::simulation).peak);
    each(peaks.size() - 1, Method::simulation, [&](std::size_t index, const auto& progress) {
      Scenario other = question_->base();
      other.seed += index + 1;
      peaks[index] = solve(other, Method::simulation, false, progress).peak;
    });
    noise_ = std::ranges::max(peaks) - std::ranges::min(peaks);
  }

  const Question* question_;
  runs::Rounds rounds_;
  CapacityCache capacities_;
  bool simulates_ = true;
  Method search_method_ = Method::forecast;
  Duration usual_cost_ = forecast_budget / 400;  ///< What one forecast of the allowance may cost.
  double noise_ = 0;
  std::size_t simulations_ = 0;
  std::map<Method, std::size_t>
      allowance_;  ///< The runs that are left. It depends on no clock, so advice is repeatable.
  std::map<std::pair<std::string, Method>, std::optional<Outcome>> outcomes_;  ///< By the plan's key.
};

}  // namespace lagline::detail::advice
