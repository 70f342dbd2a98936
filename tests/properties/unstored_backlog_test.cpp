// A backlog that is written again must give the same results as one that is stored.
#include <functional>

#include "drawn_scenarios.hpp"
#include "same_figures.hpp"

namespace lagline::test::unstored_backlog {

/// One simulator that stores every backlog, and one that stores next to none.
struct Twins {
  Simulator stored;
  Simulator replayed;

  Twins(const Scenario& scenario, std::size_t most_stored)
      : stored{scenario, {.stored_backlog = 1'000'000'000}}, replayed{scenario, {.stored_backlog = most_stored}} {}

  void both(const std::function<void(Simulator&)>& act) {
    act(stored);
    act(replayed);
  }

  void compare_at(Duration time) {
    both([&](Simulator& simulator) { simulator.run_to(time); });
    CAPTURE(time.count());
    expect_alike(replayed.snapshot(), stored.snapshot());
  }
};

const AnyStage& one_of_kind(const Graph& graph, std::string_view kind, Dice& dice) {
  std::vector<const AnyStage*> found;
  for (const AnyStage& stage : graph.stages()) {
    if (stage.kind() == kind) found.push_back(&stage);
  }
  return *found[dice.below(found.size())];
}

/// A change that any drawn scenario can take during a run.
std::function<void(Simulator&)> live_change(const Graph& graph, Duration now, Dice& dice) {
  const AnyStage& source = one_of_kind(graph, "source", dice);
  const AnyStage& extract = one_of_kind(graph, "extract", dice);
  const AnyStage& replicat = one_of_kind(graph, "replicat", dice);
  const AnyStage& target = one_of_kind(graph, "target", dice);
  const bool cascades = std::ranges::any_of(graph.stages(), [&](const AnyStage& stage) {
    return stage.takes<Sql>() && !graph.outputs(graph.index(stage.name())).empty();
  });
  const auto set = [](const std::string& path, double value, const char* unit) {
    return [=](Simulator& simulator) { simulator.set(path, std::to_string(value) + unit); };
  };
  const auto inject = [](const Fault& fault) { return [=](Simulator& simulator) { simulator.inject(fault); }; };
  const auto push = [=, name = source.name()](Simulator& simulator) {
    for (std::uint64_t each = 0; each < 700; ++each)
      simulator.push(name, {now + each % 7 * 0.3s, 9, "cycled", each % 3});
  };
  const Duration end = now + Duration{dice.between(1, 9)};
  return dice.one_of<std::function<void(Simulator&)>>({
      inject(Stop{replicat.name(), now, end}),
      inject(Stop{extract.name(), now, end}),
      inject(Fault{.stage = replicat.name(), .corrupt = true, .reposition = 2s, .start = now, .end = end}),
      set(extract.place() + ".capture", dice.between(500, 9000), " rows/s"),
      set(replicat.place() + ".apply", dice.between(200, 5000), " rows/s"),
      set(replicat.place() + ".defer", dice.between(0.5, 6), " s"),
      set(extract.place() + ".flushsecs", dice.between(0.1, 1), " s"),
      set(source.place() + ".streams.1.rows", dice.between(1, 9), ""),
      [path = source.place() + ".streams.0.keys.count"](Simulator& simulator) { simulator.set(path, "11"); },
      push,
      // A cascade that is far behind would refuse new cores before it.
      set(cascades ? replicat.place() + ".eofdelay" : target.place() + ".contention", dice.between(0.01, 0.2),
          cascades ? " s" : ""),
  });
}

TEST_CASE("Replayed backlogs equal stored ones, through faults, live changes and copies") {
  const auto seed = GENERATE(range(601U, end_of_seeds(601, 60)));
  CAPTURE(seed);
  const drawn::Builder built{seed, true, 20};
  Dice dice{seed};
  Twins twins{built.scenario, dice.one_of<std::size_t>({0, 0, 40, 700})};
  twins.compare_at(0s);
  for (Duration time = 3s; time < 45s; time += Duration{dice.between(1, 9)}) {
    twins.compare_at(time);
    twins.both(live_change(built.scenario.graph, time, dice));
    if (dice.chance(0.3)) twins.replayed = Simulator{twins.replayed};
    if (dice.chance(0.1)) twins.both(&Simulator::reset_statistics);
  }
  twins.compare_at(70s);
}

TEST_CASE("A long chain of trails that all back up equals a stored one") {
  Scenario scenario;
  Graph& graph = scenario.graph;
  graph.add(Source{"src", {.streams = {{.rate = 1000_txn_per_s, .rows_scv = 1}}, .heartbeat = 1s}} |
            Extract{"hop0", {.capture = 950_rows_per_s}, {.backlog = 2s}});
  for (int hop = 1; hop <= 12; ++hop) {
    const std::string name = "hop" + std::to_string(hop);
    graph.add(Pump{name, {.read = RowRate{950 - 50 * hop}}, {.backlog = 1s}});
    graph.connect("hop" + std::to_string(hop - 1), name);
  }
  graph.add(Replicat{"rep", Parallel{.apply = 70_rows_per_s}} | Target{"db"});
  graph.connect("hop12", "rep");
  Twins twins{scenario, 0};
  twins.compare_at(60s);
  CHECK(twins.replayed.stage("hop12").backlog_txn > 2000);
}

TEST_CASE("A Target cannot begin to share its cores while a cascade is far behind it") {
  Graph graph = Source{"src", Stream{.rate = 100_txn_per_s}} | Extract{"ext", {.capture = off}} |
                Replicat{"one", Classic{.apply = off}} | Target{"db"};
  graph.add(Replicat{"two", Classic{.apply = off}});
  graph.add(Extract{"cascade", {.capture = 1_rows_per_s}} | Replicat{"rep", Classic{.apply = off}} | Target{"end"});
  for (const auto& [from, to] : {std::pair{"ext", "two"}, {"two", "db"}, {"db", "cascade"}}) graph.connect(from, to);
  Simulator simulator{graph, {.stored_backlog = 0}};
  simulator.step(10s);
  CHECK_THROWS_WITH(simulator.set("target.db.cores", "1"), mentions("extract.cascade is far behind"));
  CHECK_NOTHROW(simulator.set("target.end.cores", "1"));
}

TEST_CASE("Lag finds an old or a rare transaction deep in a backlog that is not stored") {
  // The pump stops at 10 s. Site b is down from 5 s to 40 s, so its commits lie behind much later ones of site a.
  Scenario scenario{.faults = {Stop{"pmp", 10s}, Stop{"ext_b", 5s, 40s}}};
  Graph& graph = scenario.graph;
  const Stream steady{.rate = 1000_txn_per_s, .arrivals = Arrivals::even};
  graph.add(Source{"a", {.streams = {steady}, .trace = trace_of({{30s, 1, "rare"}})}} |
            Extract{"ext_a", {.capture = off}} | Pump{"pmp", {.read = 5000_rows_per_s}} |
            Replicat{"all", Classic{.apply = off}} | Target{"db"});
  graph.add(Source{"b", steady} | Extract{"ext_b", {.capture = 5000_rows_per_s}});
  graph.add(Replicat{"few", Classic{.apply = off}, {.tables = {"rare"}}} | Target{"other"});
  graph.connect("ext_b", "pmp");
  graph.connect("pmp", "few");
  Simulator simulator{scenario, {.stored_backlog = 0}};
  simulator.run_to(60s);
  CHECK_THAT(simulator.lag("all").count(), WithinAbs(55, 1e-9));
  CHECK_THAT(simulator.lag("few").count(), WithinAbs(30, 1e-9));
}

TEST_CASE("A reader that is far behind keeps its history when a timer is added before it") {
  // It reads 100 a second of the 1,000 that each second of the Source has, so 2 s are 2,000 transactions.
  const Stream stream{.rate = 1000_txn_per_s, .arrivals = Arrivals::even};
  const Graph graph = Source{"src", stream} | Extract{"ext", {.capture = off}} |
                      Replicat{"rep", Classic{.apply = 100_rows_per_s}, {.retain = 5s}} | Target{"db"};
  Twins twins{{.graph = graph}, 0};
  twins.compare_at(30s);
  twins.both([](Simulator& simulator) {
    simulator.set("replicat.rep.eofdelay", "0.1 s");
    simulator.inject(Fault{.stage = "rep", .corrupt = true, .reposition = -2s, .start = 31s, .end = 32s});
  });
  twins.compare_at(33s);
  CHECK_THAT(static_cast<double>(twins.replayed.stage("rep").replayed_txn), WithinAbs(2000, 1));
}

}  // namespace lagline::test::unstored_backlog
