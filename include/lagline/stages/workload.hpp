#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <lagline/core/setting.hpp>
#include <lagline/core/transaction.hpp>
#include <lagline/stages/keys.hpp>
#include <lagline/stages/rate_profile.hpp>
#include <lagline/stages/trace.hpp>

namespace lagline {

enum class Arrivals { poisson, even };
constexpr auto names(Arrivals /*arrivals*/) { return std::to_array<std::string_view>({"poisson", "even"}); }

namespace detail {

inline constexpr auto assumed_row_bytes = assume(Bytes{100});
inline constexpr Range txn_sizes{.low = 0, .high = 1e15, .above_low = true};

/// The settings of anything that changes rows of one table.
Settings change_settings(auto& change) {
  return {{"table", &change.table, {}, "The table that it changes"},
          {"rows", &change.rows, txn_sizes, "The mean size of a transaction"},
          {"row_bytes", &change.row_bytes, Range::positive(), "The size of a row in redo and in trails"},
          {"keys", &change.keys, {}, "The keys that it changes"},
          {"references", &change.references, {}, "A parent table: the keys are that table's, as with a foreign key"},
          {"batchable", &change.batchable, Range::share(), "The share of its rows that BATCHSQL can take"}};
}

Settings redo_settings(auto& writer) {
  return {{"operation", &writer.operation, {}, "DDL and SQLEXEC are applied alone"},
          {"replicated", &writer.replicated, {}, "If false, Extract reads its redo and passes nothing on"}};
}

}  // namespace detail

/// Rows of a further table in each transaction of a stream.
struct Change {
  std::string table = "table";
  TxnSize rows = 1;
  Assumable<Bytes> row_bytes = detail::assumed_row_bytes;
  Keys keys{};
  std::string references{};
  double batchable = 1;

  Settings settings() { return detail::change_settings(*this); }
};

/// Transactions that are each written whole, at their commit.
struct Stream {
  std::string table = "table";
  ArrivalRate rate{};
  TxnSize rows = 1;
  Assumable<Bytes> row_bytes = detail::assumed_row_bytes;
  Arrivals arrivals = Arrivals::poisson;
  std::optional<double> arrival_scv{};
  double rows_scv = 0;
  Keys keys{};
  std::string references{};
  std::vector<Change> also{};
  std::vector<RateStep> steps{};
  FromFile<std::vector<RateStep>> profile{};
  Duration repeat = off;
  DailyCycle daily{};
  double rollbacks = 0;
  Operation operation = Operation::dml;
  bool replicated = true;
  double batchable = 1;

  Settings settings() {
    return detail::change_settings(*this) +
           Settings{
               {"rate", &rate, Range::non_negative(), "How fast it writes, before any step"},
               {"arrivals", &arrivals, {}, "How commits are spaced; even ones start at time 0"},
               {"arrival_scv", &arrival_scv, Range::scv(), "Variability of gamma gaps, in place of `arrivals`"},
               {"rows_scv", &rows_scv, Range::scv(), "Variability of gamma sizes"},
               {"also", &also, {}, "Further tables that each transaction changes"},
               {"steps", &steps, {}, "Changes of rate, in order of time"},
               {"profile", &profile, {}, "A CSV file of steps, with columns `at_s` and `txn_per_s`"},
               {"repeat", &repeat, Range::period(), "The period after which the steps start again"},
               {"daily", &daily, {}, "A daily cycle that multiplies the rate"},
               {"rollbacks", &rollbacks, Range::share(), "The share of its transactions that roll back"},
           } +
           detail::redo_settings(*this);
  }
};

/// Long transactions: open from `begin`, writing their rows evenly until `commit`.
struct Batch {
  std::string table = "table";
  int count = 1;
  TxnSize rows{};
  Duration begin{detail::unset};
  Duration commit{detail::unset};
  Duration every = off;
  Assumable<Bytes> row_bytes = detail::assumed_row_bytes;
  Keys keys{};
  std::string references{};
  bool rollback = false;
  Operation operation = Operation::dml;
  bool replicated = true;
  double batchable = 1;

  Settings settings() {
    return detail::change_settings(*this) +
           Settings{{"count", &count, Range::between(0, 10'000), "How many such transactions run side by side"},
                    {"begin", &begin, Range::time(), "When they open"},
                    {"commit", &commit, Range::time(), "When they commit"},
                    {"every", &every, Range::period(), "The period at which the job recurs"},
                    {"rollback", &rollback, {}, "They roll back at `commit`"}} +
           detail::redo_settings(*this);
  }
};

/// A replicated sequence. Each refill of its cache sends one high-water mark.
struct Sequence {
  std::string name = "sequence";
  TxnRate rate{};
  int cache = 1;

  Settings settings() {
    return {{"name", &name, {}, "The sequence, which filters match as they do a table"},
            {"rate", &rate, Range::non_negative(), "Values used, one to a transaction"},
            {"cache", &cache, Range::positive(), "Values in the source's cache; 1 for NOCACHE", "CACHE"}};
  }
};

/// All that a Source writes.
struct Workload {
  std::vector<Stream> streams{};
  std::vector<Batch> batches{};
  Trace trace{};
  std::vector<Sequence> sequences{};
  Duration heartbeat = off;
  Bytes streams_pool = off;

  const Workload& workload() const { return *this; }

  Settings settings() {
    return {{"streams", &streams, {}, "Transactions that are written whole at their commit"},
            {"batches", &batches, {}, "Long transactions"},
            {"trace", &trace, {}, "A CSV file to replay, with columns `commit_s`, `rows`, `table` and `key`"},
            {"sequences", &sequences, {}, "Replicated sequences", "SEQUENCE"},
            {"heartbeat", &heartbeat, Range::period(), "The period of the heartbeat", "ADD HEARTBEATTABLE FREQUENCY"},
            {"streams_pool", &streams_pool, Range::limit(),
             "Memory for this database's Extracts; when it is short, they are assumed to slow in proportion",
             "STREAMS_POOL_SIZE"}};
  }
};

}  // namespace lagline
