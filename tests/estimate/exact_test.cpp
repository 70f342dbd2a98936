#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <lagline/analysis/estimate.hpp>
#include <lagline/simulation/simulator.hpp>
#include <lagline/stages.hpp>

#include "queueing/exact_rows.hpp"
#include "support/catch.hpp"

namespace lagline::test::exact {

struct Desk {
  ExactRow::Node node;
  Service service(const TxnClass& /*txns*/) const {
    return {.per_txn = Duration{node.service}, .servers = node.servers, .scv = node.service_scv};
  }
};

/// A Poisson stream for each way through the network, whose table names the nodes on it and the one that it leaves by.
void add_streams(const ExactRow& row, std::size_t node, const std::string& way, double rate, Workload& workload) {
  const std::string so_far = way + "at" + std::to_string(node) + "_";
  double leaving = 1;
  for (const ExactRow::Link& link : row.links) {
    if (link.from != node) continue;
    add_streams(row, link.to, so_far, rate * link.share, workload);
    leaving -= link.share;
  }
  if (leaving > 1e-9)
    workload.streams.push_back({.table = so_far + "out" + std::to_string(node), .rate = TxnRate{rate * leaving}});
}

Graph pipeline_of(const ExactRow& row) {
  Workload workload;
  add_streams(row, 0, "", row.rate, workload);
  Graph graph = Source{"source", workload} | Extract{"extract", {.capture = off}};
  const auto target = graph.add(Target{"target"});
  for (std::size_t i = 0; i < row.nodes.size(); ++i) {
    const std::string name = std::to_string(i);
    const auto desk = graph.add(Pump{name, Desk{row.nodes[i]}, {.tables = {"*at" + name + "_*"}}});
    if (std::ranges::none_of(workload.streams, [&](const Stream& its) { return its.table.ends_with("out" + name); }))
      continue;
    graph.connect(graph.connect(desk, Replicat{"out" + name, Classic{.apply = off}, {.tables = {"*out" + name}}}),
                  target);
  }
  graph.connect("extract", "0");
  for (const ExactRow::Link& link : row.links) graph.connect(std::to_string(link.from), std::to_string(link.to));
  return graph;
}

TEST_CASE("The estimate of a pipeline is exact wherever theory is") {
  for (const ExactRow& row : exact_rows()) {
    INFO(row.id);
    const Estimate figures = estimate(pipeline_of(row));
    double in_queue = 0;
    for (std::size_t i = 0; i < row.nodes.size(); ++i) {
      const StageEstimate& stage = figures.stage(std::to_string(i));
      CHECK_THAT(stage.utilization, WithinRel(row.nodes[i].utilization, 1e-9));
      CHECK_THAT(stage.kingman_wait.value().count(), WithinRel(row.nodes[i].wait, 1e-8));
      CHECK_THAT(stage.wait.value().count(), WithinRel(row.nodes[i].wait, 1e-8));
      in_queue += stage.queue_txn.value();
    }
    CHECK_THAT(in_queue, WithinRel(row.in_queue, 1e-8));
    CHECK_THAT(figures.target("target").mean_wait.value().count(), WithinRel(row.mean_wait, 1e-8));
    CHECK_THAT(figures.target("target").mean_lag.value().count(), WithinRel(row.mean_lag, 1e-8));
    CHECK_FALSE(figures.approximate());
  }
}

/// The means of one figure over equal spans of a run.
struct BatchMeans {
  std::vector<double> means;

  /// Whether `truth` is within five standard errors. `floor` allows for waits too rare to have been seen.
  void check(double truth, double floor) const {
    const auto count = static_cast<double>(means.size());
    double mean = 0;
    double squares = 0;
    for (const double each : means) mean += each / count;
    for (const double each : means) squares += (each - mean) * (each - mean);
    CHECK_THAT(mean, WithinAbs(truth, 5 * std::sqrt(squares / (count - 1) / count) + floor));
  }
};

TEST_CASE("The simulator falls within sampling error of theory") {
  for (const ExactRow& row : exact_rows()) {
    INFO(row.id);
    double txns = 5'000;
    for (const ExactRow::Node& node : row.nodes) {
      txns = std::max(txns, 3 * (1 + node.service_scv) / std::pow(1 - node.utilization, 2));
    }
    const Duration span{txns / row.rate};
    Simulator simulator{pipeline_of(row)};
    simulator.step(span);
    BatchMeans lag;
    std::vector<BatchMeans> waits(row.nodes.size());
    std::vector<BatchMeans> busy(row.nodes.size());
    for (int batch = 0; batch < 16; ++batch) {
      simulator.reset_statistics();
      simulator.step(span);
      const Snapshot figures = simulator.snapshot();
      lag.means.push_back(figures.target("target").mean_lag.value().count());
      for (std::size_t i = 0; i < waits.size(); ++i) {
        waits[i].means.push_back(figures.stage(std::to_string(i)).mean_wait.value().count());
        busy[i].means.push_back(figures.stage(std::to_string(i)).busy);
      }
    }
    lag.check(row.mean_lag, 0);
    for (std::size_t i = 0; i < waits.size(); ++i) {
      waits[i].check(row.nodes[i].wait, 1e-5 * row.nodes[i].service);
      busy[i].check(row.nodes[i].utilization, 0);
    }
  }
}

}  // namespace lagline::test::exact
