#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <lagline/pipeline/layout/data.hpp>

/// Groups keys into bands of nearly equal likelihood, so that a million of them cost no more than a few dozen.
namespace lagline::detail::capacities {

/// The share of transactions that change a key, if their `first` pick hits it by one chance, and each `later` pick by
/// another.
inline double chance_of_any(const Keys& keys, double first, double later) {
  if (keys.pick == Pick::cycle) return std::min(1.0, first + later * (keys.per_txn - 1));
  return 1 - (1 - std::min(first, 1.0)) * std::pow(1 - std::min(later, 1.0), keys.per_txn - 1);
}

/// The keys that one part of one substream picks, by rank from the likeliest.
class KeyUse {
 public:
  KeyUse(const LayoutData& layout, std::uint32_t substream, std::size_t part, std::size_t owner)
      : substream_{&layout.substreams[substream]}, origin_{&layout.origin_of(substream)}, part_{part}, owner_{owner} {
    if (origin_->trace) recorded_ = likeliest_keys(*origin_, part, ~std::size_t{0});
    ranged_ = std::ranges::count(substream_->range_tests, part, &RangeTest::part) > 0;
    if (!this->part().likeliest.empty()) hottest_ = this->part().likeliest.front().chance;
  }

  /// The caller's own number for the substream.
  std::size_t owner() const { return owner_; }
  const Part& part() const { return origin_->parts[part_]; }
  const Keys& keys() const { return part().keys; }
  std::uint32_t space() const { return part().key_space; }
  std::uint64_t count() const { return origin_->trace ? recorded_.size() : keys().count; }
  std::uint64_t key_at(std::uint64_t rank) const { return rank < recorded_.size() ? recorded_[rank].key : rank; }
  /// Whether ranges take out some of its keys.
  bool ranged() const { return ranged_; }
  /// Whether its keys differ in likelihood, or in whether ranges let them through.
  bool uneven() const { return ranged_ || origin_->trace || keys().pick == Pick::zipf; }

  struct Reach {
    double present = 0;  ///< The share of the band's keys that ranges let through.
    double share = 0;    ///< Of the substream's transactions, on each of those keys.
  };

  /// How the substream uses the keys of ranks [first, last).
  Reach reach(std::uint64_t first, std::uint64_t last) const {
    if (first >= count() || substream_->share <= 0) return {};
    const double once = chance(first, last) / static_cast<double>(last - first);
    const int picks = keys().per_txn;
    const auto admits = [&](const RangeTest& test) { return test.part != part_ || test.admits(key_at(first)); };
    const double admitted = !ranged_                                               ? 1
                            : last - first > 1                                     ? substream_->share
                            : std::ranges::all_of(substream_->range_tests, admits) ? 1
                                                                                   : 0;
    const double if_admitted = std::min(1.0, ranged_ ? once / substream_->share : once);
    if (picks == 1) return {admitted, if_admitted};
    // A range tests only a transaction's first key, so the others may be any.
    return {1, chance_of_any(keys(), admitted * if_admitted, once)};
  }

 private:
  double chance(std::uint64_t first, std::uint64_t last) const {
    if (hottest_ > 0) return hottest_ * zipf_weight(first, last, keys().skew);
    if (!origin_->trace) return pick_chance(keys(), first, last);
    double sum = 0;
    for (std::uint64_t rank = first; rank < last; ++rank) sum += recorded_[rank].chance;
    return sum;
  }

  const Substream* substream_;
  const Origin* origin_;
  std::size_t part_;
  std::size_t owner_;
  std::vector<KeyChance> recorded_;
  double hottest_ = 0;
  bool ranged_ = false;
};

/// The first part of a substream, from `part` on, that has rows and keys.
inline std::optional<std::size_t> first_keyed_part(const LayoutData& layout, std::uint32_t substream,
                                                   std::size_t part = 0) {
  for (const std::vector<double>& rows = layout.substreams[substream].part_rows; part < rows.size(); ++part) {
    if (rows[part] > 0 && layout.origin_of(substream).has_keys(part)) return part;
  }
  return std::nullopt;
}

/// Appends a `KeyUse` for each part of a substream that has keys.
inline void add_key_uses(const LayoutData& layout, std::uint32_t substream, std::size_t owner,
                         std::vector<KeyUse>& uses) {
  for (auto part = first_keyed_part(layout, substream); part; part = first_keyed_part(layout, substream, *part + 1)) {
    uses.emplace_back(layout, substream, *part, owner);
  }
}

/// Calls `visit(uses of one key space, first rank, last rank)` for each band. No use ends within a band.
/// With `hottest_alone`, it leaves out bands that cannot have the hottest key.
void for_each_band(std::vector<KeyUse> uses, auto visit, bool hottest_alone = false) {
  std::ranges::sort(uses, {}, &KeyUse::space);
  for (auto begin = uses.cbegin(); begin != uses.cend();) {
    const std::span<const KeyUse> alike{
        begin, std::ranges::upper_bound(begin, uses.cend(), begin->space(), {}, &KeyUse::space)};
    const bool uneven = std::ranges::any_of(alike, &KeyUse::uneven);
    for (std::uint64_t first = 0;;) {
      std::uint64_t last = ~std::uint64_t{0};
      for (const KeyUse& use : alike) last = use.count() > first ? std::min(last, use.count()) : last;
      if (last == ~std::uint64_t{0}) break;
      // The twelve likeliest keys are bands of their own, and later bands widen geometrically.
      if (uneven) last = std::min(last, first < 12 ? first + 1 : first < 1000 ? first * 3 / 2 : first * 3);
      visit(alike, first, last);
      if (hottest_alone && std::ranges::none_of(alike, &KeyUse::ranged)) break;
      first = last;
    }
    begin += std::ssize(alike);
  }
}

}  // namespace lagline::detail::capacities
