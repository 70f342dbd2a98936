#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <lagline/analysis/capacity/trial_need.hpp>
#include <lagline/analysis/estimate/grouping.hpp>
#include <lagline/analysis/estimate/key_queues.hpp>
#include <lagline/analysis/estimate/multi_server_work.hpp>
#include <lagline/analysis/estimate/station_load.hpp>
#include <lagline/analysis/estimate/station_solution.hpp>
#include <lagline/queueing/erlang.hpp>
#include <lagline/queueing/keyed.hpp>
#include <lagline/queueing/network.hpp>

namespace lagline::detail::estimation {

/// How much longer a server is held where a finished transaction waits for all earlier ones to commit. It waits for
/// the longest of those that run beside it, but for no more than the measured capacity leaves room for.
inline double commit_order_slowdown(const Station& station, const StationLoad& demand) {
  if (station.schedule.commit_order != CommitOrder::source || !demand.measured) return 1;
  const double scv = demand.offered.service_scv();
  const double alongside = demand.offered.load() * demand.contention.mean_slowdown * std::min(1.0, std::sqrt(scv));
  return std::min(longest_of(1 + alongside, scv), *demand.measured / (demand.bound * demand.contention.full_slowdown));
}

/// What is left of the wait for a server, given that a shared resource is slow only while it has many users.
inline double wait_left_by_contention(const StationLoad& demand) {
  if (!demand.contention.shared || demand.servers == 1) return 1;
  const double if_slow = queueing::erlang_c(demand.servers, demand.offered.load() * demand.contention.full_slowdown);
  const double at_mean = queueing::erlang_c(demand.servers, demand.offered.load() * demand.contention.mean_slowdown);
  return if_slow > 0 ? std::min(1.0, std::max(at_mean, demand.contention.all_busy) / if_slow) : 1;
}

/// Servers that take their work from one queue. A transaction waits for its keys, and then for a server.
class ApplierPool {
 public:
  /// Without `waits`, it gives only utilizations.
  ApplierPool(const LayoutData& layout, const Station& station, const StationLoad& demand,
              const queueing::NodeSolution& node, bool waits)
      : station_{&station},
        demand_{&demand},
        node_{&node},
        hold_{commit_order_slowdown(station, demand)},
        work_{layout, station, demand, hold_},
        holding_keys_{classes_holding_keys()},
        keys_{layout, station, holding_keys_, node.upstream, waits},
        waits_{waits} {}

  StationSolution solve() const {
    const Contention& contention = demand_->contention;
    const double load = demand_->offered.load();
    StationSolution out{.servers = demand_->servers,
                        .server_utilization = load * contention.full_slowdown / demand_->most_servers,
                        .lanes = static_cast<double>(demand_->servers),
                        .working = load * contention.mean_slowdown,
                        .hot_key = keys_.hottest()};
    const double on_key =
        out.hot_key ? out.hot_key->utilization * contention.full_slowdown / contention.mean_slowdown : 0;
    if (out.hot_key) out.hot_key->utilization = on_key / hold_;
    out.utilization = std::max({out.server_utilization, on_key / hold_, contention.utilization});
    if (keys_.count() >= 1 && all_keyed()) out.lanes = std::min(out.lanes, keys_.count());

    const double by_theory = std::max(work_.utilization(), on_key);
    const double effective = demand_->measured.value_or(by_theory);
    const bool may_scale_up = !demand_->measured && !queueing::saturated(effective);
    out.effective_utilization = std::max(
        out.utilization, effective * (may_scale_up ? demand_->servers : demand_->most_servers) / demand_->most_servers);
    out.stays.assign(demand_->classes.size(), {.overload = effective});
    const bool idles = effective > by_theory * (1 + capacities::trial_noise);
    if (waits_ && !queueing::saturated(effective)) {
      add_waits(out, idles || (demand_->measured && in_order() && keys_.count() > 0) ? effective : 0);
      if (station_->schedule.group_rows > 0) add_grouping(out);
    }

    work_.note_on(out.approximations);
    if (hold_ > 1 || (idles && in_order())) note(out.approximations, Approximation::ordering);
    if (several_keys() && demand_->tried) note(out.approximations, Approximation::several_keys);
    return out;
  }

 private:
  using KeyWait = KeyQueues::KeyWait;

  std::vector<TxnLoad> classes_holding_keys() const {
    std::vector<TxnLoad> classes;
    if (station_->kind != Station::Kind::scheduler) return classes;
    for (const TxnLoad& txns : demand_->classes)
      classes.push_back(txns.stretched(hold_ * demand_->contention.mean_slowdown));
    return classes;
  }

  double mean_over_txns(auto each) const {
    double sum = 0;
    for (std::size_t i = 0; i < holding_keys_.size(); ++i) sum += holding_keys_[i].rate * each(keys_.wait_of(i));
    return sum > 0 ? sum / demand_->offered.rate() : 0;
  }

  bool all_keyed() const {
    return mean_over_txns([](const KeyWait& its) { return its.picks < 1 - 1e-9 ? 1 : 0; }) == 0;
  }
  bool several_keys() const {
    return mean_over_txns([](const KeyWait& its) { return its.picks > 1 + 1e-9 ? 1 : 0; }) > 0;
  }

  /// Whether a transaction that waits holds up those behind it, at once or as soon as a short lookahead is full.
  bool in_order() const {
    const Schedule& schedule = station_->schedule;
    return schedule.dispatch == Dispatch::in_order || schedule.commit_order == CommitOrder::source ||
           schedule.lookahead < 20 * demand_->servers;
  }

  double wait_left_by_keys() const {
    if (demand_->servers == 1 || keys_.count() == 0) return 1;
    if (keys_.count() <= demand_->servers && all_keyed()) return 0;
    const double load = work_.utilization() * demand_->servers;
    const double busy = demand_->offered.load() * hold_ * demand_->contention.mean_slowdown;
    return queueing::wait_left_by_keys(demand_->servers, load, busy * busy / keys_.crowding());
  }

  /// Paths on one link wait no less in all than one queue would, counting the time by which they slow each other.
  queueing::Wait at_least_as_one_queue(const queueing::Wait& wait) const {
    const queueing::Wait& as_one = demand_->contention.as_one;
    const Duration slowed{(demand_->contention.mean_slowdown - 1) * demand_->offered.service()};
    return as_one.mean > Duration{} && as_one.mean - slowed > wait.mean ? as_one.for_share(1 - slowed / as_one.mean)
                                                                        : wait;
  }

  /// A count that follows the load is set from one interval's work, which varies by chance. The wait is then the mean
  /// over five equally likely counts. One that is too low lasts only an interval, so its queue stays short of
  /// saturation.
  queueing::Wait wait_for_server() const {
    const Schedule& schedule = station_->schedule;
    const OfferedLoad& offered = demand_->offered;
    if (schedule.min_appliers == schedule.max_appliers || demand_->measured || demand_->contention.shared ||
        offered.load() == 0) {
      return work_.wait(*node_);
    }
    const double variability = offered.arrival_scv(work_.utilization()) + offered.service_scv();
    const double spread = std::sqrt(variability / (offered.rate() * schedule.scale_interval.count()));
    queueing::Wait mean;
    for (const double deviations : {-1.28, -0.52, 0.0, 0.52, 1.28}) {
      const int servers =
          std::min(schedule.appliers_for(offered.load() * (1 + deviations * spread)), demand_->most_servers);
      const double utilization =
          std::min(work_.utilization() * demand_->servers / servers, std::max(0.9, work_.utilization()));
      const bool as_planned = servers == demand_->servers;
      mean = either(mean, (as_planned ? work_.wait(*node_) : work_.wait(*node_, utilization, servers)).for_share(0.2));
    }
    return mean;
  }

  /// While the head of the trail waits for its key, all behind it wait too, as in a queue whose server takes breaks.
  /// About half of such a break would have been spent waiting for a server anyway, and all of it with one server.
  queueing::Wait behind_blocked_head(double utilization, double servers) const {
    const double breaks =
        mean_over_txns([](const KeyWait& its) { return its.wait.mean.count() * its.wait.tail.count(); });
    const double idle_servers = 1 - 1 / std::max(1.0, servers);
    const Duration mean{demand_->offered.rate() * breaks * idle_servers * idle_servers / (2 * (1 - utilization))};
    return {mean, mean > Duration{} ? utilization : 0, mean / utilization};
  }

  /// `measured` is the effective utilization, if order or linked keys leave servers idle, and otherwise 0.
  void add_waits(StationSolution& out, double measured) const {
    queueing::Wait for_server = wait_for_server().for_share(wait_left_by_keys() * wait_left_by_contention(*demand_));
    double meets_keys = work_.narrow_share();
    double key_wait_factor = 1;
    if (measured > 0 && several_keys() && !in_order()) {
      // A transaction that waits for one of its keys keeps its place on the others, so waits spread from key to key.
      const double own_load = mean_over_txns([](const KeyWait& its) { return its.load / std::max(1.0, its.picks); });
      key_wait_factor = (1 - own_load) / (1 - measured);
    } else if (measured > 0) {
      // The pool acts as fewer servers: always with strict dispatch, and otherwise the more, the busier it is.
      const double strict = station_->schedule.dispatch == Dispatch::in_order ? 1 : measured * measured;
      const double servers = work_.utilization() * demand_->servers / measured;
      const queueing::Wait as_fewer =
          work_.wait(*node_, measured, servers / std::pow(hold_, 1.5)) + behind_blocked_head(measured, servers);
      for_server = either(for_server.for_share(1 - strict), as_fewer.for_share(strict));
      meets_keys *= 1 - strict / std::max(1.0, servers);
    }
    for_server = at_least_as_one_queue(for_server);

    const double kingman = node_->kingman.value_or(Duration{}).count();
    const bool keys_matter = demand_->servers > 1;
    const double key_kingman = keys_matter ? mean_over_txns([](const KeyWait& its) { return its.kingman; }) : 0;
    for (std::size_t i = 0; i < out.stays.size(); ++i) {
      const KeyWait own = keys_matter ? keys_.wait_of(i) : KeyWait{};
      // Where two transactions share several keys, one waits for the other only once.
      const double apart = own.picks > 1 ? 1 / (1 + (own.picks - 1) * own.overlap / own.picks) : 1;
      InflowStay& stay = out.stays[i];
      stay.wait = own.wait.for_share(apart * meets_keys).stretched(key_wait_factor) + for_server + work_.own_wait(i);
      stay.kingman = key_kingman > kingman ? own.kingman : kingman;
      stay.slowdown = work_.slowdown(i) * hold_ * demand_->contention.mean_slowdown;
    }
  }

  /// Each applier is taken to group an even share of the work, but one takes all that a batch window releases.
  void add_grouping(StationSolution& out) const {
    const double window = station_->schedule.batch_window.count();
    const double slowdown = demand_->contention.mean_slowdown;
    const auto with_appliers = [&](int appliers) {
      GroupingApplier applier;
      for (std::size_t i = 0; i < out.stays.size(); ++i) {
        applier.add(demand_->classes[i].thinned(1.0 / appliers), station_->inflows[i].law, station_->schedule);
      }
      return applier;
    };
    const GroupingApplier whole = with_appliers(1);
    if (whole.offered().service() == 0) return;
    const int appliers = whole.takes_burst(window) ? 1 : demand_->servers;
    const GroupingApplier::Effect effect =
        with_appliers(appliers).effect(slowdown, appliers == 1 ? window : 0, demand_->servers == 1);
    if (effect.finish <= 0) return;
    const double all_busy = effect.busy < 1 ? queueing::erlang_c(appliers, appliers * effect.busy) / effect.busy : 1;
    for (InflowStay& stay : out.stays) {
      stay.wait = effect.takes_burst ? queueing::Wait{}
                                     : stay.wait + wait_of(effect).for_share(all_busy).stretched(1.0 / appliers);
      stay.slowdown += effect.finish / whole.offered().service();
    }
    out.working = effect.busy * appliers;
    if (effect.takes_burst) out.lanes = infinity;
    note(out.approximations, Approximation::grouping);
  }

  const Station* station_;
  const StationLoad* demand_;
  const queueing::NodeSolution* node_;
  double hold_;  ///< Multiplies the time for which a transaction keeps its server and its keys.
  MultiServerWork work_;
  std::vector<TxnLoad> holding_keys_;  ///< One for each inflow, with the time for which it holds its keys.
  KeyQueues keys_;
  bool waits_;
};

}  // namespace lagline::detail::estimation
