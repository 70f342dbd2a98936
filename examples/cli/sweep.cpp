#include <filesystem>
#include <string>
#include <vector>

#include <lagline/analysis/sweep.hpp>
#include <lagline/io/trace_file.hpp>

#include "what_if.hpp"

namespace lagline::cli::sweep_command {

std::string run(const Arguments& arguments) {
  std::vector<Axis> axes;
  for (const std::string& text : arguments.all("--vary")) axes.push_back(vary(text));
  const auto folder = std::filesystem::path{*arguments.get(file_option.name)}.parent_path();
  const SweepOptions options{.from = arguments.get<Duration>("--from", Range::time()).value_or(Duration{}),
                             .to = arguments.get<Duration>("--to", Range::time()),
                             .workers = workers(arguments),
                             .prepare = [&](Scenario& variant) { io::load_files(variant, folder); }};
  return present(arguments, [&] { return sweep(load(arguments), axes, options); });
}

const Registered command{{"sweep",
                          "Simulate every combination of some settings",
                          {file_option,
                           {"--vary", "KEY=VALUES",
                            "Values and ranges, as in 4,16 or 1..8 or 1..64:x2 or 1min..5min:30s", Option::Count::some},
                           set_option,
                           {"--from", "TIME", "Drop what came before this time from the figures"},
                           {"--to", "TIME", "Stop here, in place of the horizon"},
                           threads_option,
                           json_option,
                           table_option},
                          run}};

}  // namespace lagline::cli::sweep_command
