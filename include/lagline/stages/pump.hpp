#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <lagline/stages/process.hpp>

namespace lagline {

/// The copying of one trail to another.
struct Relay {
  Throughput read{};
  double service_scv = 0;
  Duration latency{};
  bool passthru = true;
  Assumable<Duration> lookup_cost = assume(Duration{10e-6});

  Service service(const TxnClass& /*txns*/) const {
    return {.rate = read, .per_row = passthru ? Duration{} : *lookup_cost, .scv = service_scv, .delay = latency};
  }

  Settings settings() {
    return {
        {"read", &read, Range::limit(), "How fast it copies the trail"},
        detail::variability_setting(&service_scv),
        {"latency", &latency, Range::time(), "One way; it holds no server"},
        {"passthru", &passthru, {}, "It skips the look-up of table definitions", "PASSTHRU"},
        Setting{"lookup_cost", &lookup_cost, Range::time(), "What a row costs without `passthru`"}.used_if(!passthru)};
  }
};

/// A data pump: one server, first in first out.
template <Serves Policy = Relay>
struct Pump : detail::Process<Pump<Policy>, Policy, Trail, Trail> {
  static constexpr std::string_view kind = "pump";

  explicit Pump(std::string stage_name, Policy policy = {}, Intake reads = {}, Outlet writes = {})
      : Pump::Process{std::move(stage_name), std::move(policy), std::move(reads), writes} {}
};

}  // namespace lagline
