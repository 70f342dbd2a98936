#pragma once

#include <cstdint>
#include <string_view>

/// Seeds and hashes. They are spelt out here because results must not depend on a standard library's choice of hash.
namespace lagline::detail {

/// The finaliser of SplitMix64: a bijection in which each bit in changes half the bits out.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

inline constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15;

/// The state of SplitMix64 at its draw number `value`. A loop can work these out first, and scramble them in vectors.
constexpr std::uint64_t counter_of(std::uint64_t seed, std::uint64_t value) { return seed + (value + 1) * golden_step; }

constexpr std::uint64_t combine(std::uint64_t seed, std::uint64_t value) { return scramble(counter_of(seed, value)); }

constexpr std::uint64_t combine(std::uint64_t seed, std::string_view text) {
  for (const char letter : text) seed = combine(seed, static_cast<unsigned char>(letter));
  return seed;
}

/// Maps a hash to [0, 1).
constexpr double unit_interval(std::uint64_t hash) {
  return static_cast<double>(static_cast<std::int64_t>(hash >> 11U)) * 0x1p-53;
}

}  // namespace lagline::detail

namespace lagline {

/// The SplitMix64 generator, for any distribution of `<random>`. Its state is one word, so it is free to seed and to
/// copy.
class RandomBits {
 public:
  using result_type = std::uint64_t;  ///< 64 random bits.

  /// Equal seeds give equal draws, on every platform.
  constexpr explicit RandomBits(std::uint64_t seed) : state_{seed} {}

  /// The least draw.
  static constexpr result_type(min)() { return 0; }
  /// The greatest draw.
  static constexpr result_type(max)() { return ~result_type{0}; }
  /// The next draw.
  constexpr result_type operator()() { return detail::scramble(state_ += detail::golden_step); }

 private:
  std::uint64_t state_;
};

}  // namespace lagline
