#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <lagline/simulation/scheduler/tournament_tree.hpp>
#include <lagline/simulation/stations/server.hpp>

namespace lagline::detail {

/// The paths on one link. They share it evenly, and what one cannot use goes to the others. The shares are worked out
/// again only when a path's demand changes, and only among those that are sending.
class SharedLink {
 public:
  explicit SharedLink(std::span<const SharingStation> members)
      : members_{members}, paths_(members.size()), events_{members.size()} {}

  void advance(double now, double until) {
    for (std::size_t path = 0; path < paths_.size(); ++path) step(path, now);
    for (;;) {
      while (events_.earliest() <= now) step(events_.earliest_slot(), now);
      if (std::exchange(demands_changed_, false)) share_out(now);
      if (events_.earliest() > until) return;
      now = std::max(now, events_.earliest());
    }
  }

 private:
  struct Path {
    double demand = 0;  ///< The share of the link that it would take at full speed.
    double speed = 0;   ///< 0 until it has been set in this batch.
  };

  void step(std::size_t path, double now) {
    const SharingStation& member = members_[path];
    member.server->advance_in_step(member.context, now);
    const double demand = member.server->demand(member.context, now);
    const double before = std::exchange(paths_[path].demand, demand);
    demands_changed_ = demands_changed_ || demand != before;
    if (before == 0 && demand > 0) sending_.push_back(path);
    if (before > 0 && demand == 0) std::erase(sending_, path);
    set_speed(path, now, demand == 0 ? 1 : paths_[path].speed);
  }

  void set_speed(std::size_t path, double now, double speed) {
    const SharingStation& member = members_[path];
    if (speed > 0) member.server->set_speed(member.context, now, paths_[path].speed = speed);
    events_.set(path, member.server->next_event(member.context, now));
  }

  void share_out(double now) {
    const double level = fair_share();
    for (const std::size_t path : sending_) {
      const double speed = std::min(1.0, level / paths_[path].demand);
      if (speed == paths_[path].speed) continue;
      // Its peak backlog so far must be found at the old speed.
      members_[path].server->advance_in_step(members_[path].context, now);
      set_speed(path, now, speed);
    }
  }

  /// The most of the link that any one path may take.
  double fair_share() const {
    for (double level = 0;;) {
      double spare = 1;
      double wanting = 0;
      for (const std::size_t path : sending_) {
        const double demand = paths_[path].demand;
        spare -= demand <= level ? demand : 0;
        wanting += demand <= level ? 0 : 1;
      }
      if (wanting == 0 || spare / wanting <= level) return level;
      level = spare / wanting;
    }
  }

  std::span<const SharingStation> members_;
  std::vector<Path> paths_;
  std::vector<std::size_t> sending_;
  TournamentTree events_;
  bool demands_changed_ = false;
};

}  // namespace lagline::detail
