#include <filesystem>
#include <string>
#include <vector>

#include <lagline/analysis/monitor.hpp>
#include <lagline/io/diagnosis_json.hpp>
#include <lagline/io/diagnosis_text.hpp>
#include <lagline/io/json.hpp>
#include <lagline/io/monitoring.hpp>

#include "readings.hpp"

namespace lagline::cli::diagnose_command {

std::string run(const Arguments& arguments) {
  std::vector<std::filesystem::path> files = arguments.files();
  if (files.empty()) files = {"-"};
  const DiagnosisOptions options = diagnosis_options(arguments);
  const auto output = io::read_monitoring(files, monitoring_options(arguments));
  const Diagnosis diagnosis = diagnose(output.observations, options);
  if (!arguments.json()) return io::unread_text(output) + (output.unread.empty() ? "" : "\n") + io::to_text(diagnosis);
  warn_of(output.unread);
  return io::json_text(io::to_json(diagnosis, output));
}

const Registered command{
    {"diagnose", "Find the queue, the staleness and the catch-up time in monitoring output",
     with_reading_options({{"FILE", "", "Pastes, logs and query results, oldest first; standard input if there is none",
                            Option::Count::any},
                           json_option}),
     run}};

}  // namespace lagline::cli::diagnose_command
