#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include <lagline/analysis/forecast/flow.hpp>
#include <lagline/pipeline/layout/data.hpp>
#include <lagline/queueing/polyline.hpp>

namespace lagline::detail::forecasting {

/// The part of a run that its figures cover.
using Span = queueing::Polyline::Span;

/// What has passed a point within the span. Heartbeats count towards the peak alone.
struct Passed {
  double txns = 0;
  double rows = 0;
  double seconds = 0;  ///< The sum of the times that they took.
  double peak = 0;     ///< The longest of those, counting what has not passed by the end.
  double skipped_txns = 0;

  /// Counts transactions that set out evenly from `first` to `last`, and pass when `left` is ready.
  void add(const FlowSegment& left, double first, double last, Span span, bool heartbeat) {
    const double low = left.from >= span.from ? 0 : left.share_ready(span.from);
    const double high = left.share_ready(span.to);
    const auto set_out = [&](double share) { return first + (last - first) * share; };
    if (high < 1) peak = std::max(peak, span.to - set_out(high));
    if (high <= low) return;
    const double took_first = left.ready_at(low) - set_out(low);
    const double took_last = left.ready_at(high) - set_out(high);
    peak = std::max({peak, took_first, took_last});
    if (heartbeat) return;
    (left.skipped ? skipped_txns : txns) += (high - low) * left.txns;
    if (left.skipped) return;
    rows += (high - low) * left.rows;
    seconds += (high - low) * left.txns * (took_first + took_last) / 2;
  }
};

inline bool is_heartbeat(const LayoutData& layout, const FlowSegment& segment) {
  return layout.origin_of(segment.substream).kind == Origin::Kind::heartbeat;
}

/// All that a forecast finds at one station.
struct StationResult {
  Flow output{};
  Passed passed{};               ///< From arrival to departure.
  queueing::Polyline backlog{};  ///< In rows.
  double busy_time = 0;          ///< Within the span, summed over its servers.
  double server_time = 0;
  int servers = 1;  ///< At the end.
  /// A short timer holds the flow for as long as its unluckiest transaction. On average it holds one so much less.
  double spared = 0;
  double overstated = 0;  ///< The sum of `spared` from the Sources to here.

  double steps = 0;                ///< Its events, each counted for every lane.
  bool capacity_measured = false;  ///< A trial gave some of its capacity.
  bool capacity_rough = false;     ///< Its mix strayed far from those of its trials.
  bool rereading = false;          ///< At the end.
  std::optional<Duration> abended_at{};
  double peak_open_bytes = 0;
  double retention_needed = 0;  ///< The age of the oldest redo that a restart has needed.
};

/// Gathers what leaves a station.
class Outflow {
 public:
  Outflow(const LayoutData& layout, Span span) : layout_{&layout}, span_{span} {}

  Span span() const { return span_; }
  const LayoutData& layout() const { return *layout_; }
  StationResult& result() { return result_; }

  /// Transactions that were ready as `arrived` says leave evenly from `from` to `to`.
  void add(const FlowSegment& arrived, double from, double to) {
    const FlowSegment& left = result_.output.emplace_back(arrived.ready(from, to));
    result_.passed.add(left, arrived.from, arrived.to, span_, is_heartbeat(*layout_, left));
  }

  /// Ends the flow with `unqueued`, which never waited here.
  StationResult finish(const Flow& unqueued) && {
    result_.output.insert(result_.output.end(), unqueued.begin(), unqueued.end());
    return std::move(result_);
  }

 private:
  const LayoutData* layout_;
  Span span_;
  StationResult result_;
};

}  // namespace lagline::detail::forecasting
