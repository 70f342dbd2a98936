#pragma once

#include <lagline/simulation/engine/timeline.hpp>
#include <lagline/simulation/observers/readout.hpp>
#include <lagline/simulation/simulator.hpp>

namespace lagline {

LAGLINE_INLINE Simulator::Simulator(Scenario scenario, SimulatorOptions options)
    : timeline_{detail::Indirect<detail::Timeline>::make(std::move(scenario), options.stored_backlog,
                                                         std::move(options.on_applied))} {}

LAGLINE_INLINE Simulator::Simulator(Graph graph, SimulatorOptions options)
    : Simulator{Scenario{.graph = std::move(graph)}, std::move(options)} {}

LAGLINE_INLINE Duration Simulator::now() const { return Duration{engine().now()}; }

LAGLINE_INLINE const Scenario& Simulator::scenario() const { return timeline_->stable_scenario(); }

LAGLINE_INLINE Layout Simulator::layout() const { return detail::LayoutAccess::wrap(engine().setup().layout); }

LAGLINE_INLINE void Simulator::step(Duration span) {
  detail::require(Range::time(), detail::measure_of(span), {}, "step");
  run_to(now() + span);
}

LAGLINE_INLINE void Simulator::run_to(Duration time, const std::function<bool()>& proceed) {
  detail::require(Range::between(now().count(), limits::seconds), detail::measure_of(time), {}, "run_to");
  timeline_->run_to(time.count(), proceed);
}

LAGLINE_INLINE FaultId Simulator::inject(Fault fault) { return FaultId{timeline_->inject(std::move(fault))}; }

LAGLINE_INLINE void Simulator::lift(FaultId fault) { timeline_->lift(static_cast<std::size_t>(fault)); }

LAGLINE_INLINE void Simulator::set(std::string_view path, std::string_view value) {
  Scenario changed = timeline_->scenario();
  lagline::set(changed, path, value);
  timeline_->adopt(std::move(changed), path);
}

LAGLINE_INLINE void Simulator::push(std::string_view source, const Recorded& txn) {
  timeline_->push(index(source, &AnyStage::takes<Nothing>, "a Source"), txn);
}

LAGLINE_INLINE void Simulator::generate(std::string_view source, Generator next) {
  if (!next) detail::fail("generator", {"is empty"});
  timeline_->add_generator(index(source, &AnyStage::takes<Nothing>, "a Source"), std::move(next));
}

LAGLINE_INLINE void Simulator::on_applied(OnApplied callback) { timeline_->on_applied(std::move(callback)); }

LAGLINE_INLINE void Simulator::reset_statistics() { timeline_->reset_statistics(); }

LAGLINE_INLINE Duration Simulator::lag(std::string_view name) const {
  Duration highest{};
  for (const std::size_t path : paths_of(name)) highest = std::max(highest, detail::TrueLag{engine(), path}.lag());
  return highest;
}

LAGLINE_INLINE std::optional<Duration> Simulator::lag_quantile(std::string_view name, double share) const {
  detail::require(Range::share(), detail::measure_of(share), {}, "quantile");
  detail::LagMeter all;
  for (const std::size_t path : paths_of(name)) all += engine().meters().path(path);
  return detail::lag_quantile(all, share);
}

LAGLINE_INLINE StageFigures Simulator::stage(std::string_view name) const {
  return detail::stage_figures(*timeline_, index(name, &AnyStage::is_process, "a process"));
}

LAGLINE_INLINE TargetFigures Simulator::target(std::string_view name) const {
  return detail::target_figures(engine(), index(name, &AnyStage::takes<Sql>, "a Target"));
}

LAGLINE_INLINE PathFigures Simulator::path(std::string_view replicat) const {
  index(replicat, &AnyStage::gives<Sql>, "a Replicat");
  return detail::path_figures(engine(), paths_of(replicat).front());
}

LAGLINE_INLINE RestartCost Simulator::restart_cost(std::string_view extract) const {
  return detail::restart_cost(engine(), index(extract, &AnyStage::takes<Redo>, "an Extract"));
}

LAGLINE_INLINE std::vector<TargetFigures> Simulator::targets() const { return detail::all_target_figures(*timeline_); }

LAGLINE_INLINE Snapshot Simulator::snapshot() const { return detail::snapshot_of(*timeline_); }

LAGLINE_INLINE Results Simulator::results() const { return detail::results_of(*timeline_); }

LAGLINE_INLINE void Simulator::change_graph(std::string_view stage, const std::function<void(Graph&)>& edit) {
  Scenario changed = timeline_->scenario();
  edit(changed.graph);
  const std::string place = changed.graph.stage(stage).place();
  timeline_->adopt(std::move(changed), place);
}

LAGLINE_INLINE const detail::Engine& Simulator::engine() const { return timeline_->engine(); }

LAGLINE_INLINE std::size_t Simulator::index(std::string_view name, bool (AnyStage::*fits)() const,
                                            std::string_view what) const {
  const AnyStage& named = timeline_->scenario().graph.stage(name);
  if (!(named.*fits)()) detail::fail(named.place(), {"is not ", what});
  return timeline_->scenario().graph.index(name);
}

LAGLINE_INLINE std::vector<std::size_t> Simulator::paths_of(std::string_view name) const {
  const std::size_t named = timeline_->scenario().graph.index(name);
  std::vector<std::size_t> paths;
  for (std::size_t path = 0; path < engine().layout().paths.size(); ++path) {
    if (engine().layout().paths[path].target == named || engine().layout().paths[path].replicat == named)
      paths.push_back(path);
  }
  if (paths.empty())
    detail::fail(timeline_->scenario().graph.stage(named).place(), {"has no lag: name a Target or a Replicat"});
  return paths;
}

}  // namespace lagline
