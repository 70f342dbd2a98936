#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <lagline/simulation/detail/runner.hpp>

/// Stations that take no time.
namespace lagline::detail {

class Merge final : public Cloned<Merge> {
 public:
  void configure(const Seat& /*seat*/, double /*now*/) override {}

  void advance(const Seat& seat, double /*until*/) override {
    Spool::Writer out = seat.writer();
    for (;;) {
      const auto left = seat.in->run(cursors_[0]);
      const auto right = seat.second_in->run(cursors_[1]);
      if (left.empty() || right.empty()) break;
      const Txn* a = left.data();
      const Txn* b = right.data();
      while (a != left.data() + left.size() && b != right.data() + right.size()) {
        // Which side is next is a coin toss, so it is computed and not branched on.
        const std::size_t second = b->ready < a->ready ? 1 : 0;
        const Txn& next = *std::array{a, b}[second];
        out.push(next, next.ready);
        a += 1 - second;
        b += second;
      }
      cursors_[0] += static_cast<std::uint64_t>(a - left.data());
      cursors_[1] += static_cast<std::uint64_t>(b - right.data());
    }
    const auto copy = [&](const Txn& txn) {
      out.push(txn, txn.ready);
      return true;
    };
    cursors_ = {seat.in->consume(cursors_[0], copy), seat.second_in->consume(cursors_[1], copy)};
  }
};

/// What a filter makes of a transaction, if anything.
inline std::optional<Txn> filtered(const Txn& txn, const Route& route, const Layout& layout, const KeyDraws& keys) {
  const Mix& before = layout.mixes[txn.mix()];
  const bool passes = !route.cut || route.cut->admits(keys.routing_key(before.origin, route.cut->part, txn.ordinal()));
  const std::uint32_t mix = passes ? route.passing : route.failing;
  if (mix == Route::dropped) return std::nullopt;
  return Txn{txn.commit, txn.ready, txn.rows * (layout.mixes[mix].rows / before.rows), Txn::tag_of(mix, txn.ordinal())};
}

class Filter final : public Cloned<Filter> {
 public:
  void advance(const Seat& seat, double /*until*/) override {
    const Rules::View rules = rules_.view();
    Spool::Writer out = seat.writer();
    cursor() = seat.in->consume(cursor(), [&](const Txn& txn) {
      if (const auto kept = filtered(txn, rules[txn].route, *seat.layout, *seat.keys)) out.push(*kept, txn.ready);
      return true;
    });
  }
};

}  // namespace lagline::detail
