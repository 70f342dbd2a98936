#pragma once

#include <string>
#include <vector>

#include <lagline/core/setting.hpp>

namespace lagline {

/// `@RANGE(index, of)`: one share of some tables, by a hash of the key. A transaction goes whole to one range; a batch
/// without keys spreads its rows over all.
struct KeyRange {
  int index = 1;
  int of = 1;
  std::vector<std::string> tables{};
  std::vector<double> weights{};
  std::string columns{};

  Settings settings() {
    constexpr Range counts = Range::between(1, limits::appliers);
    return {{"index", &index, counts, "Which range this is, from 1", "@RANGE"},
            {"of", &of, counts, "How many ranges there are", "@RANGE"},
            {"tables", &tables, {}, "The tables that it divides; all if empty"},
            {"weights", &weights, Range::non_negative(), "Skew: the relative size of each range; even if empty"},
            {"columns", &columns, {}, "What is hashed; ranges fit together only if this is the same", "@RANGE"}};
  }
};

/// What a process reads, and when.
struct Intake {
  Duration backlog{};
  std::vector<std::string> tables{};
  std::vector<std::string> exclude{};
  std::vector<KeyRange> ranges{};
  Duration eofdelay{};
  Duration checkpointsecs = std::chrono::seconds{10};
  Duration retain{};
  Bytes disk = off;

  Settings settings() {
    return {{"backlog", &backlog, Range::time(), "At time 0, this much earlier workload waits before it"},
            {"tables", &tables, {}, "Names or patterns of the tables that it takes; all if empty", "TABLE, MAP"},
            {"exclude", &exclude, {}, "Names or patterns of tables that it leaves", "TABLEEXCLUDE, MAPEXCLUDE"},
            {"ranges", &ranges, {}, "Shares of tables that it takes", "@RANGE"},
            {"eofdelay", &eofdelay, Range::time(), "The period at which it looks for new data", "EOFDELAY"},
            Setting{"checkpointsecs", &checkpointsecs, Range::between(1e-3, limits::seconds),
                    "The period of its checkpoints, which only what an operator sees depends on", "CHECKPOINTSECS"}
                .as_documented(),
            {"retain", &retain, Range::time(), "How far back it can be repositioned", "PURGEOLDEXTRACTS"},
            {"disk", &disk, Range::limit(), "Room for what it has yet to read; results say when that fills"}};
  }
};

/// When what a process has finished reaches its trail: on a full buffer or on either timer, whichever comes first.
struct Outlet {
  Duration flushsecs = off;
  Bytes buffer = off;
  Duration quiet = off;

  Settings settings() {
    constexpr Range timer = Range::time().or_off();
    return {{"flushsecs", &flushsecs, timer, "The longest that output is held", "FLUSHSECS"},
            {"buffer", &buffer, Range::limit(), "Output leaves once this much is held", "TCPFLUSHBYTES"},
            {"quiet", &quiet, timer, "Output leaves after this long with nothing new"}};
  }
};

}  // namespace lagline
