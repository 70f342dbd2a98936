#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lagline/core/setting_access.hpp>
#include <lagline/stages/rate_profile.hpp>

namespace lagline {

/// One transaction of a trace.
struct Recorded {
  Duration commit{};
  Rows rows = 1;
  std::string table = "table";
  std::optional<std::uint64_t> key{};  ///< Below 10^12. Without one it conflicts with nothing.
};

/// Recorded transactions in commit order, held compactly.
class Recording {
 public:
  static constexpr std::uint64_t no_key = ~std::uint64_t{0};

  struct Entry {
    double commit;
    double rows;
    std::uint64_t key;
    std::uint32_t table;
  };

  struct Table {
    std::string name{};
    double txns = 0;
    double rows = 0;
    double squared_rows = 0;
    double largest = 0;
    std::map<std::uint64_t, double> txns_by_key{};
  };

  /// Adds the next transaction. Throws `Error` if it is impossible or commits before the last.
  void add(const Recorded& txn) {
    const double commit = txn.commit.count();
    const double rows = txn.rows.count();
    detail::require(Range::time(), detail::measure_of(txn.commit), {}, "commit");
    detail::require(Range::between(0, 1e15), detail::measure_of(txn.rows), {}, "rows");
    detail::require(Range::between(0, 1e12), detail::measure_of(txn.key.value_or(0)), {}, "key");
    if (!entries_.empty() && commit < entries_.back().commit) {
      detail::fail("commit", {detail::exact_digits(commit), " s is before the previous transaction's ",
                              detail::exact_digits(entries_.back().commit), " s; sort the trace by commit time"});
    }
    const auto [known, is_new] = table_index_.try_emplace(txn.table, static_cast<std::uint32_t>(tables_.size()));
    if (is_new) tables_.push_back({.name = txn.table});
    Table& table = tables_[known->second];
    table.txns += 1;
    table.rows += rows;
    table.squared_rows += rows * rows;
    table.largest = std::max(table.largest, rows);
    if (txn.key) table.txns_by_key[*txn.key] += 1;
    if (!entries_.empty()) squared_gaps_ += std::pow(commit - entries_.back().commit, 2);
    entries_.push_back({commit, rows, txn.key.value_or(no_key), known->second});
  }

  std::span<const Entry> entries() const { return entries_; }
  std::span<const Table> tables() const { return tables_; }

  /// Transactions a second from the first commit to the last; 0 if no time passes between them.
  double rate() const { return span() > 0 ? gaps() / span() : 0; }
  double arrival_scv() const { return span() > 0 ? std::max(0.0, squared_gaps_ * rate() / span() - 1) : 0; }

 private:
  double gaps() const { return static_cast<double>(entries_.size()) - 1; }
  double span() const { return entries_.empty() ? 0 : entries_.back().commit - entries_.front().commit; }

  std::vector<Entry> entries_;
  std::vector<Table> tables_;
  std::map<std::string, std::uint32_t> table_index_;
  double squared_gaps_ = 0;
};

/// A workload that replays recorded transactions. Copies share them.
using Trace = FromFile<Recording>;

inline Trace trace_of(const std::vector<Recorded>& txns) {
  auto recording = std::make_shared<Recording>();
  for (const Recorded& txn : txns) {
    try {
      recording->add(txn);
    } catch (const Error& error) {
      detail::fail(detail::join({"trace.", std::to_string(recording->entries().size()), ".", error.place()}),
                   {error.cause()});
    }
  }
  return {.data = std::move(recording)};
}

}  // namespace lagline
