#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/setting_context.hpp>
#include <lagline/analysis/runs/sorting.hpp>
#include <lagline/pipeline/disjoint_sets.hpp>

namespace lagline::detail::advice {

/// Tables that must stay in one process, since a transaction or a foreign key links them.
struct TableGroup {
  std::vector<std::string> tables{};
  double work = 0;  ///< The seconds of work that they give the process each second.
  /// Their rows hang on one key, so that a hash of it keeps linked rows together.
  bool one_key = true;
};

/// All before a table's own name, as in `PDB.SALES`; empty if there is nothing.
inline std::string schema_of(const std::string& table) {
  const std::size_t dot = table.rfind('.');
  return dot == std::string::npos ? "" : table.substr(0, dot);
}

/// The groups of tables that a process passes on, the busiest first. With `by_schema`, a schema is never divided.
inline std::vector<TableGroup> table_groups(const Evidence& evidence, std::size_t stage, bool by_schema) {
  const LayoutData& layout = *evidence.layout;
  const StageLayout& own = layout.stages[stage];
  struct Table {
    double work = 0;
    std::set<std::uint32_t> key_spaces{};
  };
  std::map<std::string, Table> tables;
  std::map<std::string, std::size_t> numbers;
  std::vector<std::pair<std::size_t, std::size_t>> links;
  const auto number = [&](const std::string& name) { return numbers.try_emplace(name, numbers.size()).first->second; };
  for (const Inflow& inflow : layout.stations[*own.main].inflows) {
    const Origin& origin = layout.origin_of(inflow.substream);
    const Substream& substream = layout.substreams[inflow.substream];
    const double rate = layout.txn_rate(inflow) + origin.count / std::min(origin.every, evidence.results->time.count());
    for (std::size_t index = 0; index < origin.parts.size(); ++index) {
      const Part& part = origin.parts[index];
      if (origin.kind == Origin::Kind::heartbeat || substream.part_rows[index] == 0 ||
          !passes_on(own.intake, origin, part))
        continue;
      Table& table = tables[part.table];
      table.work += rate * inflow.law.service(substream.rows) * substream.part_rows[index] / substream.rows;
      if (origin.has_keys(index)) table.key_spaces.insert(part.key_space);
      const std::size_t self = number(part.table);
      links.emplace_back(self, number(origin.parts.front().table));
      if (!part.references.empty()) links.emplace_back(self, number(part.references));
      if (by_schema) links.emplace_back(self, number(schema_of(part.table) + '.'));
    }
  }
  auto sets = single_sets(numbers.size());
  for (const auto& [one, other] : links) sets.union_set(one, other);
  std::map<std::size_t, TableGroup> by_root;
  std::map<std::size_t, std::set<std::uint32_t>> key_spaces;
  for (auto& [name, table] : tables) {
    const std::size_t root = sets.find_set(number(name));
    key_spaces[root].merge(table.key_spaces);
    TableGroup& group = by_root[root];
    group.tables.push_back(name);
    group.work += table.work;
    group.one_key = key_spaces[root].size() <= 1;
  }
  std::vector<TableGroup> groups;
  groups.reserve(by_root.size());
  for (auto& entry : by_root) groups.push_back(std::move(entry.second));
  runs::sort_by(groups, [](const TableGroup& group) { return -group.work; });
  return groups;
}

/// Deals groups out to `count` processes, each to the one with the least work so far.
inline std::vector<TableGroup> dealt(const std::vector<TableGroup>& groups, std::size_t count) {
  std::vector<TableGroup> hands(count);
  for (const TableGroup& group : groups) {
    TableGroup& hand = *std::ranges::min_element(
        hands, {}, [](const TableGroup& its) { return std::pair{its.work, its.tables.size()}; });
    hand.tables.insert(hand.tables.end(), group.tables.begin(), group.tables.end());
    hand.work += group.work;
    hand.one_key = hand.one_key && group.one_key;
  }
  return hands;
}

}  // namespace lagline::detail::advice
