// A forecast economises where there are hundreds of paths or threads. That must keep its figures.
#include <cmath>
#include <numbers>
#include <string>

#include <lagline/simulation/simulate.hpp>

#include "forecasting.hpp"

namespace lagline::test::forecasts {

/// Sites that each write 100 rows a second, through a Replicat of their own, into one Target.
Scenario sites_into(const Database& database, int count) {
  Scenario scenario{.horizon = 24h};
  scenario.graph.add(Target{"db", database});
  for (int site = 0; site < count; ++site) {
    const std::string number = std::to_string(site);
    scenario.graph.add(Source{"s" + number, {.streams = {{.rate = 100_txn_per_s}}}} |
                       Extract{"e" + number, {.capture = off}} |
                       Distribution{"d" + number, {.bandwidth = off, .latency = Duration{0.01 * site}}} |
                       Replicat{"r" + number, Classic{.apply = 400_rows_per_s}});
    scenario.graph.connect("r" + number, "db");
  }
  return scenario;
}

TEST_CASE("A backlog drains on the cores that many other Replicats leave it") {
  // 40 others take 10 cores, and 15 once their load has risen by half. So r0 has a whole core for the first hour, in
  // which it gains 3 h, and then half of one, and gains an hour an hour.
  Scenario scenario = with(sites_into({.cores = 15.5}, 41), {"replicat.r0.backlog=5h"});
  for (int site = 1; site <= 40; ++site)
    scenario.graph[Node<Source<>>{"s" + std::to_string(site)}].streams[0].steps = {{1h, 150_txn_per_s}};
  const Forecast ahead = forecast(scenario);
  CHECK_THAT(ahead.path("r0").caught_up_at.value().count(), WithinAbs(3 * 3600 - 5, 3));
  CHECK(ahead.path("r40").peak_lag < 1s);
}

TEST_CASE("Daily cycles that are averaged over longer steps reach back over a backlog") {
  const Scenario scenario =
      with(sites_into({}, 60), {"source.*.streams.0.daily.swing=0.5", "replicat.r0.backlog=6h", "horizon=7d"});
  // The cycle peaks at noon, so the six hours before midnight write less than their mean.
  const double rows = 100 * 3600 * (6 - 0.5 * 12 / std::numbers::pi);
  const Forecast ahead = forecast(scenario);
  CHECK_THAT(ahead.stage("r0").peak_backlog.count(), WithinRel(rows, 1e-4));
  CHECK(ahead.approximations.empty());
}

TEST_CASE("Hundreds of batch windows hold work for as long as one does") {
  const Scenario scenario = with(sites_into({}, 100), {"replicat.*.batch_window=2min"});
  // A window's rows take 30 s to apply, and commit together.
  const Forecast ahead = forecast(scenario);
  CHECK_THAT(ahead.path("r0").peak_lag.count(), about(120 + 30));
  CHECK_THAT(ahead.path("r0").mean_lag.value().count(), about(60 + 30));
}

TEST_CASE("Many threads with nearly equal loads catch up when the busiest does") {
  const Workload workload{.streams = {{.rate = 200_txn_per_s, .keys = {100'000, Pick::zipf, 0.6}}}};
  const Scenario scenario =
      applying(workload, Coordinated{.appliers = 40, .apply = 15_rows_per_s}, {Stop{"rep", 0s, 1000s}});
  CHECK_THAT(recovery(scenario), WithinRel(simulate(scenario).worst().caught_up_at.value().count(), 0.03));
}

}  // namespace lagline::test::forecasts
