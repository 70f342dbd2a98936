// Forty shops close their day, five minutes apart, into one hub. Which path suffers?
#include <iostream>
#include <string>

#include <lagline/lagline.hpp>

using namespace lagline;
using namespace lagline::literals;

int main() {
  // [topology]
  Graph graph;
  const auto hub = graph.add(Target{"hub", {.cores = 3}});
  for (int shop = 0; shop < 40; ++shop) {
    const std::string id = std::to_string(shop);
    const Duration closes = 1h + shop * 5min;
    const bool flagship = shop >= 20 && shop < 24;
    const Stream sales{.table = "sale", .rate = 0.2_txn_per_s, .rows = 5};
    const Batch day_end{
        .table = "stock", .rows = flagship ? 900'000 : 100'000, .begin = closes, .commit = closes + 4min};
    graph.connect(Source{"shop" + id, sales, day_end} | Extract{"ext" + id, {.capture = 5000_rows_per_s}} |
                      Replicat{"rep" + id, Classic{.apply = 500_rows_per_s}},
                  hub);
  }
  // [/topology]
  const Results results = simulate(graph, 6h);

  const auto& paths = results.target(hub).paths;
  const PathFigures& worst = *std::ranges::max_element(paths, {}, &PathFigures::peak_lag);
  std::cout << worst.name << " suffers most, with " << to_string(worst.peak_lag) << "; alone its batch takes 1800 s.\n"
            << "A small shop's takes " << to_string(paths[0].peak_lag) << " early in the night, and "
            << to_string(paths[24].peak_lag) << " while the flagships hold the hub's cores.\n";
  const bool a_flagship = worst.name >= "rep20" && worst.name <= "rep23" && worst.peak_lag > 1800s;
  return a_flagship && paths[24].peak_lag > 1.5 * paths[0].peak_lag ? 0 : 1;
}
