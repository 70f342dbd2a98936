#pragma once

#include <algorithm>
#include <cstdint>

#include <lagline/simulation/detail/server.hpp>

namespace lagline::detail {

/// One server, first in first out: Lindley's recurrence. The transaction in service stays at the cursor.
class Fifo final : public Cloned<Fifo, Server> {
 public:
  void configure(const Seat& seat, double now) override {
    keep_progress(seat, now);
    take_laws(seat);
    paused_ = seat.station->paused;
  }

  void advance(const Seat& seat, double until) override {
    const Mark left = end_of(*seat.out);
    const double longest_stay = serve(seat, until);

    // What an arrival finds is gone when it leaves, or else was drained by `until` or is still there.
    const Txn* waiting = head(seat);
    const double drain = paused_ ? 0 : 1 / rules_.fastest_row();
    const double bound =
        std::max(longest_stay * drain,
                 waiting == nullptr ? 0 : whole_backlog(seat) + (until - std::max(waiting->ready, reached_)) * drain);
    reached_ = until;
    if (bound * (1 + 1e-6) <= peak_.rows && pass_over(seat, until)) return;
    recount(seat, left, until, [&](std::uint64_t position, double time) {
      if (position == seat.out->end()) return rows_done(seat, time);
      const Txn& txn = (*seat.out)[position];
      return txn.rows * std::max(0.0, 1 - (txn.ready - time) / duration(txn));
    });
  }

  double backlog(const Seat& seat, double now) const override {
    return std::max(0.0, whole_backlog(seat) - rows_done(seat, now));
  }

  double work_in_progress(const Seat& seat, double now) const override { return worked_ + since_start(seat, now); }

  double next_event(const Seat& seat, double now) const override {
    const Txn* txn = head(seat);
    if (txn == nullptr || paused_) return infinity;
    return txn->ready > now ? txn->ready
                            : std::max(free_at_, txn->ready) + rules_[*txn].time(txn->rows, *txn) * (left_ * slowness_);
  }

  double demand(const Seat& seat, double now) const override {
    const Txn* txn = head(seat);
    return txn == nullptr || paused_ || txn->ready > now ? 0 : rules_[*txn].link_share;
  }

  void set_speed(const Seat& seat, double now, double speed) override {
    if (1 / speed == slowness_) return;
    keep_progress(seat, now);
    slowness_ = 1 / speed;
  }

  void skip(const Seat& seat) override {
    Server::skip(seat);
    tally_.work += std::exchange(worked_, 0);
    left_ = 1;
  }

 private:
  const Txn* head(const Seat& seat) const { return cursor() < seat.in->end() ? &(*seat.in)[cursor()] : nullptr; }
  double duration(const Txn& txn) const { return rules_[txn].time(txn.rows, txn) * slowness_; }

  double since_start(const Seat& seat, double now) const {
    const Txn* txn = head(seat);
    return txn == nullptr || paused_ ? 0 : std::max(0.0, now - std::max(free_at_, txn->ready));
  }

  double share_left(const Seat& seat, double now) const {
    const double worked = since_start(seat, now);
    return worked > 0 ? std::max(0.0, left_ - worked / duration(*head(seat))) : left_;
  }

  double rows_done(const Seat& seat, double now) const {
    return head(seat) == nullptr ? 0 : head(seat)->rows * (1 - share_left(seat, now));
  }

  void keep_progress(const Seat& seat, double now) {
    left_ = share_left(seat, now);
    worked_ += since_start(seat, now);
    free_at_ = now;
  }

  /// Gives the longest stay among those that left.
  double serve(const Seat& seat, double until) {
    if (paused_) return 0;
    const Rules::View rules = rules_.view();
    const double slowness = slowness_;
    Tally tally = tally_;
    tally.peak_stay = 0;
    double free_at = free_at_;
    double scale = left_ * slowness;
    double worked = worked_;
    const std::uint64_t first = cursor();
    Spool::Writer out = seat.writer();
    cursor() = seat.in->consume(first, [&](const Txn& txn) {
      const Rule& rule = rules[txn];
      const double service = rule.time(txn.rows, txn) * scale;
      const double start = std::max(txn.ready, free_at);
      if (start + service > until) return false;
      free_at = start + service;
      tally.work += worked + service;
      tally.add(txn, rule, start - txn.ready - worked, free_at);
      out.push(txn, free_at);
      scale = slowness;
      worked = 0;
      return true;
    });
    if (cursor() > first) left_ = 1;
    worked_ = worked;
    free_at_ = free_at;
    const double longest_stay = std::exchange(tally.peak_stay, std::max(tally.peak_stay, tally_.peak_stay));
    tally_ = tally;
    return longest_stay;
  }

  double free_at_ = -infinity;
  double left_ = 1;    ///< The share of the head's service that remained at `free_at_`.
  double worked_ = 0;  ///< The time spent on the head before `free_at_`.
  double slowness_ = 1;
  double reached_ = -infinity;
  bool paused_ = true;
};

}  // namespace lagline::detail
