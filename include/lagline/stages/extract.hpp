#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/stages/process.hpp>

namespace lagline {

/// How a reader of redo holds open transactions and recovers them after a stop.
struct RecoveryRules {
  Duration br_interval = std::chrono::hours{4};
  ByteRate br_write{detail::infinity};
  Duration archive_retention = off;
  Bytes cachesize = off;
  ByteRate spill{detail::infinity};
};

/// Log mining, and the writing of the trail.
struct Capture {
  Throughput capture{};
  double service_scv = 0;
  Duration br_interval = std::chrono::hours{4};
  ByteRate br_write{detail::infinity};
  Duration archive_retention = off;
  Bytes cachesize = off;
  Assumable<ByteRate> spill = assume(ByteRate{50e6});
  Bytes max_sga_size{1e9};
  Duration fetch_cost{};
  std::vector<std::string> fetch_tables{};
  Throughput write = off;
  bool encrypttrail = false;
  Assumable<Throughput> encrypt_rate = assume(Throughput{ByteRate{200e6}});
  Duration latency{};
  Size tcpbufsize = off;

  Service service(const TxnClass& txns) const {
    const bool fetched = fetch_tables.empty() || detail::matches_any(fetch_tables, txns.table);
    return {.rate = detail::windowed(capture.rows(txns.row_bytes), tcpbufsize, latency, txns.row_bytes),
            .per_row = fetched ? fetch_cost : Duration{},
            .scv = service_scv,
            .delay = latency};
  }

  std::optional<Service> writing(const TxnClass& txns) const {
    if (write.is_off() && !encrypttrail) return std::nullopt;
    return Service{.rate = write, .per_row = encrypttrail ? detail::row_time(*encrypt_rate, txns) : Duration{}};
  }

  RecoveryRules recovery() const { return {br_interval, br_write, archive_retention, cachesize, *spill}; }
  Bytes pool_demand() const { return max_sga_size; }

  Settings settings() {
    return {
        {"capture", &capture, Range::limit(), "How fast it reads redo", "PARALLELISM"},
        detail::variability_setting(&service_scv),
        Setting{"br_interval", &br_interval, Range::between(20 * 60, 96 * 3600).or_off(),
                "The period of bounded-recovery checkpoints", "BR BRINTERVAL"}
            .as_documented(),
        {"br_write", &br_write, Range::limit(), "How fast a checkpoint saves open transactions; capture waits"},
        {"archive_retention", &archive_retention, Range::time().or_off(),
         "How long redo is kept; a restart that needs older redo abends"},
        {"cachesize", &cachesize, Range::limit(), "Memory for open transactions", "CACHEMGR CACHESIZE"},
        Setting{"spill", &spill, Range::limit(), "How fast what exceeds the cache is written, and read back"}.used_if(
            cachesize != Bytes{off}),
        Setting{"max_sga_size", &max_sga_size, Range::non_negative(),
                "Its share of the Streams pool; 0 if it uses none", "MAX_SGA_SIZE"}
            .as_documented(),
        {"fetch_cost", &fetch_cost, Range::time(), "A query of the source, for each row", "FETCHOPTIONS"},
        {"fetch_tables", &fetch_tables, {}, "The tables that need fetches; all if empty", "FETCHCOLS"},
        {"write", &write, Range::limit(), "How fast it writes the trail, a queue of its own"},
        {"encrypttrail", &encrypttrail, {}, "It encrypts the trail", "ENCRYPTTRAIL"},
        Setting{"encrypt_rate", &encrypt_rate, Range::limit(), "How fast it encrypts"}.used_if(encrypttrail),
        {"latency", &latency, Range::time(), "One way to the source, for an Extract on another host"},
        {"tcpbufsize", &tcpbufsize, Range::limit(), "Redo that it fetches in one round trip"}};
  }
};

/// Reads all redo in log order, holds open transactions, and passes each on at its commit.
template <Serves Policy = Capture>
struct Extract : detail::Process<Extract<Policy>, Policy, Redo, Trail> {
  static constexpr std::string_view kind = "extract";

  explicit Extract(std::string stage_name, Policy policy = {}, Intake reads = {}, Outlet writes = {})
      : Extract::Process{std::move(stage_name), std::move(policy), std::move(reads), writes} {}
};

}  // namespace lagline
