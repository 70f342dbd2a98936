#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/estimate/station_load.hpp>
#include <lagline/pipeline/layout/filters.hpp>
#include <lagline/queueing/network.hpp>

namespace lagline::detail::estimation {

/// The share of the transactions that reach a filter that it passes on.
inline double passed_share(const LayoutData& layout, const Station& filter) {
  double arriving = 0;
  double passing = 0;
  for (const Inflow& inflow : filter.inflows) arriving += layout.txn_rate(inflow);
  for_each_leaving(layout, filter,
                   [&](std::uint32_t substream, double routes) { passing += layout.txn_rate({substream, routes}); });
  return arriving > 0 ? std::min(1.0, passing / arriving) : 0;
}

/// Whether a station releases work at the pace of its commits. A deferral restores that, whatever came before.
inline bool starts_flow(const Station& station) {
  return station.kind == Station::Kind::origin || station.kind == Station::Kind::defer;
}

inline queueing::NetworkNode starting_node(const LayoutData& layout, const Station& station) {
  queueing::Merge all;
  for (const Inflow& inflow : station.inflows)
    all.add(layout.txn_rate(inflow), txn_load_of(layout, inflow).arrival_scv);
  const Recording* trace =
      station.kind == Station::Kind::origin ? layout.origin_of(station.inflows.front().substream).trace.get() : nullptr;
  const double scv = trace != nullptr ? trace->arrival_scv() : all.scv(1);
  return {{{TxnRate{all.rate()}, scv}}, scv};
}

/// Solves the layout as a network with a node for each station that starts a flow or serves, in their order.
inline std::vector<queueing::NodeSolution> solve_flows(const LayoutData& layout, std::span<const StationLoad> loads) {
  std::vector<queueing::NetworkNode> nodes;
  std::vector<queueing::NetworkRoute> routes;
  std::vector<std::vector<queueing::NetworkRoute>> onward(layout.stations.size());
  nodes.reserve(layout.stations.size());
  routes.reserve(layout.stations.size());
  for (std::size_t at = 0; at < layout.stations.size(); ++at) {
    const Station& station = layout.stations[at];
    std::vector<queueing::NetworkRoute>& feeds = onward[at];
    for (const std::size_t input : station.inputs)
      feeds.insert(feeds.end(), onward[input].begin(), onward[input].end());
    if (station.kind == Station::Kind::filter) {
      const double share = passed_share(layout, station);
      for (queueing::NetworkRoute& feed : feeds) feed.share *= share;
    } else if (starts_flow(station)) {
      feeds = {{.from = nodes.size()}};
      nodes.push_back(starting_node(layout, station));
    } else if (station.serves()) {
      for (const queueing::NetworkRoute& feed : feeds) routes.push_back({feed.from, nodes.size(), feed.share});
      feeds = {{.from = nodes.size()}};
      queueing::Hop hop = loads[at].hop();
      hop.queue.arrivals = TxnRate{0};
      nodes.push_back({hop, hop.queue.arrival_scv});
    }
  }
  return queueing::solve_network(nodes, std::move(routes));
}

}  // namespace lagline::detail::estimation
