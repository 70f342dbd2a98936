#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lagline/analysis/calibration/capacities.hpp>
#include <lagline/analysis/calibration/hot_keys.hpp>
#include <lagline/core/in_words.hpp>

/// Lag and throughput show how much a saturated process passes, and not why. These are the other causes that would
/// give the same readings.
namespace lagline::detail::calibration {

/// Lists the rival explanations of one saturated process, whose capacity `figure` was fitted to.
class RivalFinder {
 public:
  RivalFinder(CalibrationDraft& draft, const MeasuredThroughput& saturated, CalibratedFigure figure)
      : draft_{&draft},
        saturated_{saturated},
        figure_{std::move(figure)},
        name_{draft.graph().stage(saturated.stage).name()} {}

  /// The queue may be before `other`, which then passes no more than was seen, while this process could.
  void add_other_stage(std::size_t other) {
    const AnyStage& stage = draft_->graph().stage(other);
    const auto from = setting_of(draft_->graph().stage(saturated_.stage), "backlog");
    const auto to = setting_of(stage, "backlog");
    const LayoutData layout = fault_free_layout(draft_->scenario());
    if (!from || !to || !can_start_behind(layout, other)) return;

    const Measure backlog = value_of(draft_->scenario(), *from);
    const bool is_cost = figure_.value.dimension == Dimension::time || figure_.value.dimension == Dimension::none;
    const Measure quicker{figure_.value.count * (is_cost ? 1 / headroom : headroom), figure_.value.dimension};
    MeasuredThroughput there = saturated_;
    there.stage = other;
    there.rows.value *=
        mean_flow(layout, other, there.written).rows / mean_flow(layout, saturated_.stage, there.written).rows;
    add({Explanation::Kind::other_stage,
         name_,
         join({"the queue is at ", stage.name(), " and not at ", name_}),
         stage.kind() == "pump" && draft_->graph().inputs(saturated_.stage).front() == other
             ? join({"SEND ", stage.name(), ", GETTCPSTATS shows whether it waits to send; if not, it reads slowly"})
             : join({"Compare where ", name_,
                     " reads with the end of its trail: if it is near the end, the queue is before it"}),
         {*from + "=0 s", join({*to, "=", exact_text(backlog)}), join({figure_.setting, "=", exact_text(quicker)})}},
        there);
  }

  /// The appliers may be fast, and idle while transactions wait for each other.
  void add_hot_keys(double appliers) {
    const auto keys = hot_keys_for(draft_->scenario(), saturated_, appliers / 2, 0.9 * appliers);
    if (!keys) return;
    add({Explanation::Kind::hot_keys, name_,
         join({"transactions wait for each other on hot rows, such as of ", keys->table}),
         join({"Count the active sessions of ", name_, " in the target: about ", count_in_words(appliers),
               " means that its appliers are the limit, and far fewer that they wait for each other"}),
         keys->set},
        saturated_);
  }

  /// The database may be at its limit, with the appliers that are at work on it now.
  void add_target_limit() {
    const AnyStage& target = draft_->graph().stage(draft_->graph().outputs(saturated_.stage).front());
    const auto cores = setting_of(target, "cores");
    if (!cores || target.abilities().resources.depends_on_load()) return;
    const Estimate steady = estimate_loads(fault_free_layout(draft_->scenario()), draft_->trials());
    double at_work = 0;
    for (const LagEstimate& path : steady.target(target.name()).paths) {
      const StageEstimate& replicat = steady.stage(path.name);
      at_work += replicat.servers * (path.name == name_ ? 1 : std::min(1.0, replicat.server_utilization));
    }
    draft_->result().rivals.push_back(
        {Explanation::Kind::target_limit,
         name_,
         join({target.name(), " can do no more work at once"}),
         "Look at the target's CPU use and its top waits in an AWR report: more appliers need CPU and I/O to spare",
         {join({*cores, "=", exact_digits(std::ceil(at_work))})}});
  }

  /// Says what each cause would mean, and widens the figure's uncertainty to cover them all, up to 100%.
  void report() && {
    const std::vector<Explanation>& rivals = draft_->result().rivals;
    for (const Explanation& rival : rivals) {
      const Scenario scenario = with(draft_->scenario(), rival.set);
      const double ratio = value_of(scenario, figure_.setting).count / figure_.value.count;
      figure_.uncertainty = std::max(*figure_.uncertainty, std::min(1.0, std::abs(ratio - 1)));
      figure_.ambiguous = figure_.ambiguous || rival.kind != Explanation::Kind::target_limit;
      draft_->remark({"The readings cannot tell whether ", name_, " is slow, or whether ", rival.cause, ". ",
                      outcomes(rival.kind, scenario), rival.check});
    }
    draft_->record(std::move(figure_));
  }

 private:
  /// Adds a rival, with the further changes that make `saturated` pass what was seen.
  void add(Explanation rival, const MeasuredThroughput& saturated) {
    FittedCapacity fit = CapacityFit{*draft_, with(draft_->scenario(), rival.set), {&saturated, 1}}.run().front();
    if (!fit.fitted) return;
    fit.eased.push_back(*fit.fitted);
    for (const CalibratedFigure& each : fit.eased)
      rival.set.push_back(join({each.setting, "=", readable_text(each.value)}));
    draft_->result().rivals.push_back(std::move(rival));
  }

  RowRate with_twice_the_appliers(Scenario scenario) const {
    const AnyStage& stage = scenario.graph.stage(saturated_.stage);
    const std::string count =
        below(stage.place(), stage.abilities().schedule.max_appliers > 0 ? "max_appliers" : "appliers");
    assign(scenario, count, 2 * value_of(scenario, count).count);
    return RowRate{CapacityModel{std::move(scenario), {&saturated_, 1}, draft_->trials()}.capacities().front().rows};
  }

  /// A sentence on what the usual remedy would give under the fitted cause, and under a rival one.
  std::string outcomes(Explanation::Kind kind, const Scenario& under_rival) {
    if (kind == Explanation::Kind::other_stage)
      return join({"In the second case, a faster ", name_, " would not help. "});
    if (!doubled_) doubled_ = with_twice_the_appliers(draft_->scenario());
    return join({"Twice the appliers would pass ", in_words(*doubled_), " in the first case, and ",
                 in_words(with_twice_the_appliers(under_rival)), " in the second. "});
  }

  CalibrationDraft* draft_;
  MeasuredThroughput saturated_;
  CalibratedFigure figure_;
  std::string name_;
  std::optional<RowRate> doubled_;  // what twice the appliers pass in the fitted scenario
};

}  // namespace lagline::detail::calibration
