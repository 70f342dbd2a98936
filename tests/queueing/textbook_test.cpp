#include <limits>

#include <lagline/queueing/erlang.hpp>
#include <lagline/queueing/kingman.hpp>
#include <lagline/queueing/little.hpp>
#include <lagline/queueing/variability.hpp>

#include "queueing/exact_rows.hpp"
#include "support/catch.hpp"

namespace lagline::test::textbook {

using namespace queueing;

TEST_CASE("Erlang's formulas give the fractions worked by hand") {
  CHECK_THAT(erlang_b(1, 1), WithinRel(1.0 / 2, 1e-12));
  CHECK_THAT(erlang_b(3, 2), WithinRel(4.0 / 19, 1e-12));
  CHECK_THAT(erlang_c(3, 2), WithinRel(4.0 / 9, 1e-12));
  CHECK(erlang_b(4, 0) == 0);
  CHECK(erlang_c(4, 4) == 1);
  CHECK(erlang_c(10'000, 1) == 0);
}

TEST_CASE("Kingman's wait, Erlang's chance and Little's law are exact for one queue with Poisson arrivals") {
  int checked = 0;
  for (const ExactRow& row : exact_rows()) {
    if (row.nodes.size() > 1) continue;
    INFO(row.id);
    const ExactRow::Node& node = row.nodes.front();
    const TxnRate rate{row.rate};
    const queueing::Queue queue{rate, 1, Duration{node.service}, node.service_scv, node.servers};
    CHECK_THAT(queueing::utilization(queue), WithinRel(node.utilization, 1e-9));
    CHECK_THAT(erlang_c(node.servers, row.rate * node.service), WithinRel(node.wait_chance, 1e-9));
    CHECK_THAT(kingman_wait(queue).value().count(), WithinRel(node.wait, 1e-9));
    CHECK_THAT(little_count(rate, Duration{row.mean_wait}), WithinRel(row.in_queue, 1e-9));
    CHECK_THAT(little_time(rate, row.in_system).count(), WithinRel(row.mean_lag, 1e-9));
    CHECK_THAT(little_rate(row.in_system, Duration{row.mean_lag}).count(), WithinRel(row.rate, 1e-9));
    ++checked;
  }
  CHECK(checked == 34);
}

TEST_CASE("Kingman's wait grows with the variability of both gaps and service") {
  CHECK_THAT(kingman_wait({80_txn_per_s, 4, 10ms, 0.5})->count(), WithinRel(0.01 * 4 * 2.25, 1e-12));
  CHECK(kingman_wait({80_txn_per_s, 0, 10ms, 0}) == 0s);
}

TEST_CASE("A full queue has no wait, and an empty one waits for nothing") {
  CHECK_FALSE(kingman_wait({100_txn_per_s, 1, 10ms}));
  CHECK_FALSE(kingman_wait({TxnRate{49}, 1, Duration{1.0 / 49}}));
  CHECK_FALSE(kingman_wait({1_txn_per_s, 1, off}));
  CHECK(kingman_wait({0_txn_per_s, 1, off}) == 0s);
  CHECK(little_time(0_txn_per_s, 0) == 0s);
}

TEST_CASE("An impossible queue is refused by name") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_WITH(kingman_wait({}), mentions("queue.arrivals"));
  CHECK_THROWS_WITH(kingman_wait({1_txn_per_s, nan, 1ms}), mentions("queue.arrival_scv"));
  CHECK_THROWS_WITH(kingman_wait({1_txn_per_s, 1, -1ms}), mentions("queue.service:"));
  CHECK_THROWS_WITH(kingman_wait({1_txn_per_s, 1, 1ms, -1}), mentions("queue.service_scv"));
  CHECK_THROWS_WITH(kingman_wait({1_txn_per_s, 1, 1ms, 0, 0}), mentions("queue.servers"));
}

TEST_CASE("Flows part and join by Whitt's rules") {
  CHECK_THAT(split_scv(0, 0.25), WithinRel(0.75, 1e-12));
  CHECK_THAT(departure_scv({50_txn_per_s, 3, 40ms, 0, 4}), WithinRel(1 + 0.75 * 2 - 0.25 / 2, 1e-12));
  Merge two;
  two.add(10, 0);
  two.add(10, 0);
  CHECK_THAT(two.scv(0.5), WithinRel(0.5, 1e-12));
  CHECK(two.scv(1) == 0);
}

}  // namespace lagline::test::textbook
