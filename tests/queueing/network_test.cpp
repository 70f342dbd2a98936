#include <cstddef>
#include <vector>

#include <lagline/queueing/network.hpp>

#include "queueing/exact_rows.hpp"
#include "support/catch.hpp"

namespace lagline::test::network {

using namespace queueing;

NetworkNode node(double arrivals, double arrival_scv, Duration service, double service_scv, int servers = 1) {
  return {{{TxnRate{arrivals}, arrival_scv, service, service_scv, servers}}};
}

TEST_CASE("Both waits are exact on every network that theory solves") {
  for (const ExactRow& row : exact_rows()) {
    std::vector<NetworkNode> nodes;
    std::vector<NetworkRoute> routes;
    nodes.reserve(row.nodes.size());
    for (const ExactRow::Node& its : row.nodes) {
      nodes.push_back(node(nodes.empty() ? row.rate : 0, 1, Duration{its.service}, its.service_scv, its.servers));
    }
    for (const ExactRow::Link& link : row.links) routes.insert(routes.begin(), {link.from, link.to, link.share});
    const std::vector<NodeSolution> solved = solve_network(nodes, routes);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      CAPTURE(row.id, i);
      CHECK_THAT(queueing::utilization(solved[i].queue), WithinRel(row.nodes[i].utilization, 1e-9));
      CHECK_THAT(solved[i].kingman.value().count(), WithinRel(row.nodes[i].wait, 1e-9));
      CHECK_THAT(solved[i].best.value().wait.mean.count(), WithinRel(row.nodes[i].wait, 1e-9));
      CHECK_THAT(solved[i].best.value().wait.chance, WithinRel(row.nodes[i].wait_chance, 1e-9));
    }
  }
}

TEST_CASE("The textbook's arrival scv follows departures, splits and merges") {
  const std::vector nodes{node(100, 3, 5ms, 0), node(50, 0, 0ms, 0), node(0, 1, 5ms, 1)};
  const std::vector<NodeSolution> solved = solve_network(nodes, {{0, 2, 0.5}, {1, 2}});
  const double departs = 0.75 * 3;
  const double split = 0.5 * departs + 0.5;
  const double weight = 1 / (1 + 4 * 0.25);
  CHECK(solved[2].queue.arrivals == 100_txn_per_s);
  CHECK_THAT(solved[2].queue.arrival_scv, WithinRel(weight * (split + 0) / 2 + 1 - weight, 1e-12));
  CHECK_THAT(solved[2].hop.queue.arrival_scv, WithinRel(weight * (2 + 0) / 2 + 1 - weight, 1e-12));
}

TEST_CASE("Behind a saturated node there is no wait, but beside it there is") {
  const std::vector nodes{node(100, 1, 1ms, 1), node(0, 1, 20ms, 1), node(0, 1, 1ms, 1), node(0, 1, 5ms, 1)};
  const std::vector<NodeSolution> solved = solve_network(nodes, {{0, 1}, {1, 2}, {0, 3}});
  CHECK_FALSE((solved[1].best || solved[1].kingman || solved[1].starved));
  CHECK(solved[2].starved);
  CHECK_FALSE((solved[2].best || solved[2].kingman));
  CHECK_THAT(solved[3].kingman.value().count(), WithinRel(0.005, 1e-12));
}

TEST_CASE("An impossible route is refused by name") {
  const std::vector nodes{node(1, 1, 1ms, 0), node(0, 1, 1ms, 0)};
  CHECK_THROWS_WITH(solve_network(nodes, {{1, 0}}), mentions("1 to 0 must lead to a later node"));
  CHECK_THROWS_WITH(solve_network(nodes, {{0, 2}}), mentions("0 to 2 leads to no node"));
  CHECK_THROWS_WITH(solve_network(nodes, {{0, 1, 1.5}}), mentions("needs a share from 0 to 1"));
  CHECK_THROWS_WITH(solve_network(nodes, {{0, 1}, {0, 1}}), mentions("is given twice"));
  CHECK(solve_network({}, {}).empty());
}

}  // namespace lagline::test::network
