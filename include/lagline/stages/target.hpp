#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/core/setting_access.hpp>
#include <lagline/core/stage.hpp>

namespace lagline {

/// How the target finds the row to change. All but `indexed` scan a table.
enum class Access { indexed, no_key, keycols_without_index, unusable_index, unindexed_foreign_key };
constexpr auto names(Access /*access*/) {
  return std::to_array<std::string_view>(
      {"indexed", "no_key", "keycols_without_index", "unusable_index", "unindexed_foreign_key"});
}

enum class SequenceApply { loop, one_step };
constexpr auto names(SequenceApply /*method*/) { return std::to_array<std::string_view>({"loop", "one_step"}); }

/// What rows of some tables cost at a Target.
struct TableCost {
  std::string table = "*";
  Access access = Access::indexed;
  Rows rows = 0;
  double lookups = 1;
  double cost = 1;
  Duration row_cost{};

  Settings settings() {
    return {
        {"table", &table, {}, "A name or a pattern; the first entry that matches holds"},
        {"access", &access, {}, "How a row is found", "KEYCOLS"},
        {"rows", &rows, Range::non_negative(), "The size of the table that is scanned: for a foreign key, the child"},
        {"lookups", &lookups, Range::share(), "The share of operations that must find a row: updates and deletes"},
        {"cost", &cost, Range::positive(), "Multiplies an applier's time for a row"},
        {"row_cost", &row_cost, Range::time(), "Further time for each row, as for a trigger"}};
  }
};

/// What all appliers on one database share.
struct Resources {
  double cores = detail::infinity;
  double contention = 0;
  double coherency = 0;
  Bytes streams_pool = off;
  std::string site{};
  SequenceApply sequence_apply = SequenceApply::loop;

  bool depends_on_load() const { return cores < detail::infinity || contention > 0 || coherency > 0; }

  /// How fast each of `active` appliers works, beside one alone: Gunther's scalability law, within the cores.
  double speed(double active) const {
    if (active <= 1) return std::min(1.0, cores);
    return std::min(1.0, cores / active) / (1 + (active - 1) * (contention + coherency * active));
  }
};

/// An Oracle database as the appliers meet it.
struct Database {
  std::vector<TableCost> tables{};
  Assumable<RowRate> scan = assume(RowRate{5e6});
  Duration commit_wait{};
  bool nowait = false;
  double cores = detail::infinity;
  double contention = 0;
  double coherency = 0;
  SequenceApply sequence_apply = SequenceApply::loop;
  Assumable<Duration> hard_parse = assume(Duration{1e-3});
  Assumable<Duration> nextval = assume(Duration{1e-4});
  Bytes streams_pool = off;
  std::string site{};

  Cost cost(const TxnClass& txns) const {
    Cost added{.commit = nowait ? Duration{} : commit_wait};
    if (txns.sequence_cache > 0) {
      added.per_txn = *hard_parse + *nextval * (sequence_apply == SequenceApply::loop ? txns.sequence_cache : 1);
    }
    const auto entry =
        std::ranges::find_if(tables, [&](auto& known) { return detail::matches(known.table, txns.table); });
    if (entry != tables.end()) {
      added.factor = entry->cost;
      added.per_row = entry->row_cost + (scans(*entry) ? entry->lookups * (entry->rows / *scan) : Duration{});
    }
    return added;
  }

  Resources resources() const { return {cores, contention, coherency, streams_pool, site, sequence_apply}; }

  void check() const {
    for (const TableCost& entry : tables) {
      if (scans(entry) && entry.rows == Rows{0}) {
        detail::fail("tables", {"'", entry.table, "' is scanned, so it needs rows: the size of the table"});
      }
    }
  }

  Settings settings() {
    return {{"tables", &tables, {}, "What rows of each table cost"},
            Setting{"scan", &scan, Range::positive(), "How fast a table is scanned"}.used_if(
                std::ranges::any_of(tables, scans)),
            {"commit_wait", &commit_wait, Range::time(), "A commit's wait for the redo flush"},
            {"nowait", &nowait, {}, "Commits skip that wait", "COMMIT_WRITE NOWAIT"},
            {"cores", &cores, Range::limit(), "Appliers that can work at full speed, across all Replicats"},
            {"contention", &contention, Range::share(), "The serial share of the work: more appliers give less"},
            {"coherency", &coherency, Range::share(), "The cost of each pair of appliers: more can give worse"},
            {"sequence_apply", &sequence_apply, {}, "Whether a sequence advances by one NEXTVAL for each value"},
            {"hard_parse", &hard_parse, Range::time(), "The parse of each high-water mark of a sequence"},
            {"nextval", &nextval, Range::time(), "One call of NEXTVAL"},
            {"streams_pool", &streams_pool, Range::limit(), "Memory for its integrated Replicats and its Extracts",
             "STREAMS_POOL_SIZE"},
            {"site", &site, {}, "In active-active, the Source whose database this is"}};
  }

 private:
  static bool scans(const TableCost& entry) { return entry.access != Access::indexed; }
};

/// A database that Replicats apply to. It writes redo in turn, so an Extract may follow it.
template <Costs Policy = Database>
struct Target : Policy {
  using input = Sql;
  using output = Redo;
  static constexpr std::string_view kind = "target";

  std::string name;

  explicit Target(std::string stage_name, Policy policy = {})
      : Policy{std::move(policy)}, name{std::move(stage_name)} {}
};

}  // namespace lagline
