#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <boost/random/discrete_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

#include <lagline/core/random.hpp>
#include <lagline/pipeline/layout.hpp>

namespace lagline::detail {

inline double draw_exponential(SplitMix& bits) { return boost::random::exponential_distribution<double>{}(bits); }

/// A gamma draw of mean 1, by Marsaglia and Tsang's method, which is several times as fast as Boost's.
[[gnu::noinline]] inline double draw_gamma(double scv, SplitMix& bits) {
  if (scv == 1) return draw_exponential(bits);
  const double shape = 1 / scv;
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double x = boost::random::normal_distribution<double>{}(bits);
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = 1 - unit_interval(bits());
    if (u < 1 - 0.0331 * x * x * x * x || std::log(u) < x * x / 2 + d * (1 - v + std::log(v))) {
      return d * v * scv * (shape < 1 ? std::exp(-draw_exponential(bits) * scv) : 1);
    }
  }
}

/// Gamma draws of mean 1, made many at a time.
class DrawBlock {
 public:
  static constexpr std::size_t size = 128;

  explicit DrawBlock(std::uint64_t seed) : bits_{seed} { draws_.fill(1); }

  double operator[](std::size_t index) const { return draws_[index]; }
  double scv() const { return scv_; }

  [[gnu::noinline, gnu::flatten]] void refill(double scv) {
    if (std::exchange(scv_, scv) == 0 && scv == 0) return;
    if (scv != 1) {
      for (double& draw : draws_) draw = scv == 0 ? 1 : draw_gamma(scv, bits_);
      return;
    }
    SplitMix bits = bits_;
    for (double& draw : draws_) draw = draw_exponential(bits);
    bits_ = bits;
  }

 private:
  SplitMix bits_;
  double scv_ = 0;
  std::array<double, size> draws_{};
};

/// The keys of every transaction. They derive from the seed and the ordinal, so a trail need not hold them.
class KeyDraws {
 public:
  static constexpr std::uint64_t none = Recording::no_key;
  static constexpr unsigned index_bits = 40;

  KeyDraws(const Layout& layout, std::uint64_t seed) {
    for (const Origin& origin : layout.origins) {
      std::vector<Picker>& pickers = pickers_.emplace_back();
      for (const Part& part : origin.parts) {
        pickers.push_back({.keys = part.keys,
                           .space = std::uint64_t{part.key_space} << index_bits,
                           .seed = combine(combine(seed, origin.salt), pickers.size()),
                           .trace = origin.trace});
        if (origin.trace) pickers.back().keys.count = 1;
        if (part.keys.pick == Pick::zipf && part.keys.count > 0) pickers.back().tabulate();
      }
    }
  }

  /// Calls `visit` with a number for each key that is unique over all tables.
  void for_each_key(const Mix& mix, std::uint64_t ordinal, auto visit) const {
    const double* rows = mix.part_rows.data();
    for (const Picker& picker : pickers_[mix.origin]) {
      if (*rows++ == 0 || picker.keys.count == 0) continue;
      const auto picks = static_cast<std::uint64_t>(picker.keys.per_txn);
      for (std::uint64_t pick = ordinal * picks; pick < (ordinal + 1) * picks; ++pick) {
        if (const std::uint64_t key = picker.key(pick); key != none) visit(picker.space | key);
      }
    }
  }

  /// What ranges and threads hash: the first key in `part`, or a number of the transaction's own.
  std::uint64_t routing_key(std::uint32_t origin, std::size_t part, std::uint64_t ordinal) const {
    const Picker& picker = pickers_[origin][part];
    const std::uint64_t first = ordinal * static_cast<std::uint64_t>(picker.keys.per_txn);
    const std::uint64_t key = picker.keys.count == 0 ? none : picker.key(first);
    return key != none ? key : combine(picker.seed, ordinal);
  }

 private:
  struct Picker {
    Keys keys;
    std::uint64_t space;
    std::uint64_t seed;
    std::shared_ptr<const Recording> trace;
    std::vector<std::uint64_t> bounds{};
    boost::random::discrete_distribution<std::size_t, double> band{};

    /// Zipf keys fall in bands within which ranks differ by a 64th at most, and are even within a band. The table so
    /// stays in the cache for any number of keys.
    void tabulate() {
      std::vector<double> weights;
      for (bounds = {0}; bounds.back() < keys.count;) {
        const std::uint64_t first = bounds.back();
        bounds.push_back(std::min(keys.count, first + std::max<std::uint64_t>(1, first / exact_zipf_ranks)));
        weights.push_back(zipf_weight(first, bounds.back(), keys.skew));
      }
      band = boost::random::discrete_distribution<std::size_t, double>{weights};
    }

    std::uint64_t key(std::uint64_t pick) const {
      if (trace) return trace->entries()[pick].key;
      if (keys.pick == Pick::cycle) return pick % keys.count;
      if (keys.pick == Pick::uniform) return below(keys.count, combine(seed, pick));
      SplitMix bits{combine(seed, pick)};
      const std::size_t chosen = band(bits);
      return bounds[chosen] + below(bounds[chosen + 1] - bounds[chosen], bits());
    }

    static std::uint64_t below(std::uint64_t count, std::uint64_t hash) {
      const auto span = static_cast<double>(static_cast<std::int64_t>(count));
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(unit_interval(hash) * span));
    }
  };

  std::vector<std::vector<Picker>> pickers_;
};

}  // namespace lagline::detail
