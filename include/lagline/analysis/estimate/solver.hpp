#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/estimate/applier_pool.hpp>
#include <lagline/analysis/estimate/capacity.hpp>
#include <lagline/analysis/estimate/contention.hpp>
#include <lagline/analysis/estimate/flows.hpp>
#include <lagline/analysis/estimate/substream_lag.hpp>
#include <lagline/analysis/estimate/timers.hpp>
#include <lagline/queueing/little.hpp>

namespace lagline::detail::estimation {

/// Takes every substream through the stations in order, and gathers each stage's figures on the way.
class SteadyStateSolver {
 public:
  /// Without `waits`, only loads and stability are worked out.
  SteadyStateSolver(const LayoutData& layout, const CapacityTrials& trials, bool waits)
      : layout_{&layout},
        waits_{waits},
        loads_(layout.stations.size()),
        leaving_(layout.stations.size()),
        stages_(layout.stages.size()) {
    for (std::size_t at = 0; at < loads_.size(); ++at) {
      if (layout.stations[at].serves()) loads_[at] = station_load_of(layout, layout.stations[at]);
    }
    for (const SharedResource& resource : layout.shared) {
      const bool crowded = is_crowded(layout, resource);
      for (const std::size_t at : resource.stations) {
        if (resource.database) count_saturated_servers(layout, at, trials, crowded, loads_[at]);
      }
      add_contention(layout, resource, crowded, loads_);
    }
    for (std::size_t at = 0; at < loads_.size(); ++at) measure_capacity(layout, at, trials, loads_[at]);
    const std::vector<queueing::NodeSolution> nodes = solve_flows(layout, loads_);
    auto node = nodes.begin();
    for (std::size_t at = 0; at < loads_.size(); ++at) {
      const Station& station = layout.stations[at];
      pass(at, station.serves() || starts_flow(station) ? &*node++ : nullptr);
    }
  }

  bool has_waits() const { return waits_; }
  /// Each substream that leaves a station in the long run.
  std::span<const SubstreamLag> leaving(std::size_t station) const { return leaving_[station].lags; }
  /// The mean number of a stage's own servers at work.
  double working(std::size_t stage) const { return stages_[stage].working; }

  /// It may be called once for each stage.
  StageEstimate take_figures(std::size_t stage) {
    Tally& tally = stages_[stage];
    StageEstimate& figures = tally.figures;
    const StageLayout& laid = layout_->stages[stage];
    figures.name = laid.name;
    figures.kind = laid.kind;
    figures.txn_rate = TxnRate{loads_[*laid.entry].offered.rate()};
    figures.row_rate = RowRate{loads_[*laid.entry].offered.row_rate()};
    if (tally.byte_growth > 0 && laid.intake.disk < Bytes{off}) {
      figures.disk_full_in = laid.intake.disk / ByteRate{tally.byte_growth};
    }
    if (tally.unsteady || !waits_) {
      if (figures.hot_key) figures.hot_key->wait.reset();
    } else {
      figures.kingman_wait = Duration{tally.kingman};
      figures.wait = Duration{tally.wait};
      figures.stay = Duration{tally.stay};
      figures.queue_txn = tally.waiting;
    }
    return std::move(figures);
  }

 private:
  using Kind = Station::Kind;

  /// What leaves a station.
  struct Leaving {
    std::vector<SubstreamLag> lags{};
    Bursts bursts{};
    double gap_scv = 1;  // of what last left a server
  };

  /// A stage's figures so far, with sums over its stations.
  struct Tally {
    StageEstimate figures{};
    bool unsteady = false;  // it, or a stage before it, is unstable
    double kingman = 0;
    double wait = 0;
    double stay = 0;
    double waiting = 0;
    double working = 0;
    double byte_growth = 0;
  };

  void pass(std::size_t at, const queueing::NodeSolution* node) {
    const Station& station = layout_->stations[at];
    Leaving& flow = leaving_[at];
    for (const std::size_t input : station.inputs) {
      const Leaving& more = leaving_[input];
      if (station.kind != Kind::filter) flow.lags.insert(flow.lags.end(), more.lags.begin(), more.lags.end());
      if (more.bursts.period > flow.bursts.period) flow.bursts = more.bursts;
      flow.gap_scv = more.gap_scv;
    }
    if (station.kind == Kind::origin) return write(station, flow.lags);
    if (station.kind == Kind::merge) return gather(flow.lags);
    if (station.kind == Kind::filter) return filter(station, flow.lags);

    if (station.serves()) {
      const StationLoad& demand = loads_[at];
      flow.gap_scv = queueing::departure_scv(node->queue);
      serve(station, demand,
            station.schedule.by_thread ? Threads{*layout_, station, demand}.solve(*node)
                                       : ApplierPool{*layout_, station, demand, *node, waits_}.solve(),
            flow);
    } else if (!flow.lags.empty()) {
      hold(station, flow);
    }
    if (waits_) add_up(station, leaving(station.inputs.front()), flow.lags);
  }

  void write(const Station& station, std::vector<SubstreamLag>& lags) const {
    for (const Inflow& inflow : station.inflows) {
      if (layout_->txn_rate(inflow) > 0)
        lags.push_back({.substream = inflow.substream, .rate = layout_->txn_rate(inflow)});
    }
  }

  void filter(const Station& station, std::vector<SubstreamLag>& passed) const {
    for (const SubstreamLag& lag : leaving(station.inputs.front())) {
      const FilterRoute& route = station.inflows[capacities::inflow_index(station, lag.substream)].route;
      for (const std::uint32_t substream : {route.passing, route.failing}) {
        if (substream == FilterRoute::dropped || layout_->substreams[substream].share <= 0) continue;
        SubstreamLag& next = passed.emplace_back(lag);
        next.substream = substream;
        next.rate *= layout_->substreams[substream].share / layout_->substreams[lag.substream].share;
      }
    }
    gather(passed);
  }

  void hold(const Station& station, Leaving& flow) {
    if (station.kind == Kind::delay) {
      for (SubstreamLag& lag : flow.lags) lag.rest.mean += station.time;
      return;
    }
    if (station.kind == Kind::defer) return defer(station, flow);
    OfferedLoad bytes;
    for (const Inflow& inflow : station.inflows) {
      TxnLoad txns = txn_load_of(*layout_, inflow);
      txns.rows *= layout_->substreams[inflow.substream].row_bytes;
      bytes.add(txns);
    }
    const Hold hold = station.kind == Kind::poll
                          ? poll_hold(station.time)
                          : flush_hold(station.outlet, bytes.rate(), bytes.row_rate() / bytes.rate(), flow.gap_scv);
    StageEstimate& figures = stages_[station.stage].figures;
    note(figures.approximations, Approximation::timer);
    for (SubstreamLag& lag : flow.lags) {
      if (hold.mean > limits::seconds) {
        overflow(station, lag, infinity);
      } else {
        lag.hold(hold.mean, hold.span);
      }
    }
    flow.bursts.release_every(hold.period);
  }

  void defer(const Station& station, Leaving& flow) {
    for (SubstreamLag& lag : flow.lags) {
      const double delayed = lag.defer_until(station.time);
      if (delayed > 0 && delayed < 1) note(stages_[station.stage].figures.approximations, Approximation::timer);
      if (delayed == 1) flow.bursts = {};
    }
  }

  void serve(const Station& station, const StationLoad& demand, StationSolution solution, Leaving& flow) {
    double arriving = 0;  // the share of its load that overloaded stages before it let through
    for (const SubstreamLag& lag : flow.lags) {
      const double part =
          lag.rate * demand.classes[capacities::inflow_index(station, lag.substream)].service() / demand.offered.load();
      arriving += lag.arriving * (std::isfinite(part) ? part : lag.rate / demand.offered.rate());
    }
    const bool unstable = queueing::saturated(solution.effective_utilization);
    const double in_burst =
        unstable ? 0 : flow.bursts.pass(demand.offered, demand.contention.mean_slowdown, solution.lanes);
    const double carried = unstable ? 0 : flow.bursts.carried_over(demand.offered, solution.effective_utilization);
    for (SubstreamLag& lag : flow.lags) {
      const std::size_t inflow = capacities::inflow_index(station, lag.substream);
      const InflowStay& stay = solution.stays[inflow];
      note_origin(layout_->origin_of(lag.substream), solution);
      if (unstable) {
        overflow(station, lag, arriving > 0 ? stay.overload * arriving : 0);
        continue;
      }
      lag.wait = lag.wait + stay.wait.for_share(carried);
      lag.kingman += stay.kingman;
      lag.held += in_burst;
      lag.span = std::max(0.0, lag.span - 2 * in_burst);
      lag.serve(demand.classes[inflow].stretched(stay.slowdown));
    }
    if (station.main && std::isfinite(solution.working)) {
      stages_[station.stage].working =
          solution.working * arriving / std::max(1.0, solution.effective_utilization * arriving);
    }
    record(station, demand, std::move(solution));
  }

  static void note_origin(const Origin& origin, StationSolution& solution) {
    if (origin.trace) note(solution.approximations, Approximation::trace);
    if (origin.rate.daily.swing > 0 || (!origin.rate.steps.empty() && std::isfinite(origin.rate.repeat))) {
      note(solution.approximations, Approximation::varying_rate);
    }
  }

  /// Marks a substream and its stage as unstable, where `overload` times as much reaches the station as it can pass.
  void overflow(const Station& station, SubstreamLag& lag, double overload) {
    Tally& tally = stages_[station.stage];
    const Substream& substream = layout_->substreams[lag.substream];
    const double passing = lag.arriving / std::max(1.0, overload);
    const double growth = lag.rate * substream.rows * (lag.arriving - passing);
    tally.figures.backlog_growth = tally.figures.backlog_growth + RowRate{growth};
    tally.byte_growth += growth * substream.row_bytes;
    lag.arriving = passing;
    lag.unstable = tally.figures.unstable = true;
  }

  /// Adds a station's utilizations and approximations to its stage's.
  void record(const Station& station, const StationLoad& demand, StationSolution solution) {
    StageEstimate& figures = stages_[station.stage].figures;
    const double load = demand.offered.load();
    const double peak = load > 0 && std::isfinite(load) ? solution.utilization * demand.peak_load / load
                                                        : demand.peak_load / demand.most_servers;
    figures.utilization = std::max(figures.utilization, solution.utilization);
    figures.effective_utilization = std::max(figures.effective_utilization, solution.effective_utilization);
    figures.peak_utilization = std::max(figures.peak_utilization, peak);
    if (station.kind == Kind::custom) note(solution.approximations, Approximation::own_process);
    if (station.queue != Queue::capture && demand.offered.service_scv() > 4 && demand.hop().size_cv > 2)
      note(solution.approximations, Approximation::rare_large);
    if (demand.contention.shared) note(solution.approximations, Approximation::shared_resource);
    if (station.schedule.min_appliers < station.schedule.max_appliers)
      note(solution.approximations, Approximation::scaling);
    for (const Approximation each : solution.approximations) note(figures.approximations, each);
    if (!station.main) return;
    figures.capacity_measured = demand.tried;
    figures.servers = solution.servers;
    figures.server_utilization = solution.server_utilization;
    figures.hot_key = std::move(solution.hot_key);
  }

  /// Adds the time spent at one station to each substream's split of lag, and to the stage's means.
  void add_up(const Station& station, std::span<const SubstreamLag> before, std::span<SubstreamLag> after) {
    Tally& tally = stages_[station.stage];
    double rate = 0;
    for (const SubstreamLag& lag : after) rate += lag.rate;
    for (std::size_t i = 0; i < after.size(); ++i) {
      SubstreamLag& lag = after[i];
      const double wait = lag.mean_wait() - before[i].mean_wait();
      const double stay = lag.mean_lag() - before[i].mean_lag();
      lag.by_queue.at(static_cast<std::size_t>(station.queue)) += stay;
      lag.approximate = lag.approximate || tally.figures.approximate();
      tally.unsteady = tally.unsteady || lag.unstable;
      tally.kingman += lag.rate / rate * (lag.kingman - before[i].kingman);
      tally.wait += lag.rate / rate * wait;
      tally.stay += lag.rate / rate * stay;
      tally.waiting += queueing::little_count(TxnRate{lag.rate}, Duration{wait});
    }
  }

  const LayoutData* layout_;
  bool waits_;
  std::vector<StationLoad> loads_;
  std::vector<Leaving> leaving_;
  std::vector<Tally> stages_;
};

}  // namespace lagline::detail::estimation
