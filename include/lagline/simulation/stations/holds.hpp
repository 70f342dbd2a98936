#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include <lagline/simulation/stations/server.hpp>

/// Stations that hold work for a time, and need no server for it.
namespace lagline::detail {

/// Lets transactions leave in order, each when it is due.
template <class Base = StationModel>
class Hold : public Base {
 public:
  void configure(const StationContext& /*context*/, double now) override { earliest_ = now; }

 protected:
  /// Lets go, in order, of all whose `due` time has come, and `most` at most. Their stay counts as a wait or, if they
  /// are `Served`, as service.
  template <bool Served = false>
  void release(const StationContext& context, double until, auto due, std::uint64_t most = ~std::uint64_t{0} / 2) {
    for (const std::uint64_t end = this->cursor() + most;
         this->cursor() < end && release_run<Served>(context, until, due, end);) {
    }
  }

 private:
  template <bool Served>
  LAGLINE_HINT(noinline)
  LAGLINE_HINT(flatten) bool release_run(const StationContext& context, double until, auto due, std::uint64_t end) {
    const std::span<const Txn> txns = context.in->run(this->cursor());
    TxnLog::Writer out = context.writer();
    const auto most = static_cast<std::size_t>(std::min<std::uint64_t>(out.room(), end - this->cursor()));
    DepartureStats stats = this->stats_;
    double last = earliest_;
    const bool more = context.in->take_run(txns, this->cursor(), most, [&](const Txn& txn) {
      const double time = std::max(last, due(txn));
      if (time > until) return false;
      last = time;
      stats.add_stay(txn, time, Served ? stats.service : stats.wait);
      out.put(txn, time);
      return true;
    });
    this->stats_ = stats;
    earliest_ = last;
    return more;
  }
  double earliest_ = -infinity;
};

/// A fixed latency.
class Delay final : public Cloneable<Delay, Hold<>> {
 public:
  void advance(const StationContext& context, double until) override {
    release<true>(context, until, [time = context.station->time](const Txn& txn) { return txn.ready + time; });
  }

 private:
  double earliest_departure(const StationContext& context, const Txn& txn) const override {
    return txn.ready + context.station->time;
  }
};

/// DEFERAPPLYINTERVAL: holds each transaction until a fixed time after its commit at the source. What it holds stays
/// in the trail, so it counts as a backlog.
class Defer final : public Cloneable<Defer, Hold<Server>> {
 public:
  void configure(const StationContext& context, double now) override {
    Hold::configure(context, now);
    load_laws(context);
  }

  void advance(const StationContext& context, double until) override {
    const LogPosition left = context.out->mark();
    release(context, until, [&](const Txn& txn) { return earliest_departure(context, txn); });
    find_peak(context, left, until, [](std::uint64_t /*position*/, double /*time*/) { return 0.0; });
  }

  double backlog(const StationContext& context, double /*now*/) const override { return whole_backlog(context); }
  double work_in_progress(const StationContext& /*context*/, double /*now*/) const override { return 0; }

 private:
  double earliest_departure(const StationContext& context, const Txn& txn) const override {
    return std::max(txn.ready, txn.commit + context.station->time);
  }
};

/// Holds work until the next tick of a clock. The ticks have a drawn phase, or even arrivals could meet every one of
/// them and never wait.
class Poll final : public Cloneable<Poll, Hold<>> {
 public:
  void configure(const StationContext& context, double now) override {
    Hold::configure(context, now);
    phase_ = context.station->time * unit_interval(context.stage_seed());
    tick_ = -infinity;
  }

  void advance(const StationContext& context, double until) override {
    release(context, until, [this, period = context.station->time](const Txn& txn) {
      if (txn.ready > tick_) [[unlikely]]
        tick_ =
            period == 0 ? txn.ready : std::max(txn.ready, phase_ + std::ceil((txn.ready - phase_) / period) * period);
      return tick_;
    });
  }

 private:
  double phase_ = 0;
  double tick_ = -infinity;
};

/// FLUSHSECS: gathers output until its buffer is full, its input goes quiet, or the oldest has waited long enough.
class Flush final : public Cloneable<Flush, Hold<>> {
 public:
  void configure(const StationContext& context, double now) override {
    Hold::configure(context, now);
    gathered_ = cursor();
    bytes_ = 0;
  }

  void advance(const StationContext& context, double until) override {
    while (cursor() < context.in->end()) {
      gather(context);
      if (due_ > until) return;
      release(context, until, [due = due_](const Txn& /*txn*/) { return due; }, gathered_ - cursor());
      bytes_ = 0;
    }
  }

 private:
  /// Takes in what comes before the buffer is due, which each arrival may move.
  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) void gather(const StationContext& context) {
    const Substream* const substreams = context.layout->substreams.data();
    const double buffer = context.station->outlet.buffer.count();
    const double quiet = context.station->outlet.quiet.count();
    const double latest = (*context.in)[cursor()].ready + context.station->outlet.flushsecs.count();
    double due = gathered_ == cursor() ? infinity : due_;
    double bytes = bytes_;
    if (bytes >= buffer) return;
    gathered_ = context.in->consume(gathered_, [&](const Txn& txn) {
      if (txn.ready > due || bytes >= buffer) [[unlikely]]
        return false;
      bytes += txn.rows * substreams[txn.substream()].row_bytes;
      due = std::min(latest, txn.ready + quiet);
      return true;
    });
    bytes_ = bytes;
    due_ = bytes >= buffer ? (*context.in)[gathered_ - 1].ready : due;
  }

  std::uint64_t gathered_ = 0;
  double bytes_ = 0;
  double due_ = infinity;
};

}  // namespace lagline::detail
