// Figures on which two independent implementations of the model's rules agree. See docs/validation.md.
#include "support/catch.hpp"
#include "support/study.hpp"

namespace lagline::test::reference {

using namespace study;

void expect(const Scenario& scenario, double peak, std::optional<double> recovered, const std::string& cause) {
  const Results results = simulate(scenario);
  const TargetFigures& target = results.target("dr");
  CHECK_THAT(target.peak_lag.count(), WithinRel(peak, 0.005));
  REQUIRE(target.recovered_at.has_value() == recovered.has_value());
  if (recovered) CHECK_THAT(target.recovered_at->count(), WithinRel(*recovered, 0.005));
  CHECK(results.growing_queue == cause);
}

TEST_CASE("Barriers give the same peak with 4 appliers as with 16") {
  expect(large_transactions(4), 823.3, std::nullopt, "rpar");
  expect(large_transactions(16), 823.3, 1574.9, "rpar");
  CHECK_THAT(simulate(large_transactions(4)).stage("ext").peak_backlog.count(), WithinRel(60000, 0.005));
  CHECK_THAT(simulate(large_transactions(16), {.from = 300s, .to = 900s}).stage("rpar").busy, WithinRel(0.102, 0.005));
}

TEST_CASE("Splitting large transactions lowers the peak") {
  expect(large_transactions(4, 10000), 273.3, 1287.3, "rpar");
  expect(large_transactions(16, 10000), 178.3, 852.3, "wan");
}

TEST_CASE("Healthy hot keys cause no lag") {
  const Results results = simulate(hot_keys(4));
  CHECK_THAT(results.target("dr").peak_lag.count(), WithinAbs(0.02, 0.005));
  CHECK(results.target("dr").recovered_at == 0s);
  CHECK_FALSE(results.lagged());
}

TEST_CASE("Behind an unusable index, 64 appliers do no better than 16") {
  expect(unusable_index(4), 257.2, 1320.3, "rpar");
  expect(unusable_index(16), 120.1, 916.4, "rpar");
  expect(unusable_index(64), 120.1, 916.4, "rpar");
}

TEST_CASE("Under a network throttle, appliers change the drain and not the peak") {
  expect(network_throttle(4), 240.0, 1291.7, "wan");
  expect(network_throttle(16), 240.0, 1056.7, "wan");
}

}  // namespace lagline::test::reference
