// Sixteen appliers and split transactions gain less where the Target contends, or where the pieces depend on each
// other.
#include <iostream>

#include <lagline/simulation.hpp>

using namespace lagline;
using namespace lagline::literals;

Duration peak(int appliers, TxnSize split, double dependent_pieces = 0, double contention = 0) {
  const Batch load{.table = "folio", .rows = 160'000, .begin = 0s, .commit = 5min};
  const Parallel mode{
      .appliers = appliers, .apply = 400_rows_per_s, .split_trans_recs = split, .dependent_pieces = dependent_pieces};
  const auto pipeline = Source{"pms", load} | Extract{"ext", {.capture = 1800_rows_per_s}} | Replicat{"rpar", mode} |
                        Target{"dr", {.contention = contention}};
  return simulate(pipeline, 1h).target("dr").peak_lag;
}

int main() {
  const double appliers = peak(4, 10'000) / peak(16, 10'000);
  const double appliers_contending = peak(4, 10'000, 0, 0.1) / peak(16, 10'000, 0, 0.1);
  const double splitting = peak(16, off) / peak(16, 10'000);
  const double splitting_dependent = peak(16, off) / peak(16, 10'000, 0.75);
  std::cout << "From 4 appliers to 16 gains " << appliers << " times, or " << appliers_contending
            << " with contention.\n"
            << "Splitting gains " << splitting << " times, or " << splitting_dependent
            << " if three pieces in four wait for the last.\n";
  return appliers > 3.9 && appliers_contending < 2.2 && splitting > 15.9 && splitting_dependent < 4.1 ? 0 : 1;
}
