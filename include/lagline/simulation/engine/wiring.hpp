#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <lagline/simulation/engine/path_routes.hpp>

namespace lagline::detail {

/// What follows from a layout's shape alone: who reads whom, and the order in which stations advance.
struct Wiring {
  struct Reader {
    std::size_t station;
    std::size_t input;
  };

  /// One station, or all that share a resource and so advance together.
  struct Turn {
    std::vector<std::size_t> stations{};
    std::optional<std::size_t> shared{};
    std::vector<std::size_t> spent{};  ///< Stations whose output no later turn reads.
  };

  std::vector<std::vector<Reader>> readers;         ///< By station.
  std::vector<std::optional<std::size_t>> path_at;  ///< By station: the path that ends there.
  std::vector<std::size_t> origins;                 ///< The stations that have no input.
  std::vector<PathRoutes> routes;                   ///< By path.
  std::vector<Turn> turns;                          ///< Each after those that it reads.
  std::vector<std::size_t> turn_of;                 ///< By station.
  /// By station: how many copies of stations it takes to write its output again. Infinite after a user's
  /// `on_transaction`, which may have side effects and so must run only once.
  std::vector<double> replay_size;
  std::size_t largest_turn = 1;  ///< In stations.

  explicit Wiring(const LayoutData& layout)
      : readers(layout.stations.size()),
        path_at(layout.stations.size()),
        turn_of(layout.stations.size()),
        replay_size(layout.stations.size()) {
    for (std::size_t station = 0; station < layout.stations.size(); ++station) {
      const std::vector<std::size_t>& inputs = layout.stations[station].inputs;
      if (inputs.empty()) origins.push_back(station);
      for (std::size_t input = 0; input < inputs.size(); ++input) readers[inputs[input]].push_back({station, input});
    }
    for (const ApplyPath& path : layout.paths) {
      path_at[path.station] = routes.size();
      routes.emplace_back(layout, path.station);
    }
    order_turns(layout);
    for (std::size_t turn = 0; turn < turns.size(); ++turn) size_replay(layout, turn);
    for (std::size_t station = 0; station < readers.size(); ++station) {
      std::size_t last_use = turn_of[station];
      for (const Reader reader : readers[station]) last_use = std::max(last_use, turn_of[reader.station]);
      turns[last_use].spent.push_back(station);
    }
  }

  const Turn& turn(std::size_t station) const { return turns[turn_of[station]]; }

 private:
  /// Kahn's algorithm, written out since it must go depth first: a batch is then read while it is still in the cache.
  void order_turns(const LayoutData& layout) {
    const std::size_t count = layout.stations.size();
    std::vector<Turn> all(count);
    std::vector<std::size_t> leader(count);
    for (std::size_t station = 0; station < count; ++station) leader[station] = station;
    for (std::size_t shared = 0; shared < layout.shared.size(); ++shared) {
      const std::vector<std::size_t>& members = layout.shared[shared].stations;
      for (const std::size_t member : members) leader[member] = members.front();
      all[members.front()].shared = shared;
    }
    std::vector<std::size_t> unmet(count);
    std::vector<std::size_t> free;
    for (std::size_t station = 0; station < count; ++station) {
      all[leader[station]].stations.push_back(station);
      unmet[leader[station]] += layout.stations[station].inputs.size();
      if (layout.stations[count - 1 - station].inputs.empty()) free.push_back(count - 1 - station);
    }
    while (!free.empty()) {
      turns.push_back(all[free.back()]);
      largest_turn = std::max(largest_turn, turns.back().stations.size());
      free.pop_back();
      for (const std::size_t station : turns.back().stations) {
        turn_of[station] = turns.size() - 1;
        for (const Reader reader : readers[station]) {
          if (--unmet[leader[reader.station]] == 0) free.push_back(leader[reader.station]);
        }
      }
    }
    for (const SharedResource& resource : layout.shared) {
      if (unmet[resource.stations.front()] == 0) continue;
      fail(resource.name, {"is shared by stages that feed each other; only stages side by side can share"});
    }
  }

  void size_replay(const LayoutData& layout, std::size_t turn) {
    double size = 0;
    for (const std::size_t member : turns[turn].stations) {
      size += layout.stations[member].kind == Station::Kind::custom ? infinity : 1;
      for (const std::size_t input : layout.stations[member].inputs) size += replay_size[input];
    }
    for (const std::size_t member : turns[turn].stations) replay_size[member] = size;
  }
};

}  // namespace lagline::detail
