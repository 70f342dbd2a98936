#pragma once

#include <string>
#include <vector>

#include <lagline/core/random.hpp>
#include <lagline/io/text/format.hpp>

/// Inputs of any size, as text.
namespace lagline::bench {

inline const std::string tandem_file = "benchmarks/scenarios/tandem.toml";
inline const std::string hot_keys_file = "benchmarks/scenarios/hot_keys.toml";

inline std::string example(const std::string& name) { return "examples/scenarios/" + name + ".toml"; }

inline std::string trace_csv(int lines) {
  RandomBits bits{1};
  std::string text = "commit_s,rows,table,key\n";
  double time = 0;
  for (int line = 0; line < lines; ++line) {
    time += 0.01 * detail::unit_interval(bits());
    const bool keyed = bits() % 5 == 0;
    text +=
        fmt::format("{:.4f},{},t{},{}\n", time, 1 + bits() % 9, bits() % 8, keyed ? std::to_string(bits() % 999) : "");
  }
  return text;
}

/// A year's months are taken as 28 days each, which leaves gaps and keeps every date valid.
inline std::string heartbeat_csv(int lines) {
  std::string text =
      "INCOMING_EXTRACT,INCOMING_ROUTING_PATH,INCOMING_REPLICAT,INCOMING_HEARTBEAT_TS,INCOMING_EXTRACT_TS,"
      "INCOMING_ROUTING_TS,INCOMING_REPLICAT_TS,HEARTBEAT_RECEIVED_TS\n";
  for (int line = 0; line < lines; ++line) {
    const int days = line / 1440;
    text += "EXT,PMP,REP";
    for (const int second : {0, 1, 2, 4, 5 + line % 7}) {
      text += fmt::format(",{}-{:02}-{:02} {:02}:{:02}:{:02}.250000", 2020 + days / 336, 1 + days / 28 % 12,
                          1 + days % 28, line / 60 % 24, line % 60, second);
    }
    text += '\n';
  }
  return text;
}

inline std::string parameter_file(bool replicat, int tables) {
  std::string text = replicat ? "REPLICAT rep\nAPPLY_PARALLELISM 8\n" : "EXTRACT ext\nEXTTRAIL ./dirdat/aa\n";
  for (int table = 0; table < tables; ++table) {
    text += replicat ? fmt::format("MAP app.t{0}, TARGET app.t{0};\n", table) : fmt::format("TABLE app.t{};\n", table);
  }
  return text;
}

/// The tandem model with more pumps, so that it has `stages` in all.
inline std::string chain_toml(int stages, double horizon) {
  std::string text =
      fmt::format("horizon = '{} s'\n[source.src]\nstreams = [{{ rate = '200 txn/s', rows = 5 }}]\n", horizon);
  text += "[extract.s0]\nfrom = 'src'\ncapture = '1800 rows/s'\n";
  for (int pump = 1; pump <= stages - 4; ++pump) {
    text += fmt::format("[pump.s{}]\nfrom = 's{}'\nread = '{} rows/s'\n", pump, pump - 1, 1500 + pump * 37 % 1500);
  }
  return text +
         fmt::format("[replicat.rep]\nfrom = 's{}'\napply = '400 rows/s'\n[target.dr]\nfrom = 'rep'\n", stages - 4);
}

/// A day of Sources that each have a path of their own into one Target.
inline std::string hub_toml(int sources) {
  std::string text = "horizon = '24 h'\n";
  std::string replicats;
  for (int each = 0; each < sources; ++each) {
    text += fmt::format(
        "[source.s{0}]\nstreams = [{{ rate = '{1} txn/s', rows = 5 }}]\n[extract.e{0}]\nfrom = 's{0}'\n"
        "capture = '1800 rows/s'\n[replicat.r{0}]\nfrom = 'e{0}'\napply = '400 rows/s'\n",
        each, 50 + each * 37 % 100);
    replicats += fmt::format("'r{}', ", each);
  }
  return text + "[target.hub]\nfrom = [" + replicats + "]\n";
}

/// Two days of shops with daily cycles, varied sizes, Zipf keys, groups, timers and heartbeats. They share a Target
/// with too few cores for their busiest hours, and the Replicat r1 is nine hours behind.
inline std::string shops_toml(int shops) {
  std::string text = "horizon = '2 d'\n";
  std::string replicats;
  for (int each = 0; each < shops; ++each) {
    const std::string daily = fmt::format("daily = {{ swing = 0.6, peak_at = '{} h' }}", 10 + each % 8);
    const int rate = 3 + each * 37 % 23;
    text += fmt::format(R"([source.s{0}]
heartbeat = '60 s'
streams = [
  {{ table = 'sale', rate = '{1} txn/s', rows = 6, rows_scv = 1.5, {3} }},
  {{ table = 'stock', rate = '{2} txn/s', rows = 2, keys = {{ count = 20000, pick = 'zipf', skew = 0.9 }}, {3} }},
]
[extract.e{0}]
from = 's{0}'
capture = '8000 rows/s'
eofdelay = '1 s'
[distribution.d{0}]
from = 'e{0}'
bandwidth = '2 Mbit/s'
latency = '{4} ms'
flushsecs = '1 s'
[replicat.r{0}]
from = 'd{0}'
mode = 'classic'
grouptransops = 1000
commit_cost = '2 ms'
apply = '{5} rows/s'
backlog = '{6} h'
)",
                        each, rate, rate / 3, daily, 10 + each * 7 % 80, 500 + each * 53 % 400, each == 1 ? 9 : 0);
    replicats += fmt::format("'r{}', ", each);
  }
  return text + fmt::format("[target.hub]\nfrom = [{}]\ncores = {}\n", replicats, shops / 6);
}

/// A parameter file for each of `replicats` that take ten tables each, and then one for their Extract.
inline std::vector<std::string> estate_parameters(int replicats) {
  std::vector<std::string> files;
  std::string extract = "EXTRACT EXT\nEXTTRAIL ./dirdat/aa\n";
  for (int each = 0; each < replicats; ++each) {
    std::string& file = files.emplace_back(fmt::format("REPLICAT R{}\nAPPLY_PARALLELISM 4\n", each));
    for (int table = 0; table < 10; ++table) {
      file += fmt::format("MAP S{0}.T{1}, TARGET S{0}.T{1};\n", each, table);
      extract += fmt::format("TABLE S{}.T{};\n", each, table);
    }
  }
  files.push_back(extract);
  return files;
}

/// INFO ALL and each Replicat's STATS for those processes, at a minute past three. R1 is 11 h behind and losing ground.
inline std::string estate_paste(int replicats, int minute) {
  std::string info = fmt::format(
      "GGSCI (gg) 1> shell date\nTue Mar 11 03:{:02}:00 UTC 2025\n\nGGSCI (gg) 2> info all\n\n"
      "Program     Status      Group       Lag at Chkpt  Time Since Chkpt\n\n"
      "EXTRACT     RUNNING     EXT         00:00:03      00:00:04\n",
      minute);
  std::string stats;
  for (int each = 0; each < replicats; ++each) {
    info += fmt::format("REPLICAT    RUNNING     R{:<10} {:02}:{:02}:04      00:00:02\n", each, each == 1 ? 11 : 0,
                        each == 1 ? minute / 5 : 0);
    stats += fmt::format(
        "\nGGSCI (gg) 3> stats replicat R{0}, total\n\nSending STATS request to REPLICAT R{0} ...\n\n"
        "Start of Statistics at 2025-03-11 03:{1:02}:00.\n\n",
        each, minute);
    for (int table = 0; table < 10; ++table) {
      stats += fmt::format(
          "Replicating from S{0}.T{1} to S{0}.T{1}:\n\n*** Total statistics since 2025-02-09 03:00:00 ***\n"
          "\tTotal inserts   {2}.00\n\tTotal operations   {2}.00\n\n",
          each, table, (1 + (each + 7 * table) % 29) * (2'592'000 + 60 * minute));
    }
    stats += "End of Statistics.\n";
  }
  return info + stats;
}

}  // namespace lagline::bench
