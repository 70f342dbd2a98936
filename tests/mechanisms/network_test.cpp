#include "support/lines.hpp"

namespace lagline::test::links {

double time_for_a_megabyte(const Network& network) {
  return peak(run(alone(Distribution{"wan", network}, at_once(100, 100)), 1h));
}

TEST_CASE("Latency delays and holds no server") {
  CHECK_THAT(time_for_a_megabyte({.bandwidth = 8_Mbit_per_s, .latency = 3s}), exactly(1 + 3));
}

TEST_CASE("A path carries one buffer in each round trip") {
  CHECK_THAT(time_for_a_megabyte({100_Mbit_per_s, 40ms, 20_kB}), exactly(50 * 0.08 + 0.04));
  CHECK_THAT(time_for_a_megabyte({100_Mbit_per_s, 40ms, 10_MB}), exactly(0.08 + 0.04));
}

TEST_CASE("Compression trades the wire for the processor, and encryption costs on what is sent") {
  Network network{.bandwidth = 100_kB_per_s, .compress = true, .compress_rate = 1_MB_per_s};
  CHECK_THAT(time_for_a_megabyte(network), exactly(10.0 / 4 + 1));
  network.encrypt = true;
  network.encrypt_rate = 500_kB_per_s;
  CHECK_THAT(time_for_a_megabyte(network), exactly(10.0 / 4 + 1 + 0.5));
}

TEST_CASE("Without PASSTHRU a pump looks up each row") {
  const Pump pump{"pmp", {.read = 100_rows_per_s, .passthru = false, .lookup_cost = 5ms}};
  CHECK_THAT(peak(run(alone(pump, at_once(1, 100)), 9s)), exactly(1.5));
}

/// Two pumps by table, with 1,000 rows for one and 3,000 for the other.
Results two_paths(const Network& first, const Network& second) {
  Graph graph;
  const auto [source, extract] =
      graph.add(Source{"src", trace_of({{0s, 1000, "a"}, {0s, 3000, "b"}})} | instant_extract());
  graph.connect(extract, Distribution{"wan_a", first, {.tables = {"a"}}} | instant_replicat("rep_a") | Target{"db_a"});
  graph.connect(extract, Distribution{"wan_b", second, {.tables = {"b"}}} | instant_replicat("rep_b") | Target{"db_b"});
  return run(graph, 99s);
}

TEST_CASE("Parallel paths work side by side, unless they share a link") {
  Network network{.bandwidth = 1000_rows_per_s};
  CHECK_THAT(peak(two_paths(network, network)), exactly(3));
  network.link = "line";
  network.link_bandwidth = 1000_rows_per_s;
  const Results shared = two_paths(network, network);
  CHECK_THAT(shared.target("db_a").peak_lag.count(), exactly(2));
  CHECK_THAT(shared.target("db_b").peak_lag.count(), exactly(4));

  // A path that can take only a fifth leaves four fifths to the other.
  Network thin = network;
  thin.bandwidth = 200_rows_per_s;
  const Results uneven = two_paths(thin, network);
  CHECK_THAT(uneven.target("db_a").peak_lag.count(), exactly(5));
  CHECK_THAT(uneven.target("db_b").peak_lag.count(), exactly(3.75));
}

TEST_CASE("Paths in series cannot share a link") {
  const Network network{.bandwidth = off, .link = "line", .link_bandwidth = 1_MB_per_s};
  CHECK_THROWS_WITH(Simulator(Source{"src", even(1)} | instant_extract() | Distribution{"one", network} |
                              Distribution{"two", network} | instant_replicat() | Target{"db"}),
                    mentions("line: is shared by stages that feed each other"));
}

TEST_CASE("A trail fills its disk while its reader is down") {
  const Pump pump{"pmp", {.read = 1e5_rows_per_s}, {.disk = 1_MB}};
  const Results results = run(alone(pump, Workload{{even(10, 10)}}), 300s, {Stop{"pmp", 50.05s, 250.05s}});
  CHECK_THAT(results.stage("pmp").disk_full_at->count(), WithinAbs(150.1, 0.01));
  CHECK_THAT(results.stage("pmp").peak_trail_bytes.count(), exactly(2e6));
}

}  // namespace lagline::test::links
