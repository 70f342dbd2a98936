#include <string>

#include <lagline/analysis/advice/queue_cause.hpp>
#include <lagline/analysis/forecast.hpp>
#include <lagline/io/json/forecast.hpp>
#include <lagline/io/text/forecast.hpp>
#include <lagline/pipeline/set.hpp>

#include "load.hpp"

namespace lagline::cli::forecast_command {

ForecastStart start_of(const Arguments& arguments) {
  ForecastStart start{arguments.get<Duration>("--start", Range::time()).value_or(Duration{})};
  for (const std::string& given : arguments.all("--backlog")) {
    const std::size_t sign = given.rfind('=');
    if (sign == std::string::npos)
      detail::fail("--backlog", {"'", given, "' has no time; write NAME=TIME, as in rpar=20min"});
    const auto [backlog, is_new] = start.backlogs.try_emplace(given.substr(0, sign));
    if (!is_new) detail::fail("--backlog", {"'", backlog->first, "' is given twice"});
    detail::at_place("--backlog", [&, &time = backlog->second] { detail::assign_text(time, given.substr(sign + 1)); });
  }
  return start;
}

/// Why the queue grows; empty if none does. Backlogs that were given at the start count as the scenario's.
std::string cause_of(Scenario scenario, const ForecastOptions& options, const Forecast& result) {
  if (!result.lagged()) return "";
  if (options.start && !options.start->backlogs.empty()) {
    for (const StageForecast& stage : result.stages) {
      const auto given = options.start->backlogs.find(stage.name);
      const double seconds = given == options.start->backlogs.end() ? 0 : given->second.count();
      set(scenario, stage.kind + '.' + stage.name + ".backlog", std::to_string(seconds) + " s");
    }
  }
  return queue_cause(scenario, as_results(result), *options.capacities);
}

std::string run(const Arguments& arguments) {
  ForecastOptions options{.from = arguments.get<Duration>("--from", Range::time()).value_or(Duration{}),
                          .to = arguments.get<Duration>("--to", Range::span()),
                          .objective = arguments.get<Duration>("--objective", Range::time()),
                          .capacities = CapacityCache{}};
  if (arguments.has("--start") || arguments.has("--backlog")) options.start = start_of(arguments);
  if (arguments.has("--until-caught-up")) options.outlook = Outlook::until_caught_up;
  const Scenario scenario = load(arguments);
  const Forecast result = forecast(scenario, options);
  const std::string cause = cause_of(scenario, options, result);
  return arguments.json() ? io::json_text(io::to_json(result, cause))
                          : io::to_text(result, cause, arguments.has("--all"));
}

const Registered command{
    {"forecast",
     "Work out lag over time from rates alone, at once",
     {file_option,
      set_option,
      {"--objective", "TIME", "Say when lag first passes this (the lag threshold)"},
      from_option,
      to_option,
      {"--until-caught-up", "", "Go on past the end, until lag has caught up or never will"},
      {"--start", "TIME", "Set out at this time, and not at 0"},
      {"--backlog", "NAME=TIME", "This much workload waits before a process, in place of all the file's backlogs",
       Option::Count::any},
      {"--all", "", "List every process of a large pipeline, and not only the troubled ones"},
      json_option},
     run}};

}  // namespace lagline::cli::forecast_command
