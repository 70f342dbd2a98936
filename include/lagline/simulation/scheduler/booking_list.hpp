#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <lagline/simulation/engine/txn_log.hpp>

namespace lagline::detail {

/// A transaction whose times are settled.
struct alignas(64) Booking {
  Txn txn{};
  double start = 0;
  double finish = 0;
  double commit = -infinity;  ///< Later than its finish only in source order.
  std::uint64_t order = 0;
};

/// The bookings that have not been written out, in order of commit, for a number of places at which they are served.
/// Before them lie at least as many that have committed, so that looking back needs no check. A copy leaves out those,
/// and the spare room.
class BookingList {
 public:
  /// Adds bookings to a list. It keeps its end in a register, and updates the list when it is destroyed.
  class Appender {
   public:
    /// There is room for `count` more.
    Appender(BookingList& list, std::size_t count) : list_{&list}, end_{list.with_room(count)}, places_{list.places_} {}
    Appender(const Appender&) = delete;
    Appender& operator=(const Appender&) = delete;
    ~Appender() { list_->end_ = size(); }

    /// When a place is free, if each booking holds one until it commits.
    double vacant_at() const { return (end_ - places_)->commit; }
    double last_commit() const { return end_[-1].commit; }
    /// Whether at least `count` commit after `time`.
    bool outlast(std::size_t count, double time) const { return size() >= count && (end_ - count)->commit > time; }

    /// Moves up the bookings that commit later, and gives the gap.
    Booking& make_place(double commit) {
      Booking* gap = end_++;
      for (; gap[-1].commit > commit; --gap, ++list_->moves_) *gap = gap[-1];
      return *gap;
    }

    /// The same, and whether it is sure that no more are at work from `start` to `commit` than there are places. It is
    /// if each booking starts once the one that lies that far before it has committed.
    std::pair<Booking&, bool> make_place_within(double start, double commit) {
      const auto free_at = [&](const Booking* place) { return earlier(commit, (place - places_)->commit); };
      bool fits = true;
      Booking* gap = end_++;
      for (; gap[-1].commit > commit; --gap) {
        fits &= free_at(gap) <= later(start, gap[-1].start);
        *gap = gap[-1];
      }
      list_->moves_ += static_cast<std::size_t>(end_ - gap - 1);
      return {*gap, fits && free_at(gap) <= start};
    }

   private:
    std::size_t size() const { return static_cast<std::size_t>(end_ - list_->list_.data()); }

    BookingList* list_;
    Booking* end_;
    std::size_t places_;
  };

  BookingList() = default;
  BookingList(const BookingList& other) {
    reset(other.places_);
    list_.insert(list_.end(), other.bookings().begin(), other.bookings().end());
    end_ = list_.size();
    moves_ = other.moves_;
  }
  BookingList(BookingList&&) = default;
  BookingList& operator=(const BookingList& other) { return *this = BookingList{other}; }
  BookingList& operator=(BookingList&&) = default;
  ~BookingList() = default;

  /// Leaves it empty.
  void reset(std::size_t places) {
    list_.resize(std::max(list_.size(), places));
    std::fill_n(list_.begin(), places, Booking{});
    begin_ = end_ = places_ = places;
    moves_ = 0;
  }

  std::span<const Booking> bookings() const { return std::span{list_}.subspan(begin_, end_ - begin_); }
  void drop_first(std::size_t count) { begin_ += count; }

  /// Frees the room that a long run has needed.
  void shrink() {
    if (list_.size() > 4 * (places_ + bookings().size()) + 64) *this = BookingList{*this};
  }

  /// Gives them up, oldest first. `reset` must come before the next is added.
  std::span<const Booking> take_all() {
    const std::span<Booking> all = std::span{list_}.subspan(begin_, end_ - begin_);
    std::ranges::sort(all, {}, &Booking::order);
    begin_ = end_ = places_ = 0;
    return all;
  }

  /// How often a booking has had to make way for one that commits earlier, less those times that are forgiven.
  std::size_t moves() const { return moves_; }
  void forgive_moves(std::size_t count) { moves_ -= std::min(moves_, count); }

 private:
  /// Gives the end. It slides the bookings to the front once those that have committed outnumber them.
  Booking* with_room(std::size_t count) {
    if (end_ + count > list_.size()) {
      if (begin_ > places_) std::ranges::copy(bookings(), list_.data() + places_);
      end_ -= std::exchange(begin_, places_) - places_;
      list_.resize(std::max(list_.size(), 2 * end_ + count));
    }
    return list_.data() + end_;
  }

  std::vector<Booking> list_;
  std::size_t places_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t moves_ = 0;
};

}  // namespace lagline::detail
