#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace lagline::test {

/// Seeded draws that are the same with any standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_{seed} {}

  double real(double low, double high) { return low + (high - low) * static_cast<double>(bits_() >> 11U) * 0x1p-53; }
  int whole(int low, int high) { return static_cast<int>(real(low, high + 1)); }
  bool chance(double share) { return real(0, 1) < share; }

  template <class T>
  T one_of(std::initializer_list<T> values) {
    return *(values.begin() + whole(0, static_cast<int>(values.size()) - 1));
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace lagline::test
