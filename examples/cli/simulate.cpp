#include <cstddef>
#include <string>

#include <lagline/io/csv/timeline.hpp>
#include <lagline/io/json/simulation.hpp>
#include <lagline/io/text/simulation.hpp>
#include <lagline/simulation/simulate.hpp>

#include "load.hpp"
#include "what_if.hpp"

namespace lagline::cli::simulate_command {

std::string run(const Arguments& arguments) {
  const auto csv_path = arguments.get("--csv");
  Run run{.from = arguments.get<Duration>("--from", Range::time()).value_or(Duration{}),
          .to = arguments.get<Duration>("--to", Range::span()),
          .progress = show_progress};
  const auto samples = arguments.get<std::size_t>("--samples", Range::between(1, 1e6));
  const Scenario scenario = load(arguments);

  io::LagSamples lag;
  io::CsvSheet timeline;
  if (csv_path || !arguments.json()) {
    // Each sample reads every stage, and a chart alone needs only one for each of its 72 columns.
    constexpr std::size_t many_stages = 50;
    run.samples = samples.value_or(csv_path || scenario.graph.size() < many_stages ? 600 : 72);
    run.targets_only = !csv_path;
    run.observe = [&](const Snapshot& now) {
      lag.add(now);
      if (csv_path) io::add_row(timeline, now);
    };
  }
  announce(scenario, 1, run.to);
  const Results results = simulate(scenario, run);
  if (csv_path == "-") return timeline.all();
  if (csv_path) io::write_text(*csv_path, timeline.all());
  return arguments.json() ? io::json_text(io::to_json(results))
                          : io::to_text(results, lag.points(), arguments.has("--all"));
}

const Registered command{{"simulate",
                          "Run a scenario, transaction by transaction",
                          {file_option,
                           set_option,
                           from_option,
                           to_option,
                           json_option,
                           {"--all", "", "List every process of a large pipeline, and not only the troubled ones"},
                           {"--csv", "PATH", "Write a timeline there; - prints it, and nothing else"},
                           {"--samples", "N", "Intervals in the timeline and the chart (600)"}},
                          run}};

}  // namespace lagline::cli::simulate_command
