#include <filesystem>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include <lagline/analysis/monitor.hpp>
#include <lagline/io/diagnosis_json.hpp>
#include <lagline/io/diagnosis_text.hpp>
#include <lagline/io/json.hpp>
#include <lagline/io/monitoring.hpp>

#include "command.hpp"

namespace lagline::cli::diagnose_command {

std::optional<io::DateOrder> date_order(const Arguments& arguments) {
  const auto given = arguments.get("--dates");
  if (!given) return std::nullopt;
  if (detail::equal_ignoring_case(*given, "dmy")) return io::DateOrder::day_first;
  if (detail::equal_ignoring_case(*given, "mdy")) return io::DateOrder::month_first;
  if (detail::equal_ignoring_case(*given, "ymd")) return io::DateOrder::year_first;
  detail::fail("--dates", {"must be dmy, mdy or ymd"});
}

DiagnosisOptions options_of(const Arguments& arguments) {
  DiagnosisOptions options;
  options.threshold = arguments.get<Duration>("--threshold").value_or(options.threshold);
  options.heartbeat_period = arguments.get<Duration>("--heartbeat").value_or(options.heartbeat_period);
  for (const std::string& list : arguments.all("--chain")) {
    std::vector<std::string>& chain = options.chains.emplace_back();
    for (const auto name : std::views::split(list, ',')) chain.emplace_back(detail::trim({name.begin(), name.end()}));
  }
  return options;
}

std::string run(const Arguments& arguments) {
  std::vector<std::filesystem::path> files{arguments.all("FILE").begin(), arguments.all("FILE").end()};
  if (files.empty()) files = {"-"};
  const DiagnosisOptions options = options_of(arguments);
  const auto output = io::read_monitoring(files, {arguments.get<Duration>("--interval"), date_order(arguments)});
  const Diagnosis diagnosis = diagnose(output.observations, options);
  if (!arguments.json()) return io::unread_text(output) + (output.unread.empty() ? "" : "\n") + io::to_text(diagnosis);
  for (const io::UnreadLine& line : output.unread) warn(detail::join({line.place, ": not read: ", line.cause}));
  return io::json_text(io::to_json(diagnosis, output));
}

const Registered command{
    {"diagnose",
     "Find the queue, the staleness and the catch-up time in monitoring output",
     {{"FILE", "", "Pastes, logs and query results, oldest first; standard input if there is none", Option::Count::any},
      {"--interval", "T", "The time between pastes that carry no date"},
      {"--chain", "A,B,C", "Processes in the order that data passes them; repeat it for more", Option::Count::any},
      {"--threshold", "T", "Lag up to this is healthy; 30 s by default"},
      {"--heartbeat", "T", "The heartbeat table's FREQUENCY; 60 s by default"},
      {"--dates", "ORDER", "How to read a date such as 03/04/25: dmy, mdy or ymd"},
      json_option},
     run}};

}  // namespace lagline::cli::diagnose_command
