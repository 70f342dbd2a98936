#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <lagline/simulation/engine/containers.hpp>
#include <lagline/simulation/engine/txn_log.hpp>

namespace lagline::detail {

/// When each key will be free, for a scheduler that knows every commit in advance.
class KeyClaims {
 public:
  /// Frees all keys. No transaction will have more than `most_keys`.
  void reset(std::size_t most_keys) {
    claims_.clear();
    own_.resize(most_keys_ = most_keys);
  }

  /// Whether another transaction can `claim` its keys.
  bool has_room() const { return claims_.has_room(most_keys_); }

  /// Makes sure of that, by forgetting the keys that are free at `now`.
  void make_room(double now) {
    claims_.make_room(most_keys_, [now](const Claim& claim) { return claim.until > now; });
  }

  /// Gives when all of a transaction's keys are free, or `entry` if that is later, and holds them until `commit_from`
  /// that time.
  double claim(auto keys, double entry, auto commit_from) {
    Claim** const first = own_.data();
    Claim** own = first;
    double start = entry;
    keys([&](std::uint64_t key) {
      *own = &claims_[key];
      start = later(start, (*own++)->until);
    });
    for (const double commit = commit_from(start); own != first;) (*--own)->until = commit;
    return start;
  }

 private:
  struct Claim {
    double until = -infinity;
  };

  KeyMap<Claim> claims_;
  std::size_t most_keys_ = 0;
  std::vector<Claim*> own_;  ///< Used only within `claim`, and kept for its memory.
};

}  // namespace lagline::detail
