// A fault is not over when it clears. Its backlog moves downstream, and conflicts stay high until that has drained.
#include <iostream>
#include <string>
#include <vector>

#include <range/v3/view/take_while.hpp>

#include <lagline/simulation.hpp>

using namespace lagline;
using namespace lagline::literals;

auto direction(const std::string& from, const std::string& to) {
  return Source{from, Stream{.table = "stock", .rate = 50_txn_per_s, .keys = {100'000}}} |
         Extract{"ext_" + from, {.capture = 2000_rows_per_s}} |
         Distribution{"to_" + to, {.bandwidth = 2000_rows_per_s, .latency = 1s}} |
         Replicat{"rep_" + to, Parallel{.appliers = 2, .apply = 40_rows_per_s}} | Target{to + "_db", {.site = to}};
}

int main() {
  Graph graph = direction("east", "west");
  graph.add(direction("west", "east"));
  Simulator sim{graph};
  sim.inject(Stop{"to_west", 2min, 8min});

  std::vector<Snapshot> seen;
  // [watch]
  const auto running = [](const Snapshot& now) { return now.time <= 22min; };
  for (const Snapshot& now : snapshots(sim, 2min) | ranges::views::take_while(running)) {
    std::cout << to_string(now.time) << ": " << now.stage("to_west").backlog << " before the path, "
              << now.stage("rep_west").backlog << " before the Replicat, " << now.conflicts << " conflicts so far\n";
    seen.push_back(now);
  }
  // [/watch]

  const auto new_conflicts = [&](std::size_t sample) { return seen[sample].conflicts - seen[sample - 1].conflicts; };
  const bool moved = seen[4].stage("to_west").backlog > 15'000 && seen[5].stage("to_west").backlog < 10 &&
                     seen[5].stage("rep_west").backlog > 10'000;
  const bool still_high = new_conflicts(7) > 20 * new_conflicts(1) && new_conflicts(11) < new_conflicts(7) / 20;
  return moved && still_high ? 0 : 1;
}
