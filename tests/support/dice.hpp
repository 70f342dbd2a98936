#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <random>
#include <string>

namespace lagline::test {

/// Seeded draws that are the same with any standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_{seed} {}

  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits_() >> 11U) * 0x1p-53; }
  int whole(int low, int high) { return static_cast<int>(between(low, high + 1)); }
  std::size_t below(std::size_t count) { return bits_() % count; }
  bool chance(double share) { return between(0, 1) < share; }

  template <class T>
  T one_of(std::initializer_list<T> values) {
    return *(values.begin() + whole(0, static_cast<int>(values.size()) - 1));
  }

 private:
  std::mt19937_64 bits_;
};

/// Where a property test's seeds end: `count` after `first`, or as many as `LAGLINE_SEEDS` says.
inline unsigned end_of_seeds(unsigned first, unsigned count) {
  const char* const asked = std::getenv("LAGLINE_SEEDS");
  return first + (asked != nullptr ? static_cast<unsigned>(std::stoul(asked)) : count);
}

}  // namespace lagline::test
