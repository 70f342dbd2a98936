#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/core/setting.hpp>

namespace lagline {

/// What befalls an Extract's bounded-recovery checkpoints.
enum class Checkpoints {
  normal,
  stalled,  ///< None is written from `start` to `end`, and nothing says so.
  lost,     ///< At `start` the files are gone, so a restart falls back to standard recovery.
  forced    ///< One is written at `start`.
};
constexpr auto names(Checkpoints /*event*/) {
  return std::to_array<std::string_view>({"normal", "stalled", "lost", "forced"});
}

/// Something that holds at one stage over [`start`, `end`). Work in progress keeps its progress.
struct Fault {
  std::string stage{};
  std::optional<Throughput> capacity{};
  std::string table{};
  std::optional<double> cost{};
  std::optional<bool> stop{};
  std::optional<bool> crash{};
  std::optional<bool> corrupt{};
  Duration reposition{};
  Checkpoints checkpoints = Checkpoints::normal;
  Duration start{};
  Duration end = off;

  bool halts() const { return stop == true || crash == true || corrupt == true; }
  bool covers(Duration time) const { return start <= time && time < end; }

  Settings settings() {
    return {{"stage", &stage, {}, "The stage that it strikes"},
            {"start", &start, Range::time(), "When it begins"},
            {"end", &end, Range::time().or_off(), "When it is over"},
            {"capacity", &capacity, Range::non_negative(), "Replaces the stage's rate; a Replicat's, each applier's"},
            {"cost", &cost, Range::between(1e-9, 1e9), "Multiplies the work for the rows of `table` at a Target"},
            {"table", &table, {}, "A name or a pattern; all tables if empty"},
            {"stop", &stop, {}, "Stops a process, or takes a Target down, until `end`"},
            {"crash", &crash, {}, "As `stop`, but a sequence that is being advanced is left NOCACHE"},
            {"corrupt", &corrupt, {}, "A corrupt record stops its reader, until it is repositioned at `end`"},
            {"reposition", &reposition, Range::between(-limits::seconds, limits::seconds),
             "Commits that it then skips, as a span of time; if negative, that it replays", "ALTER"},
            {"checkpoints", &checkpoints, {}, "What befalls an Extract's bounded-recovery checkpoints", "BR"}};
  }
};

/// A stage works at `capacity`: `Throttle{"wan", 600_rows_per_s, 300s, 900s}`.
struct Throttle {
  std::string stage;
  Throughput capacity{};
  Duration start{};
  Duration end = off;

  operator Fault() const { return {.stage = stage, .capacity = capacity, .start = start, .end = end}; }
};

/// Rows of one table cost a Target `cost` times as much.
struct SlowTable {
  std::string target;
  std::string table;
  double cost = detail::unset;
  Duration start{};
  Duration end = off;

  operator Fault() const { return {.stage = target, .table = table, .cost = cost, .start = start, .end = end}; }
};

/// A process stops, and restarts at `end`.
struct Stop {
  std::string stage;
  Duration start{};
  Duration end = off;

  operator Fault() const { return {.stage = stage, .stop = true, .start = start, .end = end}; }
};

/// What the faults that hold at one instant do to one stage.
struct Condition {
  std::vector<Throughput> capacities{};                 ///< The lowest holds.
  std::vector<std::pair<std::string, double>> costs{};  ///< By table pattern; they multiply.
  bool stopped = false;
  bool checkpoints_stalled = false;

  void add(const Fault& fault) {
    if (fault.capacity) capacities.push_back(*fault.capacity);
    if (fault.cost) costs.emplace_back(fault.table.empty() ? "*" : fault.table, *fault.cost);
    stopped = stopped || fault.halts();
    checkpoints_stalled = checkpoints_stalled || fault.checkpoints == Checkpoints::stalled;
  }
};

}  // namespace lagline
