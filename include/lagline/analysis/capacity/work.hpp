#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <lagline/analysis/capacity/key_bands.hpp>
#include <lagline/pipeline/layout/filters.hpp>
#include <lagline/queueing/distribution.hpp>

/// What a station's schedule makes of its transactions, on average. The estimate and the forecast share these rules.
namespace lagline::detail::capacities {

/// The place of a substream among a station's inflows.
inline std::size_t inflow_index(const Station& station, std::uint32_t substream) {
  return static_cast<std::size_t>(&station.inflow_of(substream) - station.inflows.data());
}

/// The most servers that can be at work at once.
inline int most_servers(const Station& station) {
  const Schedule& schedule = station.schedule;
  return std::min(schedule.max_appliers > 0 ? schedule.max_appliers : station.servers, schedule.lookahead);
}

inline double pieces_of(double rows, const ServiceLaw& law) {
  return rows > law.split_above ? std::ceil(rows / law.split_above - 1e-9) : 1;
}

/// How many transactions of `rows` each share one commit in a full group.
inline double group_size(double rows, const Schedule& schedule) {
  return schedule.group_rows > rows ? std::ceil(schedule.group_rows / std::max(rows, 1e-9) - 1e-9) : 1;
}

/// The seconds of one server that a transaction takes while there is a backlog, so that groups are full.
inline double saturated_service(double rows, const ServiceLaw& law, const Schedule& schedule) {
  const double pieces = pieces_of(rows, law);
  const bool alone = pieces > 1 || rows > law.barrier_above;
  const double shared_commits = alone ? 0 : law.commit * (1 - 1 / group_size(rows, schedule));
  return rows * law.per_row + pieces * law.per_txn - shared_commits;
}

/// The share of transactions (`power` 0), of their rows (1) or of their squared rows (2) that lies in transactions of
/// over `limit` rows, if sizes are gamma.
inline double share_above(double mean_rows, double rows_scv, double limit, int power) {
  if (rows_scv == 0 || limit <= 0 || std::isinf(limit)) return mean_rows > limit ? 1 : 0;
  // Weighing a gamma law by its value, or by its square, gives another gamma law.
  const double mean = 1 + power * rows_scv;
  return queueing::gamma_above(limit / mean_rows / mean, rows_scv / mean);
}

/// The same, for the transactions of an inflow that run alone as barriers.
inline double barrier_share(const LayoutData& layout, const Inflow& inflow, int power) {
  if (inflow.law.split_above <= inflow.law.barrier_above) return 0;
  return share_above(layout.substreams[inflow.substream].rows, layout.origin_of(inflow.substream).rows_scv,
                     inflow.law.barrier_above, power);
}

/// Up to `limit` of the likeliest keys of one part that a substream's ranges let through, each with its chance among
/// those that pass.
inline std::vector<KeyChance> likeliest_passing(const LayoutData& layout, std::uint32_t substream, std::size_t part,
                                                std::size_t limit) {
  const Origin& origin = layout.origin_of(substream);
  std::vector<KeyChance> keys = likeliest_keys(origin, part, limit);
  std::vector<RangeTest> tests = layout.substreams[substream].range_tests;
  std::erase_if(tests, [&](const RangeTest& test) { return test.part != part; });
  if (tests.empty()) return keys;
  std::erase_if(keys, [&](const KeyChance& key) {
    return !std::ranges::all_of(tests, [&](const RangeTest& test) { return test.admits(key.key); });
  });
  const double passing = std::max(share_passing(origin, tests), 1e-12);
  for (KeyChance& key : keys) key.chance /= passing;
  return keys;
}

/// The share of an inflow that each of its threads gets. The likeliest keys are followed to their threads one by one.
inline std::vector<double> thread_shares(const LayoutData& layout, const Inflow& inflow) {
  const int threads = inflow.law.threads;
  std::vector<double> shares(static_cast<std::size_t>(threads));
  double rest = 1;
  const std::optional<std::size_t> part = first_keyed_part(layout, inflow.substream);
  if (part && threads > 1 && !spreads(layout.origin_of(inflow.substream))) {
    for (const auto [key, chance] : likeliest_passing(layout, inflow.substream, *part, followed_keys)) {
      shares[static_cast<std::size_t>(thread_of_key(key, threads))] += std::min(rest, chance);
      rest -= std::min(rest, chance);
    }
  }
  for (double& share : shares) share += rest > 1e-9 ? rest / threads : 0;
  return shares;
}

}  // namespace lagline::detail::capacities
