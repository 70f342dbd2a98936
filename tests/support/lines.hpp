#pragma once

#include <lagline/simulation.hpp>

#include "support/catch.hpp"

/// Small pipelines whose figures can be worked out by hand.
namespace lagline::test {

inline Stream even(double txn_per_s, double rows = 1, const char* table = "t") {
  return {.table = table, .rate = TxnRate{txn_per_s}, .rows = rows, .arrivals = Arrivals::even};
}

inline Workload listed(const std::vector<Recorded>& txns) { return {.trace = trace_of(txns)}; }

/// `count` transactions that all commit at time 0.
inline Workload at_once(int count, double rows, const char* table = "t") {
  return listed(std::vector<Recorded>(static_cast<std::size_t>(count), {0s, rows, table}));
}

inline Extract<> instant_extract(const char* name = "ext") { return Extract{name, {.capture = off}}; }
inline Replicat<Classic> instant_replicat(const char* name = "rep", Intake reads = {}) {
  return Replicat{name, Classic{.apply = off}, std::move(reads)};
}

/// `src | ext | rep | db`, in which only the Replicat and its Target take time.
template <class Mode>
Graph applying(Workload workload, Mode mode, Database database = {}, Intake reads = {}) {
  return Source{"src", std::move(workload)} | instant_extract() | Replicat{"rep", std::move(mode), std::move(reads)} |
         Target{"db", std::move(database)};
}

inline Results run(Graph graph, Duration horizon, std::vector<Fault> faults = {}) {
  return simulate({.graph = std::move(graph), .faults = std::move(faults), .horizon = horizon});
}

inline double peak(const Results& results) { return results.worst().peak_lag.count(); }
inline double mean(const Results& results) { return results.worst().mean_lag->count(); }
inline auto exactly(double value) { return WithinAbs(value, 1e-9 * (1 + value)); }

}  // namespace lagline::test
