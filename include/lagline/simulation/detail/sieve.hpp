#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <lagline/simulation/detail/key_draws.hpp>

namespace lagline::detail {

/// What a filter does to the transactions of one mix.
class Sieve {
 public:
  Sieve() = default;
  Sieve(const Layout& layout, const Passage& passage)
      : cut_{passage.route.cut.value_or(Cut{})},
        hashes_{passage.route.cut.has_value()},
        origin_{layout.mixes[passage.mix].origin},
        mixes_{passage.route.failing, passage.route.passing} {
    for (std::size_t side = 0; side < 2; ++side) {
      if (mixes_[side] != Route::dropped)
        kept_[side] = layout.mixes[mixes_[side]].rows / layout.mixes[passage.mix].rows;
    }
  }

  /// Whether any of it goes on, and if so what.
  std::pair<bool, Txn> operator()(const Txn& txn, const KeyDraws& keys) const {
    const double position = hashes_ ? cut_.position(keys.routing_key(origin_, cut_.part, txn.ordinal())) : 0;
    const std::size_t side = std::size_t{cut_.low <= position} * std::size_t{position < cut_.high};
    const Txn left{txn.commit, txn.ready, txn.rows * kept_[side], Txn::tag_of(mixes_[side], txn.ordinal())};
    return {mixes_[side] != Route::dropped, left};
  }

 private:
  Cut cut_;
  bool hashes_ = false;
  std::uint32_t origin_ = 0;
  std::array<std::uint32_t, 2> mixes_{};
  std::array<double, 2> kept_{};  ///< The share of the rows, for one that fails the cut and for one that passes.
};

}  // namespace lagline::detail
