#pragma once

#include <cassert>
#include <cmath>
#include <cstddef>
#include <vector>

#include <lagline/simulation/scheduler/job_store.hpp>
#include <lagline/simulation/scheduler/tournament_tree.hpp>

namespace lagline::detail {

/// The jobs that appliers are in the middle of. Each is at work, or is stalled by a lock or a pause.
class RunningJobs {
 public:
  struct Progress {
    Index job;
    double left;      ///< The share of its work that remains.
    double work = 0;  ///< What all its work came to, while it was at work.
  };

  std::size_t size() const { return working_ + stalls_; }
  std::size_t working() const { return working_; }
  /// On the `WorkClock`.
  double next_finish() const { return finishes_.earliest(); }

  void add(JobFinish finish) {
    ++working_;
    queue(finish);
  }

  void stall(Index index, double left) {
    stalled_.push_back({index, left});
    ++stalls_;
  }

  /// The oldest of the jobs that finish next.
  Index next() const { return slots_[static_cast<Index>(finishes_.earliest_slot())]; }

  Index pop() {
    --working_;
    return unqueue();
  }

  /// The same if it has finished when the `WorkClock` reads `work`, and otherwise `no_index`.
  Index pop_due(double work) { return next_finish() <= work ? pop() : no_index; }

  /// As `pop` and then `add`, in half the time.
  void replace_next(JobFinish finish) { put(static_cast<Index>(finishes_.earliest_slot()), finish); }

  /// Replicats that share a Target keep their finishes in one queue for a time. These move a job's finish to and from
  /// that queue, and count the jobs that start and finish there.
  Index unqueue() {
    const auto slot = static_cast<Index>(finishes_.earliest_slot());
    finishes_.set(slot, infinity);
    slots_.give(slot);
    return slots_[slot];
  }
  void queue(JobFinish finish) {
    const Index slot = slots_.take();
    if (slot == finishes_.slots()) [[unlikely]]
      finishes_.double_slots();
    put(slot, finish);
  }
  void count_start() { ++working_; }
  void count_finish() { --working_; }

  /// Takes out every job, with its progress when the `WorkClock` reads `work_now`.
  std::vector<Progress> take_all(const JobStore& jobs, double work_now) {
    std::vector<Progress> all;
    all.swap(stalled_);
    stalls_ = 0;
    while (working() > 0) {
      const Index index = pop();
      const ApplyJob& job = jobs[index];
      all.push_back({index, job.work > 0 ? (job.finish - work_now) / job.work : 0, job.work});
    }
    return all;
  }

  /// Calls `visit` with each of them. It does not need their finishes to be in its own queue.
  void for_each(const JobStore& jobs, auto visit) const {
    if (slots_.size() == working_) {
      slots_.for_each([&](Index index) { visit(jobs[index]); });
    } else {
      jobs.for_each_job([&](const ApplyJob& job) {
        if (std::isfinite(job.finish)) visit(job);
      });
    }
    for (const Progress& stalled : stalled_) visit(jobs[stalled.job]);
  }

 private:
  void put(Index slot, JobFinish finish) {
    assert(finish.time < infinity && "a job at work will finish");
    slots_[slot] = finish.job;
    finishes_.set(slot, finish.time, finish.order);
  }

  std::size_t working_ = 0;
  std::size_t stalls_ = 0;
  TournamentTree finishes_;
  Slab<Index> slots_;  ///< The job in each slot of the tree.
  std::vector<Progress> stalled_;
};

}  // namespace lagline::detail
