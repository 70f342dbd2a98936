#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/route_remedies.hpp>
#include <lagline/analysis/advice/trials.hpp>
#include <lagline/analysis/estimate.hpp>
#include <lagline/analysis/estimate/of_layout.hpp>
#include <lagline/analysis/runs/grid.hpp>

namespace lagline::detail::advice {

/// A remedy on top of a plan, in the strength that the search chose.
struct Choice {
  std::vector<Plan> strengths;  ///< The mildest first.
  std::size_t chosen = 0;
  bool adds_appliers = false;

  const Plan& plan() const { return strengths[chosen]; }
};

/// Tries each remedy alone in its mildest good strength, and then stacks remedies until the lag is gone.
class RemedySearch {
 public:
  /// The question and the trials must outlive it.
  RemedySearch(const Question& question, Trials& trials)
      : question_{&question},
        trials_{&trials},
        method_{trials.search_method()},
        judge_{question, trials.as_is(method_), trials.noise()} {}

  const Judge& judge() const { return judge_; }

  /// The remedies alone, and then the stacks that beat their parts. Without lag, it only adds appliers.
  std::vector<Choice> find(bool lagged) {
    std::vector<CandidateRemedy> candidates = candidates_after({}, 8);
    if (!lagged) std::erase_if(candidates, [](const CandidateRemedy& candidate) { return !candidate.adds_appliers; });
    std::vector<Choice> found = choose({}, candidates);
    const std::vector<Choice> singles = found;
    const std::vector<Filter> filters{
        [](const Step& step) { return step.effort < Effort::data_loss; },
        [](const Step& step) { return step.effort < Effort::data_loss && step.remedy.kind != Remedy::Kind::repair; },
        [](const Step& step) {
          return step.effort < Effort::assumed_gain && step.remedy.kind != Remedy::Kind::repair;
        }};
    for (std::size_t index = 0; lagged && index < filters.size(); ++index) stack(singles, filters[index], found);
    if (question_->deadline()) std::ranges::for_each(found, [&](Choice& choice) { tighten(choice); });
    return found;
  }

 private:
  /// Which remedies a stack may use.
  using Filter = bool (*)(const Step&);

  const Outcome* outcome(const Plan& plan) const { return trials_->find(plan, method_); }
  bool cures(const Plan& plan) const { return outcome(plan) != nullptr && judge_.cures(*outcome(plan)); }
  bool advances(const Plan& plan, const Plan& base) const {
    return outcome(plan) != nullptr && judge_.advances(*outcome(plan), *outcome(base));
  }

  std::vector<CandidateRemedy> candidates_after(const Plan& base, std::size_t processes) const {
    const Scenario scenario = base.applied_to(question_->base());
    const LayoutData layout = build_layout(scenario);
    const std::string busiest = estimate_loads(layout, trials_->capacities()).bottleneck().name;
    return RouteRemedies{{&scenario, &layout, &outcome(base)->results}, question_->restart()}.find(processes, busiest,
                                                                                                   base.steps.empty());
  }

  /// Runs the mildest strength of each remedy, then the strongest, and those between only if one of the two gains.
  std::vector<Choice> choose(const Plan& base, const std::vector<CandidateRemedy>& candidates) {
    std::vector<Choice> choices;
    for (const CandidateRemedy& candidate : candidates) {
      Choice& choice = choices.emplace_back(Choice{{}, 0, candidate.adds_appliers && base.steps.empty()});
      for (const Step& step : candidate.steps) choice.strengths.push_back(base.then(step));
    }
    // Where runs are few, some are kept for the further strengths of the likeliest remedies, which come first.
    const std::size_t affordable = std::min(choices.size(), (trials_->runs_left(method_) + 1) / 2);
    const auto round = [&](const std::function<std::vector<Plan>(const Choice&)>& wanted) {
      std::vector<Plan> plans;
      for (const Choice& choice : std::span{choices}.first(affordable)) {
        if (!cures(choice.strengths.front())) plans = both(std::move(plans), wanted(choice));
      }
      trials_->run(plans, method_);
    };
    round([](const Choice& choice) { return std::vector{choice.strengths.front()}; });
    round([](const Choice& choice) { return std::vector{choice.strengths.back()}; });
    round([&](const Choice& choice) {
      const bool gains = advances(choice.strengths.front(), base) || advances(choice.strengths.back(), base);
      return gains || choice.adds_appliers ? choice.strengths : std::vector<Plan>{};
    });
    for (Choice& choice : choices) choice.chosen = mildest_good(choice.strengths, base);
    std::erase_if(choices, [&](const Choice& choice) {
      return trials_->tried(choice.plan(), method_) && outcome(choice.plan()) == nullptr;
    });
    return choices;
  }

  /// The first that cures, or else the first that is about as good as the best.
  std::size_t mildest_good(const std::vector<Plan>& strengths, const Plan& base) const {
    const Outcome* best = nullptr;
    for (std::size_t index = 0; index < strengths.size(); ++index) {
      if (cures(strengths[index])) return index;
      const Outcome* its = outcome(strengths[index]);
      if (its != nullptr && (best == nullptr || judge_.rank(*its) < judge_.rank(*best))) best = its;
    }
    // More of a thing, such as appliers or processes, must earn its place by more than another value of a parameter.
    const Step& step = strengths.front().steps.back();
    const double share = step.raised_from || step.remedy.kind == Remedy::Kind::topology ? 0.1 : 0.05;
    const auto good = [&](const Plan& plan) {
      const Outcome* its = outcome(plan);
      return its != nullptr && judge_.as_good(*its, *best, share) &&
             (judge_.beats(*its, *outcome(base)) || !judge_.beats(*best, *outcome(base)));
    };
    return best == nullptr ? 0 : static_cast<std::size_t>(std::ranges::find_if(strengths, good) - strengths.begin());
  }

  /// The step to build on: the least effort that cures, or else that gives half of the best gain.
  std::optional<Choice> next_step(std::vector<Choice> choices, const Plan& base, Filter allowed) const {
    std::erase_if(choices, [&](const Choice& choice) {
      return !allowed(choice.plan().steps.back()) || !advances(choice.plan(), base);
    });
    if (choices.empty()) return std::nullopt;
    const auto gain = [&](const Choice& choice) {
      const Outcome& its = *outcome(choice.plan());
      return judge_.beats(its, *outcome(base)) ? judge_.merit(its) - judge_.merit(*outcome(base)) : 0;
    };
    const double most = gain(std::ranges::max(choices, {}, gain));
    return std::ranges::min(choices, {}, [&](const Choice& choice) {
      const int tier = cures(choice.plan()) ? 0 : gain(choice) >= most / 2 ? 1 : 2;
      return std::tuple{tier, choice.plan().effort(), -gain(choice)};
    });
  }

  void stack(const std::vector<Choice>& singles, Filter allowed, std::vector<Choice>& found) {
    constexpr int most_steps = 5;
    std::vector<Choice> earlier;
    std::optional<Choice> top = next_step(singles, {}, allowed);
    for (int step = 1; top && step < most_steps && !cures(top->plan()); ++step) {
      const Plan base = top->plan();
      earlier.push_back(*top);
      std::vector<CandidateRemedy> candidates = candidates_after(base, 1);
      std::erase_if(candidates, [&](const CandidateRemedy& candidate) {
        const Step& first = candidate.steps.front();
        // A process is divided once. A remedy is made stronger only where lag would otherwise never end.
        const auto repeats = [&](const Step& made) {
          return made.remedy.stage == first.remedy.stage && made.remedy.action == first.remedy.action;
        };
        return !allowed(first) || (first.rebuilt && base.rebuilds()) ||
               (!question_->by_catch_up() && outcome(base)->catch_up < infinity &&
                std::ranges::any_of(base.steps, repeats));
      });
      top = next_step(choose(base, candidates), base, allowed);
      if (!top || !judge_.beats(*outcome(top->plan()), *outcome(base)) || !judge_.helps(*outcome(top->plan())))
        continue;
      for (const Choice& each : earlier) back_off(each, *top);
      const auto same = [&](const Choice& other) { return other.plan().key() == top->plan().key(); };
      if (std::ranges::none_of(found, same)) found.push_back(*top);
    }
  }

  /// Once a stack cures, an earlier step may need less strength than it did alone.
  void back_off(const Choice& earlier, Choice& stacked) {
    const Plan plan = stacked.plan();
    const auto step = std::ranges::find(plan.steps, earlier.plan().steps.back().set, &Step::set);
    if (!cures(plan) || plan.rebuilds() || step == plan.steps.end()) return;
    const auto position = static_cast<std::size_t>(step - plan.steps.begin());
    for (std::size_t strength = 0; strength < earlier.chosen; ++strength) {
      Choice milder = stacked;
      for (Plan& each : milder.strengths) each.steps.at(position) = earlier.strengths[strength].steps.back();
      trials_->run({milder.plan()}, method_);
      if (!cures(milder.plan())) continue;
      stacked = std::move(milder);
      return;
    }
  }

  /// Lowers the last value of a plan that meets the deadline, to the least that still does.
  void tighten(Choice& choice) {
    const Plan plan = choice.plan();
    const Step& last = plan.steps.back();
    if (!last.raised_from || !cures(plan)) return;
    const std::string ending = last.set.back().substr(last.set.back().rfind('.', last.set.back().find('=')));
    const auto [key, value] = split_at(ending, '=');
    const auto with_value = [&, name = key](double count) {
      Plan lower = plan;
      const std::string text = runs::value_text({count, last.raised_from->dimension});
      for (std::string& change : lower.steps.back().set) {
        if (change.ends_with(ending))
          change.replace(change.size() - ending.size(), ending.size(), join({name, "=", text}));
      }
      for (Assumption& each : lower.steps.back().assumptions) each.value.replace(0, each.value.find(':'), text);
      return lower;
    };
    const double given = parse_measure(value).count;
    const double least =
        runs::bisect({Range::positive(), last.whole}, given, last.raised_from->count, [&](double count) {
          trials_->run({with_value(count)}, method_);
          return cures(with_value(count));
        });
    if (least < given)
      choice.strengths.insert(choice.strengths.begin() + static_cast<std::ptrdiff_t>(choice.chosen), with_value(least));
  }

  const Question* question_;
  Trials* trials_;
  Method method_;
  Judge judge_;
};

}  // namespace lagline::detail::advice
