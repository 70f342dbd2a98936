// The loop of a monitoring daemon: poll, diagnose, and speak up when the verdict changes. A simulated pipeline, whose
// network is throttled for twenty minutes, stands in for GoldenGate.
#include <iostream>
#include <optional>
#include <tuple>

#include <lagline/analysis/monitor.hpp>
#include <lagline/analysis/observe.hpp>
#include <lagline/core/literals.hpp>
#include <lagline/io/diagnosis_text.hpp>
#include <lagline/stages.hpp>

using namespace lagline;
using namespace lagline::literals;

int main() {
  Simulator pipeline{
      Source{"pms", {.streams = {{.table = "booking", .rate = 200_txn_per_s, .rows = 5}}, .heartbeat = 60s}} |
      Extract{"ext", {.capture = 1800_rows_per_s}} | Distribution{"wan", {.bandwidth = 2500_rows_per_s}} |
      Replicat{"rpar", Parallel{.appliers = 8, .apply = 400_rows_per_s}} | Target{"dr"}};
  pipeline.inject(Throttle{"wan", 400_rows_per_s, 5min, 25min});
  // A real daemon sleeps here, and then fills in the readings from REST calls and a query of GG_LAG.
  const auto poll = [&] {
    pipeline.step(30s);
    return observe(pipeline);
  };

  // [loop]
  Monitor monitor;
  Diagnosis told;
  const auto gist = [](const Diagnosis& d) { return std::tuple{d.health, d.stage, d.catch_up.has_value()}; };
  const auto watch = [&] {
    monitor.add(poll());
    const Diagnosis verdict = monitor.diagnosis();
    if (gist(verdict) != gist(told)) std::cout << io::verdict_sentence(verdict) << '\n';
    told = verdict;
  };
  // [/loop]

  while (pipeline.now() < 29min) watch();
  // 720 s of backlog drains at 2500 / 1000 - 1 = 1.5 s each second, so it is gone at 33 min.
  const bool foreseen = told.stage == "wan" && told.catch_up && abs(*told.catch_up - 4min) < 24s;
  while (pipeline.now() < 40min) watch();
  return foreseen && told.health == Health::healthy ? 0 : 1;
}
