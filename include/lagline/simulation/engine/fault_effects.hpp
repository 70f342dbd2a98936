#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <lagline/pipeline/fault.hpp>
#include <lagline/simulation/observers/true_lag.hpp>

/// What faults do once, at their start or their end. What they do for as long as they hold is in the layout.
namespace lagline::detail {

/// The lasting effects of faults on one stage.
struct FaultEffects {
  std::uint64_t replayed = 0;
  std::vector<std::string> left_nocache{};
};

/// A crash while a sequence is advanced value by value leaves that sequence NOCACHE.
inline void note_sequences_in_progress(const Engine& engine, std::size_t stage,
                                       std::vector<FaultEffects>& all_effects) {
  const LayoutData& layout = engine.layout();
  for (const ApplyPath& path : layout.paths) {
    const auto* appliers = engine.model<Scheduler>(*layout.stages[path.replicat].main);
    const bool loops = layout.stages[path.target].resources.sequence_apply == SequenceApply::loop;
    if ((path.replicat != stage && path.target != stage) || appliers == nullptr || !loops) continue;
    std::vector<std::string>& names = all_effects[path.replicat].left_nocache;
    appliers->for_each_running([&](const Txn& txn) {
      const Origin& origin = layout.origin_of(txn.substream());
      const std::string& name = origin.parts.front().table;
      if (origin.sequence_cache > 1 && std::ranges::count(names, name) == 0) names.push_back(name);
    });
  }
}

inline void begin_fault(Engine& engine, const Fault& fault, std::size_t stage, std::vector<FaultEffects>& all_effects) {
  if (fault.crash == true) note_sequences_in_progress(engine, stage, all_effects);
  const auto main = engine.layout().stages[stage].main;
  if (fault.checkpoints == Checkpoints::lost)
    engine.edit<RedoReader>(*main,
                            [](RedoReader& reader, const StationContext& /*context*/) { reader.lose_checkpoints(); });
  if (fault.checkpoints == Checkpoints::forced) {
    engine.edit<RedoReader>(*main, [now = engine.now()](RedoReader& reader, const StationContext& context) {
      reader.force_checkpoint(context, now);
    });
  }
}

/// Moves a process past the commits of the next `span`, from the oldest that it has in hand, as far as they have been
/// written. They are lost.
inline void skip_ahead(Engine& engine, const StageLayout& stage, double span) {
  for (std::size_t path = 0; path < engine.layout().paths.size(); ++path) {
    engine.note_lag(path, TrueLag{engine, path}.lag().count());
  }
  std::vector<std::size_t> queues;
  double oldest = infinity;
  for (std::size_t station = stage.first; station <= *stage.main; ++station) {
    if (is_junction(engine.layout().stations[station])) continue;
    queues.push_back(station);
    visit_front(engine, station, [&](const Txn& txn) { oldest = std::min(oldest, txn.commit); });
  }
  if (oldest == infinity) return;
  for (const std::size_t station : queues) engine.skip(station, oldest + span);
}

/// Moves a reader back over the commits of the last `span`. Gives the time that it takes to go through them again,
/// during which it passes nothing on, since duplicates are assumed to be filtered. `healthy` has no fault.
inline double reread_time(const Engine& engine, const LayoutData& healthy, const StageLayout& stage, double span,
                          FaultEffects& effects) {
  const TxnLog& in = *engine.context(*stage.entry).in;
  const Station& reader = healthy.stations[*stage.entry];
  std::uint64_t position = engine.state(*stage.entry).model->cursors()[0];
  double work = 0;
  // A merged trail is not in order of commit. Counting from the newest that it passes keeps it within what is retained.
  for (double newest = -infinity; position > in.begin() && in[position - 1].commit > newest - span;) {
    const Txn& txn = in[--position];
    newest = std::max(newest, txn.commit);
    effects.replayed += is_user_commit(healthy, txn) ? 1U : 0U;
    if (healthy.origin_of(txn.substream()).kind == Origin::Kind::opening) continue;
    work += reader.inflow_of(txn.substream()).law.service(txn.rows);
  }
  return work / reader.servers;
}

}  // namespace lagline::detail
