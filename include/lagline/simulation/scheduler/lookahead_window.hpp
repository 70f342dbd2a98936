#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <lagline/simulation/scheduler/job_store.hpp>
#include <lagline/simulation/scheduler/key_chains.hpp>
#include <lagline/simulation/workload/service_factors.hpp>

namespace lagline::detail {

/// The jobs that a scheduler has taken from its trail, and the rules on which may enter, start and commit. It knows
/// nothing of appliers or of time.
///
/// A job is *blocked* (it waits for an earlier one on a key or a thread), *ready*, *started*, or, with commits in
/// source order, *finished* (it waits for all earlier ones to commit). Invariants:
/// 1. A job waits only for older ones, so the oldest is never blocked or finished, and the window cannot deadlock.
/// 2. A barrier is the only job in the window.
/// 3. All its jobs entered under one `Ordering`; a new one takes effect when it is empty.
class LookaheadWindow : public JobStore {
 public:
  /// Whatever the lookahead, no new job enters a window that holds this many transactions, and no group grows in one
  /// that holds `most_grouped`. A backlog so stays in the trail, which need not be stored.
  static constexpr std::size_t most_txns = 500'000;
  static constexpr std::size_t most_grouped = 10'000'000;

  /// What orders jobs among each other.
  struct Ordering {
    bool source_commits = false;
    bool by_thread = false;
    double group_rows = 0;
    bool operator==(const Ordering&) const = default;
  };

  void configure(const Schedule& schedule, const InflowLaws& laws, bool appliers_changed) {
    lookahead_ = std::min(most_txns, static_cast<std::size_t>(schedule.lookahead));
    in_order_ = schedule.dispatch == Dispatch::in_order;
    next_ordering_ = {schedule.commit_order == CommitOrder::source, schedule.by_thread, schedule.group_rows};
    draining_ = draining_ || next_ordering_ != ordering_ || (ordering_.by_thread && appliers_changed);
    reopen_if_empty();
    recharge_all(laws);
  }

  const Ordering& ordering() const { return ordering_; }
  std::size_t lookahead() const { return lookahead_; }
  bool in_order() const { return in_order_; }
  bool groups() const { return ordering_.group_rows > 0; }
  std::size_t finished() const { return finished_.size(); }

  std::size_t unstarted() const { return unstarted_; }
  /// Whether each job is one whole transaction, and the next may be so too.
  bool all_whole() const { return !draining_ && !groups() && !has_pieces() && skipped_ == 0; }
  /// Whether every job has started, and the next to enter need not wait for the window to empty.
  bool none_waits() const { return unstarted_ == 0 && !draining_ && !splitting(); }
  bool has_room() const { return txns_ < lookahead_; }
  bool all_started_whole() const { return unstarted_ == 0 && all_whole(); }

  double least_work() const {
    double least = infinity;
    jobs_.for_each([&](const ApplyJob& job) { least = std::min(least, job.work); });
    return least;
  }

  /// A pool of appliers counts as thread 0.
  std::size_t thread_for(const StationContext& context, const Txn& txn, const InflowLaw& law, Index piece = 0) const {
    return ordering_.by_thread ? thread_of(context, txn, law, piece) : 0;
  }

  /// Whether the trail's next transaction may enter. It may not while one is being cut.
  bool admits(const Upcoming& next, const InflowLaws& laws) const {
    if (next.large) [[unlikely]]
      return has_room_for(std::min(next.txn.rows, laws[next.txn].split_above), laws[next.txn]);
    if (may_enter(false)) [[likely]]
      return true;
    return group_to_join(next.thread) != no_index;
  }

  /// Whether the next piece of the transaction that is being cut may enter.
  bool admits_piece(const InflowLaws& laws) const {
    return has_room_for(splitter_.next_rows(), laws[splitter_.current()]);
  }

  /// Takes in what it `admits`. `keys(visit)` calls `visit` with each of its keys. Gives the job if it is new and
  /// ready; the caller must then start it, or hand it to `make_ready`.
  Index admit(const StationContext& context, const Upcoming& next, const InflowLaws& laws, auto keys) {
    if (next.large) [[unlikely]]
      return admit_large(context, next.txn, laws[next.txn]);
    return groups() ? admit_to_group(next, keys) : admit_whole(next.txn, next.work, next.thread, keys);
  }

  Index admit_piece(const StationContext& context, const InflowLaws& laws) {
    return admit_large(context, splitter_.current(), laws[splitter_.current()]);
  }

  /// Takes in a transaction as a job of its own, whatever its size, that takes the time `work`.
  Index admit_whole(const Txn& txn, double work, std::size_t thread, auto keys) {
    const Index index = new_job(txn);
    jobs_[index].work = work;
    join_chains(index, thread, keys);
    return if_ready(index);
  }

  bool any_ready() const { return !ready_.empty(); }
  std::uint64_t oldest_ready() const { return ready_.oldest(); }
  Index take_ready() { return ready_.pop(); }
  void make_ready(Index index) { ready_.push(jobs_[index].order, index); }
  /// Whether a job is a group that the next transaction of its thread would join.
  bool is_open(Index index) const { return groups_.is_open(index, jobs_[index]); }

  void start(Index index) {
    assert(jobs_[index].waits == 0 && unstarted_ > 0 && "only a ready job starts");
    if (jobs_[index].group != no_index) groups_.close(index, jobs_[index]);
    --unstarted_;
  }

  /// Commits all that can commit once this job's work is done, and calls `depart(txn, started)` for each transaction
  /// that is then wholly applied.
  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) void finish(Index index, double time, auto depart) {
    if (ordering_.source_commits && jobs_[index].order != committed_) return await_turn(index);
    for (; index != no_index;
         index = !finished_.empty() && finished_.oldest() == committed_ ? finished_.pop() : no_index) {
      if (jobs_[index].followers != no_index) free_followers(jobs_[index]);
      take_out_txns(jobs_[index], time, depart);
      release(index);
    }
    if (draining_) reopen_if_empty();
  }

  /// The same in the usual case, where the job is one transaction and it alone commits. Otherwise false.
  bool finish_alone(Index index, auto depart) {
    ApplyJob& job = jobs_[index];
    if (ordering_.source_commits || draining_ || !job.is_one_txn()) [[unlikely]]
      return false;
    if (job.followers != no_index) [[unlikely]]
      free_followers(job);
    depart(job.txn, job.started);
    --txns_;
    release(index);
    return true;
  }

  /// Holds a job whose work is done until all earlier ones have committed.
  void await_turn(Index index) {
    assert(ordering_.source_commits && jobs_[index].order > committed_ && "only a job behind another awaits its turn");
    jobs_[index].finish = -infinity;
    finished_.push(jobs_[index].order, index);
  }

  /// Takes out the finished jobs, which the caller must then `undo` or `remove`.
  std::vector<Index> take_finished() {
    std::vector<Index> all;
    while (!finished_.empty()) all.push_back(finished_.pop());
    return all;
  }

  /// Makes a started job ready again, with none of its work done.
  void undo(Index index) {
    jobs_[index].finish = infinity;
    ++unstarted_;
    make_ready(index);
  }

  /// Forgets a job that the fast path takes over.
  void remove(Index index) {
    assert(all_started_whole() && "the fast path takes only whole transactions that have started");
    --txns_;
    release(index);
  }

  /// Hands every job to `take(thread, job)`, and forgets it. `firsts` are those at work, one on each busy thread.
  void remove_threads(const std::vector<Index>& firsts, auto take) {
    assert(all_whole() && ordering_.by_thread && !any_ready() && "every job is at work or waits for its thread");
    const auto ends = chains_.thread_ends(jobs_);
    for (Index next : firsts) {
      Index last = next;
      while (jobs_[last].followers != no_index) last = jobs_[last].followers;
      const std::size_t thread = ends.at(last);
      while (next != no_index) {
        const Index index = std::exchange(next, std::exchange(jobs_[next].followers, no_index));
        take(thread, jobs_[index]);
        jobs_[index].waits = 0;
        release(index);
      }
    }
    txns_ = unstarted_ = 0;
  }

 private:
  /// A run of dependent pieces is a key too.
  static constexpr std::uint64_t piece_keys = std::uint64_t{1} << 62U;

  void reopen_if_empty() {
    if (txns_ > 0) return;
    assert(admitted_ == committed_ && unstarted_ + skipped_ == 0 && "an empty window has no job");
    draining_ = false;
    ordering_ = next_ordering_;
  }

  bool may_enter(bool barrier) const {
    return txns_ < (barrier || draining_ ? 1 : lookahead_) && (!in_order_ || unstarted_ == 0);
  }
  bool has_room_for(double rows, const InflowLaw& law) const { return may_enter(rows > law.barrier_above); }

  Index if_ready(Index index) const { return jobs_[index].waits == 0 ? index : no_index; }

  /// A commit leaves a job's place with no follower, group or piece, so only the rest need be set.
  Index new_job(const Txn& txn) {
    const Index index = jobs_.take();
    ApplyJob& job = jobs_[index];
    job.txn = txn;
    job.order = admitted_++;
    job.finish = infinity;
    ++unstarted_;
    ++txns_;
    return index;
  }

  void join_chains(Index index, std::size_t thread, auto keys) {
    if (ordering_.by_thread) return chains_.join_thread(thread, index, jobs_);
    keys([&](std::uint64_t key) { chains_.join(key, index, jobs_); });
  }

  Index group_to_join(std::size_t thread) const {
    return !draining_ && txns_ < most_grouped ? groups_.open_job(thread) : no_index;
  }

  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) Index admit_to_group(const Upcoming& next, auto keys) {
    const Index open = group_to_join(next.thread);
    const Index index = open != no_index ? open : new_job(next.txn);
    if (open == no_index) groups_.open(index, jobs_[index], next.thread);
    if (open != no_index) ++txns_;
    groups_.add(jobs_[index], next, ordering_.group_rows);
    if (open == no_index || !ordering_.by_thread) join_chains(index, next.thread, keys);
    return open == no_index ? if_ready(index) : no_index;
  }

  /// A barrier or a piece, neither of which is ever grouped.
  LAGLINE_HINT(noinline)
  Index admit_large(const StationContext& context, Txn txn, const InflowLaw& law) {
    const Index index = new_job(txn);
    ApplyJob& job = jobs_[index];
    if (!splitting() && txn.rows > law.split_above) splitter_.begin(txn, law.split_above);
    if (splitting()) splitter_.cut(job);
    job.work = law.service(job.txn.rows) * service_factor(law, txn, job.piece);
    draining_ = job.txn.rows > law.barrier_above;
    assert((!draining_ || txns_ == 1) && "a barrier is the only job in the window");
    const std::size_t thread = thread_for(context, txn, law, job.piece);
    groups_.close(thread);
    if (job.whole != no_index && !ordering_.by_thread) join_pieces(context.station->schedule.dependent_pieces, index);
    join_chains(index, thread, keys_of(context, txn));
    return if_ready(index);
  }

  /// The share `dependent` of pieces, evenly spaced, wait for the piece before.
  void join_pieces(double dependent, Index index) {
    if (dependent == 0) return;
    const Index piece = jobs_[index].piece;
    const bool depends = piece > 0 && std::floor(piece * dependent) > std::floor((piece - 1) * dependent);
    chains_.join(piece_keys | (depends ? piece_chain_ : ++piece_chain_), index, jobs_);
  }

  LAGLINE_HINT(noinline) LAGLINE_HINT(flatten) void free_followers(ApplyJob& job) {
    chains_.leave(job, [&](Index next) {
      assert(jobs_[next].order > job.order && "a job waits only for older ones");
      if (--jobs_[next].waits == 0) make_ready(next);
    });
  }

  void release(Index index) {
    jobs_[index].order = ApplyJob::committed;
    jobs_.give(index);
    ++committed_;
  }

  KeyChains chains_;
  JobQueue ready_;
  JobQueue finished_;

  Ordering ordering_;
  Ordering next_ordering_;
  std::size_t lookahead_ = 1;
  bool in_order_ = false;
  bool draining_ = false;  ///< Nothing enters until the window is empty.

  std::size_t unstarted_ = 0;  ///< Jobs that are blocked or ready.
  std::uint64_t admitted_ = 0;
  std::uint64_t committed_ = 0;
  std::uint64_t piece_chain_ = 0;
};

}  // namespace lagline::detail
