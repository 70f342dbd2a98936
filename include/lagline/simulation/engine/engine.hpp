#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <lagline/simulation/engine/stations.hpp>
#include <lagline/simulation/observers/conflicts.hpp>
#include <lagline/simulation/observers/heartbeats.hpp>
#include <lagline/simulation/observers/lag_meter.hpp>

namespace lagline::detail {

/// A transaction as the end of a path has committed it.
struct AppliedOnPath {
  std::size_t path;
  Txn txn;
  std::uint64_t position;
};

/// Advances every station, in order of flow, to the same instant, a batch at a time, and shows the observers what each
/// has written. Nothing flows upstream, so it needs no queue of events. Copies share only what never changes.
class Engine {
 public:
  Engine(LayoutData layout, std::uint64_t seed, double threshold, std::optional<std::size_t> most_stored)
      : stations_{first_setup(std::move(layout), seed), most_stored},
        meters_{*setup().layout, threshold},
        heartbeats_{*setup().layout},
        conflicts_{setup()} {}

  double now() const { return now_; }
  /// When statistics were last reset.
  double since() const { return since_; }
  /// When the last fault or change took effect.
  double configured_at() const { return configured_at_; }
  const Setup& setup() const { return stations_.setup(); }
  const LayoutData& layout() const { return *setup().layout; }
  const Wiring& wiring() const { return *setup().wiring; }
  const Stations& stations() const { return stations_; }
  const StationState& state(std::size_t station) const { return stations_[station]; }
  StationContext context(std::size_t station) const { return stations_.context(station, now_); }
  const LagMeters& meters() const { return meters_; }
  const HeartbeatLog& heartbeats() const { return heartbeats_; }
  const ConflictCounter& conflicts() const { return conflicts_; }

  /// The model of a station, if it is of this type.
  template <class Model>
  const Model* model(std::size_t station) const {
    return stations_[station].model.as<Model>();
  }

  /// The memory in use, in transactions of a trail.
  double stored() { return stations_.stored(now_) + static_cast<double>(conflicts_.bytes()) / sizeof(Txn); }

  /// Starts the Sources at `time`, and the other stations if this is the first start. `configure` must follow.
  void start(double time) {
    const bool first = !std::exchange(started_, true);
    now_ = time;
    stations_.change(setup(), time,
                     [=](std::size_t /*station*/, AnyStationModel& model, const StationContext& context) {
                       if (first || context.station->inputs.empty())
                         PushedStream::writer_of(model) = AnyStationModel{make_model(context, time)};
                       return false;
                     });
  }

  /// Goes on under other laws, in a layout of the same shape. Faults and live changes both come this way.
  void configure(std::shared_ptr<const LayoutData> layout, bool new_keys = false) {
    Setup next = setup();
    next.layout = std::move(layout);
    if (new_keys) next.keys = std::make_shared<const KeyDraws>(*next.layout, next.seed);
    if (new_keys) stations_.check_summaries(*next.layout);
    configure(std::move(next));
  }

  /// Goes on in a layout with more timers, or other shared resources. `numbers` is its `renumbering`. `configure` must
  /// follow.
  void reshape(LayoutData layout, const std::vector<std::size_t>& numbers) {
    Setup next = setup();
    next.wiring = std::make_shared<const Wiring>(layout);
    next.layout = std::make_shared<const LayoutData>(std::move(layout));
    for (const Wiring::Turn& turn : wiring().turns) {
      for (const std::size_t station : turn.stations) {
        if (!turn.shared || next.wiring->turn(numbers[station]).shared) continue;
        edit<Server>(station, [now = now_](Server& server, const StationContext& context) {
          server.set_speed(context, now, 1);
        });
      }
    }
    stations_.check_summaries(*next.layout);
    heartbeats_.renumber(numbers, next.layout->stations.size());
    stations_.reshape(std::move(next), now_, numbers);
  }

  /// Calls `act(model, context)` if the station's model is of this type. Its copies do the same when they get here, so
  /// `act` must hold no reference.
  template <class Model>
  void edit(std::size_t station, auto act) {
    if (model<Model>(station) == nullptr) return;
    stations_.change(setup(), now_, [=](std::size_t each, AnyStationModel& model, const StationContext& context) {
      if (each == station) act(*model.as<Model>(), context);
      return false;
    });
  }

  /// Drops what a station holds or has next in its trail, as far as it committed before `before`.
  void skip(std::size_t station, double before) {
    const auto skipping = [=](const std::function<void(const Txn&)>& dropped) {
      return [=](std::size_t each, AnyStationModel& model, const StationContext& context) {
        return each == station && skip_some(model, context, before, dropped);
      };
    };
    const auto count = [&](const Txn& txn) {
      heartbeats_.forget(station, txn);
      stations_[station].dropped += is_user_commit(layout(), txn) ? 1U : 0U;
    };
    stations_.change(setup(), now_, skipping(count), skipping([](const Txn& /*txn*/) {}));
  }

  /// Adds a transaction, which is ready after now, to the stream that station `origin` writes.
  void push(std::size_t origin, const Txn& txn) {
    assert(txn.ready > now_ && "all up to now has been written");
    if (Setup next = setup(); !std::exchange(next.sizes_vary, true)) configure(std::move(next));
    stations_.push(origin, txn);
  }

  void set_threshold(double threshold) { meters_.set_threshold(threshold); }

  /// Counts lag that may never show in an applied transaction.
  void note_lag(std::size_t path, double lag) {
    meters_.note(path, lag, now_);
    meters_.settle();
  }

  /// Advances by one batch, to `until` at most. Adds what is applied to `applied`, if that is given.
  void advance(double until, std::vector<AppliedOnPath>* applied = nullptr) {
    assert(until >= now_ && "time never goes back");
    // Each station starts a batch with a cold cache, which in a large graph is worth a longer batch. But stations that
    // advance together hold all their batches at once.
    const double longest = std::clamp(0x1p17 / static_cast<double>(wiring().largest_turn), 512.0, 4096.0);
    const double batch_txns = std::min(longest, std::max(16 * static_cast<double>(stations_.size()), 2048.0));
    const double end = batch_end(until, batch_txns);
    stations_.begin_batch(end);
    std::uint64_t most = 0;
    for (const Wiring::Turn& turn : wiring().turns) most = std::max(most, take_turn(turn, end, applied));
    stations_.end_batch();
    conflicts_.settle();
    meters_.settle();
    // A draining backlog moves more than the Sources write, so the span also follows what has just moved.
    const double share = batch_txns / static_cast<double>(most + 1);
    if (share < 0.5 || end == now_ + span_) span_ = std::max(shortest_span, (end - now_) * std::min(share, 64.0));
    now_ = end;
  }

  /// The first exception that a user's stage has thrown since the last call.
  std::exception_ptr take_error() { return std::exchange(error_, nullptr); }

  void reset_statistics() {
    for (std::size_t station = 0; station < stations_.size(); ++station) {
      stations_[station].model->reset_statistics(context(station), now_);
      stations_[station].counted_from = stations_[station].out.mark();
      stations_[station].dropped = 0;
    }
    meters_.reset();
    heartbeats_.reset_statistics();
    conflicts_.reset();
    since_ = now_;
  }

 private:
  static constexpr double shortest_span = 1e-3;

  static Setup first_setup(LayoutData layout, std::uint64_t seed) {
    const auto shared = std::make_shared<const LayoutData>(std::move(layout));
    const bool resizes = std::ranges::count(shared->stations, Station::Kind::custom, &Station::kind) > 0;
    return {shared, std::make_shared<const Wiring>(*shared), std::make_shared<const KeyDraws>(*shared, seed), seed,
            resizes};
  }

  void configure(Setup next) {
    stations_.change(std::move(next), now_,
                     [now = now_](std::size_t /*station*/, AnyStationModel& model, const StationContext& context) {
                       model->configure(context, now);
                       return false;
                     });
    for (std::size_t station = 0; station < stations_.size(); ++station) {
      StationState& state = stations_[station];
      state.stopped_since = layout().stations[station].stopped ? std::min(state.stopped_since, now_) : infinity;
      if (state.last_out) state.commit_when_configured = state.last_out->commit;
      state.retain = 0;
      for (const Wiring::Reader reader : wiring().readers[station]) {
        const StageLayout& stage = layout().stages[layout().stations[reader.station].stage];
        if (stage.entry == reader.station) state.retain = std::max(state.retain, stage.intake.retain.count());
      }
    }
    configured_at_ = now_;
    span_ = shortest_span;
  }

  /// No Source, and no station that drains an unstored backlog, writes much more than `txns` by then.
  double batch_end(double until, double txns) const {
    double end = std::min(until, now_ + span_);
    const auto bound_by = [&](std::size_t station) {
      end = std::min(end, stations_[station].model->batch_end(context(station), now_, txns));
    };
    std::ranges::for_each(wiring().origins, bound_by);
    std::ranges::for_each(stations_.far_behind(), bound_by);
    return end > now_ ? end : std::min(until, std::nextafter(now_, infinity));
  }

  /// Gives the most that any of its stations wrote.
  std::uint64_t take_turn(const Wiring::Turn& turn, double until, std::vector<AppliedOnPath>* applied) {
    std::uint64_t most = 0;
    if (turn.shared && now_ >= 0) {
      for (const std::size_t station : turn.stations)
        sharing_.push_back(
            {&static_cast<Server&>(*stations_[station].model), context(station), stations_[station].out.end()});
      advance_together(layout().shared[*turn.shared], sharing_, now_, until);
      for (std::size_t each = 0; each < sharing_.size(); ++each)
        most = std::max(most, observe(turn.stations[each], sharing_[each].first_written, applied));
      sharing_.clear();
    } else {
      for (const std::size_t station : turn.stations) {
        const std::uint64_t first = stations_[station].out.end();
        stations_[station].model->advance(context(station), until);
        most = std::max(most, observe(station, first, applied));
      }
    }
    for (const std::size_t station : turn.spent) stations_.release(station);
    return most;
  }

  /// Shows the observers what a station has written from `first` on, and gives how much that is.
  std::uint64_t observe(std::size_t station, std::uint64_t first, std::vector<AppliedOnPath>* applied) {
    if (layout().stations[station].kind == Station::Kind::custom) observe_behaviour(station);
    const TxnLog& out = stations_[station].out;
    if (first == out.end()) return 0;
    stations_[station].last_out = out[out.end() - 1];
    const bool beats = heartbeats_.in_use() && heartbeats_.observe(layout(), wiring(), station, out, first);
    conflicts_.observe(setup(), station, out, first);
    if (const auto path = wiring().path_at[station]) {
      const auto is_beat = [&](const Txn& txn) { return is_heartbeat(layout(), txn.substream()); };
      const auto never = [](const Txn& /*txn*/) { return false; };
      beats ? meters_.observe(*path, out, first, is_beat) : meters_.observe(*path, out, first, never);
      for (std::uint64_t next = first; applied != nullptr && next < out.end(); ++next)
        applied->push_back({*path, out[next], next});
    }
    return out.end() - first;
  }

  /// A dropped transaction has counted towards lag until it was dropped.
  void observe_behaviour(std::size_t station) {
    auto* stage = stations_[station].model.as<BehaviourStation>();
    if (const std::exception_ptr error = stage->take_error(); !error_) error_ = error;
    const std::vector<Txn> dropped = stage->take_dropped();
    for (const Txn& txn : dropped) stations_[station].dropped += is_user_commit(layout(), txn) ? 1U : 0U;
    for (std::size_t path = 0; path < wiring().routes.size() && !dropped.empty(); ++path) {
      const auto node = wiring().routes[path].find(station);
      for (const Txn& txn : dropped) {
        if (node && wiring().routes[path].reaches_end(layout(), *setup().keys, *node, txn))
          meters_.note(path, txn.ready - txn.commit, txn.ready);
      }
    }
  }

  Stations stations_;
  LagMeters meters_;
  HeartbeatLog heartbeats_;
  ConflictCounter conflicts_;
  std::vector<SharingStation> sharing_;  ///< Empty between turns; kept for its memory.
  std::exception_ptr error_;
  bool started_ = false;
  double now_ = 0;
  double since_ = 0;
  double configured_at_ = 0;
  double span_ = shortest_span;  ///< The longest that the next batch may be.
};

}  // namespace lagline::detail
