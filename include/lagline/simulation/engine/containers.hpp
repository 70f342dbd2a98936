#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <lagline/core/config.hpp>
#include <lagline/core/random.hpp>

/// Containers that allocate nothing in the steady state.
namespace lagline::detail {

using Index = std::uint32_t;
inline constexpr Index no_index = ~Index{0};

/// Values at stable indices. A freed index is the next one given.
template <class T>
class Slab {
 public:
  Index take() {
    if (unused_ == 0) [[unlikely]]
      grow();
    return free_[--unused_];
  }
  void give(Index index) { free_[unused_++] = index; }

  T& operator[](Index index) { return values_[index]; }
  const T& operator[](Index index) const { return values_[index]; }
  std::size_t size() const { return values_.size() - unused_; }
  std::size_t capacity() const { return values_.size(); }

  void for_each(auto visit) const {
    std::vector<bool> unused(values_.size());
    for (std::size_t at = 0; at < unused_; ++at) unused[free_[at]] = true;
    for (std::size_t index = 0; index < values_.size(); ++index) {
      if (!unused[index]) visit(values_[index]);
    }
  }

 private:
  LAGLINE_HINT(noinline) LAGLINE_HINT(cold) void grow() {
    free_.emplace_back();
    give(static_cast<Index>(values_.size()));
    values_.emplace_back();
  }

  std::vector<T> values_;
  std::vector<Index> free_;
  std::size_t unused_ = 0;
};

/// A hash table with linear probing, from which nothing is erased: when it fills, it forgets the values that no longer
/// matter. The standard one allocates a node for each key, and Boost 1.74 has no flat one.
template <class Value>
class KeyMap {
 public:
  /// Must come before `count` keys are looked up. It may move any value, and forget those that do not matter.
  void make_room(std::size_t count, const auto& matters) {
    if (!has_room(count)) [[unlikely]]
      sweep(count, matters);
  }
  bool has_room(std::size_t count) const { return size_ + count <= most_; }

  void clear() {
    for (; size_ > 0; --size_) slots_[used_[size_ - 1]] = {};
  }

  /// A key that is new, or was forgotten, has a default value.
  Value& operator[](std::uint64_t key) {
    const std::size_t at = probe(key);
    Slot& slot = slots_[at];
    used_[size_] = static_cast<Index>(at);
    size_ += slot.key == empty ? 1 : 0;
    slot.key = key;
    return slot.value;
  }

  std::size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  static constexpr std::uint64_t empty = ~std::uint64_t{0};

  struct Slot {
    std::uint64_t key = empty;
    Value value{};
  };

  /// The key's slot or an empty one, found with one branch for both.
  std::size_t probe(std::uint64_t key) const {
    std::size_t at = key * golden_step >> shift_;
    while (std::min(slots_[at].key ^ key, ~slots_[at].key) != 0) [[unlikely]]
      at = (at + 1) & mask_;
    return at;
  }

  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) void sweep(std::size_t count, const auto& matters) {
    kept_.resize(std::max(kept_.size(), size_));
    Slot* kept = kept_.data();
    for (Slot* const slots = slots_.data(); const Index at : std::span{used_}.first(size_)) {
      *kept = slots[at];
      kept += matters(slots[at].value) ? 1 : 0;
      slots[at] = {};
    }
    const std::span<const Slot> all{kept_.data(), kept};
    slots_.resize(std::bit_ceil(24 * (all.size() + count) + 512));
    mask_ = slots_.size() - 1;
    most_ = slots_.size() / 8;
    used_.resize(most_);
    shift_ = 64 - std::countr_zero(slots_.size());
    size_ = 0;
    for (const Slot& slot : all) (*this)[slot.key] = slot.value;
  }

  std::vector<Slot> slots_;
  std::vector<Index> used_;
  std::vector<Slot> kept_;
  std::size_t most_ = 0;
  std::size_t mask_ = 0;
  int shift_ = 0;
  std::size_t size_ = 0;
};

}  // namespace lagline::detail
