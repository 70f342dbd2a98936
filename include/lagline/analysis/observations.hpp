#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lagline/core/quantities.hpp>
#include <lagline/core/text.hpp>

/// What an operator can see of a live pipeline. Give the members that you have and leave the rest out.
namespace lagline {

/// A time on some host's clock. `std::chrono::system_clock::now()` converts to it.
using Instant = std::chrono::time_point<std::chrono::system_clock, Duration>;

/// INFO ALL lists a pump as an Extract, hence `extract_or_pump`. A distribution path counts as a pump.
enum class ProcessRole { unknown, extract_or_pump, extract, pump, replicat };
constexpr auto names(ProcessRole /*role*/) {
  return std::to_array<std::string_view>({"unknown", "extract_or_pump", "extract", "pump", "replicat"});
}

enum class RunState { running, stopped, abended };

/// What SEND STATUS or LAG says that a process is doing.
enum class Activity { processing, at_end, recovering };

/// A place in a trail, or in the redo log.
struct LogPlace {
  std::string trail{};                   ///< The prefix of the trail's files; empty for redo.
  std::optional<std::int64_t> file{};    ///< The sequence number.
  std::optional<std::int64_t> offset{};  ///< The RBA.
  std::optional<Instant> record_time{};  ///< When the source wrote the record there.
  std::optional<Bytes> file_size{};
  bool remote = false;  ///< The trail is on another host than its writer.
};

/// One look at one process.
struct ProcessReading {
  std::optional<Instant> at{};  ///< Without it, the reading counts as the newest and gives no trend.
  std::string process{};
  ProcessRole role = ProcessRole::unknown;
  std::string host{};  ///< Tells apart processes of one name. Times are compared only within a host.
  std::optional<RunState> state{};
  std::optional<Instant> started{};
  std::optional<Duration> checkpoint_lag{};    ///< Lag at Chkpt. Leave it out where it is "unknown".
  std::optional<Duration> since_checkpoint{};  ///< Time Since Chkpt.
  std::optional<Duration> record_lag{};        ///< The LAG command's figure.
  std::optional<Activity> activity{};
  std::optional<LogPlace> checkpoint{};        ///< The read checkpoint, from INFO.
  std::optional<LogPlace> reading{};           ///< Where it reads now, from SEND STATUS.
  std::optional<LogPlace> oldest_open{};       ///< Where an Extract's oldest open transaction began.
  std::vector<LogPlace> writes{};              ///< The end of each trail that it writes.
  std::optional<std::int64_t> open_records{};  ///< Records in a Replicat's current transaction.

  /// How far the process is behind the source. Like every process lag, it includes the lag upstream.
  std::optional<Duration> behind() const {
    return checkpoint_lag ? *checkpoint_lag + since_checkpoint.value_or(Duration{}) : record_lag;
  }
};

/// The gaps between one heartbeat's stamps.
struct HeartbeatHops {
  Duration capture{};                 ///< Until Extract has it.
  std::optional<Duration> routing{};  ///< Until the pump reads it, if there is one.
  Duration delivery{};                ///< Until Replicat reads it. This hop crosses hosts, so it holds any clock skew.
  Duration apply{};

  Duration total() const { return capture + routing.value_or(Duration{}) + delivery + apply; }
};

/// A row of GG_LAG, which has an `age`, or of a heartbeat history, which has none.
struct HeartbeatReading {
  std::optional<Instant> at{};      ///< The time of the query; in a history, of the heartbeat's arrival.
  std::vector<std::string> path{};  ///< The processes that it passed, from Extract to Replicat.
  std::string source{};             ///< The databases at the two ends.
  std::string target{};
  Duration lag{};  ///< Negative only if the clocks differ.
  std::optional<Duration> age{};
  std::optional<HeartbeatHops> hops{};
  bool echoed = false;  ///< From the OUTGOING columns, whose age includes the journey back.

  Duration staleness() const { return lag + (echoed ? Duration{} : age.value_or(Duration{})); }

  /// As in "EORD ==> PORD ==> RORD".
  std::string path_name() const {
    if (path.empty()) return source.empty() || target.empty() ? "the heartbeat path" : source + " ==> " + target;
    return detail::joined(path, " ==> ");
  }
};

/// How much a process has done, from REPORTCOUNT or STATS. This is its load, not its capacity.
struct WorkReading {
  std::optional<Instant> at{};
  std::string process{};
  ProcessRole role = ProcessRole::unknown;
  std::string host{};
  std::optional<Rows> total{};    ///< Operations since it started.
  std::optional<RowRate> rate{};  ///< Its recent rate.
};

/// The time that sessions spent in the target database, working or waiting, over an interval that ends `at`.
struct DatabaseReading {
  std::optional<Instant> at{};
  std::string replicat{};  ///< Whose sessions; empty for the whole database.
  Duration elapsed{};
  Duration database_time{};

  double active_sessions() const { return database_time / elapsed; }
};

/// Readings of every kind, each in the order taken.
struct Observations {
  std::vector<ProcessReading> processes{};
  std::vector<HeartbeatReading> heartbeats{};
  std::vector<WorkReading> work{};
  std::vector<DatabaseReading> database{};

  bool empty() const { return processes.empty() && heartbeats.empty() && work.empty() && database.empty(); }
};

struct LagPoint {
  Instant at{};
  Duration lag{};
};

}  // namespace lagline
