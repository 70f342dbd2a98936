#include <iostream>

#include <lagline/simulation.hpp>

using namespace lagline;
using namespace lagline::literals;

int main() {
  auto pipeline = Source{"pms", Stream{.table = "booking", .rate = 200_txn_per_s, .rows = 5}} |
                  Extract{"ext", {.capture = 1800_rows_per_s}} | Distribution{"wan", {.bandwidth = 2500_rows_per_s}} |
                  Replicat{"rpar", Parallel{.appliers = 4, .apply = 400_rows_per_s}} | Target{"dr"};

  Simulator incident{pipeline};
  incident.inject(Throttle{"wan", 600_rows_per_s});
  incident.step(5min);

  for (const char* appliers : {"4", "16"}) {
    Simulator what_if = incident;  // a copy is an independent future
    what_if.set("replicat.rpar.appliers", appliers);
    what_if.step(5min);
    std::cout << appliers << " appliers: lag is " << to_string(what_if.lag("dr")) << ", and the queue grows at "
              << what_if.results().growing_queue << '\n';
  }
}
