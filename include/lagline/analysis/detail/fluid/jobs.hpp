#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <lagline/analysis/detail/fluid/demand.hpp>

/// Large transactions at a station. Unlike the fluid, each holds a server until it is done.
namespace lagline::detail::fluid {

/// Equal units of work, each for one server: transactions, pieces, or pieces that must follow each other.
struct Job {
  /// Servers that started together, and each run `rounds` units back to back.
  struct Wave {
    double servers;
    double rounds;
    double left = 1;  ///< The share of that work.
  };

  std::size_t parcel = 0;
  std::size_t passage = 0;
  Stretch gives{};
  double units = 1;
  double commits = 1;  ///< In one unit.
  double rows = 0;     ///< In one unit.
  bool barrier = false;
  std::optional<std::size_t> blocks{};  ///< A lane that must wait for it.
  double further = 0;                   ///< Seconds of work that no law tells of.

  double waiting = units;
  double starting = 0;  ///< Servers that the present plan would give to waiting units.
  std::vector<Wave> waves{};

  double unit_time(const Station& station) const {
    const Law& law = station.passages[passage].law;
    return rows * law.per_row + commits * law.per_txn + further / units + 1e-12;
  }

  /// Each wave takes on a part of what waits, so their number grows only with the logarithm of the units.
  void start(int all_servers) {
    if (starting == 0) return;
    const double rounds = std::max(1.0, std::floor(waiting / (2.0 * all_servers)));
    waves.push_back({starting, rounds});
    waiting -= starting * rounds;
    starting = 0;
  }

  bool is_done() const { return waiting == 0 && waves.empty(); }

  double rows_left() const {
    double count = waiting;
    for (const Wave& wave : waves) count += wave.servers * std::max(1.0, std::ceil(wave.rounds * wave.left));
    return count * rows;
  }
};

inline bool is_barrier(const Stretch& large, const Law& law) {
  return std::min(large.rows / large.txns, law.split_above) > law.barrier_above;
}

/// The lane that a key falls into.
inline std::size_t lane_of(const Stretch& large, std::size_t passage, const Lanes& lanes) {
  double below = 0;
  std::size_t found = 0;
  for (std::size_t lane = 0; lane < lanes.lanes.size() && below <= large.pick; ++lane) {
    below += lanes.lanes[lane].share[passage];
    if (lanes.lanes[lane].share[passage] > 0) found = lane;
  }
  return found;
}

/// The jobs that one lane takes from large transactions. `spreads` says that threads divide their rows.
inline std::vector<Job> jobs_of(const Stretch& large, std::size_t parcel, const Station& station, const Lanes& lanes,
                                std::size_t lane, bool spreads) {
  const std::size_t passage = passage_of(station, large.mix);
  const Law& law = station.passages[passage].law;
  const Traits& traits = lanes.traits[passage];
  const double rows = large.rows / large.txns;
  const double pieces = pieces_of(rows, law);
  const auto job = [&](double share, double units, double commits, bool blocks) {
    Job made{parcel, passage, large.scaled(share), units, commits / units, large.rows * share / units};
    made.gives.txns = std::max(1.0, std::round(made.gives.txns));
    made.barrier = is_barrier(large, law);
    if (blocks) made.blocks = lane;
    return made;
  };
  const double commits = large.txns * pieces;
  const Lane& own = lanes.lanes[lane];
  if (is_barrier(large, law) || lanes.servers == 1) return {job(1, 1, commits, true)};
  if (station.schedule.by_thread && spreads) {
    const double share = own.share[passage];
    if (share == 0) return {};
    return {job(share, lanes.lockstep ? law.threads : own.width, commits * share, true)};
  }
  if (lane != lane_of(large, passage, lanes)) return {};
  if (own.width == 1 || (lanes.lockstep && traits.contended)) return {job(1, 1, commits, true)};
  if (traits.keyed || station.schedule.by_thread || pieces == 1) return {job(1, large.txns, commits, false)};

  const double dependent = station.schedule.dependent_pieces;
  if (dependent > 0) return {job(1, large.txns * (pieces - std::floor((pieces - 1) * dependent)), commits, false)};
  const double full = law.split_above * (pieces - 1) / rows;
  return {job(full, commits - large.txns, commits - large.txns, false), job(1 - full, large.txns, large.txns, false)};
}

}  // namespace lagline::detail::fluid
