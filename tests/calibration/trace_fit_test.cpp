#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "calibration/pipelines.hpp"
#include "support/catch.hpp"

namespace lagline::test::trace_fit {

using namespace fitting;

/// A pipeline worked out by the queues' recurrences, with no use of the library's engine.
struct Truth {
  double capture = 1800;
  double bandwidth = 2500;
  double throttled = 2500;  ///< For what starts to cross from 10 s to 20 s.
  double apply = 400;
  double commit_cost = 0;
  double jitter = 0;  ///< Each apply takes up to this share more, or less.
  std::uint64_t seed = 1;
  double latency = 0;

  Measurements record(double seconds) const {
    std::mt19937_64 bits{seed};
    const auto uniform = [&] { return static_cast<double>(bits() >> 11U) * 0x1p-53; };
    std::vector<Recorded> txns;
    Measurements measured;
    std::vector<double> appliers(4);
    double read = 0;
    double sent = 0;
    for (double time = 0; time < seconds; time -= std::log(1 - uniform()) / 50) {
      const double rows = 1 + std::floor(39 * uniform());
      read = std::max(read, time) + rows / capture;
      sent = std::max(sent, read);
      sent += rows / (sent >= 10 && sent < 20 ? throttled : bandwidth);
      double& applier = *std::ranges::min_element(appliers);
      applier = std::max(applier, sent + latency) + (rows / apply + commit_cost) * (1 + jitter * (2 * uniform() - 1));
      txns.push_back({Duration{time}, rows, "booking"});
      measured.applied.emplace_back(applier);
    }
    measured.trace = trace_of(txns);
    return measured;
  }
};

Scenario with_rates(double capture, double bandwidth, double apply) {
  return with(plain(), {"extract.ext.capture=" + std::to_string(capture) + " rows/s",
                        "distribution.wan.bandwidth=" + std::to_string(bandwidth) + " rows/s",
                        "replicat.rpar.apply=" + std::to_string(apply) + " rows/s"});
}

TEST_CASE("a trace of mixed sizes gives the apply rate and the commit cost") {
  const double off_by = GENERATE(3.0, 1 / 3.0);
  Scenario scenario = with_rates(1e7, 1e7, 400 * off_by);
  scenario.assumed = {"replicat.*.apply", "source.pms.streams.*.rate", "extract.ext.capture"};
  const Calibration fit =
      calibrate(scenario, Truth{.capture = 1e7, .bandwidth = 1e7, .throttled = 1e7, .commit_cost = 0.02}.record(20));
  CHECK_THAT(value(fit, "replicat.rpar.apply"), WithinRel(400, 0.005));
  CHECK_THAT(value(fit, "replicat.rpar.commit_cost"), WithinRel(0.02, 0.01));
  CHECK_THAT(value(fit, "source.pms.streams.0.rate"), WithinRel(50, 0.1));
  CHECK_THAT(value(fit, "source.pms.streams.0.rows"), WithinRel(20, 0.05));
  CHECK(fit.scenario.assumed == std::vector<std::string>{"extract.ext.capture"});
  CHECK(fit.figure("extract.ext.capture").basis == Basis::lower_bound);
  CHECK(value(fit, "extract.ext.capture") == 1e7);
  CHECK(fit.match->misfit < 0.01);
}

TEST_CASE("a trace shows the stage that holds it up, though the scenario blames another") {
  const Measurements measured = Truth{.capture = 1e6, .bandwidth = 1e6, .throttled = 1e6, .apply = 200}.record(20);
  const Calibration fit = calibrate(with_rates(700, 1e6, 600), measured);
  CHECK_THAT(value(fit, "replicat.rpar.apply"), WithinRel(200, 0.02));
  CHECK(value(fit, "extract.ext.capture") > 3000);
}

TEST_CASE("a delay that the scenario lacks is not taken for slow work") {
  const Measurements measured = Truth{.capture = 1e7, .bandwidth = 1e7, .throttled = 1e7, .latency = 1.5}.record(20);
  const Calibration fit = calibrate(with_rates(1e7, 1e7, GENERATE(1200.0, 133.0)), measured);
  CHECK_THAT(value(fit, "replicat.rpar.apply"), WithinRel(400, 0.02));
  CHECK_THAT(value(fit, "distribution.wan.latency"), WithinRel(1.5, 0.01));
}

TEST_CASE("a trace gives the capacity of a throttle") {
  Scenario scenario = with_rates(1e6, 2500, 400 * 3);
  scenario.faults = {Throttle{"wan", RowRate{GENERATE(200.0, 1800.0)}, 10s, 20s}};
  const Calibration fit = calibrate(scenario, Truth{.capture = 1e6, .throttled = 600}.record(35));
  CHECK_THAT(value(fit, "fault.0.capacity"), WithinRel(600, 0.02));
  CHECK_THAT(value(fit, "replicat.rpar.apply"), WithinRel(400, 0.02));
}

TEST_CASE("the uncertainty of a fit to a noisy trace covers the truth") {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const Truth truth{1e9, 1e9, 1e9, 300, 0, 0.3, seed};
    const Scenario scenario = with(plain(), {"extract.ext.capture=off", "distribution.wan.bandwidth=off"});
    const CalibratedFigure apply = calibrate(scenario, truth.record(10)).figure("replicat.rpar.apply");
    INFO("seed " << seed << ": " << apply.value.count << " +- " << apply.uncertainty.value_or(0));
    REQUIRE(apply.fitted());
    CHECK(std::abs(apply.value.count / truth.apply - 1) < 3 * *apply.uncertainty);
    CHECK(*apply.uncertainty < 0.1);
  }
}

TEST_CASE("transactions that were never applied only say that they outlasted the recording") {
  Measurements measured = Truth{.capture = 1e7, .bandwidth = 1e7, .throttled = 1e7, .apply = 150}.record(20);
  std::ranges::replace_if(measured.applied, [](Duration time) { return time > 20s; }, Duration{off});
  CHECK_THAT(value(calibrate(with_rates(1e7, 1e7, 450), measured), "replicat.rpar.apply"), WithinRel(150, 0.01));
}

TEST_CASE("a model that cannot explain a trace says so") {
  const Truth stalls{.capture = 1e6, .bandwidth = 1e6, .throttled = 2, .apply = 2000};
  CHECK(remarks(calibrate(with_rates(1e6, 1e6, 2000), stalls.record(40)), "No rates explain"));
}

TEST_CASE("a trace that cannot be fitted is refused") {
  const auto refusal = [](const Scenario& scenario, const Measurements& measured, const CalibrationOptions& options) {
    try {
      calibrate(scenario, measured, options);
    } catch (const Error& error) {
      return std::string{error.what()};
    }
    return std::string{};
  };
  const Measurements good = Truth{}.record(2);
  Measurements short_of_times = good;
  short_of_times.applied.pop_back();
  Measurements early = good;
  early.applied[7] = Duration{-1};
  Scenario forked = plain();
  forked.graph.add(Replicat{"r2", Parallel{.apply = 400_rows_per_s}} | Target{"dw"});
  forked.graph.connect("wan", "r2");

  CHECK(refusal(plain(), {}, {}).starts_with("there is nothing to calibrate to"));
  CHECK(refusal(plain(), short_of_times, {}).starts_with("applied: needs a trace, and one time for each"));
  CHECK(refusal(plain(), early, {}).starts_with("applied.7: must be a time no earlier"));
  CHECK(refusal(plain(), Truth{}.record(0.1), {}).starts_with("a fit needs at least 20"));
  CHECK(refusal(with(plain(), {"replicat.rpar.tables=other"}), good, {}).ends_with("does not send to dr"));
  CHECK(refusal(forked, good, {}) == "the trace could belong to dr or dw; name its target");
  CHECK(refusal(forked, good, {.target = "DW"}).empty());
  CHECK(refusal(plain(), good, {.progress = [](double /*share*/) { return false; }}) == "the fit was cancelled");
}

}  // namespace lagline::test::trace_fit
