#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <lagline/analysis/estimate/offered_load.hpp>
#include <lagline/queueing/distribution.hpp>

namespace lagline::detail::estimation {

/// The lag that one substream has built up since its commit, in the parts from which its quantiles follow. Times are in
/// seconds.
struct SubstreamLag {
  std::uint32_t substream = 0;
  double rate = 0;
  double arriving = 1;  ///< The share of `rate` that overloaded stages let through.
  bool unstable = false;
  bool approximate = false;

  queueing::Wait wait{};
  double kingman = 0;          ///< The textbook's wait.
  double held = 0;             ///< By timers, and in their bursts.
  double span = 0;             ///< The width of the widest range over which `held` falls evenly.
  double sized = 0;            ///< Service in proportion to its size.
  queueing::Cumulants rest{};  ///< All other time, but for `wait` and `held`.
  double scatter = 0;          ///< How the variance of `rest` grows with its size.
  std::array<double, 6> by_queue{};

  double mean_wait() const { return wait.mean.count() + held; }
  double mean_lag() const { return mean_wait() + sized + rest.mean; }

  /// Adds a service time.
  void serve(const TxnLoad& txns) {
    const double square = txns.service() * txns.service() + txns.sized * txns.sized * txns.rows_scv;
    const double scv = txns.factor_scv;
    sized += txns.sized;
    rest = rest + queueing::Cumulants{
                      txns.fixed, scv * square,
                      2 * scv * scv * square * txns.service() * square / (txns.service() * txns.service() + 1e-300)};
    scatter += scv * 2 * txns.sized * txns.rows_scv * (txns.service() + txns.sized * txns.rows_scv);
  }

  /// Adds a timer's delay, which falls evenly over a range of this `width`.
  void hold(double mean, double width) {
    held += mean;
    rest.variance += std::pow(std::min(span, width), 2) / 12;
    span = std::max(span, width);
  }

  /// Holds each transaction until it is `age` old, and gives the share that this delays. The lag so far is taken to be
  /// spread evenly, with its own mean and variance.
  double defer_until(double age) {
    const double spread = std::sqrt(
        span * span + 12 * (rest.variance + std::max(0.0, wait.mean.count() * (2 * wait.tail - wait.mean).count())));
    const double margin = age - mean_lag() + spread / 2;
    if (margin <= 0) return 0;
    const double share = margin < spread ? margin / spread : 1;
    held += share * wait.mean.count() + margin * share - share * share * spread / 2;
    wait = wait.for_share(1 - share);
    rest = {rest.mean + share * sized, rest.variance * (1 - share), rest.third * (1 - share)};
    for (double* part : {&sized, &span, &scatter}) *part *= 1 - share;
    return share;
  }

  /// Takes in the same substream as it arrives by another route.
  void blend(const SubstreamLag& other) {
    const double share = other.rate / (rate + other.rate);
    const double apart = mean_lag() - other.mean_lag();
    const auto mean = [share](double& own, double theirs) { own = std::lerp(own, theirs, share); };
    for (const auto figure : {&SubstreamLag::arriving, &SubstreamLag::kingman, &SubstreamLag::held, &SubstreamLag::span,
                              &SubstreamLag::sized, &SubstreamLag::scatter}) {
      mean(this->*figure, other.*figure);
    }
    for (std::size_t queue = 0; queue < by_queue.size(); ++queue) mean(by_queue[queue], other.by_queue[queue]);
    mean(rest.mean, other.rest.mean);
    mean(rest.variance, other.rest.variance);
    mean(rest.third, other.rest.third);
    rest.variance += share * (1 - share) * apart * apart;
    wait = either(wait.for_share(1 - share), other.wait.for_share(share));
    rate += other.rate;
    unstable = unstable || other.unstable;
    approximate = approximate || other.approximate;
  }

  /// The even range of `held` is no gamma law, so it goes in slices.
  void add_to(queueing::LagDistribution& lags, double rows_scv) const {
    const int slices = span > 0 ? 8 : 1;
    const double step = span / slices;
    const queueing::Cumulants work = queueing::Cumulants::gamma(sized, rows_scv) + rest;
    for (int slice = 0; slice < slices; ++slice) {
      const double mean = held + step * (slice + 0.5) - span / 2;
      lags.add(rate / slices, work + queueing::Cumulants{mean, step * step / 12, 3 * sized * scatter}, wait);
    }
  }
};

/// Sorts by substream, and blends the routes by which one substream has come.
inline void gather(std::vector<SubstreamLag>& lags) {
  if (std::ranges::adjacent_find(lags, std::ranges::greater_equal{}, &SubstreamLag::substream) == lags.end()) return;
  std::ranges::sort(lags, {}, &SubstreamLag::substream);
  std::size_t kept = 0;
  for (const SubstreamLag& lag : lags) {
    if (kept > 0 && lags[kept - 1].substream == lag.substream) {
      lags[kept - 1].blend(lag);
    } else {
      lags[kept++] = lag;
    }
  }
  lags.resize(kept);
}

}  // namespace lagline::detail::estimation
