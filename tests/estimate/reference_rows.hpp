#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <lagline/io/csv.hpp>
#include <lagline/io/files.hpp>
#include <lagline/pipeline/graph.hpp>
#include <lagline/stages.hpp>

/// The pipelines of `tests/data/queueing/simulated.csv`, with what long runs of them gave.
namespace lagline::test {

struct SimulatedRow {
  std::string id;
  Graph graph;
  double mean_wait;
  double mean_lag;
  double p99_lag;
};

inline std::vector<SimulatedRow> simulated_rows() {
  const std::string text = io::read_text(LAGLINE_SOURCE_DIR "/tests/data/queueing/simulated.csv");
  io::CsvReader csv{text, "simulated.csv", {"id"}};
  const auto number = [&](const char* column) { return csv.number(csv.column(column)); };
  std::vector<SimulatedRow> rows;
  while (csv.next()) {
    const double scv = number("service_scv");
    const Stream stream{.rate = TxnRate{number("txn_per_s")},
                        .rows = number("mean_rows"),
                        .arrival_scv = number("arrival_scv"),
                        .rows_scv = number("rows_scv")};
    const Parallel pool{.appliers = static_cast<int>(number("appliers")),
                        .apply = RowRate{number("apply_rows_per_s")},
                        .service_scv = scv};
    rows.push_back(
        {std::string{csv.cell(csv.column("id"))},
         Source{"source", stream} |
             Extract{"extract", {.capture = RowRate{number("capture_rows_per_s")}, .service_scv = scv}} |
             Distribution{"path", {.bandwidth = RowRate{number("bandwidth_rows_per_s")}, .service_scv = scv}} |
             Replicat{"replicat", pool} | Target{"target"},
         number("mean_wait_s"), number("mean_lag_s"), number("p99_lag_s")});
  }
  return rows;
}

/// Relative errors, without their signs.
class Errors {
 public:
  void add(double estimated, double truth) {
    const double error = estimated == truth ? 0 : std::abs(estimated / truth - 1);
    sorted_.insert(std::ranges::upper_bound(sorted_, error), error);
  }

  std::size_t size() const { return sorted_.size(); }

  double quantile(double share) const {
    const double place = share * static_cast<double>(sorted_.size() - 1);
    return std::lerp(sorted_.at(static_cast<std::size_t>(place)),
                     sorted_.at(static_cast<std::size_t>(std::ceil(place))), place - std::floor(place));
  }

 private:
  std::vector<double> sorted_;
};

}  // namespace lagline::test
