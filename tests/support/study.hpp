#pragma once

#include <lagline/analysis/study.hpp>
#include <lagline/simulation.hpp>

/// The three-fault study, with any count of appliers.
namespace lagline::test::study {

using namespace lagline::literals;

inline Stream even(const char* table, double txn_per_s, Keys keys = {}) {
  return lagline::study::steady(table, TxnRate{txn_per_s}, keys);
}

inline Scenario sized(const Scenario& scenario, int appliers, TxnSize split = off) {
  Scenario changed = with(scenario, {"replicat.rpar.appliers=" + std::to_string(appliers)});
  if (!split.is_off()) set(changed, "replicat.rpar.split_trans_recs", std::to_string(split.count()));
  return changed;
}

inline Scenario pipeline(Workload workload, int appliers, TxnSize split = off) {
  return sized(lagline::study::pipeline(std::move(workload)), appliers, split);
}

inline Scenario steady(int appliers = 4) { return pipeline({.streams = {even("booking", 200)}}, appliers); }
inline Scenario hot_keys(int appliers) { return sized(lagline::study::hot_keys_healthy(), appliers); }
inline Scenario unusable_index(int appliers) { return sized(lagline::study::unusable_index(), appliers); }
inline Scenario network_throttle(int appliers) { return sized(lagline::study::network_throttle(), appliers); }

inline Scenario large_transactions(int appliers, TxnSize split = off) {
  return sized(lagline::study::large_transactions(), appliers, split);
}

inline Scenario struck(Scenario scenario, const Fault& fault) {
  scenario.faults.push_back(fault);
  return scenario;
}

}  // namespace lagline::test::study
