#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/options.hpp>
#include <lagline/analysis/advice/plan.hpp>
#include <lagline/analysis/advice/stage_facts.hpp>
#include <lagline/analysis/runs/values.hpp>
#include <lagline/pipeline/layout/build.hpp>

namespace lagline::detail::advice {

/// What advice is asked, once the scenario has been looked at.
class Question {
 public:
  /// The options must outlive it.
  Question(const Scenario& scenario, const AdviceOptions& options)
      : options_{&options}, base_{scenario}, deadline_{options.deadline} {
    const LayoutData layout = build_layout(scenario);
    const std::vector<double> lags = starting_lags(layout);
    Duration least_deferral = off;
    for (const ApplyPath& path : layout.paths) {
      if (!options.target.empty() && layout.stages[path.target].name != options.target) continue;
      lag_now_ = std::max(lag_now_, Duration{lags[path.station]});
      least_deferral = std::min(least_deferral, scenario.graph.stage(path.replicat).abilities().schedule.defer);
    }
    if (least_deferral >= scenario.lag_threshold) deferral_ = least_deferral;
    set_comparison_time(layout);
    if (options.deadline_at) {
      if (!scenario.starts_at)
        fail("deadline", {"is a time by the clock, but the scenario has no starts_at; give a span"});
      deadline_ = options.deadline_at->since_epoch - scenario.starts_at->since_epoch;
    }
    if (deadline_ && !(*deadline_ > Duration{})) fail("deadline", {"must be after the start"});
  }

  const AdviceOptions& options() const { return *options_; }
  /// The scenario as it is.
  const Scenario& base() const { return base_; }
  Duration lag_now() const { return lag_now_; }
  const std::optional<Duration>& deadline() const { return deadline_; }
  /// Whether the pipeline starts behind.
  bool from_now() const { return lag_now_ > base_.lag_threshold; }
  /// Whether remedies are judged by when they catch up, and not by their peak.
  bool by_catch_up() const { return from_now() || deadline_; }
  Duration restart() const { return from_now() ? options_->restart : Duration{}; }
  /// When plans that never catch up are compared: late enough that a restart, or the time of day, hardly counts.
  Duration comparison_time() const { return comparison_time_; }

  /// What every Replicat defers its apply by, if lag can therefore never be under the threshold; otherwise 0.
  Duration deferral() const { return deferral_; }
  /// Counts only the lag beyond that deferral from now on.
  void allow_for_deferral() {
    terms_ = {"lag_threshold=" + exact_digits((base_.lag_threshold + deferral_).count()) + 's'};
    base_ = with(std::move(base_), terms_);
  }
  /// How `base()` differs from the scenario that was given.
  const Changes& terms() const { return terms_; }

  /// The processes that must restart to take a plan's parameters. One that is down takes them when it starts.
  std::vector<std::string> restarted(const Plan& plan, const Scenario& changed) const {
    std::set<std::string> names;
    for (const Step& step : plan.steps) {
      const Remedy& remedy = step.remedy;
      if (remedy.kind != Remedy::Kind::topology && remedy.parameter.empty()) continue;
      for (const std::string& change : step.set) names.insert(stage_changed(changed.graph, change)->name());
      for (const ParameterLine& line : step.lines) names.insert(line.stage);
    }
    std::erase_if(names, [&](const std::string& name) {
      const auto is_down = [&](const Fault& fault) {
        return fault.stage == name && fault.halts() && fault.covers(Duration{});
      };
      return restart() == Duration{} || !changed.graph.stage(name).is_process() ||
             std::ranges::any_of(changed.faults, is_down);
    });
    return {names.begin(), names.end()};
  }

  /// Those restarts, as `set` takes them.
  Changes restarts(const Plan& plan, const Scenario& changed) const {
    Changes set;
    for (const std::string& name : restarted(plan, changed))
      set.push_back(join({"restart.", name, "=", exact_digits(restart().count()), "s"}));
    return set;
  }

  /// The scenario with a plan and its restarts. Throws `Error` if the plan does not fit.
  Scenario posed(const Plan& plan) const {
    Scenario changed = plan.applied_to(base_);
    const Changes stops = restarts(plan, changed);
    return with(std::move(changed), stops);
  }

 private:
  void set_comparison_time(const LayoutData& layout) {
    constexpr Duration day = std::chrono::days{1};
    const auto cycles = [](const Origin& origin) { return origin.rate.daily.swing > 0 && origin.rate.long_run() > 0; };
    const bool daily = std::ranges::any_of(layout.origins, cycles);
    comparison_time_ = std::max({horizon_of(base_), 200 * restart(), daily ? day : Duration{}});
  }

  const AdviceOptions* options_;
  Scenario base_;
  Changes terms_;
  std::optional<Duration> deadline_;
  Duration lag_now_{};
  Duration deferral_{};
  Duration comparison_time_{};
};

}  // namespace lagline::detail::advice
