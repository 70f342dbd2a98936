#include <lagline/analysis/monitor.hpp>
#include <lagline/analysis/observe.hpp>
#include <lagline/stages.hpp>

#include "support/catch.hpp"

namespace lagline::test::observing {

/// 100 rows a second, through two relays.
Simulator pipeline(Parallel appliers = {.appliers = 2, .apply = 200_rows_per_s}) {
  const Stream stream{.table = "t", .rate = 20_txn_per_s, .rows = 5, .arrivals = Arrivals::even};
  return Simulator{Source{"src", {.streams = {stream}, .heartbeat = 60s}} |
                   Extract{"one", {.capture = 500_rows_per_s}} | Pump{"two", {.read = 500_rows_per_s}} |
                   Distribution{"three", {.bandwidth = 500_rows_per_s}} | Replicat{"four", appliers} | Target{"dst"}};
}

TEST_CASE("A simulated pipeline shows its processes, its counts and its heartbeat path") {
  Simulator simulator = pipeline();
  simulator.step(130s);
  const Observations seen = observe(simulator);
  REQUIRE(seen.processes.size() == 4);
  CHECK(seen.processes[2].role == ProcessRole::pump);
  CHECK_THAT(seen.work.at(3).total->count(), WithinAbs(13000, 20));
  CHECK(seen.heartbeats.at(1).path_name() == "one ==> two ==> three ==> four");
  CHECK_THAT(seen.heartbeats.at(1).staleness().count(), WithinAbs(10, 1e-6));
  CHECK(diagnose(seen).health == Health::healthy);
}

TEST_CASE("Trails order simulated processes where no heartbeat is seen") {
  Simulator simulator = pipeline();
  simulator.inject(Throttle{"three", 50_rows_per_s});
  simulator.step(600s);
  const Diagnosis verdict = diagnose({observe(simulator).processes});
  CHECK(verdict.stage == "three");
  CHECK_THAT(verdict.staleness->count(), WithinAbs(300, 10));
  CHECK(std::ranges::none_of(verdict.processes, &DiagnosedProcess::link_guessed));
}

TEST_CASE("Database time tells a Replicat that reads slowly from one that applies slowly") {
  const auto cause_with = [](Parallel appliers) {
    Simulator simulator = pipeline(appliers);
    const Snapshot start = simulator.snapshot();
    CHECK_THROWS_WITH(observe(simulator, start), mentions("earlier"));
    simulator.step(600s);
    return diagnose(observe(simulator, start)).cause;
  };
  CHECK(cause_with({.appliers = 2, .apply = 25_rows_per_s}) == QueueCause::backlog);
  CHECK(cause_with({.appliers = 2, .apply = 500_rows_per_s, .read = 20_rows_per_s}) == QueueCause::not_apply);
}

TEST_CASE("A simulated hang is seen as one") {
  Simulator simulator = pipeline();
  simulator.inject(Throttle{"four", 0_rows_per_s, 100s});
  Monitor monitor;
  for (int poll = 0; poll < 5; ++poll) {
    simulator.step(60s);
    monitor.add(observe(simulator));
  }
  CHECK(monitor.diagnosis().stage == "four");
  CHECK(monitor.diagnosis().cause == QueueCause::hung);
}

}  // namespace lagline::test::observing
