#pragma once

#include <cstdint>
#include <utility>

#include <lagline/simulation/detail/containers.hpp>

namespace lagline::detail {

/// For each key, the unfinished jobs that change it, in order. A job waits for the one before it on each of its keys.
class KeyChains {
 public:
  /// Puts `job` last on `key`, and adds that to its list of `links`. True if it must wait: if there is a job before
  /// it, and that is not `over`.
  bool join(std::uint64_t key, Index job, Index& links, auto over) {
    Index& last = last_.at(key, no_index);
    if (last != no_index && links_[last].job == job) return false;
    const Index link = links_.take();
    links_[link] = {key, job, no_index, std::exchange(links, link)};
    const Index before = std::exchange(last, link);
    if (before == no_index) return false;
    const bool waits = !over(links_[before].job);
    links_[before].successor = waits ? job : overtaken;
    return waits;
  }

  /// Takes a job off its keys, and calls `release` with each job that waited for it on one.
  void leave(Index links, auto release) {
    for (; links != no_index; links = links_[links].next) {
      const Link& link = links_[links];
      if (link.successor == no_index) {
        last_.erase(link.key);
      } else if (link.successor != overtaken) {
        release(link.successor);
      }
      links_.give(links);
    }
  }

  /// The job that waits behind the last key that was joined, or `no_index`.
  Index successor(Index links) const {
    const Index next = links_[links].successor;
    return next == overtaken ? no_index : next;
  }

 private:
  static constexpr Index overtaken = no_index - 1;

  struct Link {
    std::uint64_t key = 0;
    Index job = no_index;
    Index successor = no_index;
    Index next = no_index;
  };

  KeyMap last_;
  Slab<Link> links_;
};

}  // namespace lagline::detail
