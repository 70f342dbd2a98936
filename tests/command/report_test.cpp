#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "support/catch.hpp"
#include "support/command.hpp"

namespace lagline::test::report_command {

using nlohmann::json;

std::string source_file(const std::string& path) {
  std::ifstream file{LAGLINE_SOURCE_DIR "/" + path};
  return {std::istreambuf_iterator<char>{file}, {}};
}

std::string report(std::vector<std::string> arguments, const std::string& input = {}) {
  arguments.insert(arguments.begin(), "report");
  const Outcome outcome = run_lagline(arguments, input);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

/// What report_probe.js finds in a page, and under `console`, all that the page logged.
json opened(const std::string& html, const std::string& window) {
  const Scratch scratch;
  const std::string page = html + "<script>" + source_file("tests/command/report_probe.js") + "</script>";
  std::vector<std::string> words{"timeout", "300", "chromium", "--headless", "--disable-gpu", "--no-first-run"};
  // The browser's own services must not reach out either.
  words.insert(words.end(), {"--disable-background-networking", "--disable-component-update", "--disable-sync",
                             "--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"});
  if (geteuid() == 0) words.emplace_back("--no-sandbox");  // as root it will not start with one
  words.insert(words.end(), {"--user-data-dir=" + scratch / "profile", "--window-size=" + window, "--dump-dom",
                             "--virtual-time-budget=5000", "--enable-logging=stderr",
                             "file://" + scratch.write("report.html", page)});
  const Outcome outcome = run_program(words);
  INFO(outcome.err);
  const std::string mark = R"(<output id="probe">)";
  REQUIRE(outcome.out.find(mark) != std::string::npos);
  std::string text;
  for (std::size_t at = outcome.out.find(mark) + mark.size(); outcome.out.at(at) != '<'; ++at) {
    const bool escaped = outcome.out[at] == '%';
    text += escaped ? static_cast<char>(std::stoi(outcome.out.substr(at + 1, 2), nullptr, 16)) : outcome.out[at];
    at += escaped ? 2 : 0;
  }
  json found = json::parse(text);
  found["console"] = outcome.err.substr(std::min(outcome.err.size(), outcome.err.find(":CONSOLE")));
  return found;
}

void check_sound(const json& page, std::size_t charts) {
  INFO(page.dump(1));
  CHECK(page["console"].get<std::string>().empty());
  CHECK(page["requests"].empty());
  CHECK(page["scripts"] == 4);
  CHECK(page["overflow"] == 0);
  CHECK(page["coloured"].size() == charts);
  for (const json& pixels : page["coloured"]) CHECK(pixels > 50);
}

bool has(const json& list, const std::string& text) { return std::count(list.begin(), list.end(), text) > 0; }

/// For 30 s the path passes 400 of 1,000 rows a second, so lag reaches 18 s, all of it there.
const std::string throttled = R"(horizon = "120 s"
source.pms = { streams = [{ table = "<!--t", rate = "50 txn/s", rows = 20, arrivals = "even" }], heartbeat = "10 s" }
extract.ext = { from = "pms", capture = "100000 rows/s" }
distribution."</script><b>" = { from = "ext", bandwidth = "2500 rows/s" }
replicat.rpar = { from = "</script><b>", apply = "2000 rows/s" }
target."<img src=x>&amp;".from = "rpar"
fault = [{ stage = "</script><b>", capacity = "400 rows/s", start = "10 s", end = "40 s" }]
)";

TEST_CASE("a browser draws the report of a scenario, offline, and shows any name as text") {
  const json page = opened(report({"-", "--scenario"}, throttled), "1280,900");
  check_sound(page, 2);
  CHECK(page["boxes"] == json{"pms", "ext", "</script><b>", "rpar", "<img src=x>&amp;"});
  CHECK(page["queues"] == json{"</script><b>"});
  CHECK(page["links"] == 4);
  CHECK(page["verdict"].get<std::string>().find("grows at distribution </script><b>,") != std::string::npos);
  for (const char* line : {"Pump and network", "True lag", "LAG REPLICAT", "Heartbeat age"})
    CHECK(has(page["legend"], line));
  CHECK_FALSE(page["ranked"].empty());
}

TEST_CASE("a narrow browser draws the report of monitoring output") {
  const json page = opened(report({"tests/data/monitoring/13_ggserr_reportcount_stats_falling_behind.txt"}), "500,900");
  check_sound(page, 2);
  CHECK(page["queues"] == json{"RLOY"});
  CHECK(has(page["legend"], "If nothing changes"));
}

TEST_CASE("a report's policy blocks a request, and the browser check would notice it") {
  const std::string html = report({"tests/data/monitoring/01_info_all_cumulative_lag.txt"});
  const std::string logged = opened(html + R"(<img src="missing.png">)", "800,600")["console"];
  CHECK(logged.find("Content Security Policy") != logged.npos);
}

TEST_CASE("a report's stack adds up to the true lag, under its fault") {
  const json charts = json::parse(report({"-", "--scenario", "--json", "--no-advice"}, throttled))["charts"];
  CHECK(charts[0]["bands"] == json::parse(R"([{"from_s": 10, "to_s": 40, "label": "</script><b> at 400 rows/s"}])"));
  const json& truth = charts[1]["series"][0]["lag_s"];
  CHECK_THAT(truth[200].get<double>(), WithinAbs(18, 0.1));
  for (std::size_t at = 0; at < truth.size(); at += 20) {
    double sum = 0;
    for (const json& series : charts[0]["series"]) sum += series["lag_s"][at].get<double>();
    CHECK_THAT(sum, WithinAbs(truth[at].get<double>(), 1e-5));
  }
}

TEST_CASE("where the peak is a backlog from before, a report ranks what shortens the drain") {
  const std::string html = report({"-", "--scenario", "--set", "fault.0.end=10s", "--set", "replicat.rpar.backlog=60s",
                                   "--set", "replicat.rpar.apply=400rows/s"},
                                  throttled);
  const std::size_t ranked = html.find("<ol>");
  CHECK(html.find("<code>replicat.rpar.appliers=", ranked) < html.find("</ol>", ranked));
}

TEST_CASE("every monitoring sample has a report that names the queue of its diagnosis") {
  for (const auto& entry : std::filesystem::directory_iterator{LAGLINE_SOURCE_DIR "/tests/data/monitoring"}) {
    if (entry.path().filename() == "expected.json" || entry.path().extension() == ".md") continue;
    INFO(entry.path());
    const json page = json::parse(report({entry.path(), "--json"}));
    const json stage = json::parse(run_lagline({"diagnose", entry.path(), "--json"}).out)["stage"];
    CHECK((stage.is_null() || has(page["queues"], stage)));
    for (const json& chart : page["charts"]) {
      CHECK(std::is_sorted(chart["times_s"].begin(), chart["times_s"].end()));
      for (const json& series : chart["series"]) CHECK(series["lag_s"].size() == chart["times_s"].size());
    }
  }
}

TEST_CASE("a report holds the page's sources as they are now, and uPlot's notice") {
  const Scratch scratch;
  report({"tests/data/monitoring/01_info_all_cumulative_lag.txt", "-o", scratch / "page.html"});
  const std::string html = scratch.read("page.html");
  INFO("run cmake/report/embed");
  for (const std::string& part : {source_file("cmake/report/page.js"), source_file("cmake/report/page.css"),
                                  std::string{"Copyright (c) 2022 Leon Sorokin"}}) {
    CHECK((!part.empty() && html.find(part) != html.npos));
  }
}

TEST_CASE("a report that fails leaves the old file, and none replaces its input") {
  const Scratch scratch;
  const std::string old = scratch.write("old.html", "kept");
  const std::string scenario = scratch.write("s.toml", throttled);
  CHECK(run_lagline({"report", scratch.write("bad.toml", "horizon = 3"), "-o", old}).status == 2);
  CHECK(run_lagline({"report", scenario, "tests/data/monitoring/07_info_all_unknown_lag.txt", "-o", old}).status == 2);
  CHECK(run_lagline({"report", scenario, "-o", scenario}).status == 2);
  CHECK(scratch.read("old.html") == "kept");
  CHECK(scratch.read("s.toml") == throttled);
}

}  // namespace lagline::test::report_command
