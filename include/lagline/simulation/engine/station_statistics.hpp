#pragma once

#include <algorithm>
#include <optional>

#include <lagline/core/transaction.hpp>

namespace lagline::detail {

/// Sums and peaks over what has left a station. Each is aligned, or g++ packs them in pairs and shuffles them
/// at each transaction.
struct DepartureStats {
  alignas(16) double wait = 0;
  alignas(16) double service = 0;  ///< From the start of the service to the departure.
  alignas(16) double peak_stay = 0;
  alignas(16) double peak_lag = 0;

  void add(const Txn& txn, double started, double left_at) {
    add(txn, started - txn.ready, left_at - started, left_at);
  }

  void add(const Txn& txn, double waited, double served, double left_at) {
    wait += waited;
    service += served;
    note_peaks(txn, left_at);
  }

  /// Counts a whole stay in `sum`, which is `wait` or `service`.
  void add_stay(const Txn& txn, double left_at, double& sum) {
    sum += left_at - txn.ready;
    note_peaks(txn, left_at);
  }

  void note_peaks(const Txn& txn, double left_at) {
    const double stay = left_at - txn.ready;
    const double lag = left_at - txn.commit;
    peak_stay = peak_stay > stay ? peak_stay : stay;
    peak_lag = peak_lag > lag ? peak_lag : lag;
  }

  void operator+=(const DepartureStats& more) {
    wait += more.wait;
    service += more.service;
    peak_stay = std::max(peak_stay, more.peak_stay);
    peak_lag = std::max(peak_lag, more.peak_lag);
  }
};

/// The highest backlog so far, and when it first passed the room on disk.
struct BacklogPeak {
  double rows = 0;
  double room = infinity;
  std::optional<double> full_at{};

  void note(double backlog, double time) {
    rows = std::max(rows, backlog);
    if (backlog > room && !full_at) full_at = time;
  }
};

}  // namespace lagline::detail
