#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <lagline/analysis/detail/fluid/lanes.hpp>
#include <lagline/analysis/detail/fluid/stretch.hpp>

/// What one lane's part of a parcel asks of a station, at full speed.
namespace lagline::detail::fluid {

struct Demand {
  double work = 0;        ///< Seconds of one server.
  double least = 0;       ///< The time that it takes with all servers to itself.
  double service = 0;     ///< The longest that one of its transactions is at work.
  double group = 0;       ///< The time that a full group takes.
  double load = 0;        ///< Of a thread, at the rate at which the parcel was written.
  double link_share = 0;  ///< As in `Law`.

  /// From a transaction's start to its commit. Its group holds what came while it waited.
  double stay(double waited) const {
    return group > 0 && waited > 0 ? std::max(service, std::min(group, waited * load)) : service;
  }
};

inline std::size_t passage_of(const Station& station, std::uint32_t mix) {
  return static_cast<std::size_t>(std::ranges::lower_bound(station.passages, mix, {}, &Passage::mix) -
                                  station.passages.begin());
}

inline double pieces_of(double rows, const Law& law) { return std::max(1.0, std::ceil(rows / law.split_above - 1e-9)); }

/// A thread that falls behind fills its groups, so it has the capacity that full ones give.
inline double work_of(const Stretch& some, const Law& law, const Schedule& schedule) {
  if (some.txns == 0) return some.rows * law.per_row;
  const double pieces = some.txns * pieces_of(some.rows / some.txns, law);
  const double grouped = std::max(1.0, std::ceil(schedule.group_rows * pieces / std::max(some.rows, 1e-9) - 1e-9));
  return some.rows * law.per_row + pieces * (law.per_txn - law.commit + law.commit / grouped);
}

/// One stretch of a parcel, as a station sees it.
struct Load {
  double txns;
  double work;
  double scv;
};

inline Load sum_of(std::span<const Load> loads) {
  Load all{};
  for (const Load& load : loads) all = {all.txns + load.txns, all.work + load.work, std::max(all.scv, load.scv)};
  return all;
}

/// Where order holds, a transaction delays all behind it by as much as it outlasts the work that overlaps it. This
/// gives the time that is `base` and all such excess, if `overlap` of that very time overlaps each transaction.
inline double time_with_excess(std::span<const Load> loads, double overlap, double base) {
  // The overlap varies too. Wider services allow for that: see docs/forecast.md.
  constexpr double widening = 1.8;
  double high = base + sum_of(loads).work;
  double low = std::max(base, high / (1 + overlap * sum_of(loads).txns));
  for (int halving = 0; halving < 14 && low < high; ++halving) {
    const double time = std::sqrt(low * high);
    double excess = 0;
    for (const auto [txns, work, scv] : loads) {
      excess += work * gamma_mass_above(work / txns, widening * scv, overlap * time) -
                txns * overlap * time * gamma_above(work / txns, widening * scv, overlap * time);
    }
    (base + excess > time ? low : high) = time;
  }
  return low;
}

/// Each transaction waits for the one `distance` before it, and all keep their order.
inline double time_at_distance(std::span<const Load> loads, double distance) {
  return loads.empty() ? 0 : time_with_excess(loads, (distance - 1) / sum_of(loads).txns, 0);
}

/// The time that a parcel takes where transactions start or commit in order. It is at least `plain`.
inline double time_kept_in_order(std::span<const Stretch> parcel, const Station& station, const Lanes& lanes,
                                 int servers, double plain) {
  const auto loads_of = [&](auto counts) {
    std::vector<Load> loads;
    for (const Stretch& some : parcel) {
      const std::size_t passage = passage_of(station, some.mix);
      const Law& law = station.passages[passage].law;
      const Traits& traits = lanes.traits[passage];
      const double work = work_of(some, law, station.schedule) * (1 - traits.barrier_rows);
      if (work > 0 && counts(passage)) loads.push_back({some.txns, work, (1 + law.scv) * (1 + traits.rows_scv) - 1});
    }
    return loads;
  };
  const bool as_source = station.schedule.commit_order == CommitOrder::source;
  if (as_source) plain = std::max(plain, time_at_distance(loads_of([](std::size_t) { return true; }), servers));
  double time = plain;
  for (const Clash& clash : lanes.clashes) {
    const auto keyed = loads_of([&](std::size_t passage) { return clash.users[passage]; });
    if (keyed.empty()) continue;
    const Load all = sum_of(keyed);
    // Long transactions are met more often, so variable ones clash as if there were fewer keys.
    const double keys = 1 + (clash.keys - 1) / (1 + all.scv);
    const double own =
        clash.cycles ? time_at_distance(keyed, clash.keys) : all.work / run_without_repeat(keys, all.work / plain);
    // A key is held until the commit, which in source order waits for transactions that have no part in the key.
    const double apart = clash.cycles ? clash.keys : run_without_repeat(clash.keys, clash.keys);
    const auto others = loads_of([&](std::size_t passage) { return as_source && !clash.users[passage]; });
    const double least = all.work / (clash.cycles ? all.work / own : run_without_repeat(keys, keys));
    time = std::max({time, own, time_with_excess(others, (apart + 1) / all.txns, least)});
  }
  return time;
}

/// Between two barriers, the last round of transactions leaves servers idle. Their number is taken to be geometric.
inline double time_between_barriers(double work, double txns, double barriers, int servers) {
  if (barriers < 1e-9 * txns || txns == 0) return work / servers;
  const double goes_on = txns / (txns + barriers);
  return work / txns * barriers * goes_on / (1 - std::pow(goes_on, servers));
}

inline Demand demand_of(std::span<const Stretch> parcel, const Station& station, const Lanes& lanes, std::size_t index,
                        int servers) {
  const Lane& lane = lanes.lanes[index];
  double rows = 0;
  Demand demand;
  double txns = 0;
  double barriers = 0;
  double alone = 0;
  for (const Stretch& some : parcel) {
    const std::size_t passage = passage_of(station, some.mix);
    const double share = lane.share[passage];
    if (share == 0) continue;
    const Law& law = station.passages[passage].law;
    const Traits& traits = lanes.traits[passage];
    const double work = work_of(some, law, station.schedule);
    demand.work += share * work * (1 - traits.barrier_rows);
    demand.link_share += work * law.link_share;
    alone += share * work * traits.barrier_rows;
    barriers += share * some.txns * traits.barrier_txns;
    txns += share * some.txns * (1 - traits.barrier_txns);
    if (some.txns == 0) continue;
    rows += share * some.rows;
    const double pieces = pieces_of(some.rows / some.txns, law);
    const double side_by_side = traits.keyed ? 1 : std::min<double>(pieces, servers);
    demand.service =
        std::max(demand.service, law.service(some.rows / some.txns / pieces) * std::ceil(pieces / side_by_side));
  }
  for (const ByPassage& chain : lane.chains) {
    double time = 0;
    for (const Stretch& some : parcel) {
      const std::size_t passage = passage_of(station, some.mix);
      time += chain[passage] * (1 - lanes.traits[passage].barrier_rows) *
              work_of(some, station.passages[passage].law, station.schedule);
    }
    demand.least = std::max(demand.least, time);
  }
  if (lanes.lockstep) {
    const double plain = time_between_barriers(demand.work, txns, barriers, servers);
    demand.least =
        std::max(demand.least, servers > 1 ? time_kept_in_order(parcel, station, lanes, servers, plain) : plain);
  }
  const double span = parcel.front().last_commit - parcel.front().first_commit;
  if (rows > 0) demand.group = station.schedule.group_rows * demand.work / rows;
  demand.load = demand.least / span;
  if (demand.link_share > 0) demand.link_share /= demand.work;
  demand.work += alone * (lanes.lockstep ? 1 : servers);
  // Even a stage without a limit takes a moment, so that what it passes on stays in order.

  demand.least = std::max(demand.least + alone, 1e-7 * span + 1e-12);
  return demand;
}

}  // namespace lagline::detail::fluid
