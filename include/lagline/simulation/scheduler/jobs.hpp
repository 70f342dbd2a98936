#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include <lagline/simulation/engine/containers.hpp>
#include <lagline/simulation/engine/station_model.hpp>

namespace lagline::detail {

/// What one applier does up to one commit: a transaction, a piece of one, or a group of them.
struct ApplyJob {
  static constexpr std::uint64_t committed = ~std::uint64_t{0};

  Txn txn{};                        ///< For a piece, with the piece's rows; for a group, its first.
  std::uint64_t order = committed;  ///< Jobs are numbered as they enter the window.
  double work = 0;                  ///< The time that it takes at an uncontended Target.
  double started = 0;               ///< Moved on by each pause, so that the time since is time worked.
  double finish = infinity;         ///< On the `WorkClock`. Infinite unless it is at work or done.
  Index waits = 0;                  ///< For earlier jobs, once for each key that it shares with one.
  Index followers = no_index;       ///< The list, in `KeyChains`, of the jobs that wait for it.
  Index group = no_index;           ///< Its transactions, in `CommitGroups`.
  Index whole = no_index;           ///< The transaction that it is a piece of, in `TxnSplitter`.
  Index piece = 0;                  ///< Which piece, from 0.
  bool skipped = false;             ///< It was skipped, and only keeps its place: it takes no time and applies nothing.

  bool is_one_txn() const { return (group & whole) == no_index && !skipped; }
};

/// When a job that is at work will finish, on the `WorkClock`.
struct JobFinish {
  double time = 0;
  std::uint64_t order = 0;
  Index job = 0;
};

/// Starts to bring a job into the cache. In a thread's long queue, it was last touched when it entered.
LAGLINE_HINT(always_inline) inline void prefetch([[maybe_unused]] const auto& job) {
#ifdef __GNUC__
  const auto* const bytes = reinterpret_cast<const char*>(&job);
  __builtin_prefetch(bytes);
  __builtin_prefetch(bytes + sizeof job / 2);
  __builtin_prefetch(bytes + sizeof job - 1);
#endif
}

/// Jobs, oldest first.
class JobQueue {
 public:
  bool empty() const { return heap_.empty(); }
  std::size_t size() const { return heap_.size(); }
  std::uint64_t oldest() const { return heap_.top().first; }
  LAGLINE_HINT(noinline) void push(std::uint64_t order, Index job) { heap_.emplace(order, job); }

  LAGLINE_HINT(noinline) Index pop() {
    const Index job = heap_.top().second;
    heap_.pop();
    return job;
  }

 private:
  using Entry = std::pair<std::uint64_t, Index>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
};

/// A function that calls its argument with each of a transaction's keys.
inline auto keys_of(const StationContext& context, const Txn& txn) {
  return [&](auto visit) { context.keys->for_each_key(txn, visit); };
}

/// Which thread of a coordinated Replicat takes a transaction, or one piece of it.
inline std::size_t thread_of(const StationContext& context, const Txn& txn, const InflowLaw& law, Index piece = 0) {
  const auto first = static_cast<std::size_t>(law.first_thread);
  if (law.threads == 1) return first;
  if (law.spread) return first + (txn.ordinal() + piece) % static_cast<std::size_t>(law.threads);
  const std::uint32_t origin = context.layout->substreams[txn.substream()].origin;
  const std::uint64_t key = context.keys->routing_key(origin, law.routing_part, txn.ordinal());
  return first + static_cast<std::size_t>(thread_of_key(key, law.threads));
}

}  // namespace lagline::detail
