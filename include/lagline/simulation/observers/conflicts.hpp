#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <lagline/simulation/engine/containers.hpp>
#include <lagline/simulation/engine/setup.hpp>

namespace lagline::detail {

/// Counts pairs of transactions on one key, from two sites, that each committed before the other arrived. The later
/// commit of such a pair finds the earlier still on its way.
class ConflictCounter {
 public:
  /// One path by which a site's changes reach another site.
  struct Leg {
    std::size_t from;  ///< Sources' numbers.
    std::size_t to;
    std::size_t path;
    std::uint64_t direction = 0;  ///< Twice the number of its pair of sites, plus 1 one way.
  };

  explicit ConflictCounter(const Setup& setup) {
    const LayoutData& layout = *setup.layout;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t path = 0; path < layout.paths.size(); ++path) {
      const std::string& site = layout.stages[layout.paths[path].target].resources.site;
      if (site.empty()) continue;
      const auto to =
          static_cast<std::size_t>(std::ranges::find(layout.stages, site, &StageLayout::name) - layout.stages.begin());
      for (std::size_t from = 0; from < layout.stages.size(); ++from) {
        const StageLayout& stage = layout.stages[from];
        const bool writes = stage.first < stage.last && layout.stations[stage.first].kind == Station::Kind::origin;
        if (from == to || !writes || !setup.wiring->routes[path].find(stage.last - 1)) continue;
        const std::pair pair{std::min(from, to), std::max(from, to)};
        const auto number = static_cast<std::uint64_t>(std::ranges::find(pairs, pair) - pairs.begin());
        if (number == pairs.size()) pairs.push_back(pair);
        legs_.push_back({from, to, path, 2 * number + (from < to ? 1 : 0)});
      }
    }
    on_the_way_.resize(pairs.size());
  }

  const std::vector<Leg>& legs() const { return legs_; }
  std::uint64_t count() const { return count_; }
  /// The memory that the keys on their way take.
  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const KeyMap<Counts>& keys : on_the_way_) sum += keys.bytes();
    return sum;
  }
  void reset() { count_ = 0; }

  /// Notes what `station` has written from `first` on.
  void observe(const Setup& setup, std::size_t station, const TxnLog& out, std::uint64_t first) {
    for (const Leg& leg : legs_) {
      const bool commits = setup.layout->stages[leg.from].last == station + 1;
      if (!commits && setup.layout->paths[leg.path].station != station) continue;
      list_events(setup, leg, commits ? std::optional{station} : std::nullopt, out, first);
      merge_into(commits ? commits_ : arrivals_, fresh_);
    }
  }

  /// Counts the batch, once all stations have been observed. At one instant an arrival comes before a commit.
  void settle() {
    if (legs_.empty()) return;
    merge_into(arrivals_, commits_);
    const auto any = [](const Counts& counts) { return (counts[0] | counts[1]) != 0; };
    for (const Event& event : arrivals_) {
      on_the_way_[event.direction / 2].make_room(1, any);
      Counts& counts = on_the_way_[event.direction / 2][event.key];
      const std::int32_t others = counts[~event.direction % 2];
      count_ += static_cast<std::uint64_t>(std::max(others, 0)) * std::uint64_t{event.change > 0};
      counts[event.direction % 2] += event.change;
    }
    arrivals_.clear();
  }

 private:
  using Counts = std::array<std::int32_t, 2>;

  struct Event {
    double time = 0;
    std::uint64_t key = 0;
    std::uint32_t direction = 0;
    std::int32_t change = 0;
  };

  /// The commits at a Source's `outlet` that will take this leg, or else the leg's arrivals.
  LAGLINE_HINT(noinline)
  LAGLINE_HINT(flatten)
  void list_events(const Setup& setup, const Leg& leg, std::optional<std::size_t> outlet, const TxnLog& out,
                   std::uint64_t first) {
    const LayoutData& layout = *setup.layout;
    const auto note = [&](const Txn& txn, std::int64_t change) {
      setup.keys->for_each_key(txn, [&](std::uint64_t key) {
        fresh_.emplace_back() = {txn.ready, key, static_cast<std::uint32_t>(leg.direction),
                                 static_cast<std::int32_t>(change)};
      });
    };
    const PathRoutes& routes = setup.wiring->routes[leg.path];
    const std::size_t node = outlet ? *routes.find(*outlet) : 0;
    out.consume(first, [&](const Txn& txn) {
      if (outlet) routes.follow(layout, *setup.keys, node, txn, note);
      if (!outlet && layout.origin_of(txn.substream()).source == leg.from) note(txn, -1);
      return true;
    });
  }

  /// Ties go to `events`, and `more` is left empty. Which is next is unpredictable, so it is not branched on.
  void merge_into(std::vector<Event>& events, std::vector<Event>& more) {
    if (events.empty()) return events.swap(more);
    merged_.resize(events.size() + more.size());
    events.push_back({.time = infinity});
    more.push_back({.time = infinity});
    const Event* first = events.data();
    const Event* second = more.data();
    for (Event& event : merged_) {
      const std::size_t other = rank_of(second->time) < rank_of(first->time) ? 1 : 0;
      event = *std::array{first, second}[other];
      first += 1 - other;
      second += other;
    }
    events.swap(merged_);
    more.clear();
  }

  std::vector<Leg> legs_;
  std::vector<KeyMap<Counts>> on_the_way_;  ///< For each pair of sites.
  std::vector<Event> commits_;
  std::vector<Event> arrivals_;
  std::vector<Event> fresh_;
  std::vector<Event> merged_;
  std::uint64_t count_ = 0;
};

}  // namespace lagline::detail
