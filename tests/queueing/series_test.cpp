#include <algorithm>
#include <cmath>
#include <vector>

#include <lagline/queueing/keyed.hpp>
#include <lagline/queueing/series.hpp>

#include "support/catch.hpp"

namespace lagline::test::series {

using namespace queueing;

std::vector<double> waits_along(const std::vector<Hop>& hops) {
  std::vector<double> waits;
  Upstream flow;
  for (const Hop& hop : hops) {
    const Visit met = flow.visit(hop).value();
    waits.push_back(met.wait.mean.count());
    flow = flow.after(hop, met);
  }
  return waits;
}

Hop hop_at(double utilization, double arrival_scv, double service_scv, int servers = 1, double size_cv = 0) {
  return {{1_txn_per_s, arrival_scv, Duration{utilization * servers}, service_scv, servers}, size_cv};
}

TEST_CASE("The best wait is within 8% of the exact one for gamma gaps and exponential service") {
  const double scv = GENERATE(0.0, 0.25, 0.5, 2.0, 4.0);
  const double utilization = GENERATE(0.5, 0.7, 0.9, 0.99);
  double found_busy = 0.5;  // the root of x = E[exp(-(1 - x) gap / service)]
  for (int round = 0; round < 20'000; ++round) {
    const double at = (1 - found_busy) / utilization;
    found_busy = scv == 0 ? std::exp(-at) : std::pow(1 + scv * at, -1 / scv);
  }
  CAPTURE(scv, utilization);
  const Wait wait = best_wait(hop_at(utilization, scv, 1).queue).value();
  CHECK_THAT(wait.mean.count(), WithinRel(utilization * found_busy / (1 - found_busy), 0.08));
  CHECK_THAT(wait.chance, WithinRel(found_busy, 0.08));
}

TEST_CASE("The tail of an M/G/1 wait is Takacs's") {
  // E[W²] = 2 E[W]² + rate E[S³] / (3 (1 - u))
  const Wait wait = best_wait(hop_at(0.8, 1, 0).queue).value();
  CHECK_THAT(2 * wait.mean.count() * wait.tail.count(), WithinRel(2 * 1.6 * 1.6 + 0.512 / 0.6, 1e-9));
}

TEST_CASE("With constant service, single servers in series wait in all what the slowest would alone") {
  const double scv = GENERATE(0.5, 1.0, 4.0);
  std::vector<double> loads{0.2, 0.3, 0.35, 0.4, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9};
  const double alone = best_wait(hop_at(0.9, scv, 0).queue)->mean.count();
  for (std::size_t turn = 0; turn < loads.size(); ++turn) {
    std::ranges::rotate(loads, loads.begin() + 3);
    std::vector<Hop> hops;
    hops.reserve(loads.size());
    for (const double load : loads) hops.push_back(hop_at(load, scv, 0));
    double total = 0;
    for (const double wait : waits_along(hops)) total += wait;
    CHECK_THAT(total, WithinRel(alone, 1e-9));
  }
}

TEST_CASE("Constant servers behind a slower one are never all busy") {
  CHECK(waits_along({hop_at(0.8, 1, 0), hop_at(0.79, 1, 0, 4)}).back() == 0);
  CHECK(waits_along({hop_at(0.8, 1, 0), hop_at(0.85, 1, 0, 4)}).back() > 0);
}

TEST_CASE("Even arrivals never wait for constant service") {
  CHECK(waits_along({hop_at(0.5, 0, 0, 3), hop_at(0.99, 0, 0), hop_at(0.9, 0, 0, 16)}) == std::vector<double>(3, 0));
}

TEST_CASE("Shared sizes add to the wait behind a light queue, and take from it behind a heavy one") {
  const auto second_wait = [](double load, double size_cv) {
    return waits_along({hop_at(load, 1, 1, 1, size_cv), hop_at(load, 1, 1, 1, size_cv)}).back();
  };
  CHECK(second_wait(0.3, 1) > 1.1 * second_wait(0.3, 0));
  CHECK(second_wait(0.95, 1) < 0.5 * second_wait(0.95, 0));
}

TEST_CASE("Any queue behind any other has a finite wait, or none once it is full") {
  for (const double first : {1e-20, 0.01, 0.7, 1 - 1e-11}) {
    for (const double second : {0.0, 1e-200, 1e-20, 0.01, 0.7, 1 - 1e-11}) {
      for (const double gaps : {0.0, 1e-13, 1e-6, 1.0, 1e4}) {
        for (const double scv : {0.0, 1e-13, 1e-6, 1.0, 1e4}) {
          for (const int servers : {1, 3, 10'000}) {
            const double wait = waits_along({hop_at(first, gaps, scv, 1, std::sqrt(scv)),
                                             hop_at(second, gaps, scv, servers, std::sqrt(scv))})
                                    .back();
            CAPTURE(first, second, gaps, scv, servers, wait);
            REQUIRE((std::isfinite(wait) && wait >= 0));
          }
        }
      }
    }
  }
  CHECK_FALSE(best_wait(hop_at(1, 1, 1).queue));
}

TEST_CASE("Keys leave to the servers what the product form says") {
  // With one server the order is first in first out, so the two waits add up to that of M/M/1.
  const double at_keys = 0.2 / 0.8;
  CHECK_THAT(at_keys + wait_left_by_keys(1, 0.6, 3) * 0.6 / 0.4, WithinRel(0.6 / 0.4, 1e-12));
  // Two servers, three keys and a load of 1.5: the states weigh 1, 3 and 6, which gives 0.8 beside M/M/2's 9/7.
  CHECK_THAT(wait_left_by_keys(2, 1.5, 3), WithinRel(0.8 * 7 / 9, 1e-12));
  CHECK(wait_left_by_keys(4, 3, 4) == 0);
  CHECK_THAT(wait_left_by_keys(16, 12, 1e12), WithinRel(1.0, 1e-9));
}

}  // namespace lagline::test::series
