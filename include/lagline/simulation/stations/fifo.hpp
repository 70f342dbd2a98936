#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <lagline/simulation/stations/server.hpp>
#include <lagline/simulation/workload/service_factors.hpp>

namespace lagline::detail {

/// One server, first in first out: Lindley's recurrence. The transaction in service stays at the cursor.
class Fifo final : public Cloneable<Fifo, Server> {
 public:
  void configure(const StationContext& context, double now) override {
    keep_progress(context, now);
    load_laws(context);
    factors_.forget();
    paused_ = context.station->paused;
  }

  void advance(const StationContext& context, double until) override {
    const LogPosition left = context.out->mark();
    const double drain = paused_ ? 0 : std::min(1e300, 1 / laws_.fastest_row());
    double longest_stay = 0;
    for (bool more = !paused_; more;) {
      const bool whole = left_ == 1 && slowness_ == 1 && worked_ == 0;
      more = !whole         ? serve<Pace::any>(context, until, longest_stay)
             : laws_.vary() ? serve<Pace::drawn>(context, until, longest_stay)
                            : serve<Pace::fixed>(context, until, longest_stay);
    }
    // No transaction has found more rows before it than the server can clear in its stay, or has more of its own.
    // The stay is taken less its rounding, or a peak that recurs would always seem to be passed.
    double bound = (longest_stay - 1e-15 * std::abs(until)) * drain + laws_.largest_instant();
    if (const Txn* waiting = head(context)) {
      bound = std::max(bound,
                       whole_backlog(context) + std::max(0.0, free_at_ - std::max(waiting->ready, reached_)) * drain);
    }
    reached_ = until;
    if ((bound <= peak_.rows || too_few_for_peak(context, left)) && skip_arrivals(context, until)) return;
    find_peak(context, left, until, [&](std::uint64_t position, double time) {
      if (position == context.out->end()) return rows_done(context, time);
      const Txn& txn = (*context.out)[position];
      return txn.rows * std::max(0.0, 1 - (txn.ready - time) / duration(txn));
    });
  }

  double backlog(const StationContext& context, double now) const override {
    return std::max(0.0, whole_backlog(context) - rows_done(context, now));
  }

  double work_in_progress(const StationContext& context, double now) const override {
    return worked_ + since_start(context, now);
  }

  double next_event(const StationContext& context, double now) const override {
    const Txn* txn = head(context);
    if (txn == nullptr || paused_) return infinity;
    return txn->ready > now ? txn->ready
                            : std::max(free_at_, txn->ready) + laws_[*txn].time(txn->rows, *txn) * (left_ * slowness_);
  }

  double demand(const StationContext& context, double now) const override {
    const Txn* txn = head(context);
    return txn == nullptr || paused_ || txn->ready > now ? 0 : laws_[*txn].link_share;
  }

  void set_speed(const StationContext& context, double now, double speed) override {
    if (1 / speed == slowness_) return;
    keep_progress(context, now);
    slowness_ = 1 / speed;
  }

  void skip(const StationContext& context) override {
    Server::skip(context);
    other_work_ += std::exchange(worked_, 0);
    left_ = 1;
  }

 private:
  /// Services are `fixed` or `drawn` while the server is at full speed and none is half done.
  enum class Pace { fixed, drawn, any };

  double duration(const Txn& txn) const { return laws_[txn].time(txn.rows, txn) * slowness_; }

  double since_start(const StationContext& context, double now) const {
    const Txn* txn = head(context);
    return txn == nullptr || paused_ ? 0 : std::max(0.0, now - std::max(free_at_, txn->ready));
  }

  double share_left(const StationContext& context, double now) const {
    const double worked = since_start(context, now);
    return worked > 0 ? std::max(0.0, left_ - worked / duration(*head(context))) : left_;
  }

  double rows_done(const StationContext& context, double now) const {
    return head(context) == nullptr ? 0 : head(context)->rows * (1 - share_left(context, now));
  }

  void keep_progress(const StationContext& context, double now) {
    left_ = share_left(context, now);
    worked_ += since_start(context, now);
    free_at_ = now;
  }

  /// Serves one run of its input, and raises `longest_stay`. True if there may be more.
  template <Pace Of>
  LAGLINE_HINT(noinline)
  LAGLINE_HINT(flatten) bool serve(const StationContext& context, double until, double& longest_stay) {
    const std::span<const Txn> txns = context.in->run(cursor());
    const bool vary = Of != Pace::fixed && laws_.vary() && !txns.empty();
    const std::span<const double> factors =
        vary ? factors_.run(laws_, *context.in, cursor()) : std::span<const double>{};
    const double* factor = factors.data();
    TxnLog::Writer out = context.writer();
    const std::size_t room = vary ? std::min(out.room(), factors.size()) : out.room();
    const InflowLaws::View laws = laws_.view();
    DepartureStats stats;
    double free_at = free_at_;
    const bool more = context.in->take_run(txns, cursor(), room, [&](const Txn& txn) {
      double service = laws[txn].service(txn.rows);
      if (Of == Pace::drawn || vary) service *= *factor++;
      if (Of == Pace::any) service *= left_ * slowness_;
      const double start = free_at > txn.ready ? free_at : txn.ready;
      if (start + service > until) return false;
      free_at = start + service;
      const double wait = start - txn.ready;
      if constexpr (Of != Pace::any) {
        stats.add(txn, wait, service, free_at);
      } else {
        stats.add(txn, wait - worked_, service + worked_, free_at);
        left_ = 1;
        worked_ = 0;
      }
      out.put(txn, free_at);
      return true;
    });
    free_at_ = free_at;
    stats_ += stats;
    longest_stay = std::max(longest_stay, stats.peak_stay);
    return more;
  }

  ServiceFactors factors_;
  double free_at_ = -infinity;
  double left_ = 1;    ///< The share of the head's service that remained at `free_at_`.
  double worked_ = 0;  ///< The time spent on the head before `free_at_`.
  double slowness_ = 1;
  double reached_ = -infinity;
  bool paused_ = true;
};

}  // namespace lagline::detail
