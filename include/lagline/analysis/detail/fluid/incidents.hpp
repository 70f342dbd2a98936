#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <lagline/analysis/detail/fluid/pool.hpp>

namespace lagline::detail::fluid {

/// What befalls a station at single instants: checkpoints, restarts and repositioning.
class Incidents {
 public:
  Incidents(const Scenario& scenario, const Layout& layout, std::size_t station, Pool& pool) : pool_{&pool} {
    const StageLayout& stage = layout.stages[pool.station().stage];
    for (const Fault& fault : scenario.faults) {
      if (fault.stage != stage.name) continue;
      const double start = fault.start.count();
      const double end = fault.end.count();
      if (station == stage.entry && fault.reposition != Duration{})
        due_.push_back({end, Kind::reposition, fault.reposition.count()});
      if (pool.station().kind != Station::Kind::capture) continue;
      if (fault.halts()) due_.push_back({end, Kind::restart});
      if (fault.checkpoints == Checkpoints::lost) due_.push_back({start, Kind::loss});
      if (fault.checkpoints == Checkpoints::forced) due_.push_back({start, Kind::checkpoint});
    }
    std::erase_if(due_, [&](const Incident& each) { return each.time < pool.now(); });
    std::ranges::sort(due_, std::greater{}, [](const Incident& each) { return std::pair{each.time, each.kind}; });
    // A forecast that starts late takes the last regular checkpoint to have been written.
    next_checkpoint_ = pool.redo().checkpoint_after(pool.now());
    if (next_checkpoint_ < infinity) {
      pool.redo().checkpoint(std::min(place(), next_checkpoint_ - pool.station().recovery.br_interval.count()));
    }
  }

  double next() const { return std::min(next_checkpoint_, due_.empty() ? infinity : due_.back().time); }
  std::optional<Duration> abended_at() const { return abended_at_; }

  void strike() {
    if (next_checkpoint_ <= pool_->now()) {
      next_checkpoint_ = pool_->redo().checkpoint_after(pool_->now());
      if (!pool_->station().checkpoints_stalled) checkpoint();
    }
    for (; !due_.empty() && due_.back().time <= pool_->now(); due_.pop_back()) {
      switch (due_.back().kind) {
        case Kind::loss:
          pool_->redo().lose_checkpoints();
          break;
        case Kind::checkpoint:
          checkpoint();
          break;
        case Kind::restart:
          restart();
          break;
        case Kind::reposition:
          reposition(due_.back().span);
          break;
      }
    }
  }

 private:
  enum class Kind { loss, restart, reposition, checkpoint };

  struct Incident {
    double time;
    Kind kind;
    double span = 0;
  };

  /// When the redo at a position was written.
  double place_of(double position) const {
    const auto parcel = static_cast<std::size_t>(position);
    if (parcel == pool_->parcels().size()) return pool_->now();
    const Stretch& head = pool_->parcels().head(parcel);
    return std::min(pool_->now(), std::lerp(head.from, head.to, position - std::floor(position)));
  }
  double place() const { return place_of(pool_->furthest()); }

  void checkpoint() {
    if (pool_->station().stopped || pool_->rear() < pool_->furthest()) return;
    pool_->hold_until(pool_->now() + pool_->redo().checkpoint(place()));
  }

  void restart() {
    if (pool_->station().stopped) return;
    const double from = pool_->redo().rereads_from(place());
    if (pool_->now() - from > pool_->station().recovery.archive_retention.count()) {
      abended_at_ = abended_at_.value_or(Duration{pool_->now()});
      pool_->hold_until(infinity);
    }
    pool_->reread_from(pool_->parcels().position_at(from));
  }

  void reposition(double span) {
    const double position = pool_->parcels().position_at(place() + span);
    span > 0 ? pool_->skip_to(position) : pool_->reread_from(position);
  }

  Pool* pool_;
  std::vector<Incident> due_;  ///< The next is last.
  double next_checkpoint_ = infinity;
  std::optional<Duration> abended_at_;
};

}  // namespace lagline::detail::fluid
