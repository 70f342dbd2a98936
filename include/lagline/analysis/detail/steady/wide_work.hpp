#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <lagline/analysis/detail/steady/outcome.hpp>
#include <lagline/analysis/detail/steady/plan.hpp>
#include <lagline/queueing/network.hpp>

namespace lagline::detail::steady {

/// A station's work, where some transactions take several servers at once: a barrier takes all, and the pieces of a
/// transaction without keys take one each. Behind such work the servers act as fewer and faster ones.
class WideWork {
 public:
  /// `hold` multiplies the time for which a transaction keeps one server.
  WideWork(const Layout& layout, const Station& station, const Plan& plan, double hold)
      : plan_{&plan}, hold_{hold}, all_{plan.demand} {
    const auto limited = [](const Passage& its) {
      return std::min(its.law.split_above, its.law.barrier_above) < infinity;
    };
    if (std::ranges::none_of(station.passages, limited) || !std::isfinite(all_.load())) return;
    std::vector<BySize> parts;
    Demand ordinary;
    double barriers = 0;
    for (std::size_t i = 0; i < plan.jobs.size(); ++i) {
      Job job = plan.jobs[i];
      job.fixed = std::min(job.fixed, station.passages[i].law.per_txn);
      const BySize& its = parts.emplace_back(by_size(job, station.passages[i].law));
      ordinary.add(its.small);
      barriers += its.barrier ? its.large.rate : 0;
    }
    const double drain = barriers > 0 ? drain_time(ordinary, barriers) : 0;
    all_ = ordinary;
    for (std::size_t i = 0; i < parts.size(); ++i) add_large(layout, station, i, parts[i], drain);
  }

  double utilization() const { return all_.load() * stretch() / plan_->servers; }
  /// The share of the load that is not barriers.
  double narrow_share() const { return barriers_ ? std::max(0.0, 1 - wide_.load() / all_.load()) : 1; }
  /// The time from a passage's start to its commit, over its job's.
  double stretch(std::size_t passage) const { return passages_.empty() ? 1 : passages_[passage].stretch; }
  /// A barrier's wait for earlier work to end.
  queueing::Wait own_wait(std::size_t passage) const {
    return passages_.empty() ? queueing::Wait{} : passages_[passage].drain;
  }

  /// The wait for a server.
  queueing::Wait wait(const queueing::NodeSolution& node) const {
    if (passages_.empty() && hold_ == 1) return node.best ? node.best->wait : queueing::Wait{};
    const auto with = [&](int servers) {
      const auto met = node.upstream.visit(all_.hop(servers, stretch() * servers / plan_->servers));
      return met ? met->wait : queueing::Wait{};
    };
    if (wide_.load() == 0) return with(plan_->servers);
    const double share = wide_.squares() / all_.squares();
    const double lanes = std::max(1.0, plan_->servers * lane_squares_ / wide_.squares());
    const double more = lanes - std::floor(lanes);
    const queueing::Wait wide = either(with(static_cast<int>(lanes)).for_share(1 - more),
                                       with(static_cast<int>(std::ceil(lanes))).for_share(more));
    return either(with(plan_->servers).for_share(1 - share), wide.for_share(share));
  }

  void note_on(std::vector<Approximation>& approximations) const {
    if (barriers_ && plan_->servers > 1) note(approximations, Approximation::barriers);
    if (pieces_ && plan_->servers > 1) note(approximations, Approximation::pieces);
  }

 private:
  struct Effect {
    double stretch = 1;
    queueing::Wait drain{};
  };

  double stretch() const { return hold_ * plan_->pace.full_stretch; }

  /// How long the servers stand idle, on average, while the work before a barrier ends.
  double drain_time(const Demand& ordinary, double barriers) const {
    const double servers = plan_->servers;
    const double between = ordinary.rate() / barriers;
    const double running = std::clamp(between, 1.0, servers);
    const double last_ends = longest_of(running, ordinary.service_scv()) - (running + 1) / (2 * servers);
    return ordinary.service() * std::max(0.0, last_ends) * between / (1 + between) * std::min(1.0, ordinary.load());
  }

  void add_large(const Layout& layout, const Station& station, std::size_t i, const BySize& parts, double drain) {
    Effect& effect = passages_.emplace_back();
    if (!(parts.large.rate > 0)) return;
    const Passage& passage = station.passages[i];
    const Job& whole = plan_->jobs[i];
    const double share = parts.large.rate / whole.rate;
    Job work = parts.large;
    double width = 1;
    if (parts.barrier) {
      barriers_ = true;
      width = plan_->servers;
      work.fixed += drain;
      work = work.stretched(width / stretch());
      effect.drain = {Duration{drain * share}, share, Duration{drain}};
    } else {
      pieces_ = true;
      if (!is_keyed(layout, passage.mix) && !station.schedule.by_thread)
        width = width_of(parts, passage.law, station.schedule, plan_->servers);
      if (work.service() > 0) effect.stretch -= share * work.service() * (1 - 1 / width) / whole.service();
    }
    all_.add(work);
    if (width == 1) return;
    const double before = wide_.squares();
    wide_.add(work);
    lane_squares_ += (wide_.squares() - before) / width;
  }

  static bool is_keyed(const Layout& layout, std::uint32_t mix) {
    const std::vector<double>& rows = layout.mixes[mix].part_rows;
    for (std::size_t part = 0; part < rows.size(); ++part) {
      if (rows[part] > 0 && layout.origin_of(mix).has_keys(part)) return true;
    }
    return false;
  }

  const Plan* plan_;
  double hold_;
  Demand all_;
  Demand wide_;
  double lane_squares_ = 0;  // the wide work's squares, each over its width
  std::vector<Effect> passages_;
  bool barriers_ = false;
  bool pieces_ = false;
};

}  // namespace lagline::detail::steady
