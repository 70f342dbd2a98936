#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <lagline/pipeline/layout/filters.hpp>

namespace lagline::detail {

/// Appends the stations of one stage to a layout, each reading the one before it.
class StationChain {
 public:
  using Kind = Station::Kind;

  /// Starts by merging `feeds`. Its stations count towards `queue` in a split of the lag, until that is changed.
  StationChain(LayoutData& layout, std::size_t stage, Queue queue, std::span<const std::size_t> feeds)
      : layout_{&layout}, stage_{stage}, queue_{queue} {
    tail_ = merged(feeds);
  }

  /// The last station so far.
  std::size_t tail() const { return tail_; }
  /// Gives the queue that it had.
  Queue count_towards(Queue queue) { return std::exchange(queue_, queue); }

  /// A station that would come next, with its inflows; `push` adds it.
  Station next(Kind kind) const { return {kind, stage_, queue_, {tail_}, leaving(*layout_, layout_->stations[tail_])}; }

  std::size_t push(Station station) {
    layout_->stations.push_back(std::move(station));
    return tail_ = layout_->stations.size() - 1;
  }

  /// Adds a poll, a delay or a deferral, unless its time is 0.
  void add_timer(Kind kind, double time) {
    if (time == 0) return;
    push(next(kind));
    layout_->stations.back().time = time;
  }

  /// Adds a filter with a route for each substream, unless it would change nothing.
  void add_filter(const std::function<FilterRoute(std::uint32_t)>& route) {
    Station filter = next(Kind::filter);
    for (Inflow& inflow : filter.inflows) inflow.route = route(inflow.substream);
    const auto changes = [](const Inflow& inflow) { return inflow.route.passing != inflow.substream; };
    if (std::ranges::any_of(filter.inflows, changes)) push(std::move(filter));
  }

  /// Whether transactions of this kind reach a station.
  bool carries(const Station& station, Origin::Kind kind) const {
    return std::ranges::any_of(station.inflows,
                               [&](const Inflow& inflow) { return layout_->origin_of(inflow.substream).kind == kind; });
  }

 private:
  /// A balanced tree, so that a transaction passes log(inputs) merges.
  std::size_t merged(std::span<const std::size_t> feeds) {
    if (feeds.size() == 1) return feeds.front();
    const std::size_t left = merged(feeds.first(feeds.size() / 2));
    const std::size_t right = merged(feeds.subspan(feeds.size() / 2));
    const std::vector<Station>& stations = layout_->stations;
    return push({Kind::merge, stage_, queue_, {left, right}, leaving(*layout_, {&stations[left], &stations[right]})});
  }

  LayoutData* layout_;
  std::size_t stage_;
  std::size_t tail_ = 0;
  Queue queue_;
};

}  // namespace lagline::detail
