#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <lagline/simulation/scheduler/commit_groups.hpp>
#include <lagline/simulation/scheduler/jobs.hpp>
#include <lagline/simulation/scheduler/txn_splitter.hpp>
#include <lagline/simulation/workload/service_factors.hpp>

namespace lagline::detail {

/// The jobs in a lookahead window, and the transactions that each stands for: one, part of one, several or, after a
/// skip, none.
class JobStore {
 public:
  ApplyJob& operator[](Index index) { return jobs_[index]; }
  const ApplyJob& operator[](Index index) const { return jobs_[index]; }
  JobFinish finish_of(Index index) const { return {jobs_[index].finish, jobs_[index].order, index}; }
  double last_piece_committed() const { return splitter_.last_commit(); }

  /// The most jobs that it has had.
  std::size_t capacity() const { return jobs_.capacity(); }
  bool has_pieces() const { return splitter_.wholes().size() > 0; }

  void for_each_job(auto visit) const { jobs_.for_each(visit); }

  /// Calls `visit(txn, job)` for each transaction that it holds; `job` is null for one that is in pieces.
  void for_each_txn(auto visit) const {
    splitter_.wholes().for_each([&](const TxnSplitter::Whole& whole) {
      if (!whole.skipped) visit(whole.txn, static_cast<const ApplyJob*>(nullptr));
    });
    jobs_.for_each([&](const ApplyJob& job) {
      if (job.whole != no_index || job.skipped) return;
      groups_.for_each_txn(job, [&](const Txn& txn) { visit(txn, &job); });
    });
  }

  bool needs_locked_table(const ApplyJob& job, const InflowLaws& laws) const {
    bool locked = false;
    groups_.for_each_txn(job, [&](const Txn& txn) { locked = locked || laws[txn].locked; });
    return locked && !job.skipped;
  }

  /// Whether the next to enter is a further piece of a transaction that has already left the trail.
  bool splitting() const { return splitter_.splitting(); }

  /// Skips each transaction that committed at its Source before `before`, and tells `dropped` of it. A job that is left
  /// with nothing stays on its keys, and takes no time once the laws are next read.
  void skip_before(double before, const auto& dropped) {
    for (const Index index : job_indices()) {
      if (jobs_[index].skipped || !skip_txns(index, before, dropped)) continue;
      jobs_[index].skipped = true;
      ++skipped_;
    }
    if (splitting() && splitter_.current().commit < before) splitter_.skip_rest(dropped);
  }

 protected:
  /// Works out each job's time anew, under other laws.
  void recharge_all(const InflowLaws& laws) {
    for (const Index index : job_indices()) {
      ApplyJob& job = jobs_[index];
      const auto factor_of = [&](const Txn& txn) { return service_factor(laws[txn], txn, job.piece); };
      if (job.group != no_index) {
        groups_.recharge(job, laws, factor_of);
      } else {
        job.work = job.skipped ? 0 : laws[job.txn].service(job.txn.rows) * factor_of(job.txn);
      }
    }
  }

  /// At a job's commit, calls `depart(txn, started)` for each transaction that is then wholly applied.
  void take_out_txns(ApplyJob& job, double time, auto& depart) {
    txns_ -= groups_.count(job);
    if (job.group != no_index) {
      groups_.release(job, [&](const Txn& txn) { depart(txn, job.started); });
    } else if (job.whole != no_index) {
      if (const TxnSplitter::Whole* whole = splitter_.commit(job, time)) depart(whole->txn, whole->first_start);
    } else if (!job.skipped) {
      depart(job.txn, job.started);
    }
    if (std::exchange(job.skipped, false)) --skipped_;
  }

  Slab<ApplyJob> jobs_;
  TxnSplitter splitter_;
  CommitGroups groups_;
  std::size_t txns_ = 0;     ///< Transactions and pieces; a job that was skipped counts as one.
  std::size_t skipped_ = 0;  ///< Jobs that only keep their places.

 private:
  std::vector<Index> job_indices() const {
    std::vector<Index> indices;
    jobs_.for_each([&](const ApplyJob& job) { indices.push_back(static_cast<Index>(&job - &jobs_[0])); });
    return indices;
  }

  /// True if nothing is left of the job.
  bool skip_txns(Index index, double before, const auto& dropped) {
    ApplyJob& job = jobs_[index];
    if (job.group == no_index) {
      if (job.txn.commit >= before) return false;
      job.whole != no_index ? splitter_.skip(job, dropped) : dropped(job.txn);
      return true;
    }
    groups_.close(index, job);
    txns_ -= groups_.erase_if(job, [&](const Txn& txn) {
      if (txn.commit < before) dropped(txn);
      return txn.commit < before;
    });
    if (groups_.count(job) > 0) return false;
    groups_.release(job, [](const Txn& /*txn*/) {});
    ++txns_;
    return true;
  }
};

}  // namespace lagline::detail
