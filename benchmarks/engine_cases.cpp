// The simulator from C++. Times are for each transaction and process, beside those of the tandem model.
#include <cmath>
#include <filesystem>
#include <set>

#include <benchmark/benchmark.h>

#include <lagline/io/scenario_file.hpp>
#include <lagline/pipeline/layout/build.hpp>
#include <lagline/simulation.hpp>

#include "harness.hpp"
#include "inputs.hpp"

namespace lagline::bench {
namespace {

using namespace literals;

const std::string base = "engine/tandem";

/// Transactions that came to the Extracts, times the processes behind each.
double work_of(const Results& results) {
  double txns = 0;
  double extracts = 0;
  for (const StageFigures& stage : results.stages) {
    txns += stage.kind == "extract" ? static_cast<double>(stage.passed_txn + stage.backlog_txn) : 0;
    extracts += stage.kind == "extract" ? 1 : 0;
  }
  return txns * static_cast<double>(results.stages.size()) / extracts;
}

void simulated(const std::string& name, const Scenario& scenario) {
  add({"engine/" + name, "txn and process", base, [=] { return timed([&] { return work_of(simulate(scenario)); }); }});
}

Scenario tandem(const std::vector<std::string>& changes = {}) {
  return with(io::load_scenario(tandem_file, {"horizon=10000 s"}), changes);
}

void add_variants() {
  const std::string rep = "replicat.rep.";
  const std::string stream = "source.src.streams.0.";
  const std::string fast = rep + "apply=1600 rows/s";
  const std::string varied = stream + "rows_scv=1";
  for (const auto& [name, changes] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {"tandem", {}},
           {"classic", {rep + "mode=classic", fast}},
           {"classic, grouping", {rep + "mode=classic", fast, rep + "grouptransops=1000", rep + "commit_cost=1ms"}},
           {"coordinated", {rep + "mode=coordinated"}},
           {"integrated, scaling", {rep + "mode=integrated", rep + "max_appliers=16"}},
           {"source commit order", {rep + "commit_order=source", varied}},
           {"1 applier", {rep + "appliers=1", fast}},
           {"256 appliers", {rep + "appliers=256", rep + "apply=5 rows/s"}},
           {"256 appliers, varied sizes", {rep + "appliers=256", rep + "apply=5 rows/s", varied}},
           {"varied sizes", {varied}},
           {"varied service",
            {rep + "service_scv=0.5", "extract.ext.service_scv=0.5", "distribution.wan.service_scv=1"}},
           {"100,000 keys", {stream + "keys=100000"}},
           {"a million keys", {stream + "keys=1000000"}},
           {"a million Zipf keys", {stream + "keys=1000000", stream + "keys.pick=zipf"}},
           {"timers and heartbeats", {rep + "eofdelay=1s", "extract.ext.flushsecs=1s", "source.src.heartbeat=60s"}},
           {"contention", {"target.dr.contention=0.05"}},
           {"parallel, grouping", {rep + "grouptransops=1000", rep + "commit_cost=1ms"}},
           {"batch window", {rep + "batch_window=1s", rep + "apply=1600 rows/s"}},
           {"deferred apply", {rep + "defer=60s"}},
           {"three keys of 100",
            {stream + "keys=100", stream + "keys.per_txn=3", rep + "appliers=16", rep + "apply=150 rows/s"}},
           {"backlog of ten million", {rep + "backlog=50000 s", "horizon=90000 s"}},
       }) {
    simulated(name, tandem(changes));
  }
  for (const int stages : {5, 100, 1000}) {
    simulated(fmt::format("{} stages", stages),
              io::parse_scenario(chain_toml(stages, stages < 100 ? 10'000 : 500), "chain", "."));
  }
  simulated("production", io::load_scenario("benchmarks/scenarios/production.toml", {"horizon=10 min"}));
  Scenario traced = tandem({"source.src.streams="});
  traced.graph[Node<Source<>>{"src"}].trace = io::parse_trace(trace_csv(1'000'000), "trace");
  simulated("trace", traced);
}

/// Sites that each have a path of their own into one Target, with 2.7 million transactions in all. The Target is last.
std::string plain_hub_toml(int sites) {
  std::string text = fmt::format("horizon = \"{} s\"\n", 90'000.0 / sites);
  std::string replicats;
  for (int site = 0; site < sites; ++site) {
    text += fmt::format(R"([source.s{0}]
streams = [{{ table = "sale", rate = "30 txn/s", rows = 4 }}]
[extract.e{0}]
from = "s{0}"
capture = "5000 rows/s"
[replicat.r{0}]
from = "e{0}"
apply = "400 rows/s"
)",
                        site);
    replicats += fmt::format("\"r{}\", ", site);
  }
  return text + fmt::format("[target.hub]\nfrom = [{}]\n", replicats);
}

/// Each site keeps 0.3 appliers busy on average, so the count at work has about that variance too. Cores five
/// deviations above the mean nearly always suffice, and those two above it run out 2% of the time.
void add_hubs() {
  const auto add_hub = [](int sites, const std::string& kind, const std::string& target) {
    const std::string name = fmt::format("{} sites{}", sites, kind);
    const std::string text = plain_hub_toml(sites) + target;
    const auto run = [scenario = io::parse_scenario(text, "hub", ".")] {
      benchmark::DoNotOptimize(simulate(scenario));
      return 1.0;
    };
    add({"hub/" + name, "run", "hub/12 sites", [=] { return timed(run); }});
    const std::vector<std::string> words{built("lagline"), "simulate", scratch_file(name + ".toml", text), "--json"};
    add({"hub/command, " + name, "run", "hub/command, 12 sites", [=] { return timed_program(words); }});
  };
  for (const int sites : {12, 240, 1000}) add_hub(sites, "", "");
  for (const int sites : {12, 120, 1000}) {
    const double busy = 0.3 * sites;
    const auto cores = [](double count) { return fmt::format("cores = {}\n", std::ceil(count)); };
    add_hub(sites, ", enough cores", cores(busy + 5 * std::sqrt(busy)));
    add_hub(sites, ", cores often short", cores(busy + 2 * std::sqrt(busy)));
    add_hub(sites, ", too few cores", cores(busy / 2));
  }
}

void add_examples() {
  const std::filesystem::directory_iterator folder{"examples/scenarios"};
  for (const std::filesystem::path& file : std::set<std::filesystem::path>{begin(folder), end(folder)}) {
    // Each runs until its streams have written a million transactions, or to its own horizon if that is later.
    Scenario scenario = io::load_scenario(file);
    double rate = 0;
    const detail::LayoutData layout = detail::build_layout(scenario);
    for (const detail::Origin& origin : layout.origins) rate += origin.rate.long_run();
    scenario.horizon = std::max(scenario.horizon, Duration{1e6 / rate});
    simulated("examples/" + file.stem().string(), scenario);
  }
}

void add_steps() {
  for (const auto& [name, step] : {std::pair<std::string, Duration>{"a day", 24h}, {"1 s", 1s}, {"1 ms", 1ms}}) {
    const auto stepped = [scenario = tandem(), step] {
      Simulator simulator{scenario};
      while (simulator.now() < (step < 1s ? Duration{200s} : Duration{24h})) simulator.step(step);
      return static_cast<double>(simulator.target("dr").applied_txn);
    };
    add({"step/" + name, "txn", "step/a day", [=] { return timed(stepped); }});
  }
  for (const char* backlog : {"0 s", "5000 s"}) {
    Simulator simulator{tandem({fmt::format("replicat.rep.backlog={}", backlog)})};
    simulator.step(10s);
    const auto repeated = [&](const std::string& name, int times, auto work) {
      add({fmt::format("step/{}, {} behind", name, backlog), "call", "", [=] {
             return timed([&] {
               for (int each = 0; each < times; ++each) benchmark::DoNotOptimize(work(simulator));
               return static_cast<double>(times);
             });
           }});
    };
    repeated("copy", 10, [](const Simulator& original) { return Simulator{original}; });
    repeated("snapshot", 100, [](const Simulator& original) { return original.snapshot(); });
  }
}

}  // namespace

void add_engine_cases() {
  add_variants();
  add_hubs();
  add_examples();
  add_steps();
}

}  // namespace lagline::bench
