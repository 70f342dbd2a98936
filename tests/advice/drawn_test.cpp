#include "checks.hpp"
#include "properties/drawn_scenarios.hpp"

namespace lagline::test::advising {

TEST_CASE("advice on a drawn scenario reproduces") {
  // Seeds that are quick. Many others draw a batch that recurs every 7 s, which takes a second or two.
  const auto seed = GENERATE(1U, 5U, 8U, 11U, 12U);
  CAPTURE(seed);
  Scenario scenario = drawn::Builder{seed, true}.scenario;
  scenario.horizon = 60s;
  checked(scenario, {.restart = 1s});
}

}  // namespace lagline::test::advising
