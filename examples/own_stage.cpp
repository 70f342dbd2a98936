// A stage of your own states its law, and so joins the pipeline, the estimate and the simulation.
#include <lagline/analysis/estimate.hpp>
#include <lagline/simulation.hpp>

using namespace lagline;
using namespace lagline::literals;

struct Masker {
  using input = Trail;
  using output = Trail;
  std::string name;
  RowRate rate;
  Service service(const TxnClass& /*txns*/) const { return {.rate = rate, .per_txn = 1ms}; }
};

int main() {
  const Masker masker{"mask", 2000_rows_per_s};
  const auto pipeline = Source{"crm", Stream{.rate = 200_txn_per_s, .rows = 5}} | Extract{"ext", {.capture = off}} |
                        masker | Replicat{"rep", Parallel{.apply = 1000_rows_per_s}} | Target{"test"};

  const Duration by_formula = *kingman(masker, Flow{.rate = 200_txn_per_s, .rows = 5});
  const Duration simulated = *simulate(pipeline, 1h).stage("mask").mean_wait;
  return estimate(pipeline).bottleneck().name == "mask" && std::abs(simulated / by_formula - 1) < 0.05 ? 0 : 1;
}
