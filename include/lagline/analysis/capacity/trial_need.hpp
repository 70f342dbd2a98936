#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <lagline/analysis/capacity/work.hpp>

/// Decides whether theory gives a station's capacity, or a trial must measure it.
///
/// Theory says that a station is bound by its servers, by its busiest thread or by its hottest key, whichever is
/// slowest. Each test here asks whether some other effect could cost more than about one per cent.
namespace lagline::detail::capacities {

enum class TrialNeed {
  none,
  contention,  ///< Theory gives the capacity at an idle Target, but not how much the appliers slow each other.
  capacity
};

/// The Target that a station applies to, if appliers slow each other there.
inline const Resources* contended_target(const LayoutData& layout, const Station& station) {
  if (layout.shared.empty() || !station.main) return nullptr;
  const auto path = std::ranges::find(layout.paths, station.stage, &ApplyPath::replicat);
  if (path == layout.paths.end()) return nullptr;
  const Resources& target = layout.stages[path->target].resources;
  return target.depends_on_load() ? &target : nullptr;
}

/// How many keys each transaction of a substream picks, in all its tables.
inline int keys_per_txn(const LayoutData& layout, std::uint32_t substream) {
  int picks = 0;
  for (auto part = first_keyed_part(layout, substream); part; part = first_keyed_part(layout, substream, *part + 1)) {
    picks += layout.origin_of(substream).parts[*part].keys.per_txn;
  }
  return picks;
}

/// An upper bound on the longest chain of dependencies, over the hottest key's own. With several keys a transaction,
/// chains branch, and the tallest branch of a random tree grows e times as fast as a typical one.
inline double chain_factor(int keys_per_txn) { return keys_per_txn > 1 ? 3.0 * keys_per_txn : 1; }

/// Calls `visit(key space, share)` for each keyed part of a substream, with an upper bound on the share of its
/// transactions that change the likeliest key.
void for_each_hottest_key(const LayoutData& layout, std::uint32_t substream, auto visit) {
  const Origin& origin = layout.origin_of(substream);
  for (auto part = first_keyed_part(layout, substream); part; part = first_keyed_part(layout, substream, *part + 1)) {
    const double chance = likeliest_keys(origin, *part, 1).front().chance * origin.parts[*part].keys.per_txn;
    visit(origin.parts[*part].key_space, std::min(1.0, chance / std::max(layout.substreams[substream].share, 1e-12)));
  }
}

/// What a mix of transactions has that can cost capacity. Shares are of all work, or of all transactions.
struct MixTraits {
  double work = 0;         ///< Seconds of one server, for each second.
  double service_scv = 0;  ///< Of all transactions together.
  double mean_rows = 0;
  double rows_scv = 0;
  double commit_work = 0;  ///< The share spent in commits, when groups are full.
  double barrier_txns = 0;
  double barrier_work = 0;
  double hottest_key = 0;    ///< An upper bound on one key's share of the work.
  double longest_chain = 0;  ///< The same for a chain of dependencies.
  bool split = false;        ///< Some transactions are cut into pieces.
  bool uneven_threads = false;

  /// `rates` has the transactions a second of each inflow.
  MixTraits(const LayoutData& layout, const Station& station, std::span<const double> rates) {
    double txns = 0;
    std::map<std::uint32_t, std::pair<double, double>> by_key_space;
    for (std::size_t index = 0; index < rates.size(); ++index) {
      if (rates[index] == 0) continue;
      const Inflow& inflow = station.inflows[index];
      const double load = add(layout, station, inflow, rates[index]);
      const double factor = chain_factor(keys_per_txn(layout, inflow.substream));
      txns += rates[index];
      for_each_hottest_key(layout, inflow.substream, [&](std::uint32_t space, double share) {
        auto& [key, chain] = by_key_space[space];
        hottest_key = std::max(hottest_key, key += load * share);
        longest_chain = std::max(longest_chain, chain += load * share * factor);
      });
    }
    if (work == 0) return;
    service_scv = service_scv * txns / (work * work) - 1;
    rows_scv = rows_scv * txns / (mean_rows * mean_rows) - 1;
    mean_rows /= txns;
    barrier_txns /= txns;
    for (double* share : {&commit_work, &barrier_work, &hottest_key, &longest_chain}) *share /= work;
  }

 private:
  /// Adds an inflow to the sums that the constructor turns into shares, and gives its load.
  double add(const LayoutData& layout, const Station& station, const Inflow& inflow, double rate) {
    const ServiceLaw& law = inflow.law;
    const double rows = layout.substreams[inflow.substream].rows;
    const double size_scv = layout.origin_of(inflow.substream).rows_scv;
    const double service = saturated_service(rows, law, station.schedule);
    work += rate * service;
    service_scv += rate * service * service * (1 + size_scv) * (1 + law.scv);
    mean_rows += rate * rows;
    rows_scv += rate * rows * rows * (1 + size_scv);
    commit_work += rate * law.commit / group_size(rows, station.schedule);
    barrier_txns += rate * barrier_share(layout, inflow, 0);
    barrier_work += rate * service * barrier_share(layout, inflow, 1);
    split = split || share_above(rows, size_scv, law.split_above, 1) > 1e-3;
    uneven_threads = uneven_threads || law.threads < station.servers;
    return rate * service;
  }
};

/// Whether groups could give another capacity than `saturated_service` does. Theory takes each size by itself, and
/// knows nothing of the keys and the lookahead that a group of a pool takes up.
inline bool groups_need_trial(const MixTraits& mix, const Schedule& schedule, double servers) {
  if (schedule.group_rows == 0) return false;
  if (mix.commit_work > 0.05 && mix.rows_scv > 0.01) return true;
  if (schedule.by_thread || servers == 1) return false;
  const bool fills_window = servers * group_size(mix.mean_rows, schedule) > schedule.lookahead;
  return mix.hottest_key > 0 || (fills_window && schedule.batch_window == Duration{});
}

/// Whether servers stand idle while earlier work drains before barriers, or while a barrier holds up the slowest key.
inline bool barriers_need_trial(const MixTraits& mix, double servers) {
  if (mix.barrier_txns > 1 - 1e-9) return false;
  const bool uneven = mix.uneven_threads || mix.hottest_key * servers > 0.5;
  return mix.barrier_txns * servers > 0.002 || (mix.barrier_work > 0.01 && uneven);
}

/// Whether keys or order could leave a pool's servers idle, other than through the hottest key.
inline bool order_needs_trial(const MixTraits& mix, const Schedule& schedule, double servers) {
  if (mix.barrier_txns > 1 - 1e-9) return false;
  const double key_load = mix.hottest_key * servers * (1 + mix.service_scv);
  const double chain_load = mix.longest_chain * servers * std::sqrt(1 + std::max(0.0, mix.service_scv));
  if (schedule.commit_order == CommitOrder::source && (mix.service_scv > 1e-5 || mix.split)) return true;
  if (schedule.commit_order == CommitOrder::source || schedule.dispatch == Dispatch::in_order) {
    // As with birthdays, the chance that two transactions in hand share a key grows with the square of their number.
    if (chain_load * servers > 0.02 || (mix.split && (mix.hottest_key > 0 || schedule.dependent_pieces > 0)))
      return true;
  }
  if (mix.longest_chain > mix.hottest_key && chain_load > 0.5) return true;
  // A short lookahead may hold no transaction for some free key.
  return key_load > 0.04 && std::min(servers, 1 / mix.hottest_key) > 0.02 * schedule.lookahead;
}

/// A quick test that rules out most stations, whatever their mix.
inline bool may_need_trial(const LayoutData& layout, const Station& station) {
  if (station.kind != Station::Kind::scheduler || station.paused) return false;
  const Schedule& schedule = station.schedule;
  if (schedule.group_rows > 0) return true;
  if (most_servers(station) == 1) return false;
  const auto constrained = [&](const Inflow& inflow) {
    return std::min(inflow.law.barrier_above, inflow.law.split_above) < infinity ||
           first_keyed_part(layout, inflow.substream);
  };
  return schedule.by_thread || schedule.commit_order == CommitOrder::source ||
         std::ranges::any_of(station.inflows, constrained);
}

/// For a station that `may_need_trial`. `rates` has the transactions a second of each inflow.
inline TrialNeed trial_need(const LayoutData& layout, const Station& station, std::span<const double> rates) {
  const MixTraits mix{layout, station, rates};
  if (!(mix.work > 0)) return TrialNeed::none;
  const Schedule& schedule = station.schedule;
  const double servers = most_servers(station);
  if (groups_need_trial(mix, schedule, servers)) return TrialNeed::capacity;
  if (servers == 1) return TrialNeed::none;
  if (barriers_need_trial(mix, servers)) return TrialNeed::capacity;
  if (!schedule.by_thread && order_needs_trial(mix, schedule, servers)) return TrialNeed::capacity;

  // While one key or thread sets the pace, the count of busy appliers varies. Its mean is enough only if the slowdown
  // is linear in it.
  const Resources* target = contended_target(layout, station);
  const bool linear = target == nullptr || (target->cores >= servers && target->coherency == 0);
  const bool varies = mix.hottest_key * servers > 1 || (schedule.by_thread && mix.uneven_threads);
  return !linear && varies ? TrialNeed::contention : TrialNeed::none;
}

/// The rates to give a trial, for the transactions a second of each inflow. Where heartbeats are few, the other inflows
/// take over their work. Heartbeats do not follow the load, so otherwise each level of load would be a new mix to try.
inline std::vector<double> trial_rates(const LayoutData& layout, const Station& station, std::vector<double> rates) {
  constexpr double few = 0.02;
  const auto beats = [&](std::size_t index) {
    return layout.origin_of(station.inflows[index].substream).kind == Origin::Kind::heartbeat;
  };
  double txns = 0;
  double work = 0;
  double beat_txns = 0;
  double beat_work = 0;
  for (std::size_t index = 0; index < rates.size(); ++index) {
    if (rates[index] == 0) continue;
    const Inflow& inflow = station.inflows[index];
    (beats(index) ? beat_txns : txns) += rates[index];
    (beats(index) ? beat_work : work) +=
        rates[index] * saturated_service(layout.substreams[inflow.substream].rows, inflow.law, station.schedule);
  }
  const bool are_few = beat_txns < few * txns && beat_work < few * work;
  if (!are_few) return rates;
  for (std::size_t index = 0; index < rates.size(); ++index) rates[index] *= beats(index) ? 0 : 1 + beat_work / work;
  return rates;
}

/// A trial is good to about this share, so a smaller difference from theory is taken for noise.
inline constexpr double trial_noise = 0.01;

}  // namespace lagline::detail::capacities
