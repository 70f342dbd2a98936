#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/lanes.hpp>
#include <lagline/analysis/forecast/merged_streams.hpp>

namespace lagline::detail::forecasting {

/// Divides a station's work into lanes.
class LaneBuilder {
 public:
  LaneBuilder(const MergedStreams& streams, std::size_t station, std::span<const FaultPeriod> periods)
      : streams_{&streams}, layout_{&streams.layout()}, station_{&layout_->stations[station]} {
    made_.servers = capacities::most_servers(*station_);
    made_.traits.resize(size());
    made_.lockstep = true;
    if (station_->kind == Station::Kind::scheduler) read_schedule(periods);
  }

  Lanes build() && {
    if (station_->kind == Station::Kind::scheduler && made_.servers > 1 && size() > 0) {
      station_->schedule.by_thread ? add_threads() : add_keys();
    }
    Lane rest{.share = PerInflow(size(), 1)};
    for (Lane& lane : made_.lanes) {
      if (made_.lockstep) rest.chains.push_back(std::move(lane.chains.front()));
      if (!made_.lockstep) std::ranges::transform(rest.share, lane.share, rest.share.begin(), std::minus{});
    }
    if (made_.lockstep) made_.lanes.clear();
    Lane locked{.share = PerInflow(size())};
    for (std::size_t inflow = 0; inflow < size(); ++inflow) {
      if (rest.share[inflow] < 1e-9) rest.share[inflow] = 0;
      if (made_.traits[inflow].lockable && !made_.lockstep) std::swap(rest.share[inflow], locked.share[inflow]);
    }
    const auto has_work = [](const Lane& lane) { return std::ranges::any_of(lane.share, std::identity{}); };
    if (has_work(locked)) made_.lanes.push_back(std::move(locked));
    if (has_work(rest) || made_.lanes.empty()) made_.lanes.push_back(std::move(rest));
    return std::move(made_);
  }

 private:
  /// How one inflow picks keys from one key space.
  struct KeyPicks {
    std::size_t inflow;
    Keys law;
    std::vector<KeyChance> likeliest;  ///< Of those that reach this station.
    double passing;                    ///< The share of all keys that ranges let through.
    bool chooses_lane = false;         ///< These are the inflow's hottest keys, which decide its lane.

    /// The share of transactions that change a key which their first pick hits by `chance`.
    double on_key(double chance) const { return capacities::chance_of_any(law, chance, chance * passing); }
    double on_hottest() const { return on_key(likeliest.front().chance); }

    /// The chance that two picks agree.
    double collision() const {
      if (law.pick != Pick::zipf && law.count > 0) return likeliest.front().chance;
      double sum = 0;
      for (const KeyChance& key : likeliest) sum += key.chance * key.chance;
      return sum;
    }
  };

  /// Barriers that come more often than this, a second, keep all work in step.
  static constexpr double frequent_barriers = 1.0 / 60;
  /// How many keys or threads get a lane each, where a large transaction can block one.
  static constexpr int most_apart = 16;
  /// So few threads share a lane only if they are exactly alike.
  static constexpr int few_threads = 8;

  std::size_t size() const { return station_->inflows.size(); }
  std::uint32_t number(std::size_t inflow) const { return station_->inflows[inflow].substream; }
  const Origin& origin(std::size_t inflow) const { return layout_->origin_of(number(inflow)); }
  const Substream& substream(std::size_t inflow) const { return layout_->substreams[number(inflow)]; }
  double rate(std::size_t inflow) const { return origin(inflow).rate.highest() * substream(inflow).share; }
  double service(std::size_t inflow) const { return station_->inflows[inflow].law.service(substream(inflow).rows); }
  bool is_large(std::size_t inflow) const { return origin(inflow).kind == Origin::Kind::batch || service(inflow) > 1; }

  /// That of merged streams is thinned by their number.
  double chain_share(std::size_t inflow) const {
    double longest = 0;
    streams_->for_each_member(number(inflow), [&](std::uint32_t member, double weight) {
      const double factor = capacities::chain_factor(capacities::keys_per_txn(streams_->original(), member));
      capacities::for_each_hottest_key(streams_->original(), member, [&](std::uint32_t /*space*/, double share) {
        longest = std::max(longest, weight * std::min(1.0, share * factor));
      });
    });
    return longest;
  }

  void read_schedule(std::span<const FaultPeriod> periods) {
    double barriers = 0;
    for (std::size_t inflow = 0; inflow < size(); ++inflow) {
      InflowTraits& traits = made_.traits[inflow];
      traits.keyed = capacities::first_keyed_part(*layout_, number(inflow)).has_value();
      traits.lockable = std::ranges::any_of(
          periods, [&](const FaultPeriod& period) { return period.station.inflows[inflow].law.locked; });
      if (traits.keyed && made_.servers > 1) traits.chain_share = chain_share(inflow);
      if (origin(inflow).trace) continue;
      traits.barrier_rows = capacities::barrier_share(*layout_, station_->inflows[inflow], 1);
      barriers += rate(inflow) * capacities::barrier_share(*layout_, station_->inflows[inflow], 0);
    }
    made_.drains = barriers > frequent_barriers || station_->schedule.commit_order == CommitOrder::source;
    made_.lockstep = made_.drains || station_->schedule.dispatch == Dispatch::in_order || made_.servers == 1;
  }

  /// Streams are merged only if none of their keys is hot, so those get no lanes by key.
  void add_keys() {
    std::map<std::uint32_t, std::vector<KeyPicks>> spaces;
    for (std::size_t inflow = 0; inflow < size(); ++inflow) {
      if (!made_.traits[inflow].keyed || streams_->is_merged(number(inflow))) continue;
      const auto listed =
          static_cast<std::size_t>(std::min(1024.0, (made_.servers + most_apart) / substream(inflow).share));
      std::vector<std::pair<std::uint32_t, KeyPicks>> own;
      for (std::size_t part = 0; part < origin(inflow).parts.size(); ++part) {
        if (capacities::first_keyed_part(*layout_, number(inflow), part) != part) continue;
        const Part& table = origin(inflow).parts[part];
        KeyPicks picks{inflow, table.keys, capacities::likeliest_passing(*layout_, number(inflow), part, listed),
                       substream(inflow).share};
        if (!picks.likeliest.empty()) own.emplace_back(table.key_space, std::move(picks));
      }
      if (own.empty()) continue;
      std::ranges::max_element(own, {}, [](auto& its) { return its.second.on_hottest(); })->second.chooses_lane = true;
      for (auto& [space, picks] : own) spaces[space].push_back(std::move(picks));
    }
    for (const auto& [space, users] : spaces) add_key_space(users);
  }

  /// Gives a key space lanes of its own, if anything can hold its keys back.
  void add_key_space(const std::vector<KeyPicks>& users) {
    bool large = false;
    bool may_lag = false;
    double meetings = 0;
    for (const KeyPicks& picks : users) {
      large = large || is_large(picks.inflow);
      may_lag =
          may_lag || made_.traits[picks.inflow].chain_share * made_.servers > 1 || made_.traits[picks.inflow].lockable;
      meetings += rate(picks.inflow) * picks.collision();
    }
    for (const KeyPicks& picks : users) {
      made_.traits[picks.inflow].contended =
          meetings * service(picks.inflow) > 1 || picks.collision() * origin(picks.inflow).count > 1;
    }
    if (may_lag || large) add_key_lanes(users, large);
  }

  void add_key_lanes(const std::vector<KeyPicks>& users, bool apart) {
    std::map<std::uint64_t, Lane> by_key;
    Lane unlisted = Lane::single(size());
    for (const KeyPicks& picks : users) {
      const double own = picks.chooses_lane ? 1 : 0;
      unlisted.share[picks.inflow] += own;
      for (const auto [key, chance] : picks.likeliest) {
        Lane& lane = by_key.try_emplace(key, Lane::single(size())).first->second;
        lane.share[picks.inflow] += own * chance;
        unlisted.share[picks.inflow] -= own * chance;
        lane.chains[0][picks.inflow] = std::max(lane.chains[0][picks.inflow], picks.on_key(chance));
      }
    }
    std::vector<Lane> keys;
    keys.reserve(by_key.size());
    for (auto& [key, lane] : by_key) keys.push_back(std::move(lane));
    std::ranges::sort(keys, std::greater{}, [&](const Lane& key) { return load(key); });
    add_lanes(keys, apart, true);
    unlisted.width = made_.servers;
    if (std::ranges::max(unlisted.share) > 1e-9) made_.lanes.back().join(unlisted);
  }

  void add_threads() {
    std::vector<Lane> threads(static_cast<std::size_t>(made_.servers), Lane::single(size()));
    bool large = false;
    bool blocks_one = false;
    for (std::size_t inflow = 0; inflow < size(); ++inflow) {
      large = large || is_large(inflow);
      blocks_one = blocks_one || (is_large(inflow) && !spreads(origin(inflow)));
      auto thread = threads.begin() + station_->inflows[inflow].law.first_thread;
      for (const double share : capacities::thread_shares(*layout_, station_->inflows[inflow]))
        (thread++)->share[inflow] = share;
    }
    for (Lane& thread : threads) thread.chains = {thread.share};
    if (made_.servers <= few_threads || blocks_one || made_.lockstep) return add_lanes(threads, large, false);
    std::ranges::sort(threads, std::greater{}, [&](const Lane& thread) { return load(thread); });
    for (const Lane& thread : threads) add_to_like_threads(thread);
  }

  /// A station's cost grows with the square of its lanes. So threads that take the same tables, with nearly the same
  /// load, share a lane, and go at the pace of whichever is slowest. They must come with the busiest first.
  void add_to_like_threads(const Lane& thread) {
    const auto takes = [](double share) { return share > 0; };
    const auto lane = std::ranges::find_if(made_.lanes, [&](const Lane& its) {
      return load(its) <= 1.03 * load(thread) && std::ranges::equal(its.share, thread.share, {}, takes, takes);
    });
    if (lane == made_.lanes.end()) return made_.lanes.push_back(thread);
    std::ranges::transform(lane->share, thread.share, lane->share.begin(), std::plus{});
    if (lane->chains.back() != thread.share) lane->chains.push_back(thread.share);
    ++lane->width;
  }

  double load(const Lane& lane) const {
    double total = 0;
    for (std::size_t inflow = 0; inflow < size(); ++inflow) {
      total += lane.chains[0][inflow] * (rate(inflow) + 1e-30) * service(inflow);
    }
    return total;
  }

  /// Neighbours that are alike share a lane. So do ever larger groups of unlike ones, if they are `ranked` by load.
  /// If they must be kept `apart`, the first `most_apart` share with none.
  void add_lanes(const std::vector<Lane>& singles, bool apart, bool ranked) {
    int rank = 0;
    for (const Lane& next : singles) {
      const bool joins = rank > (apart ? most_apart : 0) &&
                         (made_.lanes.back().chains == next.chains ||
                          (ranked && (2 * made_.lanes.back().width < rank || rank >= made_.servers)));
      joins ? made_.lanes.back().join(next) : made_.lanes.push_back(next);
      ++rank;
    }
  }

  const MergedStreams* streams_;
  const LayoutData* layout_;
  const Station* station_;
  Lanes made_;
};

}  // namespace lagline::detail::forecasting
