#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <lagline/simulation/stations/applier_census.hpp>
#include <lagline/simulation/stations/shared_clock.hpp>

namespace lagline::detail {

/// Advances the Replicats on a Target that slows with its load.
///
/// On a `SharedClock`, their events interleave, and each finds its Replicat out of the cache. But while the Target has
/// a core for every applier at work, they do not affect each other. So each is first tried apart, which is several
/// times as fast, and that is undone from the moment at which the cores may have run out. While the shared clock shows
/// real time, both ways give the same times to the last bit.
class SharedTarget {
 public:
  SharedTarget(const Resources& target, std::span<const SharingStation> members) : target_{&target} {
    for (const SharingStation& member : members) {
      if (member.context.station->kind != Station::Kind::scheduler) continue;
      replicats_.push_back({static_cast<Scheduler*>(member.server), &member.context});
    }
  }

  /// Does nothing where the Replicats can each advance by themselves: if there is only one, or room for all.
  void advance(double now, double until) {
    if (has_room_for_all()) return;
    if (replicats_.size() == 1) return first().contend(*replicats_.front().context, *target_, false);
    if (!is_worth_trying_apart(now, until)) {
      SharedClock{*target_, replicats_, now}.run(until, std::numeric_limits<std::uint64_t>::max());
      return;
    }
    // Each try that fails puts off the next for longer, so that little is wasted where the cores are often short.
    std::uint64_t least_steps = 4 * replicats_.size();
    for (double span = infinity;; span *= 2) {
      if (!first().contends() || first().clock().shows_real_time()) {
        const double end = std::min(until, now + span);
        now = try_apart(now, end);
        if (now == until) return;
        if (now == end) continue;
      }
      const double before = std::exchange(now, SharedClock{*target_, replicats_, now}.run(until, least_steps *= 4));
      if (now == until) return;
      span = std::max(now - before, (until - now) / 64);
    }
  }

 private:
  Scheduler& first() const { return *replicats_.front().scheduler; }

  /// Whether even all appliers at once would not slow the Target.
  bool has_room_for_all() const {
    std::size_t most = 0;
    for (const auto& [scheduler, context] : replicats_) most += scheduler->most_appliers(*context->station);
    return !first().contends() && target_->speed(static_cast<double>(most)) == 1;
  }

  /// About how many transactions the Replicats have before them, and a few more.
  std::uint64_t unread() const {
    std::uint64_t count = 0;
    for (const auto& [scheduler, context] : replicats_)
      count += 64 + std::min<std::uint64_t>(context->in->end() - scheduler->cursors()[0], 4096);
    return count;
  }

  /// A try needs a copy of each Replicat to go back to, which must be small beside the work of the batch.
  bool is_worth_trying_apart(double now, double until) const {
    std::uint64_t copied = 0;
    for (const auto& [scheduler, context] : replicats_) copied += scheduler->footprint(*context);
    return target_->contention == 0 && target_->coherency == 0 && until - now > 1e-6 && copied < unread();
  }

  /// Advances each Replicat by itself, to `end` or for as long as the cores are sure to suffice. Gives how far.
  double try_apart(double now, double end) {
    std::vector<std::pair<Scheduler, LogPosition>> saved;
    saved.reserve(replicats_.size());
    ApplierCensus census{now, end, std::min<std::size_t>(unread(), std::size_t{1} << 16U)};
    for (const auto& [scheduler, context] : replicats_) {
      scheduler->stop_contending();
      saved.emplace_back(*scheduler, context->out->mark());
      const ApplierCensus::Start start{scheduler->cursors()[0], scheduler->held(*context), context->out->end()};
      const std::size_t appliers = scheduler->most_appliers(*context->station);
      const bool cuts = scheduler->may_cut();
      scheduler->advance_in_step(*context, end);
      cuts ? census.add_throughout(appliers) : census.add(*context->in, *context->out, start, appliers);
    }
    const double sure_until = census.within_until(target_->cores);
    if (sure_until == infinity) return end;

    for (std::size_t each = 0; each < replicats_.size(); ++each) {
      const auto [scheduler, context] = replicats_[each];
      *scheduler = std::move(saved[each].first);
      context->out->rewind(saved[each].second, *context->pool);
      if (sure_until > now) scheduler->advance_in_step(*context, sure_until);
    }
    return std::max(now, sure_until);
  }

  const Resources* target_;
  std::vector<SharingReplicat> replicats_;
};

}  // namespace lagline::detail
