#include <map>
#include <numeric>
#include <tuple>

#include <lagline/pipeline/layout/build.hpp>

#include "drawn_scenarios.hpp"
#include "same_figures.hpp"

namespace lagline::test::invariants {

using namespace lagline::detail;

TEST_CASE("Results are the same for any step size") {
  const auto seed = GENERATE(range(1U, end_of_seeds(1, 150)));
  CAPTURE(seed);
  const Scenario scenario = drawn::Builder{seed, true}.scenario;
  Simulator in_one{scenario};
  Simulator in_many{scenario};
  Dice dice{seed};
  in_one.step(33s);
  while (in_many.now() < 33s) {
    in_many.run_to(std::min<Duration>(33s, in_many.now() + Duration{dice.one_of({0.0, 0.001, 0.13, 1.0})}));
  }
  expect_alike(in_many.snapshot(), in_one.snapshot());
}

TEST_CASE("A copy runs on as the original does, and neither sees the other's changes") {
  const auto seed = GENERATE(range(201U, end_of_seeds(201, 40)));
  CAPTURE(seed);
  const drawn::Builder built{seed, true};
  Simulator original{built.scenario};
  Simulator untouched{built.scenario};
  original.step(14s);
  Simulator copy = original;
  Simulator other = original;
  other.inject(Stop{built.targets.front()});
  for (Simulator* each : {&other, &original, &copy, &untouched}) each->run_to(40s);
  CHECK(figures_of(copy.snapshot()) == figures_of(original.snapshot()));
  expect_alike(original.snapshot(), untouched.snapshot());
  CHECK(other.lag(built.targets.front()) > 20s);
}

struct Commit {
  std::tuple<std::string, double, std::uint64_t> identity;
  std::string table;
  double rows;
  double applied_at;

  const std::string& source() const { return std::get<0>(identity); }
  double committed_at() const { return std::get<1>(identity); }
  std::uint64_t number() const { return std::get<2>(identity); }
};
using Commits = std::vector<Commit>;

void expect_each_row_once(const Commits& written, const Commits& applied) {
  std::map<decltype(Commit::identity), double> owed;
  for (const Commit& txn : written) owed[txn.identity] += txn.rows;
  const std::size_t count = owed.size();
  for (const Commit& txn : applied) owed[txn.identity] -= txn.rows;
  CHECK(count > 30);
  CHECK(owed.size() == count);
  CHECK(std::ranges::all_of(owed, [](const auto& entry) { return std::abs(entry.second) < 1e-9; }));
}

void expect_keys_in_order(const Commits& applied) {
  std::map<std::pair<std::string, std::uint64_t>, std::uint64_t> next_on_key;
  int out_of_order = 0;
  for (const Commit& txn : applied) {
    if (txn.table != "cycled") continue;
    std::uint64_t& next = next_on_key[{txn.source(), txn.number() % drawn::cycled_keys}];
    out_of_order += txn.number() / drawn::cycled_keys == next++ ? 0 : 1;
  }
  CHECK(out_of_order == 0);
}

void expect_true_lag(const Commits& applied, const TargetFigures& figures, double now) {
  double oldest = now;
  for (const Commit& txn : applied) oldest = txn.applied_at > now ? std::min(oldest, txn.committed_at()) : oldest;
  const auto& queues = figures.split.by_queue;
  CHECK_THAT(figures.lag.count(), WithinAbs(now - oldest, 1e-9));
  CHECK_THAT(std::accumulate(queues.begin(), queues.end(), Duration{}).count(), WithinAbs(now - oldest, 1e-9));
  CHECK(std::ranges::min(queues) >= 0s);
}

/// By the definition: from the highest peak on, follow transactions that are over the threshold until there is none.
double caught_up_at(const Commits& applied, double threshold) {
  const Commit& worst =
      *std::ranges::max_element(applied, {}, [](const Commit& txn) { return txn.applied_at - txn.committed_at(); });
  double time = worst.applied_at - worst.committed_at() > threshold ? worst.applied_at : 0;
  for (double before = 0; time > before;) {
    before = time;
    for (const Commit& txn : applied)
      time = txn.committed_at() + threshold <= before ? std::max(time, txn.applied_at) : time;
  }
  return time;
}

TEST_CASE("No row is lost or applied twice, keys keep their order, and lag is the age of the oldest unapplied") {
  const auto seed = GENERATE(range(301U, end_of_seeds(301, 120)));
  CAPTURE(seed);
  drawn::Builder built{seed, false};
  Graph& graph = built.scenario.graph;
  graph.add(Extract{"tap", {.capture = off, .max_sga_size = Bytes{0}, .lob_fetch = Duration{}}} |
            Replicat{"tap_apply", Classic{.apply = off}} | Target{"written"});
  for (const std::string& source : built.sources) graph.connect(source, "tap");
  std::map<std::string, Commits, std::less<>> logs;
  const auto log = [&](const Applied& txn) {
    logs[std::string{txn.target}].push_back({{std::string{txn.source}, txn.committed_at.count(), txn.number},
                                             std::string{txn.table},
                                             txn.rows.count(),
                                             txn.applied_at.count()});
  };
  Simulator simulator{built.scenario, {.on_applied = log}};
  std::vector<Snapshot> snapshots;
  for (const auto time : {7s, 19s, 31s, 2000s}) {
    simulator.run_to(time);
    snapshots.push_back(simulator.snapshot());
  }
  for (const std::string& target : built.targets) {
    CAPTURE(target);
    expect_each_row_once(logs["written"], logs[target]);
    expect_keys_in_order(logs[target]);
    for (const Snapshot& snapshot : snapshots)
      expect_true_lag(logs[target], snapshot.target(target), snapshot.time.count());
    CHECK_THAT(snapshots.back().target(target).caught_up_at->count(),
               WithinAbs(caught_up_at(logs[target], built.scenario.lag_threshold.count()), 1e-9));
  }
}

TEST_CASE("Routes that take each row once raise no finding") {
  const auto seed = GENERATE(range(301U, end_of_seeds(301, 12)));
  const auto about_the_pool = [](const Finding& found) { return found.kind == Finding::Kind::streams_pool_short; };
  CHECK(std::ranges::all_of(findings(lay_out(drawn::Builder{seed, false}.scenario)), about_the_pool));
}

TEST_CASE("Little's law holds on the simulator's own figures") {
  const auto seed = GENERATE(range(501U, end_of_seeds(501, 12)));
  CAPTURE(seed);
  Simulator simulator{drawn::Builder{seed, false}.scenario};
  std::map<std::string, double> txn_seconds;
  std::vector<std::string> stages;
  const detail::LayoutData layout = detail::build_layout(simulator.scenario());
  const auto waits_before_filter = [&](const StageLayout& stage) {
    return std::ranges::any_of(std::span{layout.stations}.subspan(stage.first, stage.last - stage.first),
                               [](const Station& station) { return station.kind == Station::Kind::defer; });
  };
  for (const StageLayout& stage : layout.stages) {
    // With one queue to a stage, the same transactions are behind both figures.
    if (stage.main && stage.entry == stage.last - 1 && layout.stations[*stage.main].kind != Station::Kind::capture &&
        stage.intake.eofdelay == 0s && !waits_before_filter(stage)) {
      stages.push_back(stage.name);
    }
  }
  // A scout runs a step ahead. A step in which transactions come or go is sampled at random moments, twice for each of
  // them, so that a burst errs no more than a single one, and errors are independent.
  constexpr Duration step = 4ms;
  Simulator scout = simulator;
  Dice dice{seed};
  std::map<std::string, StageFigures> seen;
  for (bool draining = true; scout.now() < 31s || draining;) {
    const Duration from = scout.now();
    scout.step(step);
    draining = scout.lag(layout.stages.back().name) > 0s;
    std::uint64_t moves = 0;
    for (const std::string& name : stages) {
      const StageFigures before = std::exchange(seen[name], scout.stage(name));
      moves = std::max(moves,
                       2 * (seen[name].passed_txn - before.passed_txn) + seen[name].backlog_txn - before.backlog_txn);
      draining = draining || seen[name].backlog_txn > 0;
    }
    const Duration part = step / std::max(1.0, 2 * static_cast<double>(moves));
    for (std::uint64_t sample = 0; sample < std::max<std::uint64_t>(1, 2 * moves); ++sample) {
      if (moves > 0) simulator.run_to(from + part * (static_cast<double>(sample) + dice.between(0, 1)));
      for (const std::string& name : stages)
        txn_seconds[name] +=
            static_cast<double>(moves > 0 ? simulator.stage(name).backlog_txn : seen[name].backlog_txn) * part.count();
    }
  }
  for (const std::string& name : stages) {
    const StageFigures& figures = seen[name];
    const auto passed = static_cast<double>(figures.passed_txn);
    // Sampling misses each stay by up to a step, either way.
    const double sampling_error = 2 * step.count() * std::sqrt(passed);
    CHECK_THAT(txn_seconds[name], WithinAbs(passed * figures.mean_stay.value_or(0s).count(), sampling_error + 1e-9));
  }
}

}  // namespace lagline::test::invariants
