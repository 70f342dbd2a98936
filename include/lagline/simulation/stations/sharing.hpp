#pragma once

#include <span>

#include <lagline/simulation/stations/shared_link.hpp>
#include <lagline/simulation/stations/shared_target.hpp>

namespace lagline::detail {

/// Advances all stations on a resource from `now` to `until`. The speed of each depends on the others' work.
inline void advance_together(const SharedResource& resource, std::span<SharingStation> members, double now,
                             double until) {
  if (resource.database) {
    SharedTarget{*resource.database, members}.advance(now, until);
  } else {
    SharedLink{members}.advance(now, until);
  }
  for (const SharingStation& member : members) member.server->advance(member.context, until);
}

}  // namespace lagline::detail
