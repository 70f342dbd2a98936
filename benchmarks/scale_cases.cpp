// Each question at production size: on hundreds of processes, on incidents, and on very many tables.
#include <filesystem>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <lagline/analysis.hpp>
#include <lagline/io/incident.hpp>
#include <lagline/io/monitoring.hpp>
#include <lagline/io/report.hpp>
#include <lagline/io/report/html.hpp>
#include <lagline/io/scenario_toml.hpp>
#include <lagline/pipeline/dot.hpp>

#include "harness.hpp"
#include "inputs.hpp"

namespace lagline::bench {
namespace {

void scale_command(const std::string& name, std::vector<std::string> words, const std::string& against = "",
                   double units = 1) {
  words.insert(words.begin(), built("lagline"));
  add({"scale/" + name, units > 1 ? "table" : "run", against, [=] { return timed_program(words, units); }});
}

/// One Extract whose tables are dealt out to Replicats, ten to each.
std::string fan_out_toml(int tables) {
  std::string text = "horizon = '1 h'\n[source.src]\nstreams = [\n";
  for (int table = 0; table < tables; ++table)
    text += fmt::format("{{ table = 's{}.t{}', rate = '{} txn/s', rows = 5 }},\n", table / 10, table, 1 + table % 7);
  text += "]\n[extract.ext]\nfrom = 'src'\ncapture = '1e6 rows/s'\n";
  std::string replicats;
  for (int each = 0; each < tables / 10; ++each) {
    text += fmt::format("[replicat.r{0}]\nfrom = 'ext'\napply = '400 rows/s'\ntables = ['s{0}.*']\n", each);
    replicats += fmt::format("'r{}', ", each);
  }
  return text + "[target.db]\nfrom = [" + replicats + "]\n";
}

/// A week in which one Replicat stops for ten hours. Each table has its own size and daily cycle.
std::string week_toml(int tables) {
  std::string text = "horizon = '7 d'\n[source.src]\nstreams = [\n";
  for (int table = 0; table < tables; ++table) {
    text += fmt::format(
        "{{ table = 't{}', rate = '0.{} txn/s', rows = {}, daily = {{ swing = 0.{}, peak_at = '{} s' }} }},\n", table,
        1 + table % 7, 1 + table % 19, table % 10, 17 * table);
  }
  return text +
         "]\n[extract.ext]\nfrom = 'src'\ncapture = '1e5 rows/s'\n[replicat.rep]\nfrom = 'ext'\nappliers = 8\n"
         "apply = '4000 rows/s'\n[target.db]\nfrom = 'rep'\n[[fault]]\nstage = 'rep'\nstop = true\nstart = '10 h'\nend "
         "= '20 h'\n";
}

/// Times one question by the command, with `files` after its first word, and from C++. Both read the files.
void both_ways(const std::string& name, std::vector<std::string> words, const std::vector<std::string>& files,
               const auto& ask) {
  add({"scale/" + name + ", from C++", "run", "",
       [ask, paths = std::vector<std::filesystem::path>{files.begin(), files.end()}] {
         return timed([&] {
           benchmark::DoNotOptimize(ask(paths));
           return 1.0;
         });
       }});
  words.insert(words.begin() + 1, files.begin(), files.end());
  scale_command(name, words, "scale/" + name + ", from C++");
}

void add_shop_questions() {
  using namespace literals;
  const std::string file = scratch_file("shops.toml", shops_toml(300));
  const auto question = [&](const std::string& name, const std::vector<std::string>& words, const auto& ask) {
    both_ways(name + ", 300 shops", words, {file},
              [ask](const auto& paths) { return ask(io::load_scenario(paths.front())); });
  };
  const std::string values = "replicat.r1.apply=500rows/s..2000rows/s:500rows/s";
  question("graph", {"graph"}, [](const Scenario& shops) { return to_dot(shops.graph); });
  question("estimate", {"estimate"}, [](const Scenario& shops) { return estimate(shops); });
  question("forecast", {"forecast"}, [](const Scenario& shops) { return forecast(shops); });
  question("advise", {"advise"}, [](const Scenario& shops) { return advise(shops); });
  question("size", {"size"}, [](const Scenario& shops) { return headroom(shops); });
  question("size --outage", {"size", "--outage", "r2", "--deadline", "1d"},
           [](const Scenario& shops) { return longest_outage(shops, "r2", 24h); });
  question("sweep", {"sweep", "--vary", values}, [=](const Scenario& shops) { return sweep(shops, {vary(values)}); });
  question("replicate 30 s", {"replicate", "--set", "horizon=30s", "--set", "replicat.r1.backlog=0s"},
           [](const Scenario& shops) { return replicate(with(shops, {"horizon=30s", "replicat.r1.backlog=0s"})); });
  question("report", {"report"}, [](const Scenario& shops) { return io::to_html(io::report_of(shops)); });
}

void add_estate_questions() {
  constexpr int replicats = 200;
  std::vector<std::string> parameters;
  for (const std::string& text : estate_parameters(replicats))
    parameters.push_back(scratch_file(fmt::format("estate{}.prm", parameters.size()), text));
  const std::vector<std::string> pastes{scratch_file("0300.txt", estate_paste(replicats, 0)),
                                        scratch_file("0310.txt", estate_paste(replicats, 10))};
  const auto with_pastes = [&](std::vector<std::string> files) {
    files.insert(files.end(), pastes.begin(), pastes.end());
    return files;
  };
  const Scenario imported =
      io::import_parameters(std::vector<std::filesystem::path>{parameters.begin(), parameters.end()}).scenario;
  both_ways("import, 200 Replicats", {"import"}, parameters,
            [](const auto& paths) { return io::import_parameters(paths); });
  both_ways("diagnose, 200 Replicats", {"diagnose"}, pastes,
            [](const auto& paths) { return diagnose(io::read_monitoring(paths).observations); });
  both_ways("calibrate, 200 Replicats", {"calibrate"},
            with_pastes({scratch_file("estate.toml", io::to_toml(imported))}), [](const auto& paths) {
              const io::IncidentFiles files = io::read_incident(paths);
              return calibrate(*files.model, files.measurements);
            });
  both_ways("advise, the files of 200 Replicats", {"advise"}, with_pastes(parameters), [](const auto& paths) {
    const io::IncidentFiles files = io::read_incident(paths);
    return advise(files.measurements, *files.model);
  });
}

}  // namespace

void add_scale_cases() {
  add_shop_questions();
  add_estate_questions();
  struct Incident {
    std::string name;
    std::string replicat;
    std::string objective;
  };
  for (const auto& [name, replicat, objective] : std::vector<Incident>{{"five_hour_outage", "r0", "6h"},
                                                                       {"fourteen_hours_behind", "rep", "15h"},
                                                                       {"initial_load", "rep", "49h"},
                                                                       {"logs_gone", "rep", "97h"},
                                                                       {"trail_disk", "rep", "1min"}}) {
    const std::string file = "tests/data/what_if/" + name + ".toml";
    const std::string appliers = "replicat." + replicat + ".appliers";
    scale_command("advise " + name, {"advise", file});
    scale_command("report " + name, {"report", file});
    scale_command("size --smallest " + name, {"size", file, "--smallest", appliers, "--objective", objective});
    scale_command("size --outage " + name, {"size", file, "--outage", replicat, "--deadline", "10d"});
    scale_command("sweep " + name, {"sweep", file, "--vary", appliers + "=4..40:4"});
  }
  for (const int tables : {500, 5000}) {
    scale_command(fmt::format("size, {} tables", tables),
                  {"size", scratch_file(fmt::format("fan{}.toml", tables), fan_out_toml(tables))},
                  tables == 500 ? "" : "scale/size, 500 tables", tables);
  }
  const std::string wide = scratch_file("wide.toml", fan_out_toml(5000));
  scale_command("simulate --to 1s, 5000 tables", {"simulate", wide, "--to", "1s"});
  scale_command("advise, 5000 tables", {"advise", wide, "--set", "replicat.r7.backlog=14h"});
  scale_command("report, 5000 tables", {"report", wide, "--set", "replicat.r7.backlog=14h"});
  scale_command("forecast, a week of 5000 tables", {"forecast", scratch_file("week.toml", week_toml(5000))});
  const std::string files = "tests/data/incident/";
  scale_command("advise, an incident's files", {"advise", files + "eord.prm", files + "pord.prm", files + "rord.prm",
                                                files + "0300.txt", files + "0310.txt"});
}

}  // namespace lagline::bench
