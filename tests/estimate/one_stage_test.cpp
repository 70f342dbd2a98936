#include <lagline/stages.hpp>

#include "support/catch.hpp"

namespace lagline::test::one_stage {

auto exactly(double seconds) { return WithinRel(seconds, 1e-9); }

TEST_CASE("Sizes vary only the part of a service that they take, and a drawn factor varies all of it") {
  // Pollaczek and Khinchine: 5 ms that are exponential and 5 ms that are fixed have a mean square of 125 ms².
  const Flow flow{.rate = 50_txn_per_s, .rows = 5, .rows_scv = 1};
  Replicat replicat{"rep", Classic{.apply = 1000_rows_per_s, .commit_cost = 5ms}};
  CHECK_THAT(replicat.kingman(flow)->count(), exactly(50 * 125e-6 / (2 * 0.5)));
  replicat.service_scv = 0.5;
  CHECK_THAT(replicat.kingman(flow)->count(), exactly(1.5 * 50 * 125e-6 / (2 * 0.5)));
  CHECK_THAT(*replicat.little(flow), exactly(50 * 1.5 * 50 * 125e-6 / (2 * 0.5)));
}

TEST_CASE("A key's wait follows from how it is picked") {
  // The hottest key gets 40 transactions a second of 12.5 ms each, and as M/D/1 waits half a service.
  const Replicat replicat{"rep", Parallel{.appliers = 64, .apply = 80_rows_per_s}};
  const auto wait = [&](TxnRate rate, Keys keys) { return replicat.kingman({.rate = rate, .keys = keys})->count(); };
  CHECK_THAT(wait(160_txn_per_s, {4, Pick::uniform}), exactly(0.00625));
  // Every fourth of Poisson arrivals comes at Erlang gaps, with an scv of a quarter.
  CHECK_THAT(wait(160_txn_per_s, {4, Pick::cycle}), exactly(0.00625 / 4));
  CHECK_THAT(wait(60_txn_per_s, {2, Pick::zipf}), exactly(0.00625 * 2 / 3));
}

TEST_CASE("Appliers that scale have the most as their capacity") {
  const Replicat replicat{"rep", Parallel{.apply = 200_rows_per_s, .min_appliers = 2, .max_appliers = 20}};
  CHECK_THAT(replicat.utilization({.rate = 1000_txn_per_s}), exactly(0.25));
}

TEST_CASE("A stage alone is bound by its link, and sped by compression") {
  const Flow flow{.rate = 100_txn_per_s, .rows = 5};
  const Distribution shared{"wan", {.bandwidth = 2000_rows_per_s, .link = "line", .link_bandwidth = 1000_rows_per_s}};
  CHECK_THAT(shared.utilization(flow), exactly(0.5));
  const Distribution packed{"wan",
                            {.bandwidth = 1000_rows_per_s,
                             .compress = true,
                             .compress_ratio = 2.0,
                             .compress_rate = Throughput{5000_rows_per_s}}};
  CHECK_THAT(packed.utilization(flow), exactly(500.0 / 2000 + 500.0 / 5000));
}

}  // namespace lagline::test::one_stage
