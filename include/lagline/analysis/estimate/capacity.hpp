#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <lagline/analysis/capacity/trial_need.hpp>
#include <lagline/analysis/estimate/key_queues.hpp>
#include <lagline/analysis/estimate/threads.hpp>
#include <lagline/simulation/capacity_trial.hpp>

/// A station's capacity: by theory where that is exact, and otherwise by a trial of the simulator's scheduler.
namespace lagline::detail::estimation {

/// Sets `StationLoad::bound` by theory.
inline void set_bound(const LayoutData& layout, const Station& station, StationLoad& demand) {
  if (station.schedule.by_thread) {
    demand.thread_loads = Threads{layout, station, demand}.loads();
    demand.bound = std::ranges::max(demand.thread_loads);
    return;
  }
  const queueing::Upstream none;
  const KeyQueues keys{layout, station, demand.classes, none, /*waits=*/false};
  demand.bound =
      std::max(demand.offered.load() / demand.most_servers, keys.hottest() ? keys.hottest()->utilization : 0);
}

/// The transactions a second of each inflow.
inline std::vector<double> rates_of(const StationLoad& demand) {
  std::vector<double> rates(demand.classes.size());
  std::ranges::transform(demand.classes, rates.begin(), &TxnLoad::rate);
  return rates;
}

/// A count of appliers that follows the load sinks, even under a backlog, for as long as order leaves a fifth idle.
inline TrialCapacity run_trial(const LayoutData& layout, std::size_t index, const CapacityTrials& trials,
                               StationLoad& demand) {
  const Schedule& schedule = layout.stations[index].schedule;
  TrialConditions conditions{capacities::trial_rates(layout, layout.stations[index], rates_of(demand)), 0,
                             demand.contention.others};
  for (demand.servers = demand.most_servers;;) {
    TrialCapacity trial = trials.capacity(layout, index, conditions);
    trial.slowdown *= demand.contention.beyond_trial;
    trial.utilization *= demand.contention.beyond_trial;
    if (schedule.max_appliers == 0 || schedule.appliers_for(trial.busy_appliers) >= demand.servers) return trial;
    conditions.appliers = demand.servers = schedule.appliers_for(trial.busy_appliers);
  }
}

inline void scale_service(StationLoad& demand, double factor) {
  demand.offered = {};
  for (TxnLoad& txns : demand.classes) demand.offered.add(txns = txns.stretched(factor));
  demand.peak_load *= factor;
  demand.bound *= factor;
}

inline capacities::TrialNeed trial_need_of(const LayoutData& layout, const Station& station,
                                           const StationLoad& demand) {
  if (!capacities::may_need_trial(layout, station) || !std::isfinite(demand.offered.load()))
    return capacities::TrialNeed::none;
  return capacities::trial_need(layout, station, rates_of(demand));
}

/// Whether several Replicats share a Target whose slowdown is not linear in the appliers at work. The mean number at
/// work then understates it.
inline bool is_crowded(const LayoutData& layout, const SharedResource& resource) {
  if (!resource.database) return false;
  int replicats = 0;
  double appliers = 0;
  for (const std::size_t index : resource.stations) {
    if (layout.stations[index].kind != Station::Kind::scheduler) continue;
    ++replicats;
    appliers += capacities::most_servers(layout.stations[index]);
  }
  return replicats > 1 && (appliers > resource.database->cores || resource.database->coherency > 0);
}

/// The load without keys, in a pool that lets it pass transactions which wait for theirs.
inline double overtaking_load(const LayoutData& layout, const Station& station, const StationLoad& demand) {
  const Schedule& schedule = station.schedule;
  if (schedule.by_thread || schedule.group_rows > 0 || schedule.dispatch == Dispatch::in_order ||
      schedule.commit_order == CommitOrder::source)
    return 0;
  double load = 0;
  for (std::size_t index = 0; index < demand.classes.size(); ++index) {
    const Inflow& inflow = station.inflows[index];
    if (capacities::barrier_share(layout, inflow, 0) > 1e-4) return 0;
    if (capacities::keys_per_txn(layout, inflow.substream) == 0 && demand.classes[index].rate > 0)
      load += demand.classes[index].rate * demand.classes[index].service();
  }
  return load;
}

/// Finds how many appliers a Replicat keeps at work under a backlog, which the others on its Target must know.
/// If the Target `is_crowded`, they must also know how that number varies.
inline void count_saturated_servers(const LayoutData& layout, std::size_t index, const CapacityTrials& trials,
                                    bool crowded, StationLoad& demand) {
  const Station& station = layout.stations[index];
  set_bound(layout, station, demand);
  const bool by_trial = trial_need_of(layout, station, demand) == capacities::TrialNeed::capacity;
  const bool bound_by_key = !station.schedule.by_thread && std::isfinite(demand.bound) &&
                            demand.bound * demand.most_servers > 1.01 * demand.offered.load();
  if (by_trial || (crowded && bound_by_key && capacities::may_need_trial(layout, station))) {
    const TrialCapacity trial =
        trials.capacity(layout, index, {capacities::trial_rates(layout, station, rates_of(demand))});
    if (by_trial) demand.tried_servers = demand.offered.load() * trial.slowdown / trial.utilization;
    if (crowded) demand.saturated_variance = trial.busy_variance;
    if (crowded) demand.overtaking_load = overtaking_load(layout, station, demand);
    demand.tried = true;
  } else if (crowded && demand.bound > 0 && std::isfinite(demand.bound)) {
    for (const double load : demand.thread_loads)
      demand.saturated_variance += load / demand.bound * (1 - load / demand.bound);
  }
}

/// Corrects a station's load by a trial, if it needs one. Its contention must have been set.
inline void measure_capacity(const LayoutData& layout, std::size_t index, const CapacityTrials& trials,
                             StationLoad& demand) {
  const Station& station = layout.stations[index];
  const capacities::TrialNeed need = trial_need_of(layout, station, demand);
  if (need == capacities::TrialNeed::none) return;

  const TrialCapacity trial = run_trial(layout, index, trials, demand);
  demand.tried = true;
  set_bound(layout, station, demand);
  // A trial keeps threads near each other, which understates how many are at work when several fall behind.
  const bool threads_drift = station.schedule.by_thread && need == capacities::TrialNeed::contention;
  demand.contention.full_slowdown = std::max(trial.slowdown, threads_drift ? demand.contention.full_slowdown : 1);
  demand.contention.mean_slowdown = std::min(demand.contention.mean_slowdown, trial.slowdown);
  if (need == capacities::TrialNeed::contention) return;

  const double ratio = trial.utilization / trial.slowdown / demand.bound;
  const bool differs = std::abs(ratio - 1) > capacities::trial_noise;
  // Only groups can do better than theory, or cost one server more. They change the work itself.
  if (differs && station.schedule.group_rows > 0 && (ratio < 1 || demand.most_servers == 1))
    scale_service(demand, ratio);
  demand.measured = std::max(demand.bound * trial.slowdown, differs ? trial.utilization : 0);
}

}  // namespace lagline::detail::estimation
