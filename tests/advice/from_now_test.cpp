#include <algorithm>
#include <string>

#include "checks.hpp"

namespace lagline::test::advising {

/// 18,000 rows a second meet 8 appliers of 1,575, which are 14 h behind.
Scenario behind() {
  return {.graph = Source{"src", Stream{.table = "orders", .rate = 3000_txn_per_s, .rows = 6}} |
                   Extract{"ext", {.capture = 1e5_rows_per_s}} |
                   Replicat{"rep", AnyMode{Parallel{.appliers = 8, .apply = 1575_rows_per_s}}, {.backlog = 14h}} |
                   Target{"db"},
          .horizon = 600s,
          .lag_threshold = 30s};
}

/// When that catches up at `capacity` rows a second, after a restart of a minute.
double catch_up_s(double capacity) { return 60 + (14 * 3600 + 60 - 30) * 18'000 / (capacity - 18'000); }

TEST_CASE("a backlog is judged from now, as far ahead as it takes") {
  Scenario scenario = behind();
  scenario.places["replicat.rep.appliers"] = {"rep.prm", 4};
  scenario.places["replicat.rep"] = {"rep.prm", 8};
  const Advice advice = checked(scenario);
  CHECK(advice.method == Method::forecast);
  CHECK((advice.from_now && advice.losing_ground && !advice.caught_up_at));
  CHECK(advice.lag_now == 14h);
  CHECK_THAT(advice.cause, mentions("starts 14 h behind") && mentions("143%"));
  const Prospect& first = advice.advice.front();
  CHECK(first.changes == Texts{"replicat.rep.appliers=16"});
  CHECK(first.restarts == Texts{"rep"});
  CHECK_THAT(first.caught_up_at->count(), WithinRel(catch_up_s(25'200), 1e-4));
  const ParameterLine& line = first.parameter_lines.at(0);
  CHECK((line.text == "APPLY_PARALLELISM 16" && line.file == "rep.prm" && line.line == 4 && line.replaces));
  const ParameterLine& added = alone(advice.advice, "batchsql").parameter_lines.at(0);
  CHECK((added.text == "BATCHSQL" && added.line == 8 && !added.replaces));
  CHECK_THAT(advise(scenario, {.restart = 1h}).advice.front().caught_up_at->count(),
             WithinRel((1 + 15 * 2.5) * 3600, 1e-3));
}

TEST_CASE("more appliers at several Targets have one caveat for all") {
  Scenario scenario = behind();
  scenario.graph.add(Replicat{"twin", Parallel{.appliers = 8, .apply = 1575_rows_per_s}, {.backlog = 14h}} |
                     Target{"copy"});
  scenario.graph.connect(scenario.graph.stage(scenario.graph.inputs(scenario.graph.index("rep")).front()).name(),
                         "twin");
  const Advice advice = advise(scenario);
  const Prospect& entry = alone(advice.advice, "appliers=16");
  REQUIRE(entry.caveats.size() == 1);
  CHECK_THAT(entry.caveats[0].caught_up_at->count(), WithinRel(catch_up_s(12 * 1575), 1e-3));
}

TEST_CASE("more appliers say what they assume, and what they give if they scale poorly") {
  const Prospect first = advise(behind()).advice.front();
  CHECK(std::ranges::count(first.assumptions, "target.db.contention", &Assumption::setting) == 1);
  CHECK(std::ranges::count(first.assumptions, "source.*.streams.*.keys.count", &Assumption::setting) == 1);
  // Eight more that each do half as much are four more.
  CHECK_THAT(first.caveats.at(0).caught_up_at->count(), WithinRel(catch_up_s(12 * 1575), 1e-3));
  CHECK_THAT(first.caveats[0].check, mentions("STATS REPLICAT"));
  CHECK(first.caught_up_between->latest > 0.999 * *first.caveats[0].caught_up_at);
  const Advice measured = advise(with(behind(), {"target.db.cores=64", "source.src.streams.0.keys.count=1e9"}));
  CHECK(measured.advice.front().assumptions.empty());
  CHECK(measured.advice.front().caveats.empty());
}

TEST_CASE("an assumed gain, and a division of tables with assumed rates, each have a caveat") {
  Scenario scenario = with(behind(), {"source.src.streams.0.rate=1500txn/s"});
  std::vector<Stream>& streams = scenario.graph[Node<Source<>>{"src"}].streams;
  streams.push_back({.table = "lines", .rate = 1500_txn_per_s, .rows = 6});
  scenario.assumed = {"source.src.streams.0.rate"};
  const Advice advice = advise(scenario);
  // A gain of 0.75 in place of 3.
  CHECK_THAT(alone(advice.advice, "batchsql").caveats.at(0).caught_up_at->count(),
             WithinRel(catch_up_s(1.75 * 12'600), 1e-4));
  // 75% of the load is 13,500 rows a second, for a Replicat that passes 12,600.
  const Caveat uneven = alone(advice.advice, "2 Replicats, by table").caveats.back();
  CHECK_THAT(uneven.premise, mentions("75%"));
  CHECK_FALSE(uneven.caught_up_at);
  CHECK(advise(with(behind(), {"replicat.rep.batchsql.gain=3", "target.db.cores=8"})).advice.front().caveats.empty());
}

TEST_CASE("a thin margin is not enough where the capacity is uncertain") {
  // 16 appliers of 1,300 pass 116% of the load.
  const Scenario slower = with(behind(), {"replicat.rep.apply=1300rows/s"});
  CHECK(sets(advise(slower).advice.front(), "appliers=16"));
  CHECK(sets(advise(slower, {.capacity_error = 0.1}).advice.front(), "appliers=24"));
}

TEST_CASE("a catch-up in a quiet hour is no cure while a stage is overloaded") {
  const Advice advice =
      checked(with(behind(), {"extract.ext.capture=17000rows/s", "source.src.streams.0.daily.swing=0.5"}));
  CHECK(sets(advice.advice.front(), "capture=34000rows/s"));
}

TEST_CASE("a deadline gets the least change that meets it") {
  // 14 appliers take 62 h, 15 take 45 h, 16 take 35 h, 18 take 24.4 h and 19 take 21 h.
  const auto [deadline, count] = GENERATE(table<Duration, std::string>({{48h, "15"}, {24h, "19"}}));
  const Advice advice = checked(behind(), {.deadline = deadline});
  CHECK(advice.advice.front().changes == Texts{"replicat.rep.appliers=" + count});
  CHECK(advice.advice.front().caught_up_at <= deadline);
}

TEST_CASE("a deadline can be a time by the clock") {
  const AdviceOptions options{.deadline_at = clock_time("2025-03-13 03:10")};
  CHECK(advise(with(behind(), {"starts_at=2025-03-11T03:10:00"}), options).deadline == 48h);
  CHECK_THROWS_WITH(advise(behind(), options), mentions("no starts_at"));
  CHECK_THROWS_WITH(advise(with(behind(), {"starts_at=2026-01-01T00:00:00"}), options), mentions("after the start"));
}

TEST_CASE("never means never, and not beyond the horizon") {
  // 12 appliers pass 18,900 rows a second: 14 h × 20.
  CHECK_THAT(advise(with(behind(), {"replicat.rep.appliers=12"})).caught_up_at->count(), WithinRel(280.0 * 3600, 1e-3));
  const Advice capped = checked(with(behind(), {"target.db.cores=10"}));
  CHECK_FALSE(alone(capped.no_effect, "rep.appliers=").caught_up_at);
  CHECK_THAT(capped.more_appliers, mentions("never catches up"));
}

TEST_CASE("a rival explanation under which an entry fails is among its assumptions") {
  const Explanation full{
      Explanation::Kind::target_limit, "rep", "the target is at its limit", "Look at its load", {"target.db.cores=8"}};
  const Advice advice = advise(behind(), {.rivals = {full}, .capacity_error = 0.01});
  const Prospect& first = advice.advice.front();
  CHECK(first.caveats.back().premise == full.cause);
  CHECK_FALSE(first.caveats.back().caught_up_at);
  CHECK(first.assumptions.back().setting == "target.db.cores");
  CHECK_THAT(first.caught_up_between->earliest.count(), WithinRel(catch_up_s(1.02 * 25'200), 0.005));
  CHECK_FALSE(first.caught_up_between->latest);
}

TEST_CASE("a process that is down must be started, and remedies stack until it catches up") {
  const Advice advice = checked(struck(behind(), Stop{"rep"}));
  CHECK_THAT(advice.cause, mentions("the outage of rep has no end"));
  const Prospect& first = advice.advice.front();
  CHECK(first.changes == Texts{"fault.0.end=60s", "replicat.rep.appliers=16"});
  CHECK_THAT(lines_of(first), mentions("START REPLICAT rep"));
  CHECK_THAT(first.caught_up_at->count(), WithinRel(catch_up_s(25'200), 1e-4));
}

TEST_CASE("a limit upstream of the backlog is lifted too") {
  const Advice advice = checked(with(behind(), {"extract.ext.capture=17000rows/s"}));
  CHECK(advice.advice.front().changes == Texts{"replicat.rep.appliers=16", "extract.ext.capture=34000rows/s"});
}

TEST_CASE("a deferral is not counted as lag to catch up") {
  const Advice advice = checked(with(behind(), {"replicat.rep.defer=10h"}));
  CHECK(advice.deferred == 10h);
  // 4 h at 0.4 s a second.
  CHECK_THAT(advice.advice.front().caught_up_at->count(), WithinRel(10.0 * 3600, 0.01));
}

TEST_CASE("a small backlog is simulated, and can only be drained faster") {
  const Advice advice = checked(small({"replicat.rep.backlog=100s"}), {.restart = 0s});
  CHECK(advice.method == Method::simulation);
  CHECK_THAT(advice.caught_up_at->count(), WithinRel(95 / 0.6, 0.01));
  CHECK_THAT(advice.advice.front().caught_up_at->count(), WithinRel(95 / 2.2, 0.01));
  CHECK(advise(small({"replicat.rep.backlog=100s"}), {.method = Method::forecast}).simulations == 0);
}

}  // namespace lagline::test::advising
