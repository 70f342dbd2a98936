#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/entries.hpp>
#include <lagline/analysis/advice/search.hpp>
#include <lagline/analysis/runs/sorting.hpp>

namespace lagline::detail::advice {

/// Searches for remedies, gives them their final figures, and ranks them.
class Adviser {
 public:
  /// The options must outlive it.
  Adviser(const Scenario& scenario, const AdviceOptions& options)
      : question_{scenario, options}, trials_{std::in_place, question_} {
    // Lag that is deferral alone is reported as such. Lag beyond it is an incident, in which the deferral is meant.
    const Duration meant = question_.deferral() + scenario.lag_threshold;
    if (question_.deferral() > Duration{} && Duration{trials_->as_is(trials_->search_method()).peak} > meant) {
      question_.allow_for_deferral();
      trials_.emplace(question_);
    }
  }

  Advice advise() && {
    RemedySearch search{question_, *trials_};
    const bool lagged =
        trials_->as_is(trials_->simulates() && !question_.by_catch_up() ? Method::simulation : trials_->search_method())
            .results.lagged();
    choices_ = search.find(lagged);
    sort(search.judge(), trials_->search_method());
    method_ = final_method();
    Outcome as_is = trials_->as_is(method_);
    if (method_ == Method::simulation && question_.by_catch_up() && as_is.first_catch_up == infinity) {
      const Outcome& foreseen = trials_->as_is(trials_->search_method());
      as_is.first_catch_up = foreseen.first_catch_up;
      as_is.catch_up = foreseen.catch_up;
    }
    const Judge judge{question_, as_is, trials_->noise()};
    if (method_ != trials_->search_method()) confirm(search.judge(), judge);
    sort(judge, method_);

    const Cause cause =
        CauseFinder{question_.base(), as_is.results, as_is.results.growing_queue, trials_->capacities()}.find();
    Advice advice = verdict(as_is, cause);
    const EntryWriter writer{question_, *trials_, method_, judge, cause};
    advice.caught_up_between = writer.caveats().range_of(advice.caught_up_at, {});
    advice.more_appliers = "The Replicat has no setting that would add appliers.";
    for (const Choice& choice : choices_) file(choice.plan(), judge, writer, advice);
    const auto appliers = std::ranges::find_if(choices_, &Choice::adds_appliers);
    if (appliers != choices_.end()) add_appliers(*appliers, judge, writer, advice);
    advice.simulations = trials_->simulations();
    return advice;
  }

 private:
  const Outcome* outcome(const Plan& plan) const { return trials_->find(plan, method_); }

  /// Simulation if it was asked for, if the search needed it, or if all the entries together are quick enough.
  Method final_method() const {
    const AdviceOptions& options = question_.options();
    if (!trials_->simulates()) return Method::forecast;
    if (options.method || options.simulations || trials_->search_method() == Method::simulation)
      return Method::simulation;
    Duration cost{};
    for (const Choice& choice : choices_)
      cost += simulation_cost(question_.base(), trials_->horizon_for(choice.plan())).processor_time;
    return cost <= runs::simulation_budget ? Method::simulation : Method::forecast;
  }

  /// Simulates what the forecast chose. The order matters only where the allowance runs out.
  void confirm(const Judge& foreseen, const Judge& simulated) {
    std::vector<Plan> plans;
    std::vector<Plan> counts;
    const auto add_first = [&](auto fits) {
      const auto found = std::ranges::find_if(choices_, fits);
      if (found != choices_.end()) plans.push_back(found->plan());
      return found;
    };
    if (const auto appliers = add_first(&Choice::adds_appliers); appliers != choices_.end())
      counts = appliers->strengths;
    for (const bool repair : {true, false})
      add_first([&](const Choice& choice) { return choice.plan().repairs() == repair; });
    for (const Choice& choice : choices_) plans.push_back(choice.plan());
    trials_->run(plans, method_);
    // A strength that is just enough for a fluid can be too little for random arrivals.
    for (Choice& choice : choices_) {
      const Outcome* fluid = trials_->find(choice.plan(), Method::forecast);
      if (fluid == nullptr || !foreseen.cures(*fluid)) continue;
      for (std::size_t next = choice.chosen + 1; next < choice.strengths.size(); ++next) {
        const Outcome* now = outcome(choice.plan());
        if (now == nullptr || simulated.cures(*now)) break;
        trials_->run({choice.strengths[next]}, Method::forecast);
        trials_->run({choice.strengths[next]}, method_);
        const Outcome* stronger = outcome(choice.strengths[next]);
        if (stronger == nullptr || !simulated.beats(*stronger, *now)) break;
        choice.chosen = next;
      }
    }
    if (!question_.by_catch_up()) trials_->run(counts, method_);
  }

  /// What works comes first, by effort. Then comes what gives most of the best gain, by effort; then the rest, by
  /// outcome; and last of all what loses data.
  void sort(const Judge& judge, Method method) {
    const auto gain = [&](const Choice& choice) {
      const Outcome* its = trials_->find(choice.plan(), method);
      const bool counts =
          its != nullptr && judge.helps(*its) && choice.plan().effort() < static_cast<int>(Effort::data_loss);
      return counts ? std::max(1e-12, judge.merit(*its) - judge.merit(judge.as_is())) : 0;
    };
    const double best_gain = choices_.empty() ? 0 : gain(std::ranges::max(choices_, {}, gain));
    runs::sort_by(choices_, [&](const Choice& choice) {
      const Outcome* its = trials_->find(choice.plan(), method);
      if (its == nullptr) return std::tuple{4, 0, std::pair{0.0, 0.0}};
      const int tier = gain(choice) == 0 ? 3 : judge.works(*its) ? 0 : gain(choice) >= 0.75 * best_gain ? 1 : 2;
      // A remedy that leaves some lag must be clearly simpler to come before a cure.
      const int shortfall = judge.cures(*its) ? 0 : question_.by_catch_up() ? 12 : 4;
      return std::tuple{tier, tier < 2 ? choice.plan().effort() + shortfall : 0, judge.rank(*its)};
    });
  }

  Advice verdict(const Outcome& as_is, const Cause& cause) const {
    const Scenario& base = question_.base();
    const bool looked_ahead =
        method_ == Method::forecast && question_.by_catch_up() && as_is.results.time != base.horizon;
    const Outcome shown = looked_ahead ? trials_->solve(base, method_, false, {}, Extent::whole) : as_is;
    Advice advice{shown.results.worst().name, Duration{shown.peak}, moment(shown.recovery), base.horizon,
                  base.lag_threshold};
    if (as_is.results.lagged()) {
      advice.stage = as_is.results.growing_queue;
      advice.cause = cause.account;
      advice.shares = cause.shares;
    }
    advice.findings = shown.results.findings;
    advice.assumptions = shown.results.assumptions;
    advice.method = method_;
    advice.from_now = question_.from_now();
    advice.lag_now = question_.lag_now();
    advice.caught_up_at =
        moment(as_is.first_catch_up < infinity || question_.by_catch_up() ? as_is.first_catch_up
                                                                          : trials_->catch_up_ahead(base));
    const Outcome& foreseen = trials_->as_is(trials_->search_method());
    advice.losing_ground =
        !advice.caught_up_at &&
        Duration{foreseen.later_lag} > 1.001 * std::max(advice.lag_now, question_.deferral()) + base.lag_threshold;
    advice.deadline = question_.deadline();
    advice.restart = question_.restart();
    advice.deferred = question_.terms().empty() ? Duration{} : question_.deferral();
    advice.starts_at = base.starts_at;
    for (const StageFigures& stage : as_is.results.stages) {
      if (!stage.disk_full_at) continue;
      const Duration full = std::max(*stage.disk_full_at, Duration{});
      advice.full_disks.push_back(join({"the disk before ", stage.name, " is full ", base.starts_at ? "on " : "at ",
                                        moment_in_words(full, base.starts_at)}));
    }
    advice.approximations = as_is.approximations;
    return advice;
  }

  /// Puts a plan in its list. A stack is listed only if it helps.
  void file(const Plan& plan, const Judge& judge, const EntryWriter& writer, Advice& advice) const {
    constexpr std::size_t entries_with_caveats = 4;
    const Outcome* its = outcome(plan);
    const bool single = plan.steps.size() == 1;
    if (its == nullptr) {
      if (single && !trials_->tried(plan, method_)) advice.untried.push_back(plan.steps.front().remedy);
    } else if (!judge.helps(*its) && !judge.harms(*its)) {
      if (single) advice.no_effect.push_back(writer.entry_of(plan, false));
    } else if (advice.stage.empty()) {
      return;
    } else if (judge.helps(*its)) {
      advice.advice.push_back(writer.entry_of(plan, advice.advice.size() < entries_with_caveats));
    } else if (single) {
      advice.worse.push_back(writer.entry_of(plan, false));
    }
  }

  void add_appliers(const Choice& choice, const Judge& judge, const EntryWriter& writer, Advice& advice) const {
    std::vector<Plan> tried = choice.strengths;
    std::erase_if(tried, [&](const Plan& plan) { return outcome(plan) == nullptr; });
    for (const Plan& plan : tried) advice.appliers.push_back(writer.entry_of(plan, false));
    advice.more_appliers = outcome(choice.plan()) == nullptr
                               ? "More appliers could not be tried."
                               : appliers_sentence(choice.plan(), tried.back(), judge, writer);
  }

  std::string appliers_sentence(const Plan& enough, const Plan& most, const Judge& judge,
                                const EntryWriter& writer) const {
    const auto count = [](const Plan& plan) { return std::string{split_at(plan.steps.back().set.back(), '=').second}; };
    const auto with_count = [&](const Plan& plan) { return join({"With ", count(plan), " appliers "}); };
    const Outcome& its = *outcome(enough);
    const Outcome& strongest = *outcome(most);
    const std::string peak = in_words(Duration{its.peak});
    if (!judge.as_is().results.lagged())
      return join({"More appliers are not needed. ", with_count(enough), "the peak is ", peak, "."});
    if (question_.by_catch_up()) {
      if (its.catch_up < infinity && !judge.helps(its))
        return join({with_count(most), "it catches up no sooner: ", writer.obstacle_after(most), "."});
      if (its.catch_up < infinity)
        return join({with_count(enough), "it catches up in ", in_words(Duration{its.catch_up}), "."});
      return join({with_count(most), "it still never catches up: ", writer.obstacle_after(most), "."});
    }
    if (judge.harms(its)) return join({with_count(enough), "the peak rises to ", peak, "."});
    if (!judge.helps(its)) {
      const Plan& named = judge.harms(strongest) ? enough : most;
      return join({with_count(named), "the peak stays at ", peak, ": ", writer.entry_of(enough, false).reason, "."});
    }
    const std::string falls = join({with_count(enough), "the peak falls to ", peak});
    if (enough.key() == most.key() || judge.cures(its)) return falls + '.';
    if (judge.beats(strongest, its) || judge.beats(its, strongest))
      return join({falls, ", and with ", count(most), " it is ", in_words(Duration{strongest.peak}), "."});
    return join(
        {falls, ". Going on to ", count(most), " does nothing more for it: ", writer.obstacle_after(most), "."});
  }

  Question question_;
  std::optional<Trials> trials_;  ///< Always there; it is made anew if the question changes.
  std::vector<Choice> choices_;
  Method method_ = Method::simulation;  ///< Gives the figures that are shown.
};

}  // namespace lagline::detail::advice
