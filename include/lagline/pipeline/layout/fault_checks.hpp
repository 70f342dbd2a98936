#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <lagline/pipeline/fault.hpp>
#include <lagline/pipeline/graph.hpp>
#include <lagline/pipeline/layout/data.hpp>

/// Whether a fault makes sense at the stage that it names.
namespace lagline::detail {

/// Throws `Error` if a fault that fits its stage names a table that does not get there.
inline void check_table(const Fault& fault, const Graph& graph, const LayoutData& layout, std::string_view place) {
  if (fault.table.empty()) return;
  const std::size_t target = graph.index(fault.stage);
  std::vector<std::string_view> known;
  for (const ApplyPath& path : layout.paths) {
    if (path.target != target) continue;
    for (const Inflow& inflow : layout.stations[path.station].inflows) {
      for (const Part& part : layout.origin_of(inflow.substream).parts) known.emplace_back(part.table);
    }
  }
  if (std::ranges::none_of(known, [&](std::string_view table) { return matches(fault.table, table); })) {
    fail(below(place, "table"),
         {"no table '", fault.table, "' reaches ", layout.stages[target].name, suggestion(fault.table, known)});
  }
}

/// Throws `Error` unless `fault` can strike its stage. `place` is as in `fault.0`.
inline void require_fitting(Fault fault, const Graph& graph, std::string_view place) {
  const auto require = [&](bool holds, std::string_view key, std::string_view cause) {
    if (!holds) fail(key.empty() ? std::string{place} : below(place, key), {cause});
  };
  check_ranges(fault.settings(), place);
  require(!fault.stage.empty(), "stage", "is missing; name the stage that the fault strikes");
  std::size_t index = 0;
  at_place(below(place, "stage"), [&] { index = graph.index(fault.stage); });
  const AnyStage& stage = graph.stage(index);
  const Abilities has = stage.abilities();
  const bool custom = stage.is_process() && has.behaviour;
  const bool checkpoints = fault.checkpoints != Checkpoints::normal;

  require(fault.end >= fault.start, "end", "is before the fault's start");
  require(fault.capacity || fault.cost || fault.stop || fault.crash || fault.corrupt || fault.lock || checkpoints, "",
          "does nothing; give it capacity, cost, lock, stop, crash, corrupt or checkpoints");
  require(!stage.takes<Nothing>(), "stage", "a Source takes no fault; vary its rate with steps");
  require(!fault.capacity || stage.is_process(), "capacity", "a Target has none; give it a cost, or name its Replicat");
  require(!custom || !(fault.capacity || fault.corrupt), "",
          "a stage with its own on_transaction() can only be stopped");
  require(!fault.cost || stage.takes<Sql>(), "cost", "belongs to a Target");
  require(fault.table.empty() || fault.cost || fault.lock, "table", "needs a cost, or lock = true");
  require(!fault.lock || stage.takes<Sql>(), "lock", "belongs to a Target");
  require(!fault.corrupt || stage.is_process(), "corrupt", "belongs to the process that reads the record");
  require(fault.reposition == Duration{} || fault.corrupt, "reposition", "needs corrupt = true");
  require(-fault.reposition <= has.intake.retain, "reposition", "goes back beyond the stage's retain");
  require(!checkpoints || stage.takes<Redo>(), "checkpoints", "belongs to an Extract");
}

}  // namespace lagline::detail
