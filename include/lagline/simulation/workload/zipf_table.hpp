#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <lagline/core/random.hpp>
#include <lagline/stages/keys.hpp>

namespace lagline::detail {

/// A number below `count`, from a hash's high bits.
inline std::uint64_t key_below(std::uint64_t count, std::uint64_t hash) {
  if (count < std::uint64_t{1} << 24U) [[likely]]
    return (hash >> 24U) * count >> 40U;
  return static_cast<std::uint64_t>(unit_interval(hash) * static_cast<double>(count));
}

/// Draws Zipf keys by Walker's alias method, with no branch that depends on chance, which Boost's table has. Keys fall
/// in bands within which ranks differ by a 64th at most, and are even within a band, so the table stays in the cache
/// for any number of keys.
class ZipfTable {
 public:
  explicit ZipfTable(const Keys& keys) {
    std::vector<double> weights;
    while (bounds_.back() < keys.count) {
      const std::uint64_t first = bounds_.back();
      bounds_.push_back(std::min(keys.count, first + std::max<std::uint64_t>(1, first / exact_zipf_ranks)));
      weights.push_back(zipf_weight(first, bounds_.back(), keys.skew));
    }
    fill_columns(std::move(weights));
  }

  std::uint64_t key(std::uint64_t hash) const {
    const auto column = static_cast<std::uint32_t>((hash >> 32U) * columns_.size() >> 32U);
    const auto [own_below, alias] = columns_[column];
    const std::uint32_t own = static_cast<std::uint32_t>(hash) < own_below ? 1 : 0;
    const std::uint32_t band = alias + own * (column - alias);
    return bounds_[band] + key_below(bounds_[band + 1] - bounds_[band], hash * golden_step);
  }

 private:
  /// A column gives its own band if 32 random bits are below `own_below`, and otherwise the band `alias`.
  struct Column {
    std::uint32_t own_below;
    std::uint32_t alias;
  };

  /// Tops up each band that is lighter than the mean from one that is heavier.
  void fill_columns(std::vector<double> weights) {
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
    std::vector<std::uint32_t> light;
    std::vector<std::uint32_t> heavy;
    for (std::uint32_t band = 0; band < weights.size(); ++band) {
      weights[band] /= mean;
      (weights[band] < 1 ? light : heavy).push_back(band);
      columns_.push_back({0, band});
    }
    while (!light.empty() && !heavy.empty()) {
      const std::uint32_t band = light.back();
      const std::uint32_t donor = heavy.back();
      light.pop_back();
      columns_[band] = {static_cast<std::uint32_t>(std::max(0.0, weights[band]) * 0x1p32), donor};
      weights[donor] -= 1 - weights[band];
      if (weights[donor] >= 1) continue;
      heavy.pop_back();
      light.push_back(donor);
    }
  }

  std::vector<std::uint64_t> bounds_{0};
  std::vector<Column> columns_;
};

}  // namespace lagline::detail
