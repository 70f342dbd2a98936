#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <lagline/pipeline/scenario.hpp>

#include "command.hpp"

/// Scenario files, with their parser compiled once.
namespace lagline::cli {

Scenario load(const std::filesystem::path& path, const std::vector<std::string>& changes);

/// The scenario of `file_option`, with `set_option` applied. No output may replace it, or a file that it names.
Scenario load(const Arguments& arguments);

/// Loads the traces and profiles that a changed scenario names.
void load_files(const Arguments& arguments, Scenario& scenario);

}  // namespace lagline::cli
