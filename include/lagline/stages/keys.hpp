#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include <lagline/core/setting.hpp>

namespace lagline {

enum class Pick { uniform, cycle, zipf };
constexpr auto names(Pick /*pick*/) { return std::to_array<std::string_view>({"uniform", "cycle", "zipf"}); }

/// The keys that transactions change. Two transactions on one key of one table are applied in order.
struct Keys {
  std::uint64_t count = 0;
  Pick pick = Pick::uniform;
  double skew = 1;
  int per_txn = 1;

  Settings settings() {
    return {{"count", &count, Range::between(0, 1e12), "How many keys there are; with 0, nothing conflicts"},
            {"pick", &pick, {}, "How a transaction picks its key"},
            {"skew", &skew, Range::between(0, 10), "Zipf's exponent: key n is picked in proportion to 1/n^skew"},
            {"per_txn", &per_txn, Range::between(1, 1000), "How many keys one transaction picks"}};
  }
};

namespace detail {

/// Zipf keys up to this rank are weighed one by one, and the rest by an integral.
inline constexpr std::uint64_t exact_zipf_ranks = 64;

/// The sum of 1/(k+1)^skew over keys k in [first, last).
inline double zipf_weight(std::uint64_t first, std::uint64_t last, double skew) {
  double weight = 0;
  for (; first < std::min(last, exact_zipf_ranks); ++first) weight += std::pow(static_cast<double>(first + 1), -skew);
  if (first >= last) return weight;
  const double from = static_cast<double>(first) + 0.5;
  const double span = std::log1p(static_cast<double>(last - first) / from);
  const double power = 1 - skew;
  return weight + (power == 0 ? span : std::pow(from, power) * std::expm1(power * span) / power);
}

}  // namespace detail

/// The chance that one pick falls on a key in [first, last). Key 0 is the hottest.
inline double pick_chance(const Keys& keys, std::uint64_t first, std::uint64_t last) {
  last = std::min(last, keys.count);
  if (first >= last) return 0;
  if (keys.pick != Pick::zipf) return static_cast<double>(last - first) / static_cast<double>(keys.count);
  return detail::zipf_weight(first, last, keys.skew) / detail::zipf_weight(0, keys.count, keys.skew);
}

/// The share of transactions that change `key`.
inline double key_share(const Keys& keys, std::uint64_t key = 0) {
  const double once = pick_chance(keys, key, key + 1);
  if (keys.per_txn == 1) return once;
  return keys.pick == Pick::cycle ? std::min(1.0, once * keys.per_txn) : 1 - std::pow(1 - once, keys.per_txn);
}

}  // namespace lagline
