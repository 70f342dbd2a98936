#include "support/lines.hpp"

namespace lagline::test::operators {

Graph two_hops(Duration heartbeat) {
  return Source{"src", {.streams = {even(1)}, .heartbeat = heartbeat}} | Extract{"ext", {.capture = 10_rows_per_s}} |
         Pump{"pmp", {.read = 5_rows_per_s}} | Distribution{"wan", {.bandwidth = 5_rows_per_s, .latency = 2s}} |
         Replicat{"rep", Classic{.apply = 4_rows_per_s}} | Target{"db"};
}

TEST_CASE("A heartbeat is stamped at each hop, and a later pump overwrites the routing stamp") {
  Simulator simulator{two_hops(60.5s)};
  simulator.run_to(70s);
  const HeartbeatStamps beat = simulator.path("rep").heartbeats.at(0);
  CHECK(beat.source == "src");
  CHECK(beat.written == 60.5s);
  CHECK_THAT(beat.captured->count(), exactly(60.6));
  CHECK_THAT(beat.routed->count(), exactly(61.0));
  CHECK_THAT(beat.read.count(), exactly(63.0));
  CHECK_THAT(beat.received.count(), exactly(63.25));
  CHECK_THAT(simulator.target("db").heartbeat_lag->count(), exactly(2.75));
  CHECK_THAT(simulator.target("db").heartbeat_age->count(), exactly(70 - 60.5));
  CHECK(simulator.target("db").applied_txn == 68);
}

TEST_CASE("A heartbeat's age counts from the Source's stamp, so it is the staleness and includes the lag") {
  const Workload workload{.streams = {even(1)}, .heartbeat = 60s};
  Simulator deferred{applying(workload, Classic{.apply = off, .defer = 1h})};
  deferred.run_to(2h + 10s);
  CHECK(deferred.target("db").heartbeat_lag == 3600s);
  CHECK(deferred.target("db").heartbeat_age == 3610s);
  CHECK(deferred.target("db").peak_heartbeat_age == 3660s);

  // Behind a starting backlog, the table holds the last heartbeat from before it.
  const Simulator behind{applying(workload, Classic{.apply = 2_rows_per_s}, {}, {.backlog = 1h + 10s})};
  CHECK(behind.target("db").heartbeat_age == 1h + 60s);
}

TEST_CASE("A starved Replicat looks healthy while the heartbeat ages") {
  Simulator simulator{two_hops(60.5s)};
  simulator.inject(Stop{"pmp", 99.9s});
  simulator.run_to(705s);
  const OperatorView idle = simulator.stage("rep").shown;
  CHECK(simulator.lag("db") == 605s);
  CHECK(idle.at_eof);
  CHECK(idle.lag_at_checkpoint == 0s);
  CHECK(idle.time_since_checkpoint == 5s);
  CHECK_THAT(idle.reported_lag->count(), exactly(2.75));
  CHECK_THAT(simulator.target("db").peak_heartbeat_age->count(), exactly(705 - 60.5));
  CHECK(simulator.stage("pmp").status == ProcessStatus::stopped);
  CHECK_THAT(simulator.stage("pmp").shown.time_since_checkpoint.count(), WithinAbs(605, 10.1));
  CHECK(simulator.target("db").split[Queue::distribution] == 605s);
}

TEST_CASE("A stopped process writes no checkpoint, even with nothing to read") {
  Simulator simulator{applying(at_once(1, 1), Classic{.apply = off})};
  simulator.inject(Stop{"rep", 25s});
  simulator.run_to(100s);
  CHECK(simulator.stage("rep").shown.time_since_checkpoint == 80s);
}

TEST_CASE("Inside one long transaction the lag freezes and the checkpoint ages") {
  Simulator simulator{applying(listed({{0s, 30}, {1s, 1e6}}), Classic{.apply = 10_rows_per_s})};
  simulator.run_to(1h);
  CHECK(simulator.stage("rep").shown.lag_at_checkpoint == 3s);
  CHECK(simulator.stage("rep").shown.time_since_checkpoint == 3597s);
}

TEST_CASE("Lag splits by where it built up") {
  Simulator simulator{two_hops(off)};
  simulator.inject(Stop{"rep", 9.99s});
  simulator.inject(Stop{"wan", 29.99s});
  simulator.inject(Stop{"ext", 59.99s});
  simulator.run_to(100s);
  const LagSplit split = simulator.target("db").split;
  CHECK(split[Queue::redo] == 40s);
  CHECK(split[Queue::distribution] == 30s);
  CHECK(split[Queue::apply] == 22s);
  CHECK(split.by_stage.at(2).stage == "wan");
  CHECK(split.by_stage.at(2).lag == 30s);
}

std::uint64_t conflicts(const std::vector<Recorded>& east, const std::vector<Recorded>& west) {
  Graph graph;
  for (const auto& [from, to, txns] : {std::tuple{"east", "west", east}, std::tuple{"west", "east", west}}) {
    const std::string id = from;
    graph.add(Source{id, trace_of(txns)} | Extract{"ext_" + id, {.capture = off, .latency = 2s}} |
              Replicat{"rep_" + id, Classic{.apply = off}} | Target{std::string{"db_"} + to, {.site = to}});
  }
  return run(graph, 99s).conflicts;
}

TEST_CASE("Two sites conflict if each commits on a key before the other's change arrives") {
  CHECK(conflicts({{10s, 1, "t", 1}}, {{11.9s, 1, "t", 1}}) == 1);
  CHECK(conflicts({{10s, 1, "t", 1}}, {{8.1s, 1, "t", 1}, {11s, 1, "t", 1}}) == 2);
  CHECK(conflicts({{10s, 1, "t", 1}}, {{12s, 1, "t", 1}}) == 0);
  CHECK(conflicts({{10s, 1, "t", 1}}, {{11s, 1, "t", 2}, {11s, 1, "other", 1}, {11s, 1, "t"}}) == 0);
}

TEST_CASE("Going back in a merged trail counts from the newest commit that was read") {
  // The trail ends with the commits of 9 s, 10 s and, late, 2 s. Going back 3 s from 10 s leaves out that of 7 s.
  std::vector<Recorded> each_second;
  for (int second = 1; second <= 10; ++second) each_second.push_back({Duration{second}, 1, "t"});
  Graph graph = applying(listed(each_second), Classic{.apply = off}, {}, {.retain = 3s});
  graph.add(Source{"far_src", listed({{2s, 1, "u"}})} | instant_extract("far_ext") |
            Distribution{"wan", {.bandwidth = off, .latency = 8.5s}});
  graph.connect("wan", "rep");
  const Fault back{.stage = "rep", .corrupt = true, .reposition = -3s, .start = 11s, .end = 12s};
  CHECK(run(graph, 20s, {back}).stage("rep").replayed_txn == 4);
}

}  // namespace lagline::test::operators
