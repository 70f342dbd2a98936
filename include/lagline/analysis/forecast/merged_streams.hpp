#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <numbers>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/like_streams.hpp>

namespace lagline::detail::forecasting {

/// A layout in which like streams are merged, so that a forecast's cost follows the kinds of work and not the tables.
///
/// Streams whose rates keep in proportion are exactly one fluid, with their mean size and cost. Each merged stream
/// takes the numbers of one of its members; the others leave every station's inflows.
class MergedStreams {
 public:
  /// A substream of the original layout, and its share of a merged substream's transactions.
  struct Member {
    std::uint32_t substream;
    double share;
  };

  /// Merges the inflows of `periods` too.
  MergedStreams(std::shared_ptr<const LayoutData> original, FaultPeriods& periods) : original_{std::move(original)} {
    std::size_t served = 0;
    for (const Station& station : original_->stations) served += station.serves() ? station.inflows.size() : 0;
    if (served < fewest_merged) return;
    const auto groups = like_streams(*original_, periods);
    if (groups.empty()) return;
    merged_ = std::make_unique<LayoutData>(*original_);
    members_.resize(original_->substreams.size());
    absorbed_.resize(original_->origins.size());
    const auto substreams = substreams_by_origin(*original_);
    for (const std::vector<std::uint32_t>& group : groups) {
      for (const std::uint32_t origin : group) absorbed_[origin] = true;
      auto next_number = group.begin();
      for (const auto& [cycle, parts] : by_daily_cycle(group)) merge(*next_number++, cycle, parts, substreams);
    }
    for (Station& station : merged_->stations) merge_inflows(station);
    for (std::vector<FaultPeriod>& own : periods) {
      for (FaultPeriod& period : own) merge_inflows(period.station);
    }
  }

  const LayoutData& layout() const { return merged_ ? *merged_ : *original_; }
  const LayoutData& original() const { return *original_; }
  bool is_merged(std::uint32_t substream) const { return merged_ && !members_[substream].empty(); }

  /// Calls `visit(original substream, share)` for all that a substream of `layout()` stands for.
  void for_each_member(std::uint32_t substream, auto visit) const {
    if (!is_merged(substream)) return visit(substream, 1.0);
    for (const Member& member : members_[substream]) visit(member.substream, member.share);
  }

 private:
  /// A daily cycle's swing, and the time of its peak.
  using Cycle = std::pair<double, double>;
  /// Origins, each with the transactions a second that it gives at its highest step, before the daily cycle.
  using Parts = std::vector<std::pair<std::uint32_t, double>>;

  /// With fewer inflows than this at all servers together, streams are cheap as they are.
  static constexpr std::size_t fewest_merged = 64;
  static constexpr int basic_cycles = 12;
  static constexpr double day = 86400;

  static double highest_step(const RateCurve& curve) { return curve.highest() / (1 + curve.daily.swing); }

  /// Divides a group by its daily cycles. If it has many, each is written as a sum of a few basic ones.
  std::map<Cycle, Parts> by_daily_cycle(const std::vector<std::uint32_t>& group) const {
    std::map<Cycle, Parts> own;
    for (const std::uint32_t origin : group) {
      const RateCurve& curve = original_->origins[origin].rate;
      const Cycle cycle{curve.daily.swing, curve.daily.swing > 0 ? curve.daily.peak_at.count() : 0};
      own[cycle].emplace_back(origin, highest_step(curve));
    }
    std::map<Cycle, Parts> basic;
    for (const auto& [cycle, parts] : own) {
      for (const auto& [its_cycle, weight] : in_basic_cycles(cycle)) {
        for (const auto& [origin, rate] : weight > 0 ? parts : Parts{})
          basic[its_cycle].emplace_back(origin, rate * weight);
      }
    }
    return basic.size() < own.size() ? basic : own;
  }

  /// Cosines add as vectors do, so a cycle is a steady rate plus the two full swings that peak on either side of it.
  /// One that swings almost to zero would need a negative steady rate, and stays as it is.
  static std::vector<std::pair<Cycle, double>> in_basic_cycles(Cycle cycle) {
    const auto [swing, peak_at] = cycle;
    constexpr double step = 2 * std::numbers::pi / basic_cycles;
    const double steps = (peak_at / day - std::floor(peak_at / day)) * basic_cycles;
    const double before = std::floor(steps);
    const double earlier = swing * std::sin((before + 1 - steps) * step) / std::sin(step);
    const double later = swing * std::sin((steps - before) * step) / std::sin(step);
    if (earlier + later > 1) return {{cycle, 1}};
    const auto basic = [](double number) { return Cycle{1, std::fmod(number, basic_cycles) * day / basic_cycles}; };
    return {{Cycle{}, 1 - earlier - later}, {basic(before), earlier}, {basic(before + 1), later}};
  }

  /// Makes origin `number` the sum of `parts`.
  void merge(std::uint32_t number, Cycle cycle, const Parts& parts,
             const std::vector<std::vector<std::uint32_t>>& substreams) {
    double total = 0;
    for (const auto& [origin, rate] : parts) total += rate;
    absorbed_[number] = false;
    RateCurve& curve = merged_->origins[number].rate;
    const double factor = total / highest_step(curve);
    curve.base *= factor;
    for (RateCurve::Piece& step : curve.steps) step.rate *= factor;
    curve.daily = {cycle.first, Duration{cycle.second}};
    for (std::size_t rank = 0; rank < substreams[number].size(); ++rank) {
      std::vector<Member>& members = members_[substreams[number][rank]];
      for (const auto& [origin, rate] : parts) {
        const std::uint32_t substream = substreams[origin][rank];
        const double share = rate / total * original_->substreams[substream].share;
        if (share > 0) members.push_back({substream, share});
      }
      average(members, merged_->substreams[substreams[number][rank]]);
    }
  }

  /// Sets a merged substream's share and sizes, and scales its members' shares to add up to 1.
  void average(std::vector<Member>& members, Substream& merged) const {
    merged.share = 0;
    for (const Member& member : members) merged.share += member.share;
    if (members.empty()) return;
    merged.rows = merged.row_bytes = 0;
    for (Member& member : members) {
      const Substream& own = original_->substreams[member.substream];
      member.share /= merged.share;
      merged.rows += member.share * own.rows;
      merged.row_bytes += member.share * own.rows * own.row_bytes;
    }
    merged.row_bytes /= merged.rows;
  }

  void merge_inflows(Station& station) const {
    std::vector<Inflow> kept;
    for (const Inflow& inflow : station.inflows) {
      if (absorbed_[original_->substreams[inflow.substream].origin]) continue;
      kept.push_back(inflow);
      if (station.serves() && is_merged(inflow.substream)) kept.back().law = mean_law(station, inflow);
    }
    station.inflows = std::move(kept);
  }

  ServiceLaw mean_law(const Station& station, const Inflow& inflow) const {
    ServiceLaw mean = inflow.law;
    mean.per_row = mean.per_txn = mean.commit = 0;
    double on_link = 0;
    const double mean_rows = merged_->substreams[inflow.substream].rows;
    for (const auto [substream, share] : members_[inflow.substream]) {
      const ServiceLaw& law = station.inflow_of(substream).law;
      const double rows = original_->substreams[substream].rows;
      mean.per_row += share * law.per_row * rows / mean_rows;
      mean.per_txn += share * law.per_txn;
      mean.commit += share * law.commit;
      mean.split_above = std::max(mean.split_above, law.split_above);
      mean.barrier_above = std::max(mean.barrier_above, law.barrier_above);
      if (!station.paused) on_link += share * law.link_share * law.service(rows);
    }
    mean.link_share = on_link > 0 ? on_link / mean.service(mean_rows) : 0;
    return mean;
  }

  std::shared_ptr<const LayoutData> original_;
  std::unique_ptr<LayoutData> merged_;        ///< Null if nothing is merged.
  std::vector<std::vector<Member>> members_;  ///< By substream; empty for one that stands for itself.
  std::vector<bool> absorbed_;                ///< By origin: it flows only as a member of others.
};

}  // namespace lagline::detail::forecasting
