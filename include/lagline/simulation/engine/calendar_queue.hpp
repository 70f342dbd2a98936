#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include <lagline/core/quantities.hpp>
#include <lagline/simulation/engine/containers.hpp>

namespace lagline::detail {

/// A priority queue of events whose cost does not grow with their number, after Brown's calendar queue. Time is cut
/// into days that are so short that few have more than one event, and a bit for each day finds the next. An event that
/// is over a year ahead, or falls on a crowded day, goes to a heap. The length of a day follows the pace of the events,
/// and affects only speed.
///
/// An `Event` has a finite `time`, and a `<` that goes by that first.
template <class Event>
class CalendarQueue {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  double earliest() const { return std::min(first_time_, heap_time_); }
  const Event& top() const { return heap_is_first() ? heap_.top() : nodes_[first_node()].event; }

  void push(const Event& event) {
    ++size_;
    const std::int64_t day = std::max(today_, day_of(event.time));
    if (day - today_ >= days_) [[unlikely]]
      return push_to_heap(event);
    const Index node = nodes_.take();
    Index* link = &heads_[place_of(day)];
    for (int passed = 0; *link != no_index && nodes_[*link].event < event; link = &nodes_[*link].next) {
      if (++passed <= most_passed) continue;
      nodes_.give(node);
      return push_to_heap(event);
    }
    nodes_[node] = {event, std::exchange(*link, node)};
    busy_days_[place_of(day) / 64] |= std::uint64_t{1} << place_of(day) % 64;
    first_day_ = std::min(first_day_, day);
    first_time_ = std::min(first_time_, event.time);
    ++listed_;
  }

  Event pop() {
    const Event event = take_first();
    if (++popped_ == review_after_) [[unlikely]]
      review(event.time);
    return event;
  }

 private:
  struct Node {
    Event event{};
    Index next = no_index;  ///< The next on the same day.
  };

  struct Later {
    bool operator()(const Event& a, const Event& b) const { return b < a; }
  };

  static constexpr int most_passed = 8;
  static constexpr double days_between_events = 6;
  static constexpr std::int64_t never = std::int64_t{1} << 62U;

  std::int64_t day_of(double time) const {
    return static_cast<std::int64_t>(std::clamp((time - origin_) * days_per_second_, 0.0, 0x1p61));
  }
  std::size_t place_of(std::int64_t day) const { return static_cast<std::size_t>(day & (days_ - 1)); }
  Index first_node() const { return heads_[place_of(first_day_)]; }

  bool heap_is_first() const {
    if (first_time_ < heap_time_) [[likely]]
      return false;
    return listed_ == 0 || heap_.top() < nodes_[first_node()].event;
  }

  Event take_first() {
    --size_;
    return heap_is_first() ? pop_heap() : pop_listed();
  }

  Event pop_listed() {
    const std::size_t place = place_of(today_ = first_day_);
    const Index node = heads_[place];
    heads_[place] = nodes_[node].next;
    busy_days_[place / 64] ^= std::uint64_t{heads_[place] == no_index} << place % 64;
    nodes_.give(node);
    first_day_ = --listed_ > 0 ? next_busy_day() : never;
    first_time_ = listed_ > 0 ? nodes_[first_node()].event.time : infinity;
    return nodes_[node].event;
  }

  /// Looks at 64 days at a time.
  std::int64_t next_busy_day() const {
    for (std::int64_t day = today_;; day += 64) {
      const std::size_t shift = place_of(day) % 64;
      const std::uint64_t busy = busy_days_[place_of(day) / 64] >> shift | busy_days_[place_of(day + 64) / 64]
                                                                               << 1U << (63 - shift);
      if (busy != 0) return day + std::countr_zero(busy);
    }
  }

  LAGLINE_HINT(noinline) void push_to_heap(Event event) {
    heap_.push(event);
    heap_time_ = heap_.top().time;
  }

  LAGLINE_HINT(noinline) Event pop_heap() {
    const Event event = heap_.top();
    heap_.pop();
    heap_time_ = heap_.empty() ? infinity : heap_.top().time;
    today_ = std::clamp(day_of(event.time), today_, first_day_);
    return event;
  }

  /// Starts a new calendar at `now`, if the pace or the number of the events has changed much.
  LAGLINE_HINT(noinline) void review(double now) {
    const double span = now - std::exchange(reviewed_at_, now);
    const double wanted = days_between_events * static_cast<double>(std::exchange(popped_, 0)) / span;
    const auto days = static_cast<std::int64_t>(std::bit_ceil(32 * size_ + 64));
    review_after_ = span < infinity ? 256 + 4 * size_ : 32;
    if (wanted == 0 || wanted == infinity) return;
    if (days <= days_ && wanted < 2 * days_per_second_ && days_per_second_ < 2 * wanted) return;

    std::vector<Event> all;
    while (!empty()) all.push_back(take_first());
    origin_ = now;
    days_per_second_ = wanted;
    today_ = 0;
    days_ = days;
    heads_.assign(static_cast<std::size_t>(days), no_index);
    busy_days_.assign(heads_.size() / 64, 0);
    // From the last, each goes to the front of its day.
    std::for_each(all.rbegin(), all.rend(), [this](const Event& event) { push(event); });
  }

  Slab<Node> nodes_;
  std::vector<Index> heads_;  ///< The first node of each day of the year from today on, as a ring.
  std::vector<std::uint64_t> busy_days_;
  std::size_t size_ = 0;
  std::size_t listed_ = 0;  ///< Those that are not in the heap.
  std::int64_t days_ = 0;   ///< In a year: a power of two, or 0 until the pace is known.
  std::int64_t today_ = 0;  ///< The day of the last event that was taken.
  std::int64_t first_day_ = never;
  double first_time_ = infinity;
  double origin_ = 0;
  double days_per_second_ = 0;

  std::priority_queue<Event, std::vector<Event>, Later> heap_;
  double heap_time_ = infinity;

  std::size_t popped_ = 0;  ///< Since the last review.
  std::size_t review_after_ = 1;
  double reviewed_at_ = -infinity;
};

}  // namespace lagline::detail
