#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <lagline/analysis/forecast/lane_work.hpp>
#include <lagline/analysis/forecast/merged_streams.hpp>
#include <lagline/simulation/capacity_trial.hpp>

namespace lagline::detail::forecasting {

/// Prices a station's intervals: by theory, corrected by a trial of the scheduler where theory is not exact.
///
/// A correction is a ratio, so it serves for mixes near the one that was tried. Rates that vary therefore need only a
/// few trials.
class StationCapacity {
 public:
  StationCapacity(const MergedStreams& streams, std::size_t station, const Lanes& lanes, const CapacityTrials& trials)
      : streams_{&streams}, station_{station}, lanes_{&lanes}, trials_{&trials} {}

  /// Whether a trial gave some of its capacity.
  bool measured() const { return measured_; }
  /// Whether a correction had to serve for a mix that is far from all that were tried, where the mix matters.
  bool rough() const { return rough_; }

  LaneWork price(std::span<const FlowSegment> interval, const FaultPeriod& period, std::size_t lane, int servers) {
    LaneWork priced = LaneCosting{interval, period.station, *lanes_, lane, servers}.total();
    if (!period.layout || priced.work == 0) return priced;
    const double work = read_mix(interval, period.station);
    const Correction correction = correction_for(interval, period, servers, work);
    const Schedule& schedule = period.station.schedule;
    priced.least = std::max(priced.least, share_held(lane, schedule) * work / correction.parallelism);
    const double span = interval.front().last_commit - interval.front().first_commit;
    const bool groups_form_late = schedule.group_rows > 0 && !schedule.by_thread && schedule.batch_window == Duration{};
    if (!groups_form_late || priced.work + priced.extra_commits > servers * span) priced.least_ungrouped = priced.least;
    for (double* time : {&priced.work, &priced.least, &priced.least_ungrouped}) *time *= correction.slowdown;
    return priced;
  }

 private:
  struct Correction {
    double parallelism = infinity;  ///< The mean number of servers at work; infinite where theory holds.
    double slowdown = 1;            ///< Multiplies all work.
  };

  struct Tried {
    const FaultPeriod* period;
    int servers;
    PerInflow mix;
    Correction correction;
  };

  /// Mixes are alike if they differ in less than this share of their transactions and work.
  static constexpr double alike = 0.02;
  static constexpr double far_apart = 0.15;
  static constexpr int most_mixes = 12;
  /// The seconds of one applier's work that are worth a further trial.
  static constexpr double least_work = 5;

  /// How far a lane is held to the measured pace: wholly if it has the slowest chain, or if groups or order tie all
  /// lanes together. Tables with shorter chains run ahead, and those without keys are not held at all.
  double share_held(std::size_t lane, const Schedule& schedule) const {
    if (lanes_->lanes.size() == 1 || schedule.group_rows > 0) return 1;
    const std::size_t inflows = lanes_->traits.size();
    double own = 0;
    double longest = 0;
    for (std::size_t inflow = 0; inflow < inflows; ++inflow) {
      const double chain = mix_[inflows + inflow] * lanes_->traits[inflow].chain_share;
      longest = std::max(longest, chain);
      if (lanes_->lanes[lane].share[inflow] > 0) own = std::max(own, chain);
    }
    return longest > 0 ? own / longest : 1;
  }

  /// Sets `mix_` to each inflow's share of the transactions, and then of the work. Gives the work.
  double read_mix(std::span<const FlowSegment> interval, const Station& station) {
    const std::size_t inflows = station.inflows.size();
    mix_.assign(2 * inflows, 0);
    double txns = 0;
    double work = 0;
    for (const FlowSegment& segment : interval) {
      const std::size_t inflow = capacities::inflow_index(station, segment.substream);
      const double own = work_of(segment, station.inflows[inflow].law, station.schedule);
      mix_[inflow] += segment.txns;
      mix_[inflows + inflow] += own;
      txns += segment.txns;
      work += own;
    }
    for (std::size_t index = 0; index < mix_.size(); ++index) mix_[index] /= index < inflows ? txns : work;
    return work;
  }

  Correction correction_for(std::span<const FlowSegment> interval, const FaultPeriod& period, int servers,
                            double work) {
    const Tried* nearest = nullptr;
    double least_distance = infinity;
    int mixes = 0;
    double slowest = infinity;
    double fastest = 0;
    for (const Tried& tried : tried_) {
      if (tried.period != &period || tried.servers != servers) continue;
      ++mixes;
      const double speed = std::min<double>(tried.correction.parallelism, servers) / tried.correction.slowdown;
      slowest = std::min(slowest, speed);
      fastest = std::max(fastest, speed);
      const auto apart = [](double a, double b) { return std::abs(a - b) / 4; };
      const double distance = std::inner_product(mix_.begin(), mix_.end(), tried.mix.begin(), 0.0, std::plus{}, apart);
      if (distance < least_distance) nearest = &tried;
      least_distance = std::min(least_distance, distance);
    }
    // Each further trial needs a greater difference, so that the few that are allowed cover a whole daily cycle.
    if (nearest != nullptr && (least_distance < alike * mixes || mixes == most_mixes)) {
      rough_ = rough_ || (least_distance > far_apart && fastest > 1.05 * slowest);
      return nearest->correction;
    }
    if (nearest != nullptr && !is_worth_a_trial(work)) return nearest->correction;
    tried_.push_back({&period, servers, mix_, measure(interval, period, servers, work)});
    return tried_.back().correction;
  }

  /// Where streams start and stop at slightly different times, slivers of work have odd mixes, but can hardly change
  /// the lag. They get a further trial only once their work adds up, and then one of the larger ones does.
  bool is_worth_a_trial(double work) {
    untried_work_ += work;
    ++untried_intervals_;
    if (untried_work_ < least_work || work * untried_intervals_ < untried_work_ / 2) return false;
    untried_work_ = untried_intervals_ = 0;
    return true;
  }

  /// The transactions of each inflow of the original station, whose streams are not merged.
  std::vector<double> original_txns(std::span<const FlowSegment> interval, const Station& original) const {
    std::vector<double> txns(original.inflows.size());
    for (const FlowSegment& segment : interval) {
      streams_->for_each_member(segment.substream, [&](std::uint32_t substream, double share) {
        txns[capacities::inflow_index(original, substream)] += share * segment.txns;
      });
    }
    return txns;
  }

  /// Roughly how many appliers of other Replicats work on the same Target, while this one has `busy` of its own.
  double other_appliers(const LayoutData& layout, double busy) const {
    const auto load_of = [&](const Station& station) {
      double load = 1e-30;
      for (const Inflow& inflow : station.paused ? std::span<const Inflow>{} : station.inflows) {
        load += layout.txn_rate(inflow) *
                capacities::saturated_service(layout.substreams[inflow.substream].rows, inflow.law, station.schedule);
      }
      return load;
    };
    const double own = load_of(layout.stations[station_]);
    double others = 0;
    for (const SharedResource& resource : layout.shared) {
      if (std::ranges::count(resource.stations, station_) == 0) continue;
      for (const std::size_t other : resource.stations) {
        const Station& station = layout.stations[other];
        if (other != station_)
          others += std::min<double>(capacities::most_servers(station), busy * load_of(station) / own);
      }
    }
    return others;
  }

  Correction measure(std::span<const FlowSegment> interval, const FaultPeriod& period, int servers, double work) {
    const Station& original = period.layout->stations[station_];
    TrialConditions conditions{original_txns(interval, original), servers};
    const capacities::TrialNeed need = capacities::trial_need(*period.layout, original, conditions.rates);
    if (need == capacities::TrialNeed::none) return {};
    conditions.rates = capacities::trial_rates(*period.layout, original, std::move(conditions.rates));
    const TrialCapacity trial = trials_->capacity(*period.layout, station_, conditions);
    // A lock stops its lane whatever the capacity.
    if (trial.txn_rate == 0) return {};
    measured_ = true;

    double by_theory = work / servers;
    for (std::size_t lane = 0; lane < lanes_->lanes.size(); ++lane) {
      by_theory = std::max(by_theory, LaneCosting{interval, period.station, *lanes_, lane, servers}.total().least);
    }
    // The trial was given transactions for rates, so its utilization is the time that they take.
    const double ratio = trial.utilization / trial.slowdown / by_theory;
    const bool differs = need == capacities::TrialNeed::capacity && std::abs(ratio - 1) > capacities::trial_noise;
    const bool own_queues = servers == 1 || (original.schedule.by_thread && !lanes_->lockstep);
    Correction correction;
    if (differs && (own_queues || ratio < 1)) correction.slowdown = ratio;
    // Transactions with several keys are tied to the slowest chain even where that is one hot key.
    if (need == capacities::TrialNeed::capacity && !own_queues)
      correction.parallelism = work / (by_theory * (differs ? std::max(ratio, 1.0) : 1));
    // The fluid slows by the mean count of busy appliers. A trial adds what the variation of that count costs.
    if (const Resources* target = capacities::contended_target(*period.layout, original)) {
      const double busy = std::min(correction.parallelism, work / by_theory);
      conditions.other_appliers = other_appliers(*period.layout, busy);
      correction.slowdown *= trials_->capacity(*period.layout, station_, conditions).slowdown *
                             target->speed(busy + conditions.other_appliers);
    }
    return correction;
  }

  const MergedStreams* streams_;
  std::size_t station_;
  const Lanes* lanes_;
  const CapacityTrials* trials_;
  std::vector<Tried> tried_;
  PerInflow mix_;
  double untried_work_ = 0;  ///< Priced since the last further trial, with the correction of another mix.
  double untried_intervals_ = 0;
  bool measured_ = false;
  bool rough_ = false;
};

}  // namespace lagline::detail::forecasting
