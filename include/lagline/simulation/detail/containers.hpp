#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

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
    if (free_.empty()) [[unlikely]] {
      values_.emplace_back();
      return static_cast<Index>(values_.size() - 1);
    }
    const Index index = free_.back();
    free_.pop_back();
    return index;
  }
  void give(Index index) { free_.push_back(index); }

  T& operator[](Index index) { return values_[index]; }
  const T& operator[](Index index) const { return values_[index]; }
  std::size_t size() const { return values_.size() - free_.size(); }

  void for_each(auto visit) const {
    std::vector<bool> unused(values_.size());
    for (const Index index : free_) unused[index] = true;
    for (std::size_t index = 0; index < values_.size(); ++index) {
      if (!unused[index]) visit(values_[index]);
    }
  }

 private:
  std::vector<T> values_;
  std::vector<Index> free_;
};

/// A hash table with linear probing. The standard one allocates a node for each key, and Boost 1.74 has no flat one.
class KeyMap {
 public:
  /// The key's value; `absent` if it is new.
  Index& at(std::uint64_t key, Index absent) {
    if (8 * size_ >= slots_.size()) [[unlikely]]
      grow();
    Slot& slot = slots_[probe(key)];
    if (slot.key == empty) {
      slot = {key, absent};
      ++size_;
    }
    return slot.value;
  }

  Index get(std::uint64_t key, Index absent) const {
    const Slot& slot = slots_[probe(key)];
    return slot.key == empty ? absent : slot.value;
  }

  /// The key must be there.
  void erase(std::uint64_t key) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t hole = probe(key);
    for (std::size_t at = (hole + 1) & mask; slots_[at].key != empty; at = (at + 1) & mask) {
      if (((at - home(slots_[at].key)) & mask) >= ((at - hole) & mask)) slots_[std::exchange(hole, at)] = slots_[at];
    }
    slots_[hole].key = empty;
    --size_;
  }

 private:
  static constexpr std::uint64_t empty = ~std::uint64_t{0};

  struct Slot {
    std::uint64_t key = empty;
    Index value = 0;
  };

  std::size_t home(std::uint64_t key) const { return key * golden_step >> shift_; }

  std::size_t probe(std::uint64_t key) const {
    std::size_t at = home(key);
    while (slots_[at].key != key && slots_[at].key != empty) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  [[gnu::noinline]] void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    --shift_;
    for (const Slot& slot : old) {
      if (slot.key != empty) slots_[probe(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  unsigned shift_ = 64 - 8;
  std::size_t size_ = 0;
};

}  // namespace lagline::detail
