#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/curves.hpp>
#include <lagline/analysis/forecast/filters.hpp>
#include <lagline/analysis/forecast/own_fluid.hpp>
#include <lagline/analysis/forecast/station_group.hpp>
#include <lagline/analysis/forecast/timers.hpp>
#include <lagline/analysis/forecast/workload.hpp>
#include <lagline/pipeline/layout/volumes.hpp>

namespace lagline::detail::forecasting {

/// What a forecast sets out from.
struct Problem {
  const Scenario* scenario;
  std::shared_ptr<const LayoutData> layout;  ///< Without faults. Each station has its `backlog` at the start.
  const CapacityTrials* trials;
  double start;
};

/// Passes the whole workload through one station after another.
class Solver {
 public:
  /// Runs to the end of `span`.
  Solver(const Problem& problem, Span span)
      : periods_{fault_periods(*problem.scenario, problem.layout, problem.start, span.to)},
        streams_{problem.layout, periods_},
        context_{problem.scenario, &streams_, problem.trials, problem.start, span},
        behind_{starts_behind(layout())},
        writer_{layout(), first_needed(), span.to},
        shortest_followed_{shortest_followed_poll(layout(), span.to - problem.start)},
        shared_(layout().stations.size()),
        results_(layout().stations.size()) {
    for (const SharedResource& resource : layout().shared) {
      for (const std::size_t station : resource.stations) shared_[station] = &resource;
    }
    for (int pass = 0; pass == 0 || (feedback_ != nullptr && pass < feedback_passes); ++pass) {
      states_.assign(results_.size(), State::waiting);
      count_readers();
      for (std::size_t station = 0; station < results_.size(); ++station) solve(station);
    }
  }

  const MergedStreams& streams() const { return streams_; }
  const LayoutData& layout() const { return streams_.layout(); }
  Span span() const { return context_.span; }
  /// Only the last station of a path keeps its output.
  const StationResult& operator[](std::size_t station) const { return results_[station]; }
  /// All that an origin station writes.
  Flow written(const Station& origin) const { return writer_.write(origin); }
  /// The seconds over which daily cycles were averaged.
  double daily_step() const { return writer_.daily_step(); }
  /// How much the origins wrote, in segments of a fluid.
  double segments() const { return segments_; }
  /// Roughly the processor time that it has taken, its layouts included and capacity trials aside.
  Duration cost() const {
    double inflows = 0;
    for (const Station& station : streams_.original().stations) inflows += static_cast<double>(station.inflows.size());
    return Duration{150e-9 * inflows + 100e-9 * steps_};
  }

  /// A resource that stations share though one feeds the other. Each pass gives the later one the last pass's flow.
  const SharedResource* feedback() const { return feedback_; }

 private:
  using Kind = Station::Kind;
  enum class State { waiting, solving_inputs, done };

  /// Following a large transaction takes about as long as so many segments of a fluid.
  static constexpr double cost_of_large = 25;
  static constexpr int feedback_passes = 12;

  /// The workload must reach back over all backlogs, and over all that can be read again.
  double first_needed() const {
    return std::min(context_.start - std::ranges::max(behind_),
                    std::ranges::any_of(context_.scenario->faults, &Fault::halts) ? 0 : context_.start);
  }

  /// Solves a station's inputs, and then it and all that share a resource with it.
  void solve(std::size_t index) {
    if (states_[index] == State::solving_inputs) feedback_ = last_shared_;
    if (states_[index] != State::waiting) return;
    const auto group =
        shared_[index] != nullptr ? std::span{shared_[index]->stations} : std::span{&std::as_const(index), 1};
    if (shared_[index] != nullptr) last_shared_ = shared_[index];
    for (const std::size_t member : group) states_[member] = State::solving_inputs;
    for (const std::size_t member : group) {
      for (const std::size_t input : layout().stations[member].inputs) solve(input);
    }
    if (layout().stations[index].serves()) {
      serve(group, shared_[index]);
    } else {
      results_[index] = pass_on(layout().stations[index]);
    }
    for (const std::size_t member : group) {
      states_[member] = State::done;
      steps_ += results_[member].steps + static_cast<double>(results_[member].output.size());
      results_[member].overstated = results_[member].spared + mean_overstated(layout().stations[member]);
      release_inputs(layout().stations[member]);
    }
  }

  double mean_overstated(const Station& station) const {
    double sum = 0;
    for (const std::size_t input : station.inputs)
      sum += results_[input].overstated / static_cast<double>(station.inputs.size());
    return sum;
  }

  /// The output of a path is read at the end, and that of a shared station perhaps by the next pass.
  void count_readers() {
    readers_left_.assign(results_.size(), 0);
    for (const Station& station : layout().stations) {
      for (const std::size_t input : station.inputs) ++readers_left_[input];
    }
    for (const ApplyPath& path : layout().paths) ++readers_left_[path.station];
    for (const SharedResource& resource : layout().shared) {
      for (const std::size_t station : resource.stations) ++readers_left_[station];
    }
  }

  void release_inputs(const Station& station) {
    for (const std::size_t input : station.inputs) {
      if (--readers_left_[input] == 0) results_[input].output = Flow{};
    }
  }

  const Flow& input_of(const Station& station) const { return results_[station.inputs.front()].output; }

  StationResult pass_on(const Station& station) {
    if (station.kind == Kind::filter) return {filtered(input_of(station), layout(), station)};
    if (station.kind == Kind::defer) return defer(station);
    if (station.kind != Kind::origin && station.kind != Kind::merge) {
      return Timer{layout(), station, input_of(station), context_.start, span(), shortest_followed_}.run();
    }
    Flow flow = station.kind == Kind::origin ? writer_.write(station) : Flow{};
    for (const FlowSegment& segment : flow) segments_ += segment.large ? cost_of_large : 1;
    for (const std::size_t input : station.inputs) {
      flow.insert(flow.end(), results_[input].output.begin(), results_[input].output.end());
    }
    return {std::move(flow)};
  }

  /// What is deferred stays in the trail, and a starting backlog is deferred like the rest.
  StationResult defer(const Station& station) const {
    const double since = context_.start - behind_[*layout().stages[station.stage].entry];
    StationResult result = Timer{layout(), station, input_of(station), since, span()}.run();
    const auto rows = [](const FlowSegment& segment) { return segment.rows; };
    result.backlog = upper(cumulative(input_of(station), rows) - cumulative(result.output, rows), Polyline{});
    return result;
  }

  void serve(std::span<const std::size_t> members, const SharedResource* shared) {
    StationGroup group;
    for (const std::size_t index : members) {
      const Station& station = layout().stations[index];
      if (station.fluid) make_instant(periods_[index]);
      group.emplace_back(context_, index, periods_[index], input_of(station), behind_[index]);
    }
    run(group, shared, span().to);
    for (std::size_t member = 0; member < members.size(); ++member) {
      RunningStation& ran = group[member];
      StationResult& result = results_[members[member]] = std::move(ran.pool).finish();
      result.abended_at = ran.events.abended_at();
      result.retention_needed = ran.events.retention_needed();
      if (layout().stations[members[member]].fluid) add_own_fluid(layout().stations[members[member]], result);
    }
  }

  /// Before a stage's own `fluid()`, the queue only holds work while the stage is stopped.
  static void make_instant(std::vector<FaultPeriod>& periods) {
    for (FaultPeriod& period : periods) {
      period.layout = nullptr;
      for (Inflow& inflow : period.station.inflows) inflow.law = {};
    }
  }

  void add_own_fluid(const Station& station, StationResult& result) const {
    StationResult own = through_own_fluid(result.output, station, context_.scenario->graph.stage(station.stage).place(),
                                          {layout(), span()});
    own.backlog = own.backlog + result.backlog;
    own.passed.seconds += result.passed.seconds;
    own.passed.peak = std::max(own.passed.peak, result.passed.peak);
    result = std::move(own);
  }

  FaultPeriods periods_;
  MergedStreams streams_;
  ForecastContext context_;
  std::vector<double> behind_;  ///< By station: how far it is behind the Sources at the start.
  WorkloadWriter writer_;
  double shortest_followed_;
  std::vector<const SharedResource*> shared_;  ///< By station; null if it shares nothing.
  std::vector<int> readers_left_;              ///< By station: how many have yet to read its output.
  std::vector<StationResult> results_;
  std::vector<State> states_;
  double segments_ = 0;
  double steps_ = 0;  ///< `StationResult::steps`, and the segments that have left, over all stations.
  const SharedResource* last_shared_ = nullptr;
  const SharedResource* feedback_ = nullptr;
};

}  // namespace lagline::detail::forecasting
