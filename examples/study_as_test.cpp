// A what-if study as a unit test.
#include <lagline/analysis/estimate.hpp>
#include <lagline/catch2.hpp>
#include <lagline/simulation.hpp>

using namespace lagline;
using namespace lagline::literals;
using namespace lagline::matchers;

TEST_CASE("The standby survives a ten-minute throttle") {
  Scenario scenario{.graph = Source{"pms", Stream{.rate = 200_txn_per_s, .rows = 5}} |
                             Extract{"ext", {.capture = 1800_rows_per_s}} |
                             Distribution{"wan", {.bandwidth = 2500_rows_per_s}} |
                             Replicat{"rpar", Parallel{.appliers = 4, .apply = 400_rows_per_s}} | Target{"dr"},
                    .faults = {Throttle{"wan", 600_rows_per_s, 5min, 15min}},
                    .horizon = 40min};

  CHECK_THAT(estimate(scenario), has_bottleneck("rpar") && has_mean_lag_below(50ms));
  CHECK_THAT(simulate(scenario), grows_at("wan") && peaks_below(5min) && !recovers_by(20min));

  set(scenario, "replicat.rpar.appliers=16");  // the peak stays, and the drain is shorter
  CHECK_THAT(simulate(scenario), !peaks_below(230s) && recovers_by(20min));
}
