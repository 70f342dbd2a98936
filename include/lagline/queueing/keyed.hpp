#pragma once

#include <cmath>
#include <limits>

namespace lagline::queueing {

namespace detail {

/// The wait for a server beyond the wait for a key, but for factors that do not depend on the number of keys.
inline double wait_beyond_keys(int servers, double load, double keys) {
  const double key_idle = 1 - load / keys;
  double states = servers * key_idle / (servers - load);
  double state = 1;
  for (int busy = servers; busy > 0; --busy) {
    state *= busy * key_idle / (load * (1 - (busy - 1) / keys));
    states += state;
    if (states > 1e300) return 0;
    if (state < states * std::numeric_limits<double>::epsilon()) break;
  }
  return (1 - servers / keys) / states;
}

}  // namespace detail

/// Arrivals on one key are served one at a time, so each key is a queue of its own, and those that wait there leave
/// the servers to others. This is the share of the servers' own wait that remains on top of the keys' waits.
///
/// `load` is the arrival rate times the mean service time, below `servers`. `keys` is the number of keys, which are
/// picked alike; for unequal ones, pass load² / Σ key load². It is exact for Poisson arrivals and exponential service,
/// where a free server takes the oldest arrival whose key is free.
inline double wait_left_by_keys(int servers, double load, double keys) {
  if (keys <= servers) return 0;
  const double without_keys = detail::wait_beyond_keys(servers, load, std::numeric_limits<double>::infinity());
  return without_keys > 0 ? detail::wait_beyond_keys(servers, load, keys) / without_keys : 1;
}

}  // namespace lagline::queueing
