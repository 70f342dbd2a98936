#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/core/error.hpp>
#include <lagline/io/detail/decimal.hpp>
#include <lagline/io/detail/scanning.hpp>

namespace lagline::io {

namespace detail {

/// Splits RFC 4180 text into rows of trimmed cells. It does not own the text.
class CsvRows {
 public:
  CsvRows() = default;
  CsvRows(std::string_view text, char separator, std::size_t first_line = 1)
      : rest_{text}, separator_{separator}, next_line_{first_line} {}

  /// Starts on another text, and keeps its memory.
  void restart(std::string_view text) { rest_ = text; }

  /// Moves to the next row that is not blank.
  bool next() {
    while (!rest_.empty()) {
      split_row();
      if (!well_quoted_) return true;
      for (std::size_t i = 0; i < size(); ++i) {
        if (!(*this)[i].empty()) return true;
      }
    }
    return false;
  }

  std::size_t size() const { return cells_.size(); }
  std::string_view operator[](std::size_t i) const {
    return cells_[i].unescaped.empty() ? cells_[i].text : cells_[i].unescaped;
  }
  std::size_t line() const { return line_; }
  char separator() const { return separator_; }
  bool well_quoted() const { return well_quoted_; }

 private:
  struct Cell {
    std::string_view text{};
    std::string unescaped{};  // only for a cell with doubled quotes
  };

  void split_row() {
    cells_.clear();
    well_quoted_ = true;
    line_ = next_line_++;
    while (true) {
      while (rest_.starts_with(' ')) rest_.remove_prefix(1);
      cells_.push_back(rest_.starts_with('"') ? take_quoted() : Cell{take_plain()});
      if (!rest_.starts_with(separator_)) break;
      rest_.remove_prefix(1);
    }
    take_line(rest_);
  }

  std::string_view take_plain() {
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != separator_ && rest_[end] != '\n' && rest_[end] != '\r') ++end;
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return trimmed(text);
  }

  Cell take_quoted() {
    std::size_t end = rest_.find('"', 1);
    while (end != rest_.npos && rest_.substr(end).starts_with("\"\"")) end = rest_.find('"', end + 2);
    if (end == rest_.npos) {
      well_quoted_ = false;
      return {take_plain()};
    }
    const std::string_view inside = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    next_line_ += static_cast<std::size_t>(std::ranges::count(inside, '\n'));
    if (!take_plain().empty()) well_quoted_ = false;

    Cell cell{trimmed(inside)};
    if (cell.text.find('"') == cell.text.npos) return cell;
    for (std::size_t i = 0; i < cell.text.size(); i += cell.text[i] == '"' ? 2U : 1U) cell.unescaped += cell.text[i];
    return cell;
  }

  std::string_view rest_;
  char separator_ = ',';
  std::size_t next_line_ = 1;
  std::size_t line_ = 0;
  bool well_quoted_ = true;
  std::vector<Cell> cells_;
};

}  // namespace detail

/// Reads a table separated by commas, semicolons or tabs, a row at a time. The text must outlive the reader.
///
///     CsvReader csv{text, "trace.csv", {"commit_s", "rows"}};
///     const auto rows = csv.column("rows");
///     while (csv.next()) total += csv.number(rows);
class CsvReader {
 public:
  /// The header is the first of the top `max_title_lines` lines that holds all the `wanted` columns.
  static constexpr std::size_t max_title_lines = 100;

  CsvReader(std::string_view text, std::string name, const std::vector<std::string_view>& wanted)
      : name_{std::move(name)} {
    find_header(text, wanted);
    body_ = rows_;
  }

  const std::vector<std::string>& header() const { return header_; }

  /// The position of a column, whatever its letter case, if there is one.
  std::optional<std::size_t> find(std::string_view column) const {
    const auto named = [&](const std::string& heading) { return detail::same_name(heading, column); };
    const auto found = std::ranges::find_if(header_, named);
    if (found == header_.end()) return std::nullopt;
    if (std::ranges::count_if(header_, named) > 1) fail_at(body_.line(), {"two columns are named ", column});
    return static_cast<std::size_t>(found - header_.begin());
  }

  std::size_t column(std::string_view column) const {
    if (const auto found = find(column)) return *found;
    fail_at(body_.line(), {"the header has no column named ", column});
  }

  /// Moves to the next row, past blank rows and repeats of the header. False at the end.
  bool next() {
    while (rows_.next()) {
      if (!rows_.well_quoted()) fail_at(line(), {"a quoted cell is not closed, or text follows its closing quote"});
      std::size_t filled = rows_.size();
      while (rows_[filled - 1].empty()) --filled;
      if (filled > header_.size()) {
        fail_at(line(), {"has ", std::to_string(filled), " cells, but the header has ", std::to_string(header_.size()),
                         "; a cell that holds the separator, such as a decimal comma, needs quotes"});
      }
      if (filled < header_.size() || !repeats_header()) return true;
    }
    return false;
  }

  /// A cell of this row without the spaces around it, valid until `next`. It is empty if the row ends before it.
  std::string_view cell(std::size_t column) const { return column < rows_.size() ? rows_[column] : ""; }

  /// A cell as a finite number. Where it could be read two ways, as `1,234` can, the file's other numbers decide.
  double number(std::size_t column) {
    const std::string_view text = cell(column);
    if (text.empty()) fail(column, "is empty, but needs a number");
    if (const auto plain = detail::plain_number(text); plain && !could_group_thousands(text)) return *plain;
    const detail::Readings readings{text};
    if (!readings.either()) fail(column, detail::excerpt(text) + " is not a finite number");
    if (!readings.ambiguous()) return *readings.either();
    if (const auto chosen = decimal_mark().choose(text, rows_.separator() == ';')) return *chosen;
    fail(column, detail::ambiguous_number(text));
  }

  std::size_t line() const { return rows_.line(); }

  /// The file and line of this row, as in `trace.csv:12`.
  std::string place() const { return name_ + ':' + std::to_string(line()); }

  /// Throws an `Error` that names this row and `column`.
  [[noreturn]] void fail(std::size_t column, std::string_view cause) const {
    fail_at(line(), {header_.at(column), ": ", cause});
  }

 private:
  [[noreturn]] void fail_at(std::size_t line, std::initializer_list<std::string_view> cause) const {
    lagline::detail::fail(name_ + ':' + std::to_string(line), cause);
  }

  static bool could_group_thousands(std::string_view text) { return text.size() > 4 && text[text.size() - 4] == '.'; }

  bool repeats_header() const {
    for (std::size_t i = 0; i < header_.size(); ++i) {
      if (rows_[i] != header_[i]) return false;
    }
    return true;
  }

  void find_header(std::string_view text, const std::vector<std::string_view>& wanted) {
    if (detail::trimmed(text).empty()) lagline::detail::fail(name_, {"is empty"});
    std::vector<std::string_view> fewest_missing = wanted;
    for (std::size_t line = 1; line <= max_title_lines && !text.empty(); ++line, detail::take_line(text)) {
      for (const char separator : {';', '\t', ','}) {  // with one column, a comma can only be a decimal mark
        detail::CsvRows rows{text, separator, line};
        if (!rows.next() || rows.line() != line) continue;
        std::vector<std::string> cells;
        cells.reserve(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) cells.emplace_back(rows[i]);
        while (!cells.empty() && cells.back().empty()) cells.pop_back();
        std::vector<std::string_view> missing = wanted;
        std::erase_if(missing, [&](std::string_view column) {
          return std::ranges::any_of(cells, [&](const std::string& cell) { return detail::same_name(cell, column); });
        });
        if (missing.size() < fewest_missing.size()) fewest_missing = missing;
        if (missing.empty() && cells.size() > header_.size()) {
          header_ = std::move(cells);
          rows_ = std::move(rows);
        }
      }
      if (!header_.empty()) return;
    }
    std::string names;
    for (const std::string_view column : fewest_missing) names.append(names.empty() ? "" : ", ").append(column);
    lagline::detail::fail(name_, {"found no header row with the column", fewest_missing.size() > 1 ? "s " : " ", names,
                                  " (cells may be separated by commas, semicolons or tabs)"});
  }

  const detail::DecimalMark& decimal_mark() {
    if (!mark_) {
      mark_.emplace();
      for (detail::CsvRows rows = body_; rows.next();) {
        for (std::size_t i = 0; i < rows.size(); ++i) mark_->learn(rows[i]);
      }
    }
    return *mark_;
  }

  std::string name_;
  std::vector<std::string> header_;
  detail::CsvRows rows_;
  detail::CsvRows body_;  // stays on the header row
  std::optional<detail::DecimalMark> mark_;
};

/// Users' text as one cell of a comma-separated file: quoted where it must be, and with an apostrophe in front of
/// anything that a spreadsheet would run as a formula.
inline std::string csv_cell(std::string_view text) {
  const std::string_view start = detail::trimmed(text).substr(0, 1);
  const bool formula = start.find_first_of("=+-@") == 0 && !detail::plain_number(text);
  std::string cell = formula || text.find_first_of("\t\r") == 0 ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  const bool quote = text.find_first_of(",;\"\t\r\n") != text.npos || detail::trimmed(text) != text;
  return quote ? '"' + cell + '"' : cell;
}

}  // namespace lagline::io
