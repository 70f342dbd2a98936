#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <lagline/simulation/scheduler/jobs.hpp>
#include <lagline/simulation/scheduler/txn_chunks.hpp>
#include <lagline/simulation/scheduler/upcoming_txns.hpp>

namespace lagline::detail {

/// The transactions of jobs that commit several at once, as with GROUPTRANSOPS. The last job of each thread is open to
/// more until it is full or starts. A pool of appliers counts as thread 0.
class CommitGroups {
 public:
  /// The job that the next transaction of a thread may join, or `no_index`.
  Index open_job(std::size_t thread) const { return thread < open_.size() ? open_[thread] : no_index; }
  bool is_open(Index index, const ApplyJob& job) const {
    return job.group != no_index && open_[groups_[job.group].thread] == index;
  }

  /// How many transactions a job has, whether it is a group or not.
  std::size_t count(const ApplyJob& job) const { return job.group == no_index ? 1 : groups_[job.group].txns.size(); }

  /// Calls `visit` with each of a job's transactions, whether it is a group or not.
  void for_each_txn(const ApplyJob& job, auto visit) const {
    job.group == no_index ? visit(job.txn) : groups_[job.group].txns.for_each(visit);
  }

  /// Makes a job an empty group, and its thread's open one.
  void open(Index index, ApplyJob& job, std::size_t thread) {
    job.group = groups_.take();
    job.work = 0;
    Group& group = groups_[job.group];
    group.rows = group.commit = 0;
    group.thread = thread;
    if (thread >= open_.size()) open_.resize(thread + 1, no_index);
    open_[thread] = index;
  }

  /// The group closes once it has `most_rows`.
  void add(ApplyJob& job, const Upcoming& next, double most_rows) {
    Group& group = groups_[job.group];
    group.txns.push_back(next.txn);
    charge(job, next.work, next.commit);
    group.rows += next.txn.rows;
    if (group.rows >= most_rows) close(group.thread);
  }

  void close(std::size_t thread) {
    if (thread < open_.size()) open_[thread] = no_index;
  }
  void close(Index index, const ApplyJob& job) {
    if (is_open(index, job)) close(groups_[job.group].thread);
  }

  /// Works out a group's time anew, under other laws.
  void recharge(ApplyJob& job, const InflowLaws& laws, auto factor_of) {
    job.work = groups_[job.group].commit = 0;
    for_each_txn(job, [&](const Txn& txn) {
      const double factor = factor_of(txn);
      charge(job, laws[txn].service(txn.rows) * factor, laws[txn].commit * factor);
    });
  }

  /// Takes transactions out of a closed group. Gives how many.
  std::size_t erase_if(const ApplyJob& job, auto unwanted) { return groups_[job.group].txns.erase_if(unwanted); }

  /// Ends a group, and calls `take` with each of its transactions.
  void release(ApplyJob& job, auto take) {
    groups_[job.group].txns.drain(take);
    groups_.give(std::exchange(job.group, no_index));
  }

 private:
  struct Group {
    TxnChunks txns{};
    double rows = 0;
    double commit = 0;  ///< The part of its job's work that is the commit.
    std::size_t thread = 0;
  };

  /// A group pays for the commit of its last transaction alone.
  void charge(ApplyJob& job, double work, double commit) {
    job.work += work - std::exchange(groups_[job.group].commit, commit);
  }

  Slab<Group> groups_;
  std::vector<Index> open_;  ///< By thread.
};

}  // namespace lagline::detail
