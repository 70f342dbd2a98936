#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <lagline/simulation/detail/runner.hpp>

/// Stations that take no time.
namespace lagline::detail {

class Merge final : public Cloned<Merge> {
 public:
  void configure(const Seat& /*seat*/, double /*now*/) override {}

  void advance(const Seat& seat, double /*until*/) override {
    while (cursors_[0] < seat.in->end() && cursors_[1] < seat.second_in->end()) interleave(seat);
    while (copy(seat, *seat.in, cursors_[0]) || copy(seat, *seat.second_in, cursors_[1])) {
    }
  }

 private:
  /// Which side is next is a coin toss, so it is computed and not branched on. Times of one sign compare as their bits
  /// do, or in reverse, and integers take a third of the time.
  [[gnu::noinline, gnu::flatten]] void interleave(const Seat& seat) {
    Spool::Writer out = seat.writer();
    const auto left = seat.in->run(cursors_[0]);
    const auto right = seat.second_in->run(cursors_[1]);
    const Txn* a = left.data();
    const Txn* b = right.data();
    const std::int64_t reverse = a->ready < 0 ? -1 : 0;
    const auto rank = [reverse](const Txn* txn) { return std::bit_cast<std::int64_t>(txn->ready) ^ reverse; };
    while (out.room() > 0 && a != std::to_address(left.end()) && b != std::to_address(right.end())) {
      const std::size_t second = rank(b) < rank(a) ? 1 : 0;
      const Txn& next = *std::array{a, b}[second];
      out.put(next, next.ready);
      a += 1 - second;
      b += second;
    }
    cursors_[0] += static_cast<std::uint64_t>(a - left.data());
    cursors_[1] += static_cast<std::uint64_t>(b - right.data());
  }

  [[gnu::noinline, gnu::flatten]] static bool copy(const Seat& seat, const Spool& in, std::uint64_t& position) {
    Spool::Writer out = seat.writer();
    return in.take_run(position, out.room(), [&](const Txn& txn) {
      out.put(txn, txn.ready);
      return true;
    });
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
  [[gnu::flatten]] void advance(const Seat& seat, double /*until*/) override {
    const Rules::View rules = rules_.view();
    Spool::Writer out = seat.writer();
    cursor() = seat.in->consume(cursor(), [&](const Txn& txn) {
      if (const auto kept = filtered(txn, rules[txn].route, *seat.layout, *seat.keys)) out.push(*kept, txn.ready);
      return true;
    });
  }
};

}  // namespace lagline::detail
