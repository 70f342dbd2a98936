#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <lagline/io/csv.hpp>
#include <lagline/io/files.hpp>
#include <lagline/pipeline/scenario.hpp>
#include <lagline/stages/source.hpp>

/// The CSV files that a scenario names: traces and rate profiles. Messages call the text `name`.
namespace lagline::io {

namespace detail {

/// Calls `action`, and puts the reader's file and line before any error.
void at_row(const CsvReader& csv, auto action) {
  try {
    action();
  } catch (const Error& error) {
    fail(csv.place(), {error.what()});
  }
}

/// Calls `each(txn)` while `csv` is on that transaction's row.
Trace read_trace(CsvReader& csv, const std::string& name, auto each) {
  const std::size_t commit = csv.column("commit_s");
  const std::size_t rows = csv.column("rows");
  const std::size_t table = csv.column("table");
  const std::size_t key = csv.column("key");
  auto recording = std::make_shared<Recording>();
  std::unordered_map<std::string, std::uint64_t> keys;
  while (csv.next()) {
    Recorded txn{Duration{csv.number(commit)}, csv.number(rows), std::string{csv.cell(table)}};
    if (txn.table.empty()) csv.fail(table, "is empty, but needs a name");
    if (!csv.cell(key).empty()) txn.key = keys.try_emplace(std::string{csv.cell(key)}, keys.size()).first->second;
    at_row(csv, [&] { recording->add(txn); });
    each(txn);
  }
  if (recording->entries().empty()) fail(name, {"has a header but no transactions"});
  return {.path = name, .data = std::move(recording)};
}

}  // namespace detail

/// Reads the columns `commit_s`, `rows`, `table` and `key`. A key is any text; keys are numbered as they first appear.
inline Trace parse_trace(std::string_view text, const std::string& name) {
  CsvReader csv{text, name, {"commit_s", "rows", "table", "key"}};
  return detail::read_trace(csv, name, [](const Recorded& /*txn*/) {});
}

/// A trace, and when a real replica applied each of its transactions.
struct AppliedTrace {
  Trace trace{};
  std::vector<Duration> applied{};  ///< One for each entry; infinite where the cell is empty.
};

/// Reads a trace that also has the column `applied_s`.
inline AppliedTrace parse_applied_trace(std::string_view text, const std::string& name) {
  CsvReader csv{text, name, {"commit_s", "rows", "table", "key", "applied_s"}};
  const std::size_t column = csv.column("applied_s");
  AppliedTrace read;
  read.trace = detail::read_trace(csv, name, [&](const Recorded& txn) {
    read.applied.push_back(csv.cell(column).empty() ? Duration{off} : Duration{csv.number(column)});
    if (read.applied.back() < txn.commit) csv.fail(column, "is before commit_s; do the two clocks agree?");
  });
  return read;
}

/// Reads the columns `at_s` and `txn_per_s`.
inline std::vector<RateStep> parse_profile(std::string_view text, const std::string& name) {
  CsvReader csv{text, name, {"at_s", "txn_per_s"}};
  const std::size_t at = csv.column("at_s");
  const std::size_t rate = csv.column("txn_per_s");
  std::vector<RateStep> steps;
  while (csv.next()) {
    RateStep step{Duration{csv.number(at)}, TxnRate{csv.number(rate)}};
    detail::at_row(csv, [&] { lagline::detail::check_ranges(step.settings(), {}); });
    if (!steps.empty() && step.at <= steps.back().at) csv.fail(at, "is not after the row before; sort by time");
    steps.push_back(step);
  }
  if (steps.empty()) detail::fail(name, {"has a header but no rates"});
  return steps;
}

/// Calls `visit(file, place)` with each trace and profile that a scenario names by its path.
void for_each_file(Scenario& scenario, auto visit) {
  for (const AnyStage& stage : scenario.graph.stages()) {
    if (stage.get_if<Source<>>() == nullptr) continue;
    Source<>& source = scenario.graph[Node<Source<>>{stage.name()}];
    if (!source.trace.path.empty()) visit(source.trace, stage.place() + ".trace");
    for (std::size_t index = 0; index < source.streams.size(); ++index) {
      auto& profile = source.streams[index].profile;
      if (!profile.path.empty())
        visit(profile, detail::join({stage.place(), ".streams.", std::to_string(index), ".profile"}));
    }
  }
}

/// Loads each trace and profile that `scenario` names and does not hold, as after a `set`. Paths start at `folder`.
inline void load_files(Scenario& scenario, const std::filesystem::path& folder) {
  for_each_file(scenario, [&]<class File>(File& file, const std::string& place) {
    if (file.data) return;
    const std::filesystem::path path = folder / file.path;
    std::string text;
    try {
      text = read_text(path);
    } catch (const Error& error) {
      detail::fail(place, {error.what()});
    }
    if constexpr (std::same_as<File, Trace>) {
      file.data = parse_trace(text, path.string()).data;
    } else {
      file.data = std::make_shared<std::vector<RateStep>>(parse_profile(text, path.string()));
    }
  });
}

}  // namespace lagline::io
