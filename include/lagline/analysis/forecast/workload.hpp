#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/flow.hpp>
#include <lagline/analysis/forecast/like_streams.hpp>
#include <lagline/pipeline/layout/data.hpp>

/// What the Sources write, as segments. It is a fluid, except where single transactions matter and are few.
namespace lagline::detail::forecasting {

class WorkloadWriter {
 public:
  /// A daily cycle that is averaged over steps of up to this many seconds is within 0.1% of its swing at its peak.
  static constexpr double longest_fine_step = 1800;

  /// Writes from `first` to `last`.
  WorkloadWriter(const LayoutData& layout, double first, double last)
      : layout_{&layout}, first_{first}, last_{last}, large_above_(layout.origins.size(), infinity) {
    double cycles_written = 0;
    double cycles_served = 0;
    for (const Station& station : layout.stations) {
      const auto cycles = [&](const Inflow& inflow) { return layout.origin_of(inflow.substream).rate.daily.swing > 0; };
      if (station.kind == Station::Kind::origin) cycles_written += std::ranges::any_of(station.inflows, cycles) ? 1 : 0;
      if (!station.serves()) continue;
      for (const Inflow& inflow : station.inflows) {
        cycles_served += cycles(inflow) ? 1 : 0;
        const Substream& substream = layout.substreams[inflow.substream];
        const ServiceLaw& law = inflow.law;
        const double slow = law.per_txn > long_service ? -1 : (long_service - law.per_txn) / law.per_row;
        const double barrier = law.split_above > law.barrier_above ? law.barrier_above : infinity;
        const double unfiltered = layout.substreams[substream.origin].rows / substream.rows;
        large_above_[substream.origin] =
            std::min({large_above_[substream.origin], slow * unfiltered, barrier * unfiltered});
      }
    }
    // Steps that lose next to nothing are taken as soon as they save time, and longer ones only at a far greater cost.
    const auto step_for = [&](double cycles, double most_steps, double longest) {
      const double finest = (last - first) / finest_daily_step * cycles;
      return std::clamp(finest_daily_step * std::ceil(finest / most_steps), finest_daily_step, longest);
    };
    daily_step_ = std::max(step_for(cycles_served, 1e5, longest_fine_step), step_for(cycles_written, 3e5, 3 * 3600));
  }

  /// The seconds over which it averages daily cycles. It is the model's own five minutes, unless that takes too many.
  double daily_step() const { return daily_step_; }

  /// All that an origin station writes.
  Flow write(const Station& station) const {
    Flow flow;
    if (station.inflows.empty()) return flow;  // it was merged into a like stream
    const std::uint32_t substream = station.inflows.front().substream;
    const Origin& origin = layout_->origin_of(substream);
    if (origin.trace) {
      write_trace(*origin.trace, substream, flow);
    } else if (origin.kind == Origin::Kind::opening || origin.kind == Origin::Kind::batch) {
      write_batches(origin, substream, flow);
    } else {
      write_stream(origin, substream, flow);
    }
    return flow;
  }

 private:
  /// Large transactions of one stream or trace that are followed one by one. With more, they are a fluid.
  static constexpr double most_followed = 2000;
  /// The transactions of one run of a batch are followed in at most so many groups.
  static constexpr int most_bunches = 64;
  static constexpr double finest_daily_step = 300;
  static constexpr double trace_bins = 512;

  static FlowSegment fluid(std::uint32_t substream, double txns, double rows, double from, double to) {
    return {substream, txns, rows, from, to, from, to};
  }

  static FlowSegment one_by_one(std::uint32_t substream, double txns, double rows_each, double commit, double pick) {
    return {substream, txns, txns * rows_each, commit, commit, commit, commit, true, false, pick};
  }

  /// Spreads any run of numbers evenly between 0 and 1.
  static double scattered(double number) {
    const double turns = (number + 0.5) * std::numbers::phi;
    return turns - std::floor(turns);
  }

  void write_stream(const Origin& origin, std::uint32_t substream, Flow& flow) const {
    const double rows = layout_->substreams[substream].rows;
    double total = 0;
    double steps = 0;
    RateCurve levels = origin.rate;
    levels.daily = {};
    for (double time = origin.kind == Origin::Kind::stream ? first_ : std::max(first_, 0.0); time < last_;) {
      const auto [level, until] = levels.at(time);
      const bool cycles = level > 0 && origin.rate.daily.swing > 0;
      const double end = std::min({cycles ? next_multiple(time, daily_step_) : infinity, until, last_});
      const double txns = cycles ? origin.rate.total(time, end) : level * (end - time);
      if (txns > 0) flow.push_back(fluid(substream, txns, txns * rows, time, end));
      require_room(++steps);
      total += txns;
      time = end;
    }
    if (rows > large_above_[substream] && total <= most_followed)
      flow = evenly_spaced(flow, rows, first_ * origin.rate.at(first_).rate);
  }

  /// A stream's fluid as single transactions. `written` is how many came before it.
  static Flow evenly_spaced(const Flow& stream, double rows, double written) {
    Flow flow;
    for (const FlowSegment& steady : stream) {
      for (auto ordinal = static_cast<std::int64_t>(std::ceil(written));; ++ordinal) {
        const double share = (static_cast<double>(ordinal) - written) / steady.txns;
        if (share >= 1) break;
        const double key_position = scattered(static_cast<double>(ordinal));
        flow.push_back(one_by_one(steady.substream, 1, rows, steady.commit_at(share), key_position));
      }
      written += steady.txns;
    }
    return flow;
  }

  void write_batches(const Origin& origin, std::uint32_t substream, Flow& flow) const {
    const double rows = layout_->substreams[substream].rows;
    const int bunches = std::min(origin.count, most_bunches);
    const double period = std::min(origin.every, 4 * limits::seconds);
    require_room((last_ - first_) / period * bunches);
    for (auto lap = static_cast<std::int64_t>(std::max(0.0, (first_ - origin.commit) / period)); bunches > 0; ++lap) {
      const double begin = origin.begin + static_cast<double>(lap) * period;
      const double commit = origin.commit + static_cast<double>(lap) * period;
      if (begin > last_) return;
      if (origin.kind == Origin::Kind::opening) {
        flow.push_back(fluid(substream, 0, origin.count * rows, begin, commit));
        continue;
      }
      for (int bunch = 0; bunch < bunches; ++bunch) {
        const int txns = (origin.count + bunch) / bunches;
        flow.push_back(one_by_one(substream, txns, rows, commit, (bunch + 0.5) / bunches));
      }
    }
  }

  /// Gathers entries into bins, each short and holding a small share of them. The tables' substreams follow
  /// `first_substream`.
  void write_trace(const Recording& trace, std::uint32_t first_substream, Flow& flow) const {
    using Entry = Recording::Entry;
    const auto all = trace.entries();
    const std::span<const Entry> entries{std::ranges::lower_bound(all, first_, {}, &Entry::commit),
                                         std::ranges::upper_bound(all, last_, {}, &Entry::commit)};
    if (entries.empty()) return;
    const auto large = [&](const Entry& entry) { return entry.rows > large_above_[first_substream + entry.table]; };
    const bool follows = static_cast<double>(std::ranges::count_if(entries, large)) <= most_followed;
    const double longest = (entries.back().commit - entries.front().commit) / trace_bins;
    const double fullest = static_cast<double>(entries.size()) / trace_bins;

    Flow bin;
    double held = 0;
    double opened = 0;
    double latest = 0;
    const auto close = [&] {
      for (const FlowSegment& each : bin) flow.push_back(fluid(each.substream, each.txns, each.rows, opened, latest));
      bin.clear();
      held = 0;
    };
    for (const Entry& entry : entries) {
      const std::uint32_t substream = first_substream + entry.table;
      const bool alone = follows && large(entry);
      if (alone || held >= fullest || entry.commit - opened > longest) close();
      if (alone) {
        const auto number = entry.key == Recording::no_key ? flow.size() : entry.key;
        flow.push_back(one_by_one(substream, 1, entry.rows, entry.commit, scattered(static_cast<double>(number))));
        continue;
      }
      if (held == 0) opened = entry.commit;
      latest = entry.commit;
      held += 1;
      auto own = std::ranges::find(bin, substream, &FlowSegment::substream);
      if (own == bin.end()) own = bin.insert(own, {.substream = substream});
      own->txns += 1;
      own->rows += entry.rows;
    }
    close();
  }

  const LayoutData* layout_;
  double first_;
  double last_;
  double daily_step_;
  std::vector<double> large_above_;  ///< By origin: the rows above which some station takes long, or makes a barrier.
};

}  // namespace lagline::detail::forecasting
