#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include <lagline/analysis/detail/steady/plan.hpp>

/// Stations whose speed depends on how many servers are at work on one link or database.
namespace lagline::detail::steady {

struct Crowd {
  double stretch = infinity;
  double all_busy = 1;
};

/// All `servers` as one birth-and-death queue, in which `n` at work each go at `speed(n)`.
Crowd crowd_of(int servers, double load, auto speed) {
  const double full = load / (servers * speed(servers));
  if (queueing::saturated(full)) return {};
  double state = 1;
  double states = 1;
  double at_work = 0;
  for (int n = 1; n <= servers; ++n) {
    state *= load / (n * speed(n)) / (n == servers ? 1 - full : 1);
    states += state;
    at_work += n * state;
    if (state < 1e100) continue;
    states /= state;
    at_work /= state;
    state = 1;
  }
  return {at_work / states / load, state / states};
}

/// Sets the pace of the stations on one resource. A station's capacity is what it gets with all its servers at work,
/// while the others take what they need.
inline void share(const Layout& layout, const SharedResource& resource, std::span<Plan> plans) {
  double load = 0;
  double link_load = 0;
  int servers = 0;
  for (const std::size_t station : resource.stations) {
    Plan& plan = plans[station];
    if (plan.demand.load() == 0 || std::isinf(plan.demand.load())) continue;
    plan.pace.shared = true;
    plan.servers = plan.most_servers;
    load += plan.demand.load();
    servers += plan.servers;
    for (std::size_t i = 0; i < plan.jobs.size(); ++i) {
      link_load += plan.jobs[i].rate * plan.jobs[i].service() * layout.stations[station].passages[i].law.link_share;
    }
  }
  if (load == 0) return;
  const auto speed = [&](double active) {
    return resource.database ? resource.database->speed(active) : 1 / std::max(1.0, active * link_load / load);
  };
  const Crowd crowd = crowd_of(servers, load, speed);
  const double in_all = resource.database ? load / resource.database->cores : link_load;
  const auto at_work = [](const Plan& plan, double stretch) {
    return plan.pace.shared ? std::min<double>(plan.servers, plan.demand.load() * stretch) : 0;
  };

  for (const std::size_t station : resource.stations) {
    Plan& plan = plans[station];
    if (!plan.pace.shared) continue;
    double stretch = 1;
    for (int round = 0; round < 200; ++round) {
      double active = plan.servers;
      for (const std::size_t other : resource.stations) active += other == station ? 0 : at_work(plans[other], stretch);
      const double before = std::exchange(stretch, 1 / speed(active));
      if (stretch - before < 1e-9 * stretch) break;
    }
    plan.pace = {.shared = true,
                 .full_stretch = stretch,
                 .mean_stretch = std::min(stretch, crowd.stretch),
                 .all_busy = std::isinf(crowd.stretch) ? 0 : crowd.all_busy,
                 .utilization = queueing::saturated(in_all) ? 0 : in_all};
  }
}

}  // namespace lagline::detail::steady
