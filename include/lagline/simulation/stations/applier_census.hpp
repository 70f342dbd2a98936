#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <lagline/simulation/engine/txn_log.hpp>

namespace lagline::detail {

/// An upper bound on how many appliers were at work, over several Replicats, in each short slice of a span of time. It
/// needs only their logs: a Replicat has no more at work than it has appliers, or transactions that have arrived and
/// not left.
class ApplierCensus {
 public:
  /// Where a Replicat stood at the start of the span.
  struct Start {
    std::uint64_t read;     ///< The place in its trail.
    std::uint64_t held;     ///< The transactions before that place that had not left.
    std::uint64_t written;  ///< The end of its output.
  };

  ApplierCensus(double from, double to, std::size_t slices)
      : from_{from}, to_{to}, slices_per_second_{static_cast<double>(slices) / (to - from)}, changes_(slices + 2) {}

  /// Counts appliers that may have been at work throughout.
  void add_throughout(std::size_t appliers) { changes_.front() += static_cast<std::int32_t>(appliers); }

  /// Counts a Replicat that gives each transaction to one applier at most. The nth to arrive may be at work until the
  /// nth departure, but not before that of number n - `appliers`.
  LAGLINE_HINT(flatten) void add(const TxnLog& in, const TxnLog& out, Start start, std::size_t appliers) {
    vacancies_.assign(appliers, 0);
    out.consume(start.written, [&](const Txn& txn) {
      vacancies_.push_back(slice_of(txn.ready));
      --changes_[vacancies_.back() + 1];
      return true;
    });
    std::size_t entered = std::min<std::size_t>(start.held, vacancies_.size());
    for (std::size_t each = 0; each < entered; ++each) ++changes_[vacancies_[each]];
    in.consume(start.read, [&](const Txn& txn) {
      if (entered == vacancies_.size() || txn.ready > to_) return false;
      ++changes_[std::max(slice_of(txn.ready), vacancies_[entered++])];
      return true;
    });
  }

  /// A time up to which there were never more than `most`. It is infinite if that holds for the whole span, and may be
  /// before its start.
  double within_until(double most) const {
    std::int32_t count = 0;
    for (std::size_t slice = 0; slice < changes_.size(); ++slice) {
      count += changes_[slice];
      if (count > most) return from_ + (static_cast<double>(slice) - 1) / slices_per_second_;
    }
    return infinity;
  }

 private:
  std::uint32_t slice_of(double time) const {
    return static_cast<std::uint32_t>(std::max(0.0, (time - from_) * slices_per_second_));
  }

  double from_;
  double to_;
  double slices_per_second_;
  std::vector<std::int32_t> changes_;     ///< By how much the count in each slice exceeds that in the one before.
  std::vector<std::uint32_t> vacancies_;  ///< The slice in which each applier in turn came free.
};

}  // namespace lagline::detail
