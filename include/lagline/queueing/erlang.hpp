#pragma once

#include <limits>

namespace lagline::queueing {

/// Erlang's B formula: the share of Poisson arrivals that find all `servers` busy where nothing may wait. `load` is
/// the arrival rate times the mean service time.
constexpr double erlang_b(int servers, double load) {
  if (load <= 0) return 0;
  // Summing 1/B from its largest index lets the loop end early, so the cost grows with √servers at most.
  double inverse = 1;
  double term = 1;
  for (int k = servers; k > 0; --k) {
    term *= k / load;
    inverse += term;
    if (inverse > 1e300) return 0;
    if (term < inverse * std::numeric_limits<double>::epsilon()) break;
  }
  return 1 / inverse;
}

/// Erlang's C formula: the chance that an arrival at an M/M/c queue must wait. It is 1 from a `load` of `servers`
/// upward.
constexpr double erlang_c(int servers, double load) {
  if (load >= servers) return 1;
  const double blocked = erlang_b(servers, load);
  return blocked / (1 - load / servers * (1 - blocked));
}

}  // namespace lagline::queueing
