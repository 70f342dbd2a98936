#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <lagline/simulation/engine/containers.hpp>
#include <lagline/simulation/scheduler/jobs.hpp>

namespace lagline::detail {

/// Makes each job wait for the one before it on each of its keys. A commit costs nothing unless one does wait.
class KeyChains {
 public:
  /// Puts a job last on `key`. No younger job may be on any key yet.
  void join(std::uint64_t key, Index index, Slab<ApplyJob>& jobs) {
    last_.make_room(1, [&](const Last& last) { return last.uncommitted(jobs); });
    follow(last_[key], index, jobs);
  }

  /// The same for a thread of a coordinated Replicat, which orders its jobs as a key does.
  void join_thread(std::size_t thread, Index index, Slab<ApplyJob>& jobs) {
    if (thread >= last_of_thread_.size()) [[unlikely]]
      add_threads(thread + 1);
    follow(last_of_thread_[thread], index, jobs);
  }

  /// Calls `release` with each job that waited for this one, once for each key. There must be one.
  void leave(ApplyJob& job, auto release) {
    Index rest = std::exchange(job.followers, no_index);
    for (; rest >= first_link; rest = links_[rest - first_link].next) {
      release(links_[rest - first_link].job);
      links_.give(rest - first_link);
    }
    release(rest);
  }

  /// The thread of each job that is the last on one.
  std::map<Index, std::size_t> thread_ends(const Slab<ApplyJob>& jobs) const {
    std::map<Index, std::size_t> ends;
    for (std::size_t thread = 0; thread < last_of_thread_.size(); ++thread) {
      if (last_of_thread_[thread].uncommitted(jobs)) ends[last_of_thread_[thread].job] = thread;
    }
    return ends;
  }

 private:
  /// A list of one follower is that job's index. A longer one is this plus the index of a `Link`.
  static constexpr Index first_link = Index{1} << 31U;

  /// The last job on a key. Its place may have gone to another since, which then has another order.
  struct Last {
    std::uint64_t order = ApplyJob::committed - 1;
    Index job = 0;

    bool uncommitted(const Slab<ApplyJob>& jobs) const { return jobs[job].order == order; }
  };

  struct Link {
    Index job = no_index;
    Index next = no_index;
  };

  void follow(Last& last, Index index, Slab<ApplyJob>& jobs) {
    const Last before = std::exchange(last, {jobs[index].order, index});
    if (!before.uncommitted(jobs) || before.job == index) [[likely]]
      return;
    ++jobs[index].waits;
    const Index earlier = std::exchange(jobs[before.job].followers, index);
    if (earlier == no_index) return;
    const Index link = links_.take();
    links_[link] = {index, earlier};
    jobs[before.job].followers = first_link + link;
  }

  LAGLINE_HINT(noinline) LAGLINE_HINT(cold) void add_threads(std::size_t count) { last_of_thread_.resize(count); }

  KeyMap<Last> last_;
  std::vector<Last> last_of_thread_;
  Slab<Link> links_;
};

}  // namespace lagline::detail
