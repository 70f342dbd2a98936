#include "properties/same_figures.hpp"
#include "support/dice.hpp"
#include "support/lines.hpp"

namespace lagline::test::shared_target {

template <class Mode>
void add_site(Graph& graph, int site, Workload workload, Mode mode, Intake reads = {}) {
  const std::string id = std::to_string(site);
  graph.add(Source{"s" + id, std::move(workload)} | instant_extract(("e" + id).c_str()) |
            Replicat{"r" + id, std::move(mode), std::move(reads)});
  graph.connect("r" + id, "db");
}

/// Sites of every kind, on cores that run out never, now and then, or all the time.
Scenario draw_hub(std::uint64_t seed, double contention) {
  Dice dice{seed};
  const int sites = dice.whole(2, 9);
  Scenario scenario{.horizon = 30s, .seed = seed};
  scenario.graph.add(Target{"db", {.cores = std::ceil(sites * dice.between(0.3, 1.6)), .contention = contention}});
  for (int site = 0; site < sites; ++site) {
    // Even arrivals and sizes give ties, which the least difference in rounding would decide otherwise.
    Stream stream = even(dice.one_of({20.0, 40.0}), 4);
    if (dice.chance(0.7)) stream.arrivals = Arrivals::poisson;
    stream.rows_scv = dice.one_of({0.0, 0.0, 1.0});
    stream.keys = dice.one_of<Keys>({{}, {3}, {.count = 50, .per_txn = 2}});
    const Intake reads{.eofdelay = dice.chance(0.1) ? 0.5s : 0s};
    const Rows group = dice.one_of({0, 0, 20});
    if (dice.chance(0.2)) {
      add_site(scenario.graph, site, {{stream}},
               Coordinated{.appliers = 3, .apply = 320_rows_per_s, .grouptransops = group}, reads);
    } else {
      const Parallel mode{.appliers = dice.whole(1, 5),
                          .apply = 320_rows_per_s,
                          .commit_order = dice.chance(0.2) ? CommitOrder::source : CommitOrder::dependent,
                          .split_trans_recs = dice.chance(0.1) ? TxnSize{3} : off,
                          .grouptransops = group};
      add_site(scenario.graph, site, {{stream}}, mode, reads);
    }
  }
  if (dice.chance(0.5)) scenario.faults.push_back(Stop{dice.one_of({"db", "r0", "e1"}), 8s, 9s});
  return scenario;
}

TEST_CASE("Replicats that are tried apart give the same results as on their shared clock, at any step size") {
  const auto seed = GENERATE(range(1U, end_of_seeds(1, 100)));
  CAPTURE(seed);
  // Any contention keeps them on the shared clock, and this is too little to change a speed.
  Simulator together{draw_hub(seed, 1e-30)};
  Simulator apart{draw_hub(seed, 0)};
  Simulator in_steps = apart;
  together.run_to(30s);
  apart.run_to(30s);
  for (Dice dice{seed}; in_steps.now() < 30s;)
    in_steps.run_to(std::min<Duration>(30s, in_steps.now() + Duration{dice.one_of({0.0, 0.01, 0.3, 2.0})}));
  expect_alike(apart.snapshot(), together.snapshot());
  expect_alike(in_steps.snapshot(), together.snapshot());
}

TEST_CASE("A long transaction stays late by the time that it lost while the cores were short") {
  // Three jobs share two cores from 1 s to 2.5 s, which costs each half a second. Later, two at most are at work.
  const Parallel mode{.apply = 100_rows_per_s};
  Stream later = even(0);
  later.steps = {{5s, 50_txn_per_s}};
  Graph graph;
  graph.add(Target{"db", {.cores = 2}});
  add_site(graph, 0, listed({{0s, 10'000, "t"}}), mode);
  add_site(graph, 1, listed({{1s, 100, "t"}, {1s, 100, "t"}}), mode);
  add_site(graph, 2, {{later}}, mode);
  const Results results = run(graph, 200s);
  CHECK_THAT(results.stage("r0").peak_stay.count(), exactly(100.5));
  CHECK_THAT(results.stage("r1").peak_stay.count(), exactly(1.5));
  CHECK_THAT(results.stage("r2").peak_stay.count(), exactly(0.01));
}

TEST_CASE("Of transactions that finish together on a contended Target, the oldest commits first") {
  const int sites = GENERATE(1, 3);
  Graph graph;
  graph.add(Target{"db", {.contention = 0.1}});
  for (int site = 0; site < sites; ++site)
    add_site(graph, site, at_once(60, 1), Parallel{.appliers = 5, .apply = 100_rows_per_s});
  std::vector<std::uint64_t> numbers;
  const auto note = [&](const Applied& txn) {
    if (txn.source == "s0") numbers.push_back(txn.number);
  };
  simulate({.graph = graph, .horizon = 10s}, {.on_applied = note});
  CHECK(numbers.size() == 60);
  CHECK(std::ranges::is_sorted(numbers));
}

TEST_CASE("Many Replicats on few cores share them as one processor-sharing queue") {
  // 40 sites load one core to 60%. With an applier for each transaction, the mean stay is service / (1 - load).
  Graph graph;
  graph.add(Target{"db", {.cores = 1}});
  for (int site = 0; site < 40; ++site)
    add_site(graph, site, {{Stream{.rate = 1.5_txn_per_s}}}, Parallel{.appliers = 20, .apply = 100_rows_per_s});
  CHECK_THAT(mean(run(graph, 3000s)), WithinRel(0.01 / (1 - 0.6), 0.03));
}

TEST_CASE("Cores that seldom run out delay transactions as Erlang's C formula says") {
  // Processor sharing on c cores has the mean stay of M/M/c. With a load of 2 on 6 cores, C is 2/111.
  Graph graph;
  graph.add(Target{"db", {.cores = 6}});
  for (int site = 0; site < 2; ++site)
    add_site(graph, site, {{Stream{.rate = 100_txn_per_s}}}, Parallel{.appliers = 30, .apply = 100_rows_per_s});
  CHECK_THAT(mean(run(graph, 2000s)) - 0.01, WithinRel(2.0 / 111 * 0.01 / (6 - 2), 0.1));
}

}  // namespace lagline::test::shared_target
