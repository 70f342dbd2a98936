#include <lagline/core/histogram.hpp>

#include "support/catch.hpp"

namespace lagline::test::histogram {

TEST_CASE("A histogram's quantiles do not depend on the order of its times, or on how they were divided") {
  // The powers of 1.1 from -100 to 99, so that the nth smallest is the power n - 101.
  const int stride = GENERATE(1, 77, 199);
  Histogram all;
  Histogram rest;
  for (int each = 0; each < 200; ++each) (each < 60 ? all : rest).add(std::pow(1.1, each * stride % 200 - 100));
  all += rest;
  all += Histogram{};
  for (const int nth : {1, 50, 100, 150, 200})
    CHECK_THAT(*all.quantile(nth / 200.0), WithinRel(std::pow(1.1, nth - 101), 0.008));
}

TEST_CASE("A histogram counts times beyond its range at its ends") {
  Histogram times;
  CHECK(!times.quantile(0.5));
  for (const double seconds : {1.0, 0.0, 1e-12, 1e30}) times.add(seconds);
  CHECK(times.quantile(0.5) == 0);
  CHECK_THAT(*times.quantile(0.75), WithinRel(1, 0.008));
  CHECK_THAT(*times.quantile(1), WithinRel(0x1p32, 0.008));
}

}  // namespace lagline::test::histogram
