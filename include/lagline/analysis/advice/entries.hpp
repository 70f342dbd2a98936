#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/cause.hpp>
#include <lagline/analysis/advice/caveats.hpp>
#include <lagline/analysis/advice/parameter_lines.hpp>
#include <lagline/pipeline/assumptions.hpp>

namespace lagline::detail::advice {

/// Turns a plan that has been run into an entry of advice.
class EntryWriter {
 public:
  /// All must outlive it. `method` gives the figures; `cause` is that of the scenario as it is.
  EntryWriter(const Question& question, const Trials& trials, Method method, const Judge& judge, const Cause& cause)
      : question_{&question},
        trials_{&trials},
        method_{method},
        judge_{&judge},
        cause_{&cause},
        caveats_{question, trials, method} {
    for (const Assumption& each : judge.as_is().results.assumptions) assumed_.insert(each.setting);
  }

  /// `with_caveats` makes further runs.
  Prospect entry_of(const Plan& plan, bool with_caveats) const {
    const Outcome& outcome = *trials_->find(plan, method_);
    Prospect entry;
    const Scenario posed = describe_changes(plan, entry);
    add_figures(posed, outcome, entry);
    add_next_limit(posed, outcome, entry);
    if (!judge_->helps(outcome) && !judge_->harms(outcome)) entry.reason = reason(entry, outcome);
    const auto known = [&](const Assumption& each) {
      const AnyStage* stage = stage_changed(posed.graph, each.setting);
      return assumed_.contains(each.setting) || (stage != nullptr && !question_->base().graph.find(stage->name()));
    };
    std::ranges::remove_copy_if(assumptions(posed), std::back_inserter(entry.assumptions), known);
    caveats_.add_to(entry, plan, posed, with_caveats);
    return entry;
  }

  const CaveatWriter& caveats() const { return caveats_; }

  /// Why a plan at the queue's own stage does not do more.
  std::string obstacle_after(const Plan& plan) const {
    const Results& results = trials_->find(plan, method_)->results;
    const Scenario changed = plan.applied_to(question_->base());
    if (results.growing_queue != plan.steps.front().remedy.stage)
      return "the queue is then at " + results.growing_queue;
    return CauseFinder{changed, results, results.growing_queue, trials_->capacities()}.find().obstacle;
  }

 private:
  /// Gives the scenario that the entry's figures are for.
  Scenario describe_changes(const Plan& plan, Prospect& entry) const {
    Scenario changed = question_->base();
    for (const Step& step : plan.steps) {
      const Scenario before = std::exchange(changed, Plan{{step}}.applied_to(changed));
      entry.remedies.push_back(step.remedy);
      if (!step.set.empty()) entry.remedies.back().value = split_at(step.set.back(), '=').second;
      entry.assumptions = both(std::move(entry.assumptions), step.assumptions);
      for (ParameterLine line : step.lines.empty() ? parameter_lines(before, changed, step.set) : step.lines) {
        place_line(before, {}, line);
        entry.parameter_lines.push_back(std::move(line));
      }
    }
    entry.restarts = question_->restarted(plan, changed);
    Changes terms = question_->restarts(plan, changed);
    const Duration horizon = trials_->horizon_for(plan);
    if (horizon != changed.horizon) terms.push_back("horizon=" + exact_digits(horizon.count()) + 's');
    changed = with(std::move(changed), terms);
    if (plan.rebuilds()) {
      entry.scenario = std::make_shared<const Scenario>(changed);
    } else {
      entry.changes = abridged(changed.graph, plan.changes());
      entry.set = both(both(entry.changes, terms), question_->terms());
    }
    return changed;
  }

  void add_figures(const Scenario& posed, const Outcome& outcome, Prospect& entry) const {
    // A forecast that looked ahead did not stop at the horizon, so it is run again to give what `set` gives.
    const bool looked_ahead = method_ == Method::forecast && question_->by_catch_up();
    const Outcome shown =
        looked_ahead && outcome.results.time != posed.horizon ? trials_->solve(posed, method_, false) : outcome;
    entry.peak_lag = Duration{shown.peak};
    entry.recovered_at = moment(shown.recovery);
    entry.caught_up_at =
        moment(shown.first_catch_up < infinity && outcome.first_catch_up < infinity ? shown.first_catch_up
               : looked_ahead                                                       ? outcome.first_catch_up
                                                                                    : trials_->catch_up_ahead(posed));
    entry.works = judge_->works(outcome);
    const Outcome& as_is = judge_->as_is();
    entry.recovers_sooner =
        question_->by_catch_up() ? judge_->helps(outcome) : outcome.recovery < as_is.recovery - 0.005 * as_is.peak;
  }

  void add_next_limit(const Scenario& posed, const Outcome& outcome, Prospect& entry) const {
    const Results& results = outcome.results;
    const StageEstimate busiest = estimate_loads(build_layout(posed), trials_->capacities()).bottleneck();
    const bool queues = question_->from_now() ? outcome.catch_up == infinity : results.lagged();
    // The stage that starts behind holds work longest, even once another has become the limit.
    entry.next_bottleneck =
        !queues || (question_->from_now() && busiest.unstable) ? busiest.name : results.growing_queue;
    entry.next_cause =
        queues ? CauseFinder{posed, results, entry.next_bottleneck, trials_->capacities()}.find().account
               : join({"it is ", runs::percent_text(busiest.utilization), " loaded, faults and batches aside"});
  }

  std::string reason(const Prospect& entry, const Outcome& outcome) const {
    const Results& as_is = judge_->as_is().results;
    if (!as_is.lagged()) return "lag is within the threshold already";
    if (outcome.lacks_redo()) return "the redo that is gone must be restored first";
    if (outcome.first_catch_up < outcome.catch_up)
      return join({"it catches up only for a while, since ", entry.next_bottleneck, " is overloaded in the long run"});
    if (judge_->beats(outcome, judge_->as_is())) return "lag then grows more slowly, but it never catches up";
    return limit(entry.remedies.front(), outcome.results) +
           (entry.recovers_sooner ? "; it only shortens the drain" : "");
  }

  std::string limit(const Remedy& remedy, const Results& results) const {
    const Graph& graph = question_->base().graph;
    const std::string& queue = judge_->as_is().results.growing_queue;
    if (remedy.kind == Remedy::Kind::repair) return "lag is as high without that fault";
    if (results.growing_queue != queue) return "the queue then grows as far at " + results.growing_queue;
    const AnyStage& stage = graph.stage(remedy.stage);
    const bool at_the_queue =
        remedy.stage == queue || stage.takes<Nothing>() || (!stage.is_process() && graph.stage(queue).gives<Sql>());
    if (at_the_queue) return cause_->obstacle;
    std::vector<bool> before;
    runs::mark_upstream(graph, graph.index(queue), before);
    return join(
        {"the queue grows at ", queue, before[graph.index(remedy.stage)] ? ", after " : ", before ", remedy.stage});
  }

  const Question* question_;
  const Trials* trials_;
  Method method_;
  const Judge* judge_;
  const Cause* cause_;
  CaveatWriter caveats_;
  std::set<std::string> assumed_;  ///< The settings that are assumed in the scenario as it is.
};

}  // namespace lagline::detail::advice
