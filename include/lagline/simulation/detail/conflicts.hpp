#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include <lagline/simulation/detail/approach.hpp>
#include <lagline/simulation/detail/containers.hpp>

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
    Approach approach;
    std::uint64_t direction = 0;  ///< Twice the number of its pair of sites, plus 1 one way.
  };

  explicit ConflictCounter(const Layout& layout) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t path = 0; path < layout.paths.size(); ++path) {
      const std::string& site = layout.stages[layout.paths[path].target].resources.site;
      if (site.empty()) continue;
      const auto to =
          static_cast<std::size_t>(std::ranges::find(layout.stages, site, &StageLayout::name) - layout.stages.begin());
      const Approach approach{layout, layout.paths[path].station};
      for (std::size_t from = 0; from < layout.stages.size(); ++from) {
        const StageLayout& stage = layout.stages[from];
        const bool writes = stage.first < stage.last && layout.stations[stage.first].kind == Station::Kind::origin;
        if (from == to || !writes || !approach.includes(stage.first)) continue;
        const std::pair pair{std::min(from, to), std::max(from, to)};
        const auto number = static_cast<std::uint64_t>(std::ranges::find(pairs, pair) - pairs.begin());
        if (number == pairs.size()) pairs.push_back(pair);
        legs_.push_back({from, to, path, approach, 2 * number + (from < to ? 1 : 0)});
      }
    }
    on_the_way_.resize(pairs.size());
  }

  const std::vector<Leg>& legs() const { return legs_; }
  std::uint64_t count() const { return count_; }
  void reset() { count_ = 0; }

  /// Notes what `station` has written from `first` on.
  void observe(const Approach::Context& context, std::size_t station, const Spool& out, std::uint64_t first) {
    const Layout& layout = *context.layout;
    for (const Leg& leg : legs_) {
      const bool commits = layout.stages[leg.from].last == station + 1;
      if (!commits && layout.paths[leg.path].station != station) continue;
      const auto note = [&](const Txn& txn, std::int32_t change) {
        context.keys->for_each_key(layout.mixes[txn.mix()], txn.ordinal(), [&](std::uint64_t key) {
          fresh_.push_back({txn.ready, key, static_cast<std::uint32_t>(leg.direction), change});
        });
      };
      out.consume(first, [&](const Txn& txn) {
        if (commits) {
          leg.approach.follow(context, station, txn, [&](const Txn& sent, std::uint32_t times) {
            note(sent, static_cast<std::int32_t>(times));
          });
        } else if (layout.origin_of(txn.mix()).source == leg.from) {
          note(txn, -1);
        }
        return true;
      });
      // At one instant an arrival comes before a commit.
      merged_.clear();
      std::ranges::merge(commits ? events_ : fresh_, commits ? fresh_ : events_, std::back_inserter(merged_), {},
                         &Event::time, &Event::time);
      std::swap(events_, merged_);
      fresh_.clear();
    }
  }

  /// Counts the batch, once all stations have been observed.
  void settle() {
    for (const Event& event : events_) {
      const auto any = [](const Counts& counts) { return (counts[0] | counts[1]) != 0; };
      Counts& counts = on_the_way_[event.direction / 2].at(event.key, any);
      count_ += static_cast<std::uint64_t>(std::max(0, counts[~event.direction % 2]) * std::clamp(event.change, 0, 1));
      counts[event.direction % 2] += event.change;
    }
    events_.clear();
  }

 private:
  using Counts = std::array<std::int32_t, 2>;

  struct Event {
    double time;
    std::uint64_t key;
    std::uint32_t direction;
    std::int32_t change;
  };

  std::vector<Leg> legs_;
  std::vector<KeyMap<Counts>> on_the_way_;  ///< For each pair of sites.
  std::vector<Event> events_;
  std::vector<Event> fresh_;
  std::vector<Event> merged_;
  std::uint64_t count_ = 0;
};

}  // namespace lagline::detail
