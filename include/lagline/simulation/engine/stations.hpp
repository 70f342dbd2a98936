#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <lagline/core/indirect.hpp>
#include <lagline/simulation/engine/layout_changes.hpp>
#include <lagline/simulation/engine/unstored_backlog.hpp>

namespace lagline::detail {

/// All that the engine keeps for one station.
struct StationState {
  AnyStationModel model{};
  TxnLog out{};
  Indirect<UnstoredBacklog> unstored{};  ///< Its input, while it is too far behind for that to be stored.
  double retain = 0;                     ///< How many seconds of commits the readers of `out` want kept behind them.

  LogPosition counted_from{};  ///< Where `out` stood when statistics were last reset.
  std::uint64_t dropped = 0;   ///< Transactions that it has dropped or skipped since then.
  std::optional<Txn> last_out{};
  double commit_when_configured = -infinity;  ///< That of `last_out`, at the last fault or change.
  double stopped_since = infinity;
};

/// Whether a station's input can be written again, and need not be stored. A timer that lets all go at once would only
/// have to store it at that moment.
inline bool can_replay_input(const Setup& setup, std::size_t reader) {
  using Kind = Station::Kind;
  const Station& station = setup.layout->stations[reader];
  const bool paced =
      station.kind == Kind::delay || station.kind == Kind::defer || (station.serves() && station.kind != Kind::custom);
  return paced && setup.wiring->replay_size[station.inputs.front()] < infinity;
}

/// The stations of a run with their logs. It decides which backlogs are stored and which are written again, and tells
/// the latter of every change.
class Stations {
 public:
  /// A reader may fall `most_stored` transactions behind before its backlog is no longer stored.
  Stations(Setup setup, std::optional<std::size_t> most_stored)
      : setup_{std::move(setup)}, most_stored_{most_stored}, states_(setup_.layout->stations.size()) {
    for (std::size_t station = 0; station < size(); ++station) {
      if (!setup_.wiring->readers[station].empty() && loses_order(station)) states_[station].out.expect_disorder();
    }
    list_readers();
  }

  const Setup& setup() const { return setup_; }
  std::size_t size() const { return states_.size(); }
  StationState& operator[](std::size_t station) { return states_[station]; }
  const StationState& operator[](std::size_t station) const { return states_[station]; }
  /// Those whose backlog is not stored.
  const std::vector<std::size_t>& far_behind() const { return far_behind_; }

  /// A model writes through its context only in calls that are not const. No backlog is counted before time 0.
  StationContext context(std::size_t station, double now) const {
    const StationState& state = states_[station];
    StationContext context = setup_.context(station, const_cast<TxnLog&>(state.out), const_cast<BlockPool&>(pool_));
    const std::vector<std::size_t>& inputs = context.station->inputs;
    if (!inputs.empty()) context.in = state.unstored ? &state.unstored->replay() : &trail_of(station);
    if (!inputs.empty() && now >= 0) context.arrivals = &trail_of(station);
    if (inputs.size() > 1) context.second_in = &states_[inputs.back()].out;
    return context;
  }

  /// The log that a station reads, as its writer has left it.
  const TxnLog& trail_of(std::size_t station) const {
    return states_[setup_.layout->stations[station].inputs.front()].out;
  }
  /// The transactions in its trail that a station has not taken in.
  std::uint64_t unread(std::size_t station) const {
    return trail_of(station).end() - std::min(trail_of(station).end(), cursor(station));
  }

  /// Must come before stations advance to `until`.
  void begin_batch(double until) {
    point_.reached = until;
    for (const std::size_t station : far_behind_) states_[station].unstored->replay().allow(point_, cursor(station));
  }

  /// Frees what no reader needs of a station's output, once all of them have had their turn.
  void release(std::size_t station) {
    StationState& writer = states_[station];
    std::uint64_t needed = writer.out.end();
    for (const auto [reader, input] : setup_.wiring->readers[station]) {
      StationState& state = states_[reader];
      if (!state.unstored) {
        needed = std::min(needed, state.model->cursors()[input]);
        continue;
      }
      state.unstored->summarise(setup_, reader, writer.out, cursor(reader));
      // A reader that is about to catch up needs a stored part of the trail to return to.
      if (unread(reader) <= most_stored(reader) / 2) needed = writer.out.begin();
    }
    const bool all = needed == writer.out.end() && writer.retain == 0 && passes_buffers_on(*setup_.layout);
    all ? writer.out.release_all(pool_) : writer.out.release(needed, writer.retain, pool_);
  }

  /// Stops storing the backlogs that have grown large, and stores again those that have shrunk.
  void end_batch() {
    far_behind_.clear();
    for (const std::size_t station : replayable_) {
      Indirect<UnstoredBacklog>& unstored = states_[station].unstored;
      if (unstored) {
        release_replay(station);
        if (has_caught_up(station)) unstored = {};
      } else if (unread(station) > most_stored(station)) {
        const std::uint64_t segment = std::clamp<std::uint64_t>(most_stored(station), block_size, 64 * block_size);
        unstored = Indirect<UnstoredBacklog>::make(replay_for({station, 0}), setup_, station, trail_of(station),
                                                   cursor(station), segment);
        release_replay(station);
      }
      if (unstored) far_behind_.push_back(station);
    }
  }

  /// Goes on under `setup`, and calls `edit` for each station. `replayed` is what their copies will do, if it differs.
  void change(Setup setup, double now, const EngineChange::Edit& edit, const EngineChange::Edit& replayed = {}) {
    setup_ = std::move(setup);
    record({point_.reached, now, setup_, replayed ? replayed : edit});
    for (std::size_t station = 0; station < size(); ++station) {
      while (edit(station, states_[station].model, context(station, now))) release_replay(station);
      release_replay(station);
    }
  }

  /// Goes on in a layout that has more timers, or shares other resources. Each new timer carries on the log that feeds
  /// it, so its readers keep their positions.
  void reshape(Setup setup, double now, const std::vector<std::size_t>& numbers) {
    std::vector<StationState> states(setup.layout->stations.size());
    for (std::size_t station = 0; station < size(); ++station) states[numbers[station]] = std::move(states_[station]);
    states_ = std::move(states);
    for (std::size_t& station : far_behind_) station = numbers[station];
    setup_ = std::move(setup);
    record({point_.reached, now, setup_, {}, numbers});
    for (std::size_t station = 0; station < size(); ++station) {
      if (std::ranges::binary_search(numbers, station)) continue;
      StationState& timer = states_[station];
      timer.out = trail_of(station);
      timer.retain = states_[setup_.layout->stations[station].inputs.front()].retain;
      timer.counted_from = timer.out.mark();
      timer.model = AnyStationModel{make_model(context(station, now), now)};
      timer.model->start_at(timer.out.mark());
    }
    list_readers();
  }

  /// Forgets the summaries of unstored backlogs if `next` sends transactions other ways.
  void check_summaries(const LayoutData& next) {
    if (far_behind_.empty() || same_ranges(*setup_.layout, next)) return;
    for (const std::size_t station : far_behind_) states_[station].unstored->forget_summary();
  }

  /// Adds a transaction to the stream that `origin` writes.
  void push(std::size_t origin, const Txn& txn) {
    PushedStream::push(states_[origin].model, txn);
    for (const std::size_t station : far_behind_) states_[station].unstored->replay().push(txn);
  }

  /// The memory in use, in transactions of a trail. One inside a station takes as much as three.
  double stored(double now) {
    std::uint64_t txns = 0;
    std::uint64_t changes = 0;
    for (std::size_t station = 0; station < size(); ++station) {
      StationState& state = states_[station];
      txns += state.out.end() - state.out.begin() + 3 * state.model->stored(context(station, now));
      if (!state.unstored) continue;
      txns += state.unstored->replay().stored();
      changes = std::max<std::uint64_t>(changes, state.unstored->replay().changes_ahead());
    }
    constexpr std::uint64_t txns_in_a_laid_out_station = 32;
    return static_cast<double>(txns + changes * size() * txns_in_a_laid_out_station);
  }

 private:
  std::uint64_t cursor(std::size_t station) const { return states_[station].model->cursors()[0]; }

  bool loses_order(std::size_t station) const {
    const Station& own = setup_.layout->stations[station];
    const auto disordered = [&](std::size_t input) { return !states_[input].out.in_commit_order(); };
    return own.kind == Station::Kind::scheduler || own.kind == Station::Kind::custom ||
           (own.kind == Station::Kind::merge && !PathRoutes::is_in_source(*setup_.layout, station)) ||
           std::ranges::any_of(own.inputs, disordered);
  }

  void list_readers() {
    replayable_.clear();
    for (std::size_t station = 0; station < size(); ++station) {
      if (can_replay_input(setup_, station)) replayable_.push_back(station);
    }
  }

  /// By default the readers share 32 MB, but a backlog is stored for as long as it is smaller than its replay would be.
  std::uint64_t most_stored(std::size_t reader) const {
    if (most_stored_) return *most_stored_;
    const double copies = setup_.wiring->replay_size[setup_.layout->stations[reader].inputs.front()];
    const double share = 0x1p20 / std::max(4.0, static_cast<double>(replayable_.size()));
    return static_cast<std::uint64_t>(std::clamp(copies * 2048, share, 1e18));
  }

  bool has_caught_up(std::size_t station) const {
    return states_[station].unstored->replay().begin() >= trail_of(station).begin() &&
           cursor(station) <= trail_of(station).end() && unread(station) <= most_stored(station) / 2;
  }

  /// Also writes the block at the cursor, so that reading figures, which is const, never has to.
  void release_replay(std::size_t station) {
    if (!states_[station].unstored) return;
    ReplayedLog& replay = states_[station].unstored->replay();
    replay.find(cursor(station));
    replay.release(cursor(station), states_[setup_.layout->stations[station].inputs.front()].retain);
  }

  /// A copy of a reader's input, and of all that it takes to write the rest of it.
  ReplayedLog replay_for(Wiring::Reader reader) const {
    if (const auto& unstored = states_[reader.station].unstored) return unstored->replay();
    const std::size_t writer = setup_.layout->stations[reader.station].inputs[reader.input];
    std::vector<ReplayedLog::Copy> copies;
    for (const std::size_t member : setup_.wiring->turn(writer).stations) {
      const StationState& state = states_[member];
      copies.push_back({member, state.model, {}, member == writer ? TxnLog{} : state.out});
      for (std::size_t input = 0; input < setup_.layout->stations[member].inputs.size(); ++input)
        copies.back().inputs.emplace_back(replay_for({member, input})).release(state.model->cursors()[input]);
    }
    return {states_[writer].out, writer, reader, std::move(copies), setup_, point_};
  }

  void record(EngineChange change) {
    const auto shared = std::make_shared<const EngineChange>(std::move(change));
    for (const std::size_t station : far_behind_) states_[station].unstored->replay().record(shared);
    point_ = {.changes = point_.changes + 1};
  }

  Setup setup_;
  std::optional<std::size_t> most_stored_;
  std::vector<StationState> states_;
  std::vector<std::size_t> replayable_;
  std::vector<std::size_t> far_behind_;
  RunPoint point_;
  BlockPool pool_;
};

}  // namespace lagline::detail
