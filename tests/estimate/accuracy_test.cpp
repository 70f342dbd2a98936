#include "estimate/comparison.hpp"
#include "support/catch.hpp"

namespace lagline::test::accuracy {

TEST_CASE("The best estimate meets its targets on the reference rows, where the textbook does not") {
  const Comparison errors = compare_with_reference();
  REQUIRE(errors.wait.size() == 80);
  CHECK(errors.wait.quantile(0.5) <= 0.03);
  CHECK(errors.wait.quantile(0.9) <= 0.10);
  CHECK(errors.p99_lag.quantile(0.5) <= 0.05);
  CHECK(errors.p99_lag.quantile(0.9) <= 0.20);
  CHECK(errors.kingman_wait.quantile(0.5) > 0.10);
}

TEST_CASE("The estimate is near the simulation for every mechanism") {
  for (const Family& family : families()) {
    INFO(family.name);
    const Comparison errors = compare_with_simulation(family, 7, 400s, 0.8);
    CHECK(errors.wait.quantile(0.5) <= 0.25);
    CHECK(errors.mean_lag.quantile(0.5) <= 0.12);
    CHECK(errors.p99_lag.quantile(0.5) <= 0.25);
  }
}

}  // namespace lagline::test::accuracy
