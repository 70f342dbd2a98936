#pragma once

#include <cstdint>

#include <lagline/pipeline/layout/data.hpp>
#include <lagline/simulation/engine/txn_log.hpp>
#include <lagline/simulation/workload/key_draws.hpp>

namespace lagline::detail {

/// Whether the stations' buffers would not all fit in the cache. Each then frees its own after its turn, for the next
/// station to use while they are still there.
inline bool passes_buffers_on(const LayoutData& layout) { return layout.stations.size() > 24; }

/// A station's input, output and settings, for one call. Stations keep no pointers, so they can be copied.
struct StationContext {
  const LayoutData* layout;
  const Station* station;
  const KeyDraws* keys;
  std::uint64_t seed;
  /// Where it takes its work from. Behind a large backlog this is a `ReplayedLog`, whose end and rows are not the
  /// trail's.
  const TxnLog* in;
  const TxnLog* second_in;
  TxnLog* out;
  BlockPool* pool;
  const TxnLog* arrivals =
      nullptr;              ///< The newest part of its input, for counting the backlog; null if none is counted.
  bool sizes_vary = false;  ///< Pushed transactions or a user's stage may give sizes that the layout does not know.

  TxnLog::Writer writer() const { return {*out, *pool}; }
  std::uint64_t stage_seed() const {
    return combine(combine(seed, layout->stages[station->stage].name), station->main ? 0 : 1);
  }
};

}  // namespace lagline::detail
