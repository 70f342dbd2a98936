#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <lagline/simulation/detail/server.hpp>

/// Stations whose speed depends on each other's work advance event by event.
namespace lagline::detail {

struct Sharer {
  Server* server;
  Seat seat;
  std::uint64_t first_written;
  double demand = 0;
};

/// The most of a link that any one path may take: those that need less leave the rest to the others.
inline double fair_share(std::span<const Sharer> paths) {
  for (double level = 0;;) {
    double spare = 1;
    double wanting = 0;
    for (const Sharer& path : paths) {
      spare -= path.demand <= level ? path.demand : 0;
      wanting += path.demand <= level ? 0 : 1;
    }
    if (wanting == 0 || spare / wanting <= level) return level;
    level = spare / wanting;
  }
}

inline void share_out(const SharedResource& resource, std::span<Sharer> members, double now) {
  double total = 0;
  for (Sharer& member : members) total += member.demand = member.server->demand(member.seat, now);
  const double level = resource.database ? resource.database->speed(total) : fair_share(members);
  for (const Sharer& member : members) {
    member.server->set_speed(member.seat, now,
                             resource.database       ? level
                             : member.demand > level ? level / member.demand
                                                     : 1);
  }
}

inline void advance_together(const SharedResource& resource, std::span<Sharer> members, double now, double until) {
  for (;;) {
    for (const Sharer& member : members) member.server->advance(member.seat, now);
    share_out(resource, members, now);
    if (now == until) return;
    double next = until;
    for (const Sharer& member : members) next = std::min(next, member.server->next_event(member.seat, now));
    now = std::max(now, next);
  }
}

}  // namespace lagline::detail
