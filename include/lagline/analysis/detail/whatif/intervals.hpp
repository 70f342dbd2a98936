#pragma once

#include <cmath>
#include <numeric>
#include <span>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

#include <lagline/analysis/replication_figures.hpp>

namespace lagline::detail::whatif {

/// Student's interval, from two or more independent samples.
inline Interval<double> mean_interval(std::span<const double> samples, double confidence) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double t = boost::math::quantile(boost::math::students_t{count - 1}, (1 + confidence) / 2);
  const double half = t * std::sqrt(squares / (count - 1) / count);
  return {mean, mean - half, mean + half};
}

/// Clopper and Pearson's interval, which still says something when no run, or every run, is a hit.
inline Interval<double> chance_interval(double hits, double count, double confidence) {
  const double tail = (1 - confidence) / 2;
  return {hits / count, hits == 0 ? 0 : boost::math::ibeta_inv(hits, count - hits + 1, tail),
          hits == count ? 1 : boost::math::ibeta_inv(hits + 1, count - hits, 1 - tail)};
}

}  // namespace lagline::detail::whatif
