#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <lagline/simulation/scheduler/booking_list.hpp>
#include <lagline/simulation/scheduler/key_claims.hpp>
#include <lagline/simulation/scheduler/lookahead_window.hpp>

namespace lagline::detail {

/// Schedules whole transactions without events, by the recurrence of a queue with several servers: each is booked as it
/// enters, to start when an applier and its keys will be free. It gives the same times as the scheduler's events.
///
/// A booking counts as holding an applier from its entry, though one that waits for a key would really leave it to
/// others. A transaction that then finds no applier free is booked all the same, provided that no more are ever at work
/// than there are appliers. The fast path refuses it otherwise. It also refuses a barrier or one to be cut, and gives
/// up where finishes come far out of order.
class SchedulerFastPath {
 public:
  bool active() const { return active_; }
  /// Whether finishes have come so far out of order that events would be quicker.
  bool disordered() const { return list_.moves() > most_moves; }
  /// The time up to which all is settled.
  double now() const { return now_; }
  /// What has not committed, in order of commit.
  std::span<const Booking> bookings() const { return list_.bookings(); }

  /// Takes over at `now`, under the window's rules. Each job that has started must then be given to `adopt`.
  void begin(const LookaheadWindow& window, const InflowLaws& laws, std::size_t appliers, double now) {
    const LookaheadWindow::Ordering& ordering = window.ordering();
    // Threads never lack an applier, so for them this only bounds the list.
    const std::size_t wanted = ordering.by_thread && appliers > 1 ? appliers + 64 : appliers;
    const std::size_t places = std::min(wanted, window.lookahead());
    most_booked_ = ordering.by_thread ? places : std::min(4 * places + 64, window.lookahead());
    others_pass_ = wanted < window.lookahead() && !window.in_order();
    by_thread_ = ordering.by_thread && places > 1;
    by_key_ = laws.keyed() && !ordering.by_thread && places > 1;
    source_commits_ = ordering.source_commits;
    in_order_ = window.in_order();
    now_ = now;
    last_start_ = -infinity;
    thread_free_at_.assign(by_thread_ ? appliers : 0, -infinity);
    claims_.reset(laws.most_keys());
    list_.reset(places);
    active_ = true;
  }

  /// Jobs come oldest first.
  void adopt(const StationContext& context, const InflowLaw& law, const Txn& txn, double start, double finish) {
    BookingList::Appender list{list_, 1};
    const double commit = commit_time(finish, list);
    if (by_thread_) thread_free_at_[thread_of(context, txn, law)] = commit;
    if (by_key_) {
      claims_.make_room(now_);
      claims_.claim(keys_of(context, txn), now_, [commit](double /*start*/) { return commit; });
    }
    list.make_place(commit) = {txn, start, finish, commit, next_order_++};
  }

  /// Gives up what has not committed, oldest first. One that could not be given an applier has an infinite start.
  std::span<const Booking> end() {
    active_ = false;
    return list_.take_all();
  }

  /// What a run reads and changes in its scheduler.
  struct Station {
    const StationContext* context;
    const InflowLaws* laws;
    UpcomingTxns* upcoming;
    std::uint64_t* cursor;
    DepartureStats* stats;
    double* other_work;
  };

  /// Books and commits all up to `until`. False if it stops short, at `now()`, because it has refused a transaction.
  bool run(const Station& station, double until) {
    const bool general = by_thread_ || source_commits_ || (by_key_ && in_order_) || station.laws->vary();
    for (;;) {
      const Stop stop = general   ? book_run<Rules::all>(station, until)
                        : by_key_ ? book_run<Rules::keys>(station, until)
                                  : book_run<Rules::none>(station, until);
      if (stop == Stop::up_to_date) now_ = std::max(now_, until);
      while (commit_run(station)) {
      }
      if (stop == Stop::up_to_date && passes_buffers_on(*station.context->layout)) list_.shrink();
      if (stop != Stop::end_of_run) return stop == Stop::up_to_date;
      if (disordered()) return false;
    }
  }

 private:
  enum class Stop { end_of_run, up_to_date, refused };

  /// What a loop must allow for besides free appliers: nothing, keys, or also threads, orders and service factors.
  enum class Rules { none, keys, all };

  /// Events are cheaper once a booking passes more than about this many others on its way into the list. They are
  /// dearer for each job that waits.
  static constexpr std::size_t moves_for_a_booking = 4;
  static constexpr std::size_t moves_for_a_wait = 40;
  static constexpr std::size_t most_moves = 1000;

  /// The next transactions. Under the simpler rules they come straight from the trail.
  template <Rules Of>
  static auto next_run(const Station& station) {
    if constexpr (Of == Rules::all) {
      return station.upcoming->run(*station.context, *station.laws, *station.cursor);
    } else {
      return station.context->in->run(*station.cursor);
    }
  }

  static const Upcoming& upcoming(const Upcoming* next, InflowLaws::View /*laws*/) { return *next; }
  static Upcoming upcoming(const Txn* txn, InflowLaws::View laws) { return Upcoming::of(*txn, laws[*txn], 1); }

  /// Books transactions that lie side by side in the trail. The loop calls nothing, so that its state stays in
  /// registers.
  template <Rules Of>
  LAGLINE_HINT(noinline)
  LAGLINE_HINT(flatten) Stop book_run(const Station& station, double until) {
    const auto txns = next_run<Of>(station);
    if (by_key_) claims_.make_room(now_);
    BookingList::Appender list{list_, txns.size()};
    const InflowLaws::View laws = station.laws->view();
    double last_entry = now_;
    double last_start = last_start_;
    std::uint64_t order = next_order_;
    std::size_t waits = 0;
    Stop stop = txns.empty() ? Stop::up_to_date : Stop::end_of_run;

    for (const auto& each : txns) {
      const Upcoming& next = upcoming(&each, laws);
      const double offered =
          later(Of == Rules::all && in_order_ ? later(last_entry, last_start) : last_entry, next.txn.ready);
      const double vacant_at = list.vacant_at();
      double entry = later(offered, vacant_at);
      const bool crowded = Of != Rules::none && earlier(vacant_at, last_start) > offered;
      const bool plain = Of == Rules::none || (Of == Rules::keys && !laws[next.txn].keyed && !crowded);
      if (plain && !next.large && entry <= until) [[likely]] {
        list.make_place(entry + next.work) = {next.txn, entry, entry + next.work, entry + next.work, order++};
        last_entry = entry;
        continue;
      }

      const bool overbooked = crowded && others_pass_;  // It takes the place of a booking that waits.
      if (overbooked) [[unlikely]]
        entry = offered;
      if (Of == Rules::none || next.large || entry > until) [[unlikely]] {
        stop = next.large ? Stop::refused : Stop::up_to_date;
        break;
      }

      if (by_key_ && !claims_.has_room()) [[unlikely]]
        break;
      const double start = start_of<Of>(station, next, entry, list);
      const double finish = start + next.work;
      const double commit = Of == Rules::all ? commit_time(finish, list) : finish;
      if (overbooked || finish <= start) [[unlikely]] {
        // Only events can tell the turn of a job that takes no time and may wait, among the commits of that instant.
        if (overbooked ? finish <= start || list.outlast(most_booked_, entry) : start > entry) {
          stop = Stop::refused;
          break;
        }
      }
      last_entry = entry;
      last_start = later(last_start, start);
      waits += start > entry ? 1 : 0;
      if (!overbooked) [[likely]] {
        list.make_place(commit) = {next.txn, start, finish, commit, order++};
        continue;
      }
      const auto [place, fits] = list.make_place_within(start, commit);
      place = {next.txn, fits ? start : infinity, finish, commit, order++};
      if (fits) continue;
      stop = Stop::refused;
      break;
    }

    const std::uint64_t booked = order - std::exchange(next_order_, order);
    *station.cursor += booked;
    list_.forgive_moves(moves_for_a_booking * booked + moves_for_a_wait * waits);
    now_ = last_entry;
    last_start_ = last_start;
    return stop;
  }

  double commit_time(double finish, const BookingList::Appender& list) const {
    return source_commits_ ? later(finish, list.last_commit()) : finish;
  }

  /// When a job can start, given its thread or its keys, which it then holds until its commit.
  template <Rules Of>
  double start_of(const Station& station, const Upcoming& next, double entry, const BookingList::Appender& list) {
    if constexpr (Of != Rules::all) {
      return claims_.claim(keys_of(*station.context, next.txn), entry, [&](double start) { return start + next.work; });
    } else {
      const auto commit_from = [&](double start) { return commit_time(start + next.work, list); };
      if (!by_thread_) return by_key_ ? claims_.claim(station.upcoming->keys_of(next), entry, commit_from) : entry;
      const double start = later(entry, thread_free_at_[next.thread]);
      thread_free_at_[next.thread] = commit_from(start);
      return start;
    }
  }

  /// How long finished jobs have held their appliers, awaiting their turn to commit.
  static double idle_time(std::span<const Booking> bookings) {
    double idle = 0;
    for (const Booking& each : bookings) idle += each.commit - each.finish;
    return idle;
  }

  /// Writes out bookings that have committed, as many as fit in one block. True if there may be more.
  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) bool commit_run(const Station& station) {
    const std::span<const Booking> booked = bookings();
    if (booked.empty() || booked.front().commit > now_) return false;
    TxnLog::Writer out = station.context->writer();
    DepartureStats stats;
    const double now = now_;
    const Booking* next = booked.data();
    for (const Booking* const last = next + std::min(booked.size(), out.room()); next != last && next->commit <= now;
         ++next) {
      stats.add(next->txn, next->start, next->commit);
      out.put(next->txn, next->commit);
    }
    const std::span<const Booking> committed{booked.data(), next};
    if (source_commits_) *station.other_work -= idle_time(committed);
    list_.drop_first(committed.size());
    *station.stats += stats;
    return true;
  }

  BookingList list_;
  KeyClaims claims_;
  std::vector<double> thread_free_at_;

  std::size_t most_booked_ = 1;  ///< How many bookings may be uncommitted at once, if some of them wait.
  bool others_pass_ = false;     ///< Whether a later transaction may take the place of one that waits.
  bool by_thread_ = false;
  bool by_key_ = false;
  bool source_commits_ = false;
  bool in_order_ = false;
  bool active_ = false;

  double now_ = 0;
  std::uint64_t next_order_ = 0;
  double last_start_ = -infinity;  ///< After `now_` only if a booking waits.
};

}  // namespace lagline::detail
