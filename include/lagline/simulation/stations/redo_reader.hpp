#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include <lagline/simulation/figures.hpp>
#include <lagline/simulation/stations/redo_progress.hpp>
#include <lagline/simulation/stations/server.hpp>

namespace lagline::detail {

/// An Extract's capture, where there are long transactions or a limit on old redo. It reads commit records one by one,
/// and between them the redo of open transactions as a steady flow. Its state changes only at records, checkpoints and
/// faults; the position in between is worked out on request, so the step size cannot matter.
class RedoReader final : public Cloneable<RedoReader, Server> {
 public:
  void configure(const StationContext& context, double now) override {
    settle(context, now);
    const Station& station = *context.station;
    load_laws(context);
    reread_row_ = context.layout->mean_over_rows(station, [](const Inflow& inflow) { return inflow.law.per_row; });
    weigh_background();
    if (std::exchange(stopped_, station.stopped) && !stopped_) restart(context, now);
    paused_ = station.paused || abended_;
    if (const double interval = station.recovery.br_interval.count(); std::exchange(interval_, interval) != interval) {
      next_checkpoint_ = std::max(1.0, std::ceil(now / interval)) * interval;
    }
  }

  void advance(const StationContext& context, double until) override {
    while (std::min(next_checkpoint_, overhead_ends()) < until) {
      const double time = std::min(next_checkpoint_, overhead_ends());
      follow(context, time);
      settle(context, time);
      const bool due = time == next_checkpoint_;
      if (due) next_checkpoint_ = (std::round(time / interval_) + 1) * interval_;
      if (forced_ || (due && !context.station->checkpoints_stalled)) checkpoint(context, time);
    }
    follow(context, until);
  }

  double backlog(const StationContext& context, double now) const override {
    if (context.arrivals == nullptr || (cursor() == context.arrivals->end() && writing_.rate() == 0)) return 0;
    return std::max(0.0, written_by(now) - reading_at(context, now).at.rows);
  }

  double work_in_progress(const StationContext& context, double now) const override {
    return reading_at(context, now).worked;
  }

  void skip(const StationContext& context) override {
    const Txn& txn = (*context.in)[cursor()++];
    reading_.at = {reading_.at.rows + open_.rate() * (txn.ready - reading_.at.time), txn.ready};
    if (!opens(txn)) reading_.at.rows += rows_of(txn) * reading_.left;
    pass(context, txn);
  }

  void reset_statistics(const StationContext& context, double now) override {
    // A starting backlog was written before any counting began, and while no transaction was open.
    if (arrived_.position < context.arrivals->end()) written_ = {context.arrivals->rows(), now};
    Server::reset_statistics(context, now);
    totals_ = {.startup = totals_.startup, .write = totals_.write, .bounded_recovery = totals_.bounded_recovery};
  }

  void force_checkpoint(const StationContext& context, double now) {
    settle(context, now);
    forced_ = true;
    checkpoint(context, now);
  }

  void lose_checkpoints() {
    open_.lose_saved();
    totals_.bounded_recovery.reset();
  }

  bool abended() const { return abended_; }

  RestartCost restart_cost(const StationContext& context, double now) const {
    const RedoPlace at = reading_at(context, now).at;
    const RedoPlace from = open_.restart_from(at);
    const double delay =
        context.station->paused && at.rows > from.rows ? infinity : (at.rows - from.rows) * reread_row_;
    return {Duration{at.time - from.time}, at.rows - from.rows, Duration{delay}, Duration{now - from.time},
            is_past_retention(context.station->recovery, from.time, now)};
  }

  RecoveryFigures figures(const StationContext& context, double now) const {
    const RedoProgress reading = reading_at(context, now);
    const RedoPlace from = open_.restart_from(reading.at);
    RecoveryFigures all = totals_;
    all.recovery = Duration{from.time};
    all.current = Duration{reading.at.time - (reading.reread > 0 ? rewind_ * reading.reread / rewind_rows_ : 0)};
    all.left_to_reread = reading.reread;
    all.open_txn = open_.all().size();
    all.open_bytes = Bytes{open_.bytes(reading.at.time)};
    all.peak_open_bytes = std::max(all.peak_open_bytes, all.open_bytes);
    all.retention_needed = std::max(all.retention_needed, Duration{now - from.time});
    return all;
  }

 private:
  bool opens(const Txn& txn) const { return laws_[txn].kind == Origin::Kind::opening; }
  bool closes(const Txn& txn) const { return laws_[txn].kind == Origin::Kind::batch; }
  double rows_of(const Txn& txn) const { return closes(txn) ? open_.rows_at_commit(txn) : txn.rows; }

  /// What exceeds the cache has gone to disk, and comes back at the commit.
  LAGLINE_HINT(noinline) double spilled_by(const StationContext& context, const Txn& txn) const {
    return spilled_bytes(context.station->recovery, open_.bytes(txn.ready),
                         txn.rows * context.layout->substreams[txn.substream()].row_bytes);
  }

  /// Reads on until `until`, or to the end of the record at the cursor: then true.
  bool read(const StationContext& context, RedoProgress& reading, double until) const {
    const Txn* txn = head(context);
    if (txn != nullptr && txn->ready > until) txn = nullptr;
    if (paused_) return false;
    if (reading.saving > 0 && !reading.spend(reading.saving, 1, until)) return false;
    if (reading.reread > 0 && !reading.spend(reading.reread, reread_row_, until)) return false;

    const double goal = txn != nullptr ? txn->ready : until;
    if (!reading.read_open_redo(goal, open_.rate(), background_load_, until)) return false;
    if (txn == nullptr || opens(*txn)) return txn != nullptr;

    const double rows = rows_of(*txn);
    const double spilling = closes(*txn) ? spill_time(context.station->recovery, spilled_by(context, *txn)) : 0;
    return reading.read_record(rows, laws_[*txn].time(rows, *txn) + spilling, until);
  }

  LAGLINE_HINT(noinline) RedoProgress reading_at(const StationContext& context, double now) const {
    RedoProgress reading = reading_;
    read(context, reading, now);
    return reading;
  }

  /// Brings the read position and the peak up to `now`.
  void settle(const StationContext& context, double now) {
    if (reading_.clock == -infinity) reading_.at.time = written_.time = now;
    reading_ = reading_at(context, now);
    reading_.clock = now;
    peak_.note(backlog(context, now), now);
  }

  /// When it will have finished writing a checkpoint or rereading; infinite if it is doing neither.
  double overhead_ends() const {
    const bool owes = !paused_ && (reading_.saving > 0 || reading_.reread > 0);
    return owes ? reading_.clock + reading_.saving + reading_.reread * reread_row_ : infinity;
  }

  /// Moves past a record, which may open or close a long transaction.
  void pass(const StationContext& context, const Txn& txn) {
    reading_.left = 1;
    reading_.worked_on_record = 0;
    if (opens(txn)) {
      open_.open(txn, *context.layout, reading_.at.rows);
    } else if (closes(txn)) {
      totals_.peak_open_bytes = std::max(totals_.peak_open_bytes, Bytes{open_.bytes(txn.ready)});
      totals_.spilled = totals_.spilled + Bytes{spilled_by(context, txn)};
      open_.close(txn);
    } else {
      return;
    }
    weigh_background();
  }

  LAGLINE_HINT(noinline) void weigh_background() {
    background_load_ = 0;
    for (const OpenTxns::Open& txn : open_.all())
      background_load_ += txn.rate * laws_[{0, 0, 0, txn.substream}].per_row;
  }

  /// Reads the records before `end` that it can by `until`.
  void serve(const StationContext& context, std::uint64_t end, double until, TxnLog::Writer& out) {
    while (cursor() < std::min(end, context.in->end()) && !paused_) {
      const Txn& txn = (*context.in)[cursor()];
      const bool alone = !opens(txn) && !closes(txn) && reading_.saving + reading_.reread == 0 && reading_.left == 1;
      if (!(alone ? read_whole(txn, until) : read_through(context, until))) return;
      ++cursor();
      if (!opens(txn)) {
        const double served = reading_.worked_on_record;
        stats_.add(txn, std::max(0.0, reading_.clock - txn.ready - served), served, reading_.clock);
        totals_.write = Duration{txn.commit};
        out.push(txn, reading_.clock);
      }
      pass(context, txn);
    }
  }

  /// Reads the next record and all that comes before it, if that ends by `until`.
  bool read_through(const StationContext& context, double until) {
    RedoProgress next = reading_;
    if (!read(context, next, until)) return false;
    other_work_ += std::exchange(next.worked, 0) - next.worked_on_record;
    reading_ = next;
    return true;
  }

  /// The same for an ordinary record that has not been begun, with nothing before it but open transactions' redo.
  bool read_whole(const Txn& txn, double until) {
    const double span = txn.ready - reading_.at.time;
    const double service = laws_[txn].time(txn.rows, txn);
    const double finish = std::max(reading_.clock + span * background_load_, txn.ready) + service;
    if (finish > until) return false;
    other_work_ += std::exchange(reading_.worked, 0) + span * background_load_;
    reading_.clock = finish;
    reading_.at = {reading_.at.rows + span * open_.rate() + txn.rows, txn.ready};
    reading_.worked_on_record = service;
    return true;
  }

  double written_by(double time) const { return written_.rows + writing_.rate() * (time - written_.time); }

  /// Follows the writing of the redo, and brings the reading up to date whenever the gap might be a new peak.
  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) void follow(const StationContext& context, double until) {
    TxnLog::Writer out = context.writer();
    if (context.arrivals == nullptr) return serve(context, std::numeric_limits<std::uint64_t>::max(), until, out);
    for (std::uint64_t& next = arrived_.position;; ++next) {
      const Txn* txn = context.arrivals->find(next);
      if (txn != nullptr && txn->ready > until) txn = nullptr;
      const double arriving = txn != nullptr ? note_written(context, *txn) : 0;
      if (txn != nullptr && written_.rows - reading_.at.rows <= peak_.rows) continue;
      serve(context, next, txn != nullptr ? txn->ready : until, out);
      if (txn == nullptr) return;
      const bool caught_up = cursor() == next && !paused_ && overhead_ends() == infinity &&
                             reading_.clock + (txn->ready - reading_.at.time) * background_load_ <= txn->ready;
      if (caught_up && arriving <= peak_.rows) continue;
      peak_.note(written_.rows - (paused_ ? reading_.at.rows : reading_at(context, txn->ready).at.rows), txn->ready);
    }
  }

  /// Gives the rows that come with the record itself.
  double note_written(const StationContext& context, const Txn& txn) {
    const double rows = opens(txn) ? 0 : closes(txn) ? writing_.rows_at_commit(txn) : txn.rows;
    written_ = {written_by(txn.ready) + rows, txn.ready};
    if (opens(txn)) writing_.open(txn, *context.layout, 0);
    if (closes(txn)) writing_.close(txn);
    return rows;
  }

  /// None can be written while the cache is being rebuilt; a forced one waits for that.
  void checkpoint(const StationContext& context, double now) {
    if (stopped_ || abended_ || reading_.reread > 0 || interval_ == infinity) return;
    forced_ = false;
    const Bytes written{open_.save(saves_begun_before(context.station->recovery, now), reading_.at)};
    reading_.saving += checkpoint_write_time(context.station->recovery, written.count());
    totals_.checkpoint_writes = totals_.checkpoint_writes + written;
    totals_.bounded_recovery = Duration{now};
  }

  void restart(const StationContext& context, double now) {
    const RestartCost cost = restart_cost(context, now);
    abended_ = cost.abends;
    reading_.saving = 0;
    reading_.reread = rewind_rows_ = cost.reread.count();
    rewind_ = cost.rewind.count();
    totals_.startup = Duration{reading_.at.time} - cost.rewind;
    totals_.retention_needed = std::max(totals_.retention_needed, cost.retention_needed);
  }

  RedoProgress reading_;
  OpenTxns open_;               ///< At the read position.
  double background_load_ = 0;  ///< Seconds of reading for each second of the open transactions' redo.
  RedoPlace written_;           ///< The end of the redo at its last record.
  OpenTxns writing_;            ///< Those open there.

  double reread_row_ = 0;
  double rewind_ = 0;
  double rewind_rows_ = 0;
  double interval_ = infinity;
  double next_checkpoint_ = infinity;
  bool forced_ = false;
  bool stopped_ = false;
  bool abended_ = false;
  bool paused_ = true;
  RecoveryFigures totals_;
};

}  // namespace lagline::detail
