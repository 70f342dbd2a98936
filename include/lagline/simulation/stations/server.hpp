#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>

#include <lagline/simulation/engine/station_model.hpp>

namespace lagline::detail {

/// A station with servers, and so with a backlog and a busy share.
class Server : public StationModel {
 public:
  /// Rows that have arrived and are not done.
  virtual double backlog(const StationContext& context, double now) const = 0;
  /// Server time spent on what has not left yet.
  virtual double work_in_progress(const StationContext& context, double now) const = 0;
  virtual int servers() const { return 1; }
  /// Server time that there has been, at work or not, since `since`.
  virtual double server_time(double since, double now) const { return now - since; }

  /// For a shared resource: a step within a batch, which `advance` then ends; when its use of the resource may next
  /// change; that use now; and the speed that it is given.
  virtual void advance_in_step(const StationContext& context, double until) { advance(context, until); }
  virtual double next_event(const StationContext& /*context*/, double /*now*/) const { return infinity; }
  virtual double demand(const StationContext& /*context*/, double /*now*/) const { return 0; }
  virtual void set_speed(const StationContext& /*context*/, double /*now*/, double /*speed*/) {}

  void start_at(LogPosition start) override { cursor() = (arrived_ = start).position; }
  void skip(const StationContext& context) override { count_skipped((*context.in)[cursor()++]); }
  /// Takes a transaction that will never leave off the backlog.
  void count_skipped(const Txn& txn) { skipped_ = {skipped_.position + 1, skipped_.rows + txn.rows}; }

  /// Drops the transactions that it has taken in and that committed before `before`, and tells `dropped` of each.
  virtual void drop_held(const StationContext& /*context*/, double /*before*/,
                         const std::function<void(const Txn&)>& /*dropped*/) {}

  void reset_statistics(const StationContext& context, double now) override {
    if (context.arrivals != nullptr) arrived_ = context.arrivals->mark();  // a starting backlog is not yet counted
    stats_ = {};
    other_work_ = -work_in_progress(context, now);
    peak_ = {.room = peak_.room};
    peak_.note(backlog(context, now), now);
  }

  double work(const StationContext& context, double now) const {
    return stats_.service + other_work_ + work_in_progress(context, now);
  }
  const BacklogPeak& peak() const { return peak_; }

  /// The mean size of the rows that arrive.
  double row_bytes() const { return row_bytes_; }
  static double row_bytes(const LayoutData& layout, const Station& station) {
    return layout.mean_over_rows(station,
                                 [&](const Inflow& inflow) { return layout.substreams[inflow.substream].row_bytes; });
  }

 protected:
  const Txn* head(const StationContext& context) const {
    return cursor() < context.in->end() ? &(*context.in)[cursor()] : nullptr;
  }

  void load_laws(const StationContext& context) {
    laws_ = InflowLaws{context};
    time_per_txn_ = time_per_txn(*context.layout, *context.station);
    row_bytes_ = row_bytes(*context.layout, *context.station);
    peak_.room =
        context.layout->stages[context.station->stage].intake.disk.count() / row_bytes_ - deferred_rows(context);
  }

  double whole_backlog(const StationContext& context) const {
    const bool empty = context.arrivals == nullptr || (cursor() == context.arrivals->end() && held(context) == 0);
    return empty ? 0 : std::max(0.0, context.arrivals->rows() - context.out->rows() - skipped_.rows);
  }

  /// Finds the peak over the arrivals up to `until`, given the departures since `left`. A backlog is highest just
  /// after an arrival; departures are counted only when the arrivals alone would pass the peak. `done(position, time)`
  /// gives the rows by then done of the transaction that leaves at `position`.
  LAGLINE_HINT(flatten) void find_peak(const StationContext& context, LogPosition left, double until, auto done) {
    if (context.arrivals == nullptr) return;
    const TxnLog& out = *context.out;
    double arrived = arrived_.rows;
    double enough = left.rows + skipped_.rows + peak_.rows;
    arrived_.position = context.arrivals->consume(arrived_.position, [&](const Txn& txn) {
      if (txn.ready > until) return false;
      arrived += txn.rows;
      if (arrived <= enough) [[likely]]
        return true;
      left.position = out.consume(left.position, [&](const Txn& gone) {
        if (gone.ready > txn.ready) return false;
        left.rows += gone.rows;
        return true;
      });
      const double waiting = arrived - left.rows - skipped_.rows;
      if (waiting > peak_.rows) peak_.note(waiting - done(left.position, txn.ready), txn.ready);
      enough = left.rows + skipped_.rows + peak_.rows;
      return true;
    });
    arrived_.rows = arrived;
  }

  /// Whether each new arrival found so few transactions before it that, even at the largest size, they make no new
  /// peak.
  LAGLINE_HINT(flatten) bool too_few_for_peak(const StationContext& context, LogPosition left) const {
    if (context.arrivals == nullptr) return true;
    const TxnLog& in = *context.arrivals;
    const TxnLog& out = *context.out;
    const auto most = static_cast<std::uint64_t>(std::min(1e18, peak_.rows / laws_.largest())) + skipped_.position;
    if (in.end() > out.end() + most) return false;
    bool crowded = false;
    for (std::uint64_t position = std::max(arrived_.position, left.position + most); position < in.end() && !crowded;) {
      const auto arrivals = in.run(position);
      const auto departures = out.run(position - most);
      const std::size_t count = std::min(arrivals.size(), departures.size());
      std::size_t each = 0;
      // Both are in order of time, so one comparison usually settles several arrivals.
      const auto settles = [&](std::size_t more) {
        return each + more < count && departures[each + more].ready <= arrivals[each].ready;
      };
      for (const auto stride = static_cast<std::size_t>(std::min<std::uint64_t>(most / 4, 15));; ++each) {
        while (settles(stride)) each += stride + 1;
        if (!settles(0)) break;
      }
      crowded = each < count;
      position += count;
    }
    return !crowded;
  }

  /// Counts a batch's arrivals in one go, when they cannot have set a peak. False if some of the input is yet to
  /// arrive.
  bool skip_arrivals(const StationContext& context, double until) {
    if (context.arrivals == nullptr) return true;
    const TxnLog& in = *context.arrivals;
    if (arrived_.position < in.end() && in[in.end() - 1].ready > until) return false;
    arrived_ = in.mark();
    return true;
  }

  double other_work_ = 0;  ///< How far the work that was done differs from the service in the stats.
  InflowLaws laws_;
  BacklogPeak peak_;
  LogPosition arrived_;  ///< The arrivals that the peak has counted.
  LogPosition skipped_;  ///< How many transactions and rows have been dropped.

 private:
  /// The rows that a deferral before this station keeps on the same disk, at their mean rate.
  static double deferred_rows(const StationContext& context) {
    const LayoutData& layout = *context.layout;
    const StageLayout& stage = layout.stages[context.station->stage];
    double rows = 0;
    for (std::size_t station = stage.first; station < stage.last && context.station->serves(); ++station) {
      const Station& before = layout.stations[station];
      if (before.kind != Station::Kind::defer) continue;
      for (const Inflow& inflow : before.inflows)
        rows += before.time * layout.txn_rate(inflow) * layout.substreams[inflow.substream].rows;
    }
    return rows;
  }

  double row_bytes_ = 0;
};

/// One of the stations on a shared resource, for one batch.
struct SharingStation {
  Server* server;
  StationContext context;
  std::uint64_t first_written;
};

/// Drops what a station holds, and then some of what is next in its trail, as far as it committed before `before`. True
/// if there may be more.
inline bool skip_some(AnyStationModel& model, const StationContext& context, double before,
                      const std::function<void(const Txn&)>& dropped) {
  if (auto* server = model.as<Server>()) {
    server->drop_held(context, before, [&](const Txn& txn) {
      server->count_skipped(txn);
      dropped(txn);
    });
  }
  for (std::size_t count = 0; count < 256 * block_size; ++count) {
    const Txn* next = context.in->find(model->cursors()[0]);
    if (next == nullptr || next->commit >= before) return false;
    dropped(*next);
    model->skip(context);
  }
  return true;
}

}  // namespace lagline::detail
