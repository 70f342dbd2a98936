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

Error placed(const Error& error) { return last_loaded ? last_loaded->placed(error) : error; }

}  // namespace lagline::cli
