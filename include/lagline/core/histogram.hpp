#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <lagline/core/config.hpp>

namespace lagline {

/// Counts of times in buckets that a float's own bits number: 64 to each doubling, from 60 ns to 136 years. A quantile
/// is within 0.8% of the true one.
class Histogram {
 public:
  /// Counts one time.
  void add(double seconds) {
    const std::int64_t bucket = std::max(first, std::bit_cast<std::int64_t>(seconds) >> dropped_bits);
    if (const auto index = static_cast<std::size_t>(bucket - lowest_); index < counts_.size()) [[likely]] {
      ++counts_[index];
    } else {
      ++widened_to(std::min(bucket, last));
    }
  }

  /// Adds the counts of another.
  Histogram& operator+=(const Histogram& other) {
    if (other.counts_.empty()) return *this;
    widened_to(other.lowest_ + std::ssize(other.counts_) - 1);
    std::uint64_t* own = &widened_to(other.lowest_);
    for (const std::uint64_t count : other.counts_) *own++ += count;
    return *this;
  }

  /// The least value that `share` of all are at or below. An empty histogram has none.
  std::optional<double> quantile(double share) const {
    const std::uint64_t total = std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
    if (total == 0) return std::nullopt;
    const auto rank =
        std::max<std::uint64_t>(1, static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(total))));
    std::size_t index = 0;
    for (std::uint64_t seen = counts_[0]; seen < rank;) seen += counts_[++index];
    const std::int64_t bucket = lowest_ + static_cast<std::int64_t>(index);
    return bucket == first ? 0 : std::bit_cast<double>((bucket * 2 + 1) << (dropped_bits - 1));
  }

 private:
  static constexpr int dropped_bits = 52 - 6;
  static constexpr std::int64_t first = std::bit_cast<std::int64_t>(0x1p-24) >> dropped_bits;
  static constexpr std::int64_t last = (std::bit_cast<std::int64_t>(0x1p32) >> dropped_bits) - 1;

  /// Gives a bucket's count. Only the doublings from the least time to the greatest are stored.
  LAGLINE_HINT(noinline) std::uint64_t& widened_to(std::int64_t bucket) {
    const std::int64_t doubling = bucket - bucket % 64;
    if (counts_.empty()) lowest_ = doubling;
    if (doubling < lowest_)
      counts_.insert(counts_.begin(), static_cast<std::size_t>(std::exchange(lowest_, doubling) - doubling), 0);
    counts_.resize(std::max(counts_.size(), static_cast<std::size_t>(doubling + 64 - lowest_)));
    return counts_[static_cast<std::size_t>(bucket - lowest_)];
  }

  std::int64_t lowest_ = first;  ///< The bucket of the first count.
  std::vector<std::uint64_t> counts_;
};

}  // namespace lagline
