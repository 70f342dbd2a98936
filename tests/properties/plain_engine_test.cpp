#include "plain_engine.hpp"

#include "support/catch.hpp"
#include "support/dice.hpp"
#include "support/tap.hpp"

namespace lagline::test::against_plain {

std::vector<plain::Item> draw_items(Dice& dice) {
  std::vector<plain::Item> items;
  const int keys = dice.one_of({1, 3, 20});
  for (double time = dice.between(0, 1); time < 12; time += dice.between(0, 0.2)) {
    const double rows = dice.chance(0.04) ? dice.between(20, 90) : dice.between(0.5, 8);
    items.push_back({time, rows, dice.one_of({"a", "b"}), dice.chance(0.5) ? dice.whole(0, keys) : -1});
  }
  return items;
}

plain::Process draw_replicat(Dice& dice, std::string name, std::vector<std::string> from, std::string target) {
  plain::Process drawn{.name = std::move(name),
                       .from = std::move(from),
                       .rate = dice.between(15, 90),
                       .only_table = dice.one_of({"", "", "a"}),
                       .target = std::move(target),
                       .appliers = dice.whole(1, 8),
                       .commit_cost = dice.one_of({0.0, 0.013}),
                       .lookahead = dice.one_of({2, 5, 12, 10'000}),
                       .in_order = dice.chance(0.3),
                       .source_order = dice.chance(0.3),
                       .split = dice.one_of({plain::never, plain::never, 11.0, 35.0}),
                       .chunk = dice.one_of({plain::never, 30.0}),
                       .group = dice.one_of({0.0, 0.0, 0.0, 9.0, 1000.0}),
                       .thread_for_each_table = dice.chance(0.2)};
  if (drawn.thread_for_each_table) {
    drawn.appliers = 2;
    drawn.lookahead = 1'000'000;
    drawn.in_order = drawn.source_order = false;
    drawn.chunk = plain::never;
  }
  return drawn;
}

plain::Pipeline draw_pipeline(Dice& dice) {
  plain::Pipeline pipeline;
  std::vector<std::string> trails;
  for (int source = dice.whole(1, 2); source > 0; --source) {
    const std::string id = std::to_string(source);
    pipeline.sources["s" + id] = draw_items(dice);
    pipeline.processes.push_back({"e" + id, {"s" + id}, dice.between(60, 400)});
    trails.push_back("e" + id);
    for (int hop = dice.whole(0, 2); hop > 0; --hop) {
      const std::string name = "d" + id + std::to_string(hop);
      pipeline.processes.push_back({name, {trails.back()}, dice.between(60, 400), dice.one_of({0.0, 0.37})});
      trails.back() = name;
    }
  }
  for (int replicat = dice.whole(1, 3); replicat > 0; --replicat) {
    const auto from = replicat == 1 ? trails : std::vector{trails.front()};
    pipeline.processes.push_back(draw_replicat(dice, "r" + std::to_string(replicat), from, dice.one_of({"t1", "t2"})));
  }
  const plain::Process& last = pipeline.processes.back();
  if (dice.chance(0.3)) {
    pipeline.cores[last.target] = dice.whole(1, 4);
    pipeline.contention[last.target] = dice.one_of({0.0, 0.1});
  }
  for (int fault = dice.whole(0, 3); fault > 0; --fault) {
    const double start = dice.between(0, 12);
    const double end = start + dice.between(0, 4);
    const int stage = dice.whole(0, static_cast<int>(pipeline.processes.size()) - 1);
    const std::string& name = pipeline.processes[static_cast<std::size_t>(stage)].name;
    pipeline.faults.push_back(dice.chance(0.3)
                                  ? plain::Fault{last.target, start, end, plain::never, "a", dice.between(0.5, 6)}
                                  : plain::Fault{name, start, end, dice.one_of({0.0, 25.0, 500.0})});
  }
  for (int fault = dice.whole(0, 2); fault > 0; --fault) {
    const double start = dice.between(0, 12);
    const double end = start + dice.between(0, 2);
    pipeline.faults.push_back(dice.one_of<plain::Fault>({
        {.stage = last.name, .start = start, .end = end, .stop = true},
        {.stage = last.target, .start = start, .end = end, .stop = true},
        {.stage = last.target, .start = start, .end = end, .table = "a", .lock = true},
    }));
  }
  if (!last.thread_for_each_table && dice.chance(0.5)) {
    pipeline.faults.push_back(
        {.stage = last.name, .start = dice.between(2, 10), .end = 0, .appliers = dice.whole(1, 8)});
  }
  return pipeline;
}

void add_replicat(Graph& graph, const plain::Process& process) {
  const Intake reads{.tables = {process.only_table.empty() ? "*" : process.only_table}};
  if (process.thread_for_each_table) {
    const Coordinated threads{.appliers = 2,
                              .apply = RowRate{process.rate},
                              .commit_cost = Duration{process.commit_cost},
                              .threads = {{{"a"}, 1}, {{"b"}, 2}},
                              .grouptransops = process.group,
                              .maxtransops = process.split};
    graph.add(Replicat{process.name, threads, reads});
    return;
  }
  const Parallel mode{.appliers = process.appliers,
                      .apply = RowRate{process.rate},
                      .commit_cost = Duration{process.commit_cost},
                      .lookahead = process.lookahead,
                      .dispatch = process.in_order ? Dispatch::in_order : Dispatch::lookahead,
                      .commit_order = process.source_order ? CommitOrder::source : CommitOrder::dependent,
                      .chunk_size = Rows{process.chunk},
                      .split_trans_recs = process.split,
                      .grouptransops = process.group};
  graph.add(Replicat{process.name, mode, reads});
}

Scenario scenario_of(const plain::Pipeline& pipeline) {
  Scenario scenario;
  Graph& graph = scenario.graph;
  for (const auto& [name, items] : pipeline.sources) {
    std::vector<Recorded> txns;
    for (const plain::Item& item : items) {
      txns.push_back({Duration{item.commit}, item.rows, item.table});
      if (item.key >= 0) txns.back().key = item.key;
    }
    graph.add(Source{name, trace_of(txns)});
  }
  for (const plain::Process& process : pipeline.processes) {
    if (process.name[0] == 'e') graph.add(Extract{process.name, {.capture = RowRate{process.rate}}});
    if (process.name[0] == 'd')
      graph.add(Distribution{process.name, {RowRate{process.rate}, Duration{process.latency}}});
    if (process.name[0] == 'r') add_replicat(graph, process);
    for (const std::string& from : process.from) graph.connect(from, process.name);
    if (process.target.empty()) continue;
    Database database;
    if (pipeline.cores.contains(process.target)) {
      database = {.cores = pipeline.cores.at(process.target), .contention = pipeline.contention.at(process.target)};
    }
    if (!graph.find(process.target)) graph.add(Target{process.target, database});
    graph.connect(process.name, process.target);
  }
  for (const plain::Fault& fault : pipeline.faults) {
    const Duration start{fault.start};
    const Duration end{fault.end};
    if (fault.stop) scenario.faults.push_back(Stop{fault.stage, start, end});
    if (fault.lock) scenario.faults.push_back(Lock{fault.stage, fault.table, start, end});
    if (fault.cost != 1) scenario.faults.push_back(SlowTable{fault.stage, fault.table, fault.cost, start, end});
    if (fault.capacity < plain::never)
      scenario.faults.push_back(Throttle{fault.stage, RowRate{fault.capacity}, start, end});
  }
  return scenario;
}

TEST_CASE("The engine agrees with a plain event-by-event one") {
  const auto seed = GENERATE(range(1U, end_of_seeds(1, 160)));
  CAPTURE(seed);
  Dice dice{seed};
  const plain::Pipeline pipeline = draw_pipeline(dice);
  plain::Engine expected{pipeline};

  Scenario scenario = scenario_of(pipeline);
  std::map<std::string, Log> logs;
  for (const auto& entry : expected.applied) logs[entry.first] = tap(scenario.graph, entry.first);
  Simulator simulator{scenario};
  for (const plain::Fault& fault : pipeline.faults) {
    if (fault.appliers == 0) continue;
    simulator.run_to(Duration{fault.start});
    simulator.reset_statistics();
    simulator.set("replicat." + fault.stage + ".appliers", std::to_string(fault.appliers));
  }
  const bool whole_run = simulator.now() == 0s;
  simulator.run_to(1000s);

  for (auto& [target, applied] : expected.applied) {
    std::vector<Txn> got = *logs[target];
    REQUIRE(got.size() == applied.size());
    std::ranges::sort(got, {}, [](const Txn& txn) { return std::pair{txn.commit, txn.ready}; });
    std::ranges::sort(applied, {}, [](const auto& txn) { return std::pair{txn.commit, txn.time}; });
    double worst = 0;
    for (std::size_t index = 0; index < got.size(); ++index) {
      worst = std::max(worst, std::abs(got[index].ready - applied[index].time));
    }
    CHECK(worst < 1e-7);
  }
  for (const plain::Process& process : whole_run ? pipeline.processes : std::vector<plain::Process>{}) {
    CAPTURE(process.name);
    const StageFigures figures = simulator.stage(process.name);
    CHECK_THAT(figures.busy * 1000 * process.appliers, WithinAbs(expected.busy_time[process.name], 1e-6));
    CHECK_THAT(figures.peak_backlog.count(), WithinAbs(expected.peak_backlog[process.name], 1e-6));
  }
}

}  // namespace lagline::test::against_plain
