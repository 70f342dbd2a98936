#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <lagline/core/error.hpp>
#include <lagline/core/limits.hpp>
#include <lagline/core/quantities.hpp>

/// What flows between stations in a forecast. Times are in seconds.
namespace lagline::detail::forecasting {

/// Transactions of one substream that commit evenly over one span of time, and are ready for the next station evenly
/// over another.
struct FlowSegment {
  std::uint32_t substream = 0;
  double txns = 0;  ///< 0 for the redo of open transactions.
  double rows = 0;  ///< Of all of them together.
  double first_commit = 0;
  double last_commit = 0;
  double from = 0;  ///< When the first is ready. It is infinite, as is `to`, if they are not ready within the horizon.
  double to = 0;
  bool large = false;       ///< They are too large to be a fluid: ready at one instant, and served one by one.
  bool skipped = false;     ///< A reader was moved past them at `to`. They take no more time, and are no longer lag.
  double key_position = 0;  ///< If they are large, where their key falls among all keys, from 0 to 1.

  double commit_at(double share) const { return along(first_commit, last_commit, share); }
  double ready_at(double share) const { return along(from, to, share); }

  /// The share of them that is ready by `time`.
  double share_ready(double time) const { return time >= to ? 1 : time <= from ? 0 : (time - from) / (to - from); }

  /// Those between two shares of the way through.
  FlowSegment part(double low, double high) const {
    FlowSegment some = scaled(high - low).ready(ready_at(low), ready_at(high));
    some.first_commit = commit_at(low);
    some.last_commit = commit_at(high);
    return some;
  }

  FlowSegment scaled(double share) const {
    FlowSegment some = *this;
    some.txns *= share;
    some.rows *= share;
    return some;
  }

  /// The same transactions, ready at other times.
  FlowSegment ready(double first, double last) const {
    FlowSegment moved = *this;
    moved.from = first;
    moved.to = last;
    return moved;
  }

  bool has_times_of(const FlowSegment& other) const {
    return from == other.from && to == other.to && first_commit == other.first_commit &&
           last_commit == other.last_commit;
  }

  /// Whether `next` follows on at the same rates, so that one segment for both would be out by a microsecond at most.
  bool continues_as(const FlowSegment& next) const {
    const auto same = [](double a, double b) { return std::abs(a - b) < 1e-6; };
    const auto same_rate = [&](double own, double later) {
      return own + later == 0 || same(along(from, next.to, own / (own + later)), to);
    };
    return substream == next.substream && !large && same(to, next.from) && same(last_commit, next.first_commit) &&
           same_rate(txns, next.txns) && same_rate(rows, next.rows) &&
           same(along(first_commit, next.last_commit, (to - from) / (next.to - from)), last_commit);
  }

 private:
  /// Unlike `std::lerp`, this allows equal infinite ends. It is exact at both ends, and never passes `last`.
  static double along(double first, double last, double share) {
    return share == 1 || first == last ? last : std::min(last, first + (last - first) * share);
  }
};

/// Segments in any order, but for ties, which keep theirs. They may overlap.
using Flow = std::vector<FlowSegment>;

/// The first multiple of `period` after `time`, however the quotient rounds.
inline double next_multiple(double time, double period) {
  const double periods = time / period;
  return (std::floor(periods + 1e-12 * std::abs(periods)) + 1) * period;
}

inline void require_room(double segments) {
  if (segments <= limits::segments) return;
  fail("horizon", {"holds too many changes of rate and batches for a forecast; shorten it"});
}

}  // namespace lagline::detail::forecasting
