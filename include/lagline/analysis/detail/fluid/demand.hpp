#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include <lagline/analysis/detail/fluid/lanes.hpp>
#include <lagline/analysis/detail/fluid/stretch.hpp>

/// What one lane's part of a parcel asks of a station, at full speed.
namespace lagline::detail::fluid {

struct Demand {
  double work = 0;        ///< Seconds of one server.
  double least = 0;       ///< The time that it takes with all servers to itself.
  double service = 0;     ///< The longest that one of its transactions is at work.
  double link_share = 0;  ///< As in `Law`.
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

/// With commits in source order, a long transaction holds up all that start after it. The time `g` from one commit to
/// the next is then such that the mean excess of a service over `(servers − 1) × g` is `g`.
inline double time_in_source_order(std::span<const Stretch> parcel, const Station& station, const Lanes& lanes,
                                   double work) {
  double txns = 0;
  for (const Stretch& some : parcel) txns += some.txns;
  double low = work / lanes.servers;
  double high = work;
  for (int halving = 0; halving < 16 && work > 0; ++halving) {
    const double time = std::sqrt(low * high);
    const double hidden = (lanes.servers - 1) * time / txns;
    double excess = 0;
    for (const Stretch& some : parcel) {
      const std::size_t passage = passage_of(station, some.mix);
      const Law& law = station.passages[passage].law;
      const double mean = work_of(some, law, station.schedule) / some.txns;
      const double scv = (1 + law.scv) * (1 + lanes.traits[passage].rows_scv) - 1;
      excess += some.txns * (mean * gamma_mass_above(mean, scv, hidden) - hidden * gamma_above(mean, scv, hidden));
    }
    (excess > time ? low : high) = time;
  }
  return low;
}

/// Between two barriers, the last round of transactions leaves servers idle. Their number is taken to be geometric.
inline double time_between_barriers(double work, double txns, double barriers, int servers) {
  if (barriers < 1e-9 * txns || txns == 0) return work / servers;
  const double goes_on = txns / (txns + barriers);
  return work / txns * barriers * goes_on / (1 - std::pow(goes_on, servers));
}

inline Demand demand_of(std::span<const Stretch> parcel, const Station& station, const Lanes& lanes, const Lane& lane) {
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
    const double rows = some.rows / some.txns;
    const double pieces = pieces_of(rows, law);
    const double side_by_side = traits.keyed ? 1 : std::min<double>(pieces, lanes.servers);
    demand.service = std::max(demand.service, law.service(rows / pieces) * std::ceil(pieces / side_by_side));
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
  if (lanes.lockstep)
    demand.least = std::max(demand.least, time_between_barriers(demand.work, txns, barriers, lanes.servers));
  if (station.schedule.commit_order == CommitOrder::source && lanes.servers > 1) {
    demand.least = std::max(demand.least, time_in_source_order(parcel, station, lanes, demand.work));
  }
  if (demand.link_share > 0) demand.link_share /= demand.work;
  demand.work += alone * (lanes.lockstep ? 1 : lanes.servers);
  // Even a stage without a limit takes a moment, so that what it passes on stays in order.
  const double moment = 1e-7 * (parcel.front().last_commit - parcel.front().first_commit) + 1e-12;
  demand.least = std::max(demand.least + alone, moment);
  return demand;
}

}  // namespace lagline::detail::fluid
