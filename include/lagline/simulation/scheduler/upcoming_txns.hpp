#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <lagline/simulation/scheduler/jobs.hpp>
#include <lagline/simulation/workload/service_factors.hpp>

namespace lagline::detail {

/// A transaction that a scheduler is about to take in, with all that does not depend on when.
struct alignas(64) Upcoming {
  Txn txn;
  double work;
  double commit;  ///< The last part of `work`, which a group pays once.
  Index first_key;
  Index end_key;
  Index thread;  ///< A pool of appliers counts as thread 0.
  bool large;    ///< It is a barrier, or will be cut.

  /// Without its keys and thread. `factor` is its service factor.
  static Upcoming of(const Txn& txn, const InflowLaw& law, double factor) {
    return {txn, law.service(txn.rows) * factor, law.commit * factor, 0, 0, 0, txn.rows > law.ordinary_rows};
  }
};

/// The next transactions in a scheduler's trail. Service factors, keys and threads each take a long chain of hashes,
/// which the processor overlaps when they are worked out a block at a time, away from the scheduler's branches.
class UpcomingTxns {
 public:
  /// After the station's laws have changed.
  void forget() {
    count_ = 0;
    factors_.forget();
  }

  /// Null at the end of the trail.
  const Upcoming* at(const StationContext& context, const InflowLaws& laws, std::uint64_t position) {
    if (position - first_ >= count_) [[unlikely]] {
      if (!prepare(context, laws, position)) return nullptr;
    }
    return &txns_[position - first_];
  }

  /// Whether the transaction at `position` is known not to have arrived by `time`.
  bool arrives_after(std::uint64_t position, double time) const {
    return position - first_ < count_ && txns_[position - first_].txn.ready > time;
  }

  /// The one at `position` and the rest of its block.
  std::span<const Upcoming> run(const StationContext& context, const InflowLaws& laws, std::uint64_t position) {
    const Upcoming* const next = at(context, laws, position);
    return {next, next != nullptr ? first_ + count_ - position : 0};
  }

  /// A function that calls its argument with each of a transaction's keys. There are none where threads keep the order.
  auto keys_of(const Upcoming& next) const {
    return [this, &next](auto visit) {
      for (Index each = next.first_key; each != next.end_key; ++each) {
        if (keys_[each] != Recording::no_key) visit(keys_[each]);
      }
    };
  }

 private:
  LAGLINE_HINT(noinline)
  LAGLINE_HINT(flatten) bool prepare(const StationContext& context, const InflowLaws& laws, std::uint64_t position) {
    std::span<const Txn> txns = context.in->run(position);
    if (txns.empty()) return false;
    const std::span<const double> factors =
        laws.vary() ? factors_.run(laws, *context.in, position) : std::span<const double>{};
    txns = txns.first(std::min(txns.size(), factors.empty() ? GammaLaw::block : factors.size()));
    first_ = position;
    count_ = txns.size();
    if (txns_.size() < count_) txns_.resize(count_);
    const std::span<Upcoming> block{txns_.data(), count_};

    const InflowLaws::View view = laws.view();
    for (std::size_t each = 0; each < block.size(); ++each)
      block[each] = Upcoming::of(txns[each], view[txns[each]], factors.empty() ? 1 : factors[each]);
    if (context.station->schedule.by_thread) {
      for (Upcoming& next : block) next.thread = static_cast<Index>(thread_of(context, next.txn, view[next.txn]));
    } else if (laws.keyed()) {
      context.keys->draw(txns, laws.most_keys(), keys_, [&](std::size_t each, Index first, Index end) {
        block[each].first_key = first;
        block[each].end_key = end;
      });
    }
    return true;
  }

  std::uint64_t first_ = 0;
  std::size_t count_ = 0;
  std::vector<Upcoming> txns_;
  std::vector<std::uint64_t> keys_;
  ServiceFactors factors_;
};

}  // namespace lagline::detail
