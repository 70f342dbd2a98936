#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <lagline/core/error.hpp>
#include <lagline/core/limits.hpp>
#include <lagline/core/quantities.hpp>

/// What flows between stations in a forecast. Times are in seconds.
namespace lagline::detail::fluid {

/// Transactions of one mix that commit evenly over one span, and are ready for the next station evenly over another.
struct Stretch {
  std::uint32_t mix = 0;
  double txns = 0;  ///< 0 for the redo of open transactions.
  double rows = 0;  ///< Of all of them together.
  double first_commit = 0;
  double last_commit = 0;
  double from = 0;  ///< Infinite, as is `to`, if they are not ready within the horizon.
  double to = 0;
  bool whole = false;    ///< They are too large to be a fluid: ready at one instant, and served one by one.
  bool skipped = false;  ///< A reader was moved past them at `to`. They take no more time, and are no longer lag.
  double pick = 0;       ///< If whole, where their key falls among all keys, from 0 to 1.

  /// Those between two shares of the way through.
  Stretch part(double low, double high) const {
    Stretch some = scaled(high - low);
    some.first_commit = std::lerp(first_commit, last_commit, low);
    some.last_commit = std::lerp(first_commit, last_commit, high);
    return some;
  }

  Stretch scaled(double share) const {
    Stretch some = *this;
    some.txns *= share;
    some.rows *= share;
    return some;
  }

  Stretch ready(double first, double last) const {
    Stretch moved = *this;
    moved.from = first;
    moved.to = last;
    return moved;
  }
};

/// In any order, but for ties, which keep theirs. Stretches may overlap.
using Stretches = std::vector<Stretch>;

/// The first multiple of `period` after `time`, however the quotient rounds.
inline double next_multiple(double time, double period) {
  return (std::floor(time / period * (1 + 1e-12)) + 1) * period;
}

inline void require_room(double stretches) {
  if (stretches <= limits::stretches) return;
  fail("horizon", {"holds too many changes of rate and batches for a forecast; shorten it"});
}

/// A flow in order of arrival, cut into parcels within which no rate changes. A position in it is a parcel's number
/// plus the share of the way through that.
class Parcels {
 public:
  explicit Parcels(Stretches flow) {
    const auto never =
        std::ranges::stable_partition(flow, [](const Stretch& each) { return each.to < infinity && !each.skipped; });
    late_.assign(never.begin(), never.end());
    flow.erase(never.begin(), never.end());
    std::ranges::stable_sort(flow, {}, [](const Stretch& each) { return std::pair{each.from, each.to > each.from}; });
    strands_.reserve(flow.size());
    Stretches open;
    double time = -infinity;
    for (const Stretch& next : flow) {
      cut(open, time, next.from);
      time = next.from;
      if (next.to > next.from) {
        open.push_back(next);
      } else {
        add_instant(next);
      }
    }
    cut(open, time, infinity);
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Stretch> operator[](std::size_t parcel) const {
    return std::span{strands_}.subspan(starts_[parcel], starts_[parcel + 1] - starts_[parcel]);
  }
  /// All stretches of a parcel share `from`, `to` and `whole`.
  const Stretch& head(std::size_t parcel) const { return strands_[starts_[parcel]]; }
  /// What never arrives, or was skipped.
  const Stretches& late() const { return late_; }

  /// The position of the first that arrives at `time` or later.
  double position_at(double time) const {
    const auto next = std::partition_point(starts_.begin(), starts_.end() - 1,
                                           [&](std::size_t start) { return strands_[start].to < time; });
    const auto parcel = static_cast<std::size_t>(next - starts_.begin());
    if (parcel == size() || head(parcel).from >= time) return static_cast<double>(parcel);
    return static_cast<double>(parcel) + (time - head(parcel).from) / (head(parcel).to - head(parcel).from);
  }

  /// The position whose commit is `span` later than that at `start`, or earlier if that is negative.
  double position_after(double start, double span) const {
    if (size() == 0) return 0;
    std::size_t parcel = std::min(static_cast<std::size_t>(start), size() - 1);
    const double share = start - static_cast<double>(parcel);
    const double commit = std::lerp(head(parcel).first_commit, head(parcel).last_commit, share) + span;
    while (span < 0 && parcel > 0 && head(parcel - 1).last_commit > commit) --parcel;
    while (span > 0 && parcel < size() && head(parcel).last_commit < commit) ++parcel;
    if (parcel == size() || head(parcel).first_commit >= commit) return static_cast<double>(parcel);
    const Stretch& found = head(parcel);
    return static_cast<double>(parcel) +
           std::min(1.0, (commit - found.first_commit) / (found.last_commit - found.first_commit));
  }

  /// Calls `visit(parcel, low, high)` for the part of each parcel that lies between two positions.
  void between(double first, double last, auto visit) const {
    for (auto parcel = static_cast<std::size_t>(first); first < last; first = static_cast<double>(++parcel)) {
      const auto start = static_cast<double>(parcel);
      visit(parcel, first - start, std::min(last - start, 1.0));
    }
  }

 private:
  void cut(Stretches& open, double time, double until) {
    while (!open.empty() && time < until) {
      const double end = std::min(until, std::ranges::min(open, {}, &Stretch::to).to);
      for (const Stretch& each : open) {
        const double length = each.to - each.from;
        strands_.push_back(each.part((time - each.from) / length, (end - each.from) / length).ready(time, end));
      }
      require_room(static_cast<double>(strands_.size()));
      starts_.push_back(strands_.size());
      std::erase_if(open, [&](const Stretch& each) { return each.to <= end; });
      time = end;
    }
  }

  /// Fluids that committed side by side stay so.
  void add_instant(const Stretch& next) {
    if (!strands_.empty()) {
      const Stretch& last = strands_.back();
      const bool beside = last.from == next.from && last.first_commit == next.first_commit;
      if (beside && !last.whole && !next.whole) starts_.pop_back();
    }
    strands_.push_back(next);
    starts_.push_back(strands_.size());
  }

  Stretches strands_;
  std::vector<std::size_t> starts_{0};
  Stretches late_;
};

}  // namespace lagline::detail::fluid
