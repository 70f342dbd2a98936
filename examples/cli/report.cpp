#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <lagline/io/monitoring.hpp>
#include <lagline/io/report.hpp>

#include "load.hpp"
#include "readings.hpp"
#include "what_if.hpp"

namespace lagline::cli::report_command {

io::Report report_of(const std::vector<std::filesystem::path>& files, const Arguments& arguments) {
  const auto is_toml = [](const auto& file) { return detail::equal_ignoring_case(file.extension().string(), ".toml"); };
  if (!arguments.has("--scenario") && std::ranges::none_of(files, is_toml)) {
    for (const std::string_view option : {"--set", "--threads", "--no-advice"}) {
      if (arguments.has(option)) detail::fail(option, {"needs a scenario"});
    }
    return io::report_of(io::read_monitoring(files, monitoring_options(arguments)), diagnosis_options(arguments));
  }
  if (files.size() > 1) {
    throw Error{"a report is of one scenario, or of monitoring output; to join them, run calibrate and report on that"};
  }
  for (const Option& option : with_reading_options({})) {
    if (arguments.has(option.name)) detail::fail(option.name, {"needs monitoring output, and not a scenario"});
  }
  return io::report_of(load(arguments), {!arguments.has("--no-advice"), workers(arguments)});
}

std::string run(const Arguments& arguments) {
  const std::vector<std::filesystem::path> files = arguments.files();
  const std::filesystem::path output = arguments.get("--output").value_or("-");
  for (const std::filesystem::path& file : files) check_output(arguments, file);
  io::Report report = report_of(files, arguments);
  report.subject = io::input_name(files.front().filename());
  if (files.size() > 1) report.subject += " and " + std::to_string(files.size() - 1) + " more";
  if (output != "-") io::write_text(output, io::to_html(report));
  if (arguments.json()) return io::json_text(io::to_json(report));
  return output == "-" ? io::to_html(report) : io::paragraph(report.verdict);
}

const Registered command{
    {"report", "Write one HTML page, for use offline, on a scenario or on monitoring output",
     with_reading_options({{"FILE", "", "A .toml scenario, or monitoring output, oldest first", Option::Count::some},
                           {"-o,--output", "PATH", "Write the page there, in place of printing it"},
                           set_option,
                           json_option,
                           threads_option,
                           {"--scenario", "", "FILE is a scenario, though its name does not end in .toml"},
                           {"--no-advice", "", "Skip the simulations that rank the remedies"}}),
     run}};

}  // namespace lagline::cli::report_command
