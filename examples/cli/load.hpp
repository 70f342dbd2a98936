#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <lagline/pipeline/scenario.hpp>

#include "command.hpp"

/// Scenario files, with their parser compiled once.
namespace lagline::cli {

Scenario load(const std::filesystem::path& path, const std::vector<std::string>& changes);

/// The scenario of `file_option`, with `set_option` applied.
inline Scenario load(const Arguments& arguments) {
  return load(*arguments.get(file_option.name), arguments.all(set_option.name));
}

}  // namespace lagline::cli
