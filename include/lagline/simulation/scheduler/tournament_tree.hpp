#pragma once

#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <lagline/core/quantities.hpp>
#include <lagline/simulation/engine/txn_log.hpp>

namespace lagline::detail {

/// Keeps one time in each of a number of slots, and knows the earliest. Setting a slot replays its matches up to the
/// root with no branch that depends on the times, so with random times it is faster than a binary heap.
class TournamentTree {
 public:
  /// Every slot starts at infinity.
  explicit TournamentTree(std::size_t slots = 1)
      : slots_{std::bit_ceil(slots)}, ranks_(2 * slots_, rank_of(infinity)), tags_(2 * slots_) {
    assert(slots_ <= most_slots && "a slot's number fits in its tag");
  }

  std::size_t slots() const { return slots_; }
  double earliest() const { return time_of_rank(ranks_[1]); }
  /// The slot that holds the earliest time, if that is finite. Of equal times, the one with the lowest `order` wins.
  std::size_t earliest_slot() const { return tags_[1] % most_slots; }

  void set(std::size_t slot, double time, std::uint64_t order = 0) {
    replay(slot, rank_of(time), order * most_slots + slot);
  }

  LAGLINE_HINT(noinline) LAGLINE_HINT(cold) void double_slots() {
    const TournamentTree before = std::exchange(*this, TournamentTree{2 * slots_});
    for (std::size_t slot = 0; slot < before.slots_; ++slot)
      replay(slot, before.ranks_[before.slots_ + slot], before.tags_[before.slots_ + slot]);
  }

 private:
  static constexpr std::size_t most_slots = std::size_t{1} << 20U;

  void replay(std::size_t slot, std::int64_t rank, std::uint64_t tag) {
    std::int64_t* const ranks = ranks_.data();
    std::uint64_t* const tags = tags_.data();
    for (std::size_t at = slots_ + slot; at > 1; at /= 2) {
      const std::int64_t other_rank = ranks[at ^ 1U];
      const std::uint64_t other_tag = tags[at ^ 1U];
      ranks[at] = rank;
      tags[at] = tag;
      const bool beaten = other_rank < rank + std::int64_t{other_tag < tag};
      rank = beaten ? other_rank : rank;
      tag = beaten ? other_tag : tag;
    }
    ranks[1] = rank;
    tags[1] = tag;
  }

  std::size_t slots_;
  std::vector<std::int64_t> ranks_;  ///< Each match's winning time. The root is at 1, and n is between 2n and 2n + 1.
  std::vector<std::uint64_t> tags_;  ///< The winner's order, and below that its slot.
};

}  // namespace lagline::detail
