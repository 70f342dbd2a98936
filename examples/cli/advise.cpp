#include <cstddef>
#include <string>

#include <lagline/analysis/advice.hpp>

#include "what_if.hpp"

namespace lagline::cli::advise_command {

std::string run(const Arguments& arguments) {
  const AdviceOptions options{.target = arguments.get("--target").value_or(""),
                              .simulations = arguments.get<std::size_t>("--simulations"),
                              .workers = workers(arguments)};
  return present(arguments, [&] { return advise(load(arguments), options); });
}

const Registered command{{"advise",
                          "Find what causes the lag, and rank the remedies",
                          {file_option,
                           set_option,
                           {"--target", "NAME", "Look at this Target alone, and not at the worst of all"},
                           {"--simulations", "N", "The most remedies to simulate (8 to 100, by the size of a run)"},
                           threads_option,
                           json_option,
                           table_option},
                          run}};

}  // namespace lagline::cli::advise_command
