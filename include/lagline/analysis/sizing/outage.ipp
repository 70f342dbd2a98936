#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include <lagline/analysis/advice/queue_cause.hpp>
#include <lagline/analysis/runs/grid.hpp>
#include <lagline/analysis/runs/solve.hpp>
#include <lagline/analysis/runs/tasks.hpp>
#include <lagline/analysis/sizing/outage.hpp>
#include <lagline/analysis/sizing/trail_space.hpp>
#include <lagline/pipeline/layout/build.hpp>

namespace lagline::detail::sizing {

/// Searches the length of one stop. Forecasts narrow the search, so that few simulations decide it.
class OutageSearch {
 public:
  /// The scenario's horizon is the deadline.
  OutageSearch(Scenario scenario, std::string stage, const OutageOptions& options)
      : scenario_{std::move(scenario)},
        stage_{std::move(stage)},
        options_{&options},
        method_{options.method ? *options.method : runs::affordable_method(scenario_, usual_runs)},
        rounds_{{.progress = options.progress}} {}

  Outage find() && {
    Outage outage{.stage = stage_,
                  .start = options_->start,
                  .deadline = scenario_.horizon,
                  .method = method_,
                  .starts_at = scenario_.starts_at};
    const Results& unstopped = run(0, method_).results;
    outage.findings = unstopped.findings;
    outage.assumptions = unstopped.assumptions;
    double span = 0;
    if (!drains(0, method_)) {
      outage.reason =
          join({"even with no outage, lag is ", in_words(unstopped.lag()), " at the deadline; the queue grows at ",
                unstopped.growing_queue, ": ", queue_cause(scenario_, unstopped, capacities_)});
    } else if (!fits(0, method_)) {
      outage.reason = "even with no outage, " + overflow_text(fullest_trail(scenario_.graph, unstopped));
    } else {
      span = longest((scenario_.horizon - options_->start).count(), &OutageSearch::drains);
      const Results& with_room = run(span, method_).results;
      outage.longest_with_room = Duration{span};
      outage.trails = trails_of(scenario_.graph, with_room);
      if (!fits(span, method_)) {
        span = longest(span, &OutageSearch::fits);
        outage.full_disk = fullest_trail(scenario_.graph, run(span, method_).results).stage;
      }
      outage.longest = Duration{span};
    }
    const Results& results = run(span, method_).results;
    outage.peak_lag = results.worst().peak_lag;
    outage.recovered_at = runs::latest(results, &LagFigures::recovered_at);
    outage.caught_up_at = runs::latest(results, &LagFigures::caught_up_at);
    outage.approximations = run(span, method_).approximations;
    return outage;
  }

 private:
  static constexpr double usual_runs = 15;

  const runs::Solved& run(double span, Method method) {
    const auto [entry, fresh] = runs_.try_emplace({span, method});
    rounds_.run(fresh ? 1 : 0, [&, solved = &entry->second](std::size_t /*index*/, const auto& progress) {
      Scenario stopped = scenario_;
      if (span > 0) stopped.faults.push_back(Stop{stage_, options_->start, options_->start + Duration{span}});
      *solved = runs::solve(
          stopped, {.method = method, .target = options_->target, .progress = progress, .capacities = capacities_});
    });
    return entry->second;
  }

  /// A later spell of lag, as at a daily peak, does not count against an outage that had been drained.
  bool drains(double span, Method method) {
    return std::ranges::all_of(run(span, method).results.targets, [&](const TargetFigures& target) {
      // Lag wavers about the threshold as it passes it, so a spell that follows at once is the same one.
      const Duration caught_up = target.caught_up_at.value_or(off);
      return target.recovered_at ||
             (caught_up >= options_->start + Duration{span} && caught_up + scenario_.lag_threshold < scenario_.horizon);
    });
  }

  bool fits(double span, Method method) {
    return fill_of(fullest_trail(scenario_.graph, run(span, method).results)) <= 1;
  }

  /// The longest stop, up to `most`, that passes a test which a stop of 0 passes.
  double longest(double most, bool (OutageSearch::*test)(double, Method)) {
    const runs::Grid grid{Range::between(std::min(1e-3, most), most)};
    const auto foreseen = [&](double span) { return (this->*test)(span, Method::forecast); };
    const auto passes = [&](double span) { return (this->*test)(span, method_); };
    const double guess = foreseen(most) ? most : runs::bisect(grid, 0, most, foreseen);
    double passing = 0;
    double failing = most;
    for (const double factor : {1.0, 1.01, 0.99, 1.1, 0.9}) {
      const double span = guess == most && factor == 1 ? most : grid.snap(guess * factor);
      if (passing < span && span <= failing) (passes(span) ? passing : failing) = span;
    }
    return runs::bisect(grid, passing, failing, passes);
  }

  Scenario scenario_;
  std::string stage_;
  const OutageOptions* options_;
  Method method_;
  runs::Rounds rounds_;
  CapacityCache capacities_;
  std::map<std::pair<double, Method>, runs::Solved> runs_;
};

}  // namespace lagline::detail::sizing

namespace lagline {

LAGLINE_INLINE Outage longest_outage(Scenario scenario, std::string_view stage, Duration deadline,
                                     const OutageOptions& options) {
  detail::require(Range::time(), detail::measure_of(options.start), {}, "start");
  detail::require(Range::time(), detail::measure_of(deadline), {}, "deadline");
  if (deadline <= options.start) detail::fail("deadline", {"must be after the start, at ", in_words(options.start)});
  detail::runs::check_target(scenario, options.target);
  detail::check_fault(Stop{std::string{stage}}, scenario.graph, detail::build_layout(scenario), "outage");
  scenario.horizon = deadline;
  return detail::sizing::OutageSearch{std::move(scenario), std::string{stage}, options}.find();
}

}  // namespace lagline
