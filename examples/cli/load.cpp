#include "load.hpp"

#include <optional>

#include <lagline/io/scenario_file.hpp>

namespace lagline::cli {

namespace {
std::optional<io::ScenarioFile> last_loaded;
}

Scenario load(const std::filesystem::path& path, const std::vector<std::string>& changes) {
  return last_loaded.emplace(path, changes).scenario();
}

Scenario load(const Arguments& arguments) {
  check_output(arguments, arguments.files().front());
  Scenario scenario = load(arguments.files().front(), arguments.all(set_option.name));
  load_files(arguments, scenario);
  return scenario;
}

void load_files(const Arguments& arguments, Scenario& scenario) {
  const std::filesystem::path folder = arguments.files().front().parent_path();
  io::for_each_file(
      scenario, [&](const auto& file, const std::string& /*place*/) { check_output(arguments, folder / file.path); });
  io::load_files(scenario, folder);
}

Error placed(const Error& error) { return last_loaded ? last_loaded->placed(error) : error; }

}  // namespace lagline::cli
