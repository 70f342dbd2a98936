#pragma once

#include <lagline/simulation.hpp>

/// The three-fault study in code.
namespace lagline::test::study {

using namespace lagline::literals;

inline Stream even(const char* table, double txn_per_s, Keys keys = {}) {
  return {.table = table, .rate = TxnRate{txn_per_s}, .rows = 5, .arrivals = Arrivals::even, .keys = keys};
}

inline Scenario pipeline(Workload workload, int appliers, TxnSize split = off) {
  const Parallel mode{
      .appliers = appliers, .apply = 400_rows_per_s, .chunk_size = 50000_rows, .split_trans_recs = split};
  return {.graph = Source{"pms", std::move(workload)} | Extract{"ext", {.capture = 1800_rows_per_s}} |
                   Distribution{"wan", {.bandwidth = 2500_rows_per_s}} | Replicat{"rpar", mode} | Target{"dr"},
          .horizon = 2400s};
}

inline Scenario steady(int appliers = 4) { return pipeline({.streams = {even("booking", 200)}}, appliers); }

inline Scenario large_transactions(int appliers, TxnSize split = off) {
  const Batch folio{.table = "folio", .count = 3, .rows = 100'000, .begin = 300s, .commit = 600s};
  return pipeline({.streams = {even("booking", 200)}, .batches = {folio}}, appliers, split);
}

inline Scenario hot_keys(int appliers) {
  return pipeline({.streams = {even("booking", 160), even("rate_status", 40, {4, Pick::cycle})}}, appliers);
}

inline Scenario struck(Scenario scenario, const Fault& fault) {
  scenario.faults.push_back(fault);
  return scenario;
}

inline Scenario unusable_index(int appliers) {
  return struck(hot_keys(appliers), SlowTable{"dr", "rate_status", 10, 300s, 900s});
}

inline Scenario network_throttle(int appliers) {
  return struck(steady(appliers), Throttle{"wan", 600_rows_per_s, 300s, 900s});
}

}  // namespace lagline::test::study
