#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"

namespace lagline::test::simulate_command {

using nlohmann::json;
using Words = std::vector<std::string>;

const std::string throttle = "examples/scenarios/network_throttle.toml";

json printed(Words arguments, const std::string& input = {}) {
  arguments.emplace_back("--json");
  const Outcome outcome = run_lagline(arguments, input);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return json::parse(outcome.out);
}

double at(const json& object, const std::string& pointer) { return object.at(json::json_pointer{pointer}); }

/// Ten rows commit each second, and a Replicat called `name` takes 2.5 s over them.
std::string overloaded(const std::string& name) {
  return "horizon = '100 s'\n[source.s]\nstreams = [{ rate = '1 txn/s', rows = 10, arrivals = 'even' }]\n"
         "[extract.e]\nfrom = 's'\ncapture = 'off'\n[replicat.\"" +
         name + "\"]\nfrom = 'e'\nappliers = 1\napply = '4 rows/s'\n[target.t]\nfrom = \"" + name + "\"\n";
}

TEST_CASE("simulate gives its figures under their documented names") {
  const json run = printed({"simulate", throttle});
  // 600 of 1,000 rows a second pass for 600 s.
  CHECK_THAT(at(run, "/targets/dr/peak_lag_s"), WithinRel(240, 0.005));
  CHECK_THAT(at(run, "/targets/dr/paths/rpar/peak_lag_s"), WithinRel(240, 0.005));
  CHECK_THAT(at(run, "/stages/wan/peak_backlog_rows"), WithinRel(240'000, 0.005));
  CHECK_THAT(at(run, "/targets/dr/recovered_at_s"), WithinRel(1291.7, 0.005));
  CHECK_THAT(at(run, "/targets/dr/applied_txn"), WithinAbs(480'000, 10));
  CHECK_THAT(at(run, "/stages/ext/busy"), WithinRel(1000.0 / 1800, 0.005));
  CHECK(at(run, "/targets/dr/mean_lag_s") < at(run, "/targets/dr/p99_lag_s"));
  CHECK(at(run, "/stages/wan/mean_wait_s") > at(run, "/stages/ext/mean_wait_s"));
  CHECK(run["targets"]["dr"].at("peak_heartbeat_age_s").is_null());
  CHECK(run.at("conflicts") == 0);
  CHECK(run.at("growing_queue") == "wan");
}

TEST_CASE("--set, --from and --to change the run") {
  const json cut = printed({"simulate", "--set", "fault.0.end=10min", "--set", "seed=2", throttle, "--to", "600s"});
  CHECK_THAT(at(cut, "/targets/dr/peak_lag_s"), WithinRel(120, 0.005));
  CHECK(cut["targets"]["dr"].at("recovered_at_s").is_null());
  const json late = printed({"simulate", throttle, "--from", "30 min"});
  CHECK(at(late, "/targets/dr/recovered_at_s") == 0);
  CHECK_THAT(at(late, "/targets/dr/applied_txn"), WithinAbs(120'000, 10));
}

TEST_CASE("simulate tells people which queue grows") {
  const std::string text = run_lagline({"simulate", throttle}).out;
  CHECK_THAT(text, mentions("peaks at 240 s") && mentions("grows at distribution wan") && mentions("240 s ┤"));
}

TEST_CASE("the timeline has a row for each sample") {
  const Scratch scratch;
  const Words common{"simulate", "-", "--samples", "4", "--to", "98s", "--csv"};
  const auto run = [&](const std::string& path) {
    Words words = common;
    words.push_back(path);
    return run_lagline(words, overloaded("=r"));
  };
  const std::string csv = run("-").out;
  CHECK(std::ranges::count(csv, '\n') == 6);
  CHECK(csv.starts_with("time_s,t.lag_s,"));
  CHECK_THAT(csv, mentions(",'=r.backlog_rows,"));
  // By 49 s, 19 transactions are applied, so the oldest that is not committed at 19 s.
  CHECK_THAT(csv, mentions("\n49,30,"));
  CHECK_THAT(run(scratch / "lag.csv").out, mentions("is still"));
  CHECK(scratch.read("lag.csv") == csv);
}

TEST_CASE("estimate reports an overloaded stage as unstable") {
  const std::string file = "examples/scenarios/small_tcp_buffer.toml";
  const json steady = printed({"estimate", file});
  CHECK(steady.at("bottleneck") == "wan");
  CHECK_THAT(at(steady, "/stages/wan/utilization"), WithinRel(1000.0 / 750, 1e-9));
  CHECK_THAT(at(steady, "/stages/wan/backlog_growth_rows_per_s"), WithinRel(250, 1e-9));
  // M/D/1 at a load of 0.05, with a service of 0.25 ms.
  CHECK_THAT(at(steady, "/stages/ext/kingman_wait_s"), WithinRel(0.05 / 0.95 / 2 * 0.25e-3, 1e-9));
  CHECK_THAT(at(steady, "/stages/ext/queue_txn"), WithinRel(200 * at(steady, "/stages/ext/wait_s"), 1e-9));
  for (const char* key : {"mean_wait_s", "mean_lag_s", "p99_lag_s"}) CHECK(steady["targets"]["dr"].at(key).is_null());
  CHECK(steady["stages"]["rep"].at("wait_s").is_null());
  CHECK_THAT(run_lagline({"estimate", file}).out, mentions("unstable") && mentions("250 rows/s"));
}

TEST_CASE("assumptions and findings show in every output") {
  const std::string command = GENERATE("simulate", "estimate", "graph");
  const Words words{command, "-", "--set", "extract.e.capture=1 MB/s", "--set", "replicat.r.exclude=*"};
  const json object = printed(words, overloaded("r"));
  CHECK(object.at("findings").at(0).at("kind") == "never_applied");
  CHECK(object.at("assumptions").at(0).at("setting") == "source.s.streams.0.row_bytes");
  const Outcome text = run_lagline(words, overloaded("r"));
  CHECK_THAT(text.out + text.err, mentions("reach no Target"));
  if (command != "graph") CHECK_THAT(text.out, mentions("row_bytes = 100 B"));
}

TEST_CASE("a name stays text on the terminal, in JSON and in DOT") {
  const std::string scenario = overloaded(R"(\u001b[2J\u009b\"<b>&amp;\\)");
  for (const std::string command : {"simulate", "estimate", "graph"}) {
    CHECK(printed({command, "-"}, scenario).at("stages").contains("\x1b[2J\u009b\"<b>&amp;\\"));
    for (const Words& words : {Words{command, "-"}, Words{command, "-", "--json"}}) {
      CHECK_THAT(run_lagline(words, scenario).out, mentions("<b>") && !mentions("\x1b") && !mentions("\u009b"));
    }
  }
  const Outcome picture = run_program({"dot", "-Tsvg"}, run_lagline({"graph", "-"}, scenario).out);
  CHECK(picture.status == 0);
  CHECK_THAT(picture.out, mentions("&quot;&lt;b&gt;&amp;amp;\\</text>"));
}

TEST_CASE("with no arguments it prints the study") {
  const Outcome study = run_lagline({});
  CHECK(study.status == 0);
  CHECK_THAT(study.out, mentions("823.3 s") && mentions("not by 2400 s") && mentions("only 10.2% busy"));
}

TEST_CASE("each run of the study is that of its scenario file") {
  const json runs = printed({"study"}).at("runs");
  CHECK(runs.size() == 10);
  for (const json& run : runs) {
    Words words{"simulate", "examples/scenarios/" + run.at("scenario").get<std::string>() + ".toml"};
    for (const json& change : run.at("set")) words.insert(words.end(), {"--set", change.get<std::string>()});
    const json again = printed(words);
    for (const char* figure : {"/targets/dr/peak_lag_s", "/targets/dr/mean_lag_s", "/stages/rpar/busy"}) {
      CHECK_THAT(at(run, figure), WithinRel(at(again, figure), 1e-6));
    }
  }
}

TEST_CASE("each MySQL recording's peak lag is predicted within 5%") {
  const auto [name, observed] = GENERATE(table<std::string, double>({{"hot_4", 10.7059},
                                                                     {"hot_16", 7.6428},
                                                                     {"hot_unordered_16", 7.2442},
                                                                     {"large_4", 18.0531},
                                                                     {"stop_16", 15.4748}}));
  const json run = printed({"simulate", "tests/data/traces/" + name + ".toml"});
  CHECK_THAT(at(run, "/targets/replica/peak_lag_s"), WithinAbs(observed, 0.05 * observed));
}

TEST_CASE("bad input exits with 2, one line on standard error and nothing on standard output") {
  const auto [words, message] = GENERATE(table<Words, std::string>({
      {{"simulat"}, "did you mean 'simulate'?"},
      {{throttle}, "did you mean 'simulate'?"},
      {{"--json"}, "see --help"},
      {{"simulate"}, "FILE is required"},
      {{"simulate", throttle, "--jsn"}, "--jsn"},
      {{"simulate", throttle, throttle}, "not expected"},
      {{"simulate", "absent\n\x1b.toml"}, "absent\\x0a\\x1b.toml: cannot be opened"},
      {{"simulate", "examples"}, "examples: is a directory"},
      {{"simulate", "-"}, "standard input: is empty"},
      {{"estimate", "tests/data/traces/hot_4.csv"}, "hot_4.csv:1: is not valid TOML"},
      {{"simulate", throttle, "--to", "600"}, "--to: '600' has no unit"},
      {{"simulate", throttle, "--from=-1s"}, "--from: must be from 0 s"},
      {{"simulate", throttle, "--from", "1h"}, "from: must be before the end of the run"},
      {{"simulate", throttle, "--samples", "0"}, "--samples: must be from 1"},
      {{"simulate", throttle, "--csv", "-", "--json"}, "--csv: cannot share"},
      {{"simulate", throttle, "--csv", "absent/lag.csv"}, "absent/lag.csv: cannot be written"},
      {{"simulate", throttle, "--set", "horizon"}, "horizon: has no value"},
      {{"simulate", throttle, "--set", "horizon=nan s"}, "horizon: 'nan s' is not a finite number"},
      {{"simulate", throttle, "--set", "replicat.rpar.apliers=2"}, "did you mean 'appliers'?"},
      {{"simulate", throttle, "--set", "replicat.rpar.appliers=0"}, "lagline: replicat.rpar.appliers: must be from 1"},
      {{"graph", throttle, "--set", "fault.0.start=1h"}, "network_throttle.toml:30: fault.0.end: is before"},
  }));
  const Outcome outcome = run_lagline(words);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK_THAT(outcome.err, mentions(message));
}

TEST_CASE("a horizon is needed only for a run") {
  const std::string scenario = overloaded("r").substr(overloaded("r").find('\n'));
  CHECK(run_lagline({"estimate", "-"}, scenario).status == 0);
  CHECK(run_lagline({"simulate", "-", "--to", "1s"}, scenario).status == 0);
  CHECK_THAT(run_lagline({"simulate", "-"}, scenario).err, mentions("standard input: horizon: is missing"));
}

TEST_CASE("a failed write to standard output is an error") {
  const Outcome outcome = run_program({"sh", "-c", R"("$0" graph "$1" >/dev/full)", built("lagline"), throttle});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, mentions("standard output cannot be written"));
}

TEST_CASE("help and the version are no errors") {
  CHECK_THAT(run_lagline({"simulate", "--help"}).out, mentions("--from TIME"));
  CHECK(run_lagline({"--help"}).status == 0);
  CHECK(run_lagline({"--version"}).out.starts_with("lagline "));
}

}  // namespace lagline::test::simulate_command
