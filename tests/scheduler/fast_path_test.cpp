#include "support/dice.hpp"
#include "support/lines.hpp"

namespace lagline::test::fast_path {

/// Thousands of transactions on one Replicat, from nearly idle to overloaded. The table `unused` has none.
Graph draw_graph(Dice& dice) {
  const int appliers = dice.one_of({1, 2, 5, 16, 70});
  const Keys keys =
      dice.one_of<Keys>({{}, {3}, {.count = 200, .per_txn = 2}, {.count = 40, .per_txn = 5}, {100'000, Pick::zipf}});
  Workload workload{{{.table = "keyed", .rate = 100_txn_per_s, .rows = 4, .keys = keys},
                     {.table = "free", .rate = 200_txn_per_s, .rows = dice.one_of({4.0, 1.0})},
                     {.table = "unused", .rate = 0_txn_per_s}}};
  workload.streams[0].rows_scv = dice.one_of({0.0, 2.0});
  const RowRate apply{1200.0 / appliers / dice.one_of({0.2, 0.7, 1.3})};
  const Intake reads{.eofdelay = dice.one_of({0s, 0s, 1s})};
  const double scv = dice.one_of({0.0, 0.5});
  const Rows group = dice.one_of({0, 0, 0, 20});
  const Database database{.contention = dice.chance(0.2) ? 0.002 : 0};
  if (dice.chance(0.25)) {
    const Coordinated threads{.appliers = appliers, .apply = apply, .grouptransops = group, .service_scv = scv};
    return applying(workload, threads, database, reads);
  }
  const Parallel mode{.appliers = appliers,
                      .apply = apply,
                      .lookahead = dice.one_of({4, 10'000, 10'000}),
                      .dispatch = dice.chance(0.3) ? Dispatch::in_order : Dispatch::lookahead,
                      .commit_order = dice.chance(0.3) ? CommitOrder::source : CommitOrder::dependent,
                      .chunk_size = dice.one_of<Size>({off, 30_rows}),
                      .split_trans_recs = dice.one_of<TxnSize>({off, off, TxnSize{25}}),
                      .service_scv = scv,
                      .max_appliers = dice.chance(0.2) ? std::optional{80} : std::nullopt,
                      .grouptransops = group};
  return applying(workload, mode, database, reads);
}

TEST_CASE("The scheduler's short cuts give the same results as its events") {
  const auto seed = GENERATE(range(1U, end_of_seeds(1, 240)));
  CAPTURE(seed);
  Dice dice{seed};
  const Graph graph = draw_graph(dice);
  const Fault slow = SlowTable{"db", "keyed", 2, 9s, 12s};
  const Results fast = run(graph, 25s, {slow});
  // A lock on any table leaves all to the events.
  const Results by_events = run(graph, 25s, {slow, Lock{"db", "unused"}});
  CHECK(fast.worst().applied_txn == by_events.worst().applied_txn);
  CHECK_THAT(mean(fast), exactly(mean(by_events)));
  CHECK_THAT(peak(fast), exactly(peak(by_events)));
  CHECK_THAT(fast.stage("rep").busy, exactly(by_events.stage("rep").busy));
  CHECK_THAT(fast.stage("rep").mean_wait->count(), exactly(by_events.stage("rep").mean_wait->count()));
  CHECK_THAT(fast.stage("rep").peak_backlog.count(), exactly(by_events.stage("rep").peak_backlog.count()));
}

TEST_CASE("Threads that are far behind give the same results in their queues as by events") {
  const auto seed = GENERATE(range(1U, end_of_seeds(1, 60)));
  CAPTURE(seed);
  Dice dice{seed};
  const int threads = dice.one_of({2, 4, 16});
  Workload workload{{{.table = "keyed", .rate = 200_txn_per_s, .rows = 4, .keys = {50, Pick::zipf}},
                     {.table = "unused", .rate = 0_txn_per_s}}};
  workload.streams[0].rows_scv = dice.one_of({0.0, 2.0});
  if (dice.chance(0.5)) workload.batches.push_back({.table = "bulk", .rows = 200, .begin = 7s, .commit = 8s});
  const Coordinated mode{.appliers = threads,
                         .apply = RowRate{dice.one_of({900.0, 4000.0}) / threads},
                         .service_scv = dice.one_of({0.0, 0.5})};
  const Graph graph = applying(workload, mode, {}, {});
  const Fault outage{.stage = "rep", .stop = true, .start = 1s, .end = 6s};
  const auto later = dice.one_of<Fault>({SlowTable{"db", "keyed", 2, 8s, 9s},
                                         {.stage = "rep", .crash = true, .start = 8s, .end = 9s},
                                         {.stage = "rep", .corrupt = true, .reposition = 2s, .start = 8s, .end = 9s}});
  const Results queued = run(graph, 25s, {outage, later});
  const Results by_events = run(graph, 25s, {outage, later, Lock{"db", "unused"}});
  CHECK(queued.worst().applied_txn == by_events.worst().applied_txn);
  CHECK_THAT(mean(queued), exactly(mean(by_events)));
  CHECK_THAT(peak(queued), exactly(peak(by_events)));
  CHECK_THAT(queued.stage("rep").busy, exactly(by_events.stage("rep").busy));
  CHECK_THAT(queued.stage("rep").peak_backlog.count(), exactly(by_events.stage("rep").peak_backlog.count()));
}

}  // namespace lagline::test::fast_path
