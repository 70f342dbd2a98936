// Each example scenario shows what its first comment says.
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"

namespace lagline::test::scenarios {

class Figures {
 public:
  explicit Figures(const std::string& name, const std::vector<std::string>& changes = {},
                   const std::string& subcommand = "simulate") {
    std::vector<std::string> words{subcommand, "examples/scenarios/" + name + ".toml", "--json"};
    for (const std::string& change : changes) words.insert(words.end(), {"--set", change});
    const Outcome outcome = run_lagline(words);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    json_ = nlohmann::json::parse(outcome.out);
  }

  const nlohmann::json& at(const std::string& path) const { return json_.at(nlohmann::json::json_pointer{"/" + path}); }
  double operator[](const std::string& path) const { return at(path); }
  double peak() const { return json_.at("targets").front().at("peak_lag_s"); }

 private:
  nlohmann::json json_;
};

auto about(double value) { return WithinRel(value, 0.01); }

TEST_CASE("extract_restart") {
  CHECK_THAT(Figures("extract_restart", {"extract.ext.br_interval=off"}).peak(), about(6060));
  CHECK_THAT(Figures("extract_restart").peak(), about(510));
  CHECK_THAT(Figures("extract_restart", {"extract.ext.br_interval=1h"}).peak(), about(210));
}

TEST_CASE("small_tcp_buffer") {
  CHECK_THAT(Figures("small_tcp_buffer", {}, "estimate")["stages/wan/utilization"], about(1.333));
  CHECK_THAT(Figures("small_tcp_buffer", {"distribution.wan.tcpbufsize=10MB"}, "estimate")["stages/wan/utilization"],
             about(0.04));
}

TEST_CASE("silent_outage") {
  const Figures run{"silent_outage", {"horizon=890s"}};
  CHECK_THAT(run.peak(), about(590));
  CHECK_THAT(run["targets/dr/peak_heartbeat_age_s"], about(590));
  CHECK(run["stages/rpar/peak_reported_lag_s"] < 1);
  CHECK(run["targets/dr/peak_heartbeat_lag_s"] < 1);
}

TEST_CASE("active_active") {
  CHECK_THAT(Figures("active_active", {GENERATE("seed=1", "seed=2")})["conflicts"], WithinAbs(5010, 300));
}

TEST_CASE("purge_without_key") {
  CHECK_THAT(Figures("purge_without_key").peak(), about(115 * 3600));
  const Figures midway{"purge_without_key", {"horizon=12h"}};
  CHECK(midway["stages/rep/lag_at_checkpoint_s"] < 1);
  CHECK_THAT(midway["stages/rep/time_since_checkpoint_s"], about(11.5 * 3600));
}

TEST_CASE("huge_insert") {
  const std::string cut = "replicat.rep.maxtransops=1000";
  CHECK_THAT(Figures("huge_insert").peak(), about(3000));
  CHECK_THAT(Figures("huge_insert", {cut}).peak(), about(3000));
  CHECK_THAT(Figures("huge_insert", {"horizon=40min"})["stages/rep/time_since_checkpoint_s"], about(1800));
  CHECK(Figures("huge_insert", {"horizon=40min", cut})["stages/rep/time_since_checkpoint_s"] <= 1);
  CHECK_THAT(Figures("huge_insert_ranges").peak(), about(500));
}

TEST_CASE("failing_fetches") {
  CHECK_THAT(Figures("failing_fetches")["stages/ext/passed_rows"] / 3600, about(333));
  CHECK_THAT(Figures("failing_fetches", {"source.src.streams.*.row_bytes=500B"})["stages/ext/passed_rows"] / 3600,
             about(336));
  CHECK(Figures("failing_fetches", {"extract.ext.fetch_cost=0s"})["targets/db/lag_s"] < 1);
}

TEST_CASE("short_stop_old_logs") {
  CHECK(Figures("short_stop_old_logs").at("stages/ext/status") == "abended");
  const Figures kept{"short_stop_old_logs", {"extract.ext.archive_retention=9h"}};
  CHECK(kept.at("stages/ext/status") == "running");
  CHECK_THAT(kept["stages/ext/recovery/retention_needed_s"], about(9 * 3600));
}

TEST_CASE("zero_lag_files_behind") {
  const Figures run{"zero_lag_files_behind"};
  for (const std::string stage : {"ext", "pmp", "rep"}) CHECK(run["stages/" + stage + "/lag_at_checkpoint_s"] < 1);
  CHECK_THAT(run["stages/pmp/trail_bytes"], about(9 * 500e6));
  CHECK(run.at("growing_queue") == "pmp");
}

TEST_CASE("batchsql_does_not_batch") {
  CHECK_THAT(Figures("batchsql_does_not_batch").peak(), about(420));
  CHECK_THAT(Figures("batchsql_does_not_batch", {"replicat.rep.batchsql=false"}).peak(), about(420));
  CHECK_THAT(Figures("batchsql_does_not_batch", {"replicat.rep.eager_size=400000"}).peak(), about(420.0 / 4));
}

TEST_CASE("bigger_buffer") {
  CHECK_THAT(Figures("bigger_buffer").peak(), about(8.0 / 15));
  CHECK_THAT(Figures("bigger_buffer", {"source.src.streams.0.rate=4MB/s"}).peak(), about(2));
  CHECK_THAT(Figures("bigger_buffer", {"extract.ext.buffer=5MB"}).peak(), about(1.0 / 3));
}

TEST_CASE("busy_sequences") {
  CHECK_THAT(Figures("busy_sequences")["targets/db/active_sessions"], about(200 * (1e-3 + 1e-4)));
  CHECK_THAT(Figures("busy_sequences", {"source.src.sequences.0.cache=1000"})["targets/db/active_sessions"],
             about(0.2 * 1e-3 + 200 * 1e-4));
}

TEST_CASE("uneven_ranges") {
  const Figures run{"uneven_ranges"};
  CHECK_THAT(run["targets/db/paths/rep8/lag_s"], WithinRel(11 * 3600 * (1 - 106.0 / 130), 0.03));
  CHECK(run["targets/db/paths/rep1/peak_lag_s"] < 60);
  CHECK_THAT(run["stages/rep8/passed_rows"], WithinRel(run["stages/rep1/passed_rows"], 0.07));
}

TEST_CASE("triggers_on_target") {
  CHECK_THAT(Figures("triggers_on_target")["targets/db/applied_rows"], about(1e6));
  CHECK_THAT(Figures("triggers_on_target", {"replicat.rep.appliers=16"})["targets/db/applied_rows"], about(1.05e6));
  CHECK(Figures("triggers_on_target", {"target.db.tables.0.row_cost=0s"}).peak() < 1);
}

TEST_CASE("distant_extract") {
  CHECK_THAT(Figures("distant_extract").peak(), about(500));
  CHECK_THAT(Figures("distant_extract", {"extract.ext.capture=200MB/s"}).peak(), about(500));
  CHECK(Figures("distant_extract", {"extract.ext.tcpbufsize=1MB"}).peak() < 1);
}

}  // namespace lagline::test::scenarios
