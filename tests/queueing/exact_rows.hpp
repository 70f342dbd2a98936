#pragma once

#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include <lagline/io/csv.hpp>
#include <lagline/io/files.hpp>

/// The networks of `tests/data/queueing/exact.csv`, with what theory gives for them. Times are in seconds.
namespace lagline::test {

struct ExactRow {
  struct Node {
    int servers;
    double service;
    double service_scv;
    double utilization;
    double wait_chance;
    double wait;
  };
  struct Link {
    std::size_t from;
    std::size_t to;
    double share;
  };

  std::string id;
  double rate;
  double mean_wait;
  double mean_lag;
  double in_queue;
  double in_system;
  std::vector<Node> nodes{};
  std::vector<Link> links{};
};

inline std::vector<ExactRow> exact_rows() {
  const std::string text = io::read_text(LAGLINE_SOURCE_DIR "/tests/data/queueing/exact.csv");
  io::CsvReader csv{text, "exact.csv", {"id"}};
  const auto number = [&](const char* column) { return csv.number(csv.column(column)); };
  const auto list = [&](const char* column) {
    std::istringstream cell{std::string{csv.cell(csv.column(column))}};
    std::vector<double> values;
    for (double value = 0; cell >> value; cell.ignore()) values.push_back(value);
    return values;
  };
  std::vector<ExactRow> rows;
  while (csv.next()) {
    ExactRow row{std::string{csv.cell(csv.column("id"))},
                 number("arrivals_per_s"),
                 number("mean_wait_s"),
                 number("mean_lag_s"),
                 number("mean_in_queue"),
                 number("mean_in_system")};
    for (std::size_t i = 0; i < list("servers").size(); ++i) {
      row.nodes.push_back({static_cast<int>(list("servers")[i]), list("mean_service_s")[i], list("service_scv")[i],
                           list("utilisation")[i], list("p_wait")[i], list("stage_wait_s")[i]});
    }
    const std::vector<double> links = list("routing");
    for (std::size_t i = 0; i < links.size(); i += 3) {
      row.links.push_back(
          {static_cast<std::size_t>(links[i]) - 1, static_cast<std::size_t>(links[i + 1]) - 1, links[i + 2]});
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace lagline::test
