#include <cmath>

#include <lagline/queueing/distribution.hpp>
#include <lagline/queueing/series.hpp>

#include "support/catch.hpp"

namespace lagline::test::distribution {

using namespace queueing;

TEST_CASE("The lag of M/M/1 is exponential") {
  const double load = GENERATE(0.1, 0.5, 0.9);
  LagDistribution lag;
  lag.add(1, Cumulants::gamma(load, 1), best_wait({1_txn_per_s, 1, Duration{load}, 1}).value());
  const double mean = load / (1 - load);
  CHECK_THAT(lag.mean().count(), WithinRel(mean, 1e-12));
  for (const double share : {0.5, 0.9, 0.99, 0.999}) {
    CAPTURE(load, share);
    CHECK_THAT(lag.quantile(share).count(), WithinRel(-mean * std::log(1 - share), 0.025));
  }
}

TEST_CASE("Constant times are their own quantiles") {
  LagDistribution lag;
  lag.add(98, {0.25});
  LagDistribution rare;
  rare.add(2, {7});
  lag.add(rare);
  CHECK(lag.quantile(0.5) == 0.25s);
  CHECK(lag.quantile(0.99) == 7s);
  CHECK_THAT(lag.chance_above(1s), WithinRel(0.02, 1e-12));
}

TEST_CASE("Those who do not wait take their service alone") {
  LagDistribution lag;
  lag.add(1, {1}, {.mean = 0.5s, .chance = 0.1, .tail = 5s});
  CHECK(lag.quantile(0.85) == 1s);
  CHECK_THAT(lag.quantile(0.99).count(), WithinRel(1 + 5 * std::log(10), 0.01));
}

TEST_CASE("Waits add and blend by their moments") {
  const Wait a{1s, 0.5, 2s};
  const Wait b{3s, 0.5, 6s};
  const Wait sum = a + b;
  CHECK_THAT(2 * sum.mean.count() * sum.tail.count(), WithinRel(4 + 36 + 2 * 3.0, 1e-12));
  CHECK(sum.chance == 0.75);
  const Wait blend = either(a.for_share(0.5), b.for_share(0.5));
  CHECK_THAT(2 * blend.mean.count() * blend.tail.count(), WithinRel((4 + 36) / 2.0, 1e-12));
}

TEST_CASE("A quantile must be a share") {
  for (const double share : {0.0, 1.0, 99.0, std::nan("")}) {
    CHECK_THROWS_WITH(LagDistribution{}.quantile(share), mentions("quantile: must be above 0 and below 1"));
  }
  CHECK(LagDistribution{}.quantile(0.5) == 0s);
}

}  // namespace lagline::test::distribution
