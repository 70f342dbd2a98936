#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/capacity/key_bands.hpp>
#include <lagline/analysis/estimate/figures.hpp>
#include <lagline/analysis/estimate/offered_load.hpp>

namespace lagline::detail::estimation {

/// The keys of one Replicat, each a queue with one server.
class KeyQueues {
 public:
  /// How one inflow waits for its keys.
  struct KeyWait {
    queueing::Wait wait{};
    double kingman = 0;
    double picks = 0;    ///< The mean number of keys in a transaction.
    double load = 0;     ///< The sum of their utilizations.
    double overlap = 0;  ///< The sum of the shares of all transactions that they each have.
  };

  /// `classes` has one for each inflow, with the time for which it holds its keys. Without `waits`, only
  /// `hottest` is worked out.
  KeyQueues(const LayoutData& layout, const Station& station, std::span<const TxnLoad> classes,
            const queueing::Upstream& upstream, bool waits)
      : classes_{classes}, upstream_{&upstream} {
    std::vector<capacities::KeyUse> uses;
    for (std::size_t i = 0; i < classes.size(); ++i) {
      rate_ += classes[i].rate;
      if (classes[i].rate > 0) capacities::add_key_uses(layout, station.inflows[i].substream, i, uses);
    }
    if (uses.empty()) return;
    waits_.resize(classes.size());
    capacities::for_each_band(
        std::move(uses), [&](auto alike, auto first, auto last) { add_band(alike, first, last); }, !waits);
  }

  KeyWait wait_of(std::size_t inflow) const { return waits_.empty() ? KeyWait{} : waits_[inflow]; }
  const std::optional<HotKey>& hottest() const { return hottest_; }
  /// How many keys are in use.
  double count() const { return count_; }
  /// The sum of the squares of the keys' utilizations, less what keys that are picked in turn are spared.
  double crowding() const { return crowding_; }

 private:
  void note_hottest(std::span<const capacities::KeyUse> uses, std::uint64_t first, std::uint64_t last, double load,
                    const std::optional<queueing::Visit>& visit) {
    const capacities::KeyUse& use = *std::ranges::max_element(uses, {}, [&](const capacities::KeyUse& its) {
      return its.reach(first, last).share * classes_[its.owner()].rate;
    });
    const Part& part = use.part();
    hottest_ = {part.references.empty() ? part.table : part.references, use.key_at(first), load};
    if (visit) hottest_->wait = visit->wait.mean;
  }

  /// Solves the queue of one key of a band, and counts it for all of them.
  void add_band(std::span<const capacities::KeyUse> uses, std::uint64_t first, std::uint64_t last) {
    double present = 0;
    bool in_turn = false;
    for (const capacities::KeyUse& use : uses) present = std::max(present, use.reach(first, last).present);
    if (present == 0) return;
    OfferedLoad key;
    for (const capacities::KeyUse& use : uses) {
      const capacities::KeyUse::Reach reach = use.reach(first, last);
      const TxnLoad& all = classes_[use.owner()];
      TxnLoad txns = all.thinned(reach.share * reach.present / present);
      if (use.keys().pick == Pick::cycle) txns.arrival_scv = all.arrival_scv * reach.share;
      in_turn = in_turn || (use.keys().pick == Pick::cycle && reach.share < 1);
      key.add(txns);
    }

    // Earlier queues shape only the flow of a key that has a fair part of it.
    const double share = std::min(1.0, key.rate() / rate_);
    const queueing::Hop hop = key.hop(1);
    const auto visit = (share < 0.1 || in_turn ? queueing::Upstream{} : upstream_->thinned(share)).visit(hop);
    if (!hottest_ || key.load() > hottest_->utilization * (1 + 1e-12))
      note_hottest(uses, first, last, key.load(), visit);
    if (!visit || key.load() <= 0) return;

    const double keys = static_cast<double>(last - first) * present;
    const double if_poisson = key.squares() / (2 * (1 - key.load()));
    const double kingman = queueing::kingman_wait(hop.queue)->count();
    count_ += keys;
    crowding_ += keys * key.load() * key.load() * (in_turn ? std::min(1.0, visit->wait.mean.count() / if_poisson) : 1);
    for (const capacities::KeyUse& use : uses) {
      const capacities::KeyUse::Reach reach = use.reach(first, last);
      const double picks = static_cast<double>(last - first) * reach.present * reach.share;
      KeyWait& own = waits_[use.owner()];
      own = {either(own.wait, visit->wait.for_share(picks)), own.kingman + picks * kingman, own.picks + picks,
             own.load + picks * key.load(), own.overlap + picks * share};
    }
  }

  std::span<const TxnLoad> classes_;
  const queueing::Upstream* upstream_;
  std::vector<KeyWait> waits_;
  std::optional<HotKey> hottest_;
  double rate_ = 0;
  double count_ = 0;
  double crowding_ = 0;
};

}  // namespace lagline::detail::estimation
