#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <lagline/io/parameters/topology.hpp>
#include <lagline/pipeline/disjoint_sets.hpp>

/// Which processes work on the same database.
namespace lagline::io::detail::prm {

struct SharedDatabase {
  std::string name{};
  std::vector<std::size_t> members{};
};

struct Databases {
  std::vector<SharedDatabase> sources;
  std::vector<SharedDatabase> targets;
};

/// The names that identify a process's database. Copies of a database often keep its catalog's name, so that counts
/// only without a service. An instance may hold several databases, so it counts only if nothing else is known.
inline std::vector<DatabaseName> identifying_names(const Group& group) {
  using enum DatabaseName::Type;
  const bool has_service = std::ranges::count(group.db_names, service, &DatabaseName::type) > 0;
  std::vector<DatabaseName> db_names = group.db_names;
  std::erase_if(db_names, [&](const DatabaseName& db_name) {
    return db_name.type == instance || (has_service && db_name.type == catalog);
  });
  return db_names.empty() ? group.db_names : db_names;
}

inline std::string database_name(const Topology& topology, const std::vector<std::size_t>& members) {
  std::optional<DatabaseName> best;
  for (const std::size_t member : members) {
    for (const DatabaseName& db_name : topology.members[member].db_names) {
      const bool better = !best || std::tie(db_name.type, db_name.name) < std::tie(best->type, best->name);
      if (db_name.showable && db_name.type != DatabaseName::Type::alias && better) best = db_name;
    }
  }
  return best ? best->name : topology.members[members.front()].name + "_db";
}

/// Processes that know a database by the same name share it, and one that names none joins the first that is no
/// handler's. A stand-in has its own.
inline std::vector<SharedDatabase> databases_of(const Topology& topology, Group::Role role, StageNamer& namer) {
  auto sets = lagline::detail::single_sets(topology.members.size());
  std::map<std::string, std::size_t> first_with;
  std::optional<std::size_t> first;
  std::vector<std::size_t> users;
  for (std::size_t index = 0; index < topology.members.size(); ++index) {
    const LinkedGroup& member = topology.members[index];
    if (member.role != role) continue;
    users.push_back(index);
    for (const DatabaseName& db_name : identifying_names(member)) {
      sets.union_set(index, first_with.try_emplace(db_name.name, index).first->second);
      if (!member.has_handler()) first = first.value_or(index);
    }
  }
  std::map<std::size_t, std::size_t> by_root;
  std::vector<SharedDatabase> databases;
  for (const std::size_t index : users) {
    const LinkedGroup& member = topology.members[index];
    const bool joins_first = member.db_names.empty() && !member.is_stand_in();
    if (joins_first) first = first.value_or(index);
    const auto [entry, is_new] = by_root.try_emplace(sets.find_set(joins_first ? *first : index), databases.size());
    (is_new ? databases.emplace_back() : databases[entry->second]).members.push_back(index);
  }
  for (SharedDatabase& database : databases) database.name = namer.take(database_name(topology, database.members));
  return databases;
}

/// Whether a Replicat's login names a host other than its own, which is the one that its trail was sent to.
inline bool applies_remotely(const LinkedGroup& replicat, const Topology& topology) {
  const std::string& host = replicat.database_host;
  if (host.empty() || host == "localhost" || host.starts_with("127.")) return false;
  const std::string own = lower_case(topology.trail(*replicat.input).connection.host);
  return own != host && !own.starts_with(host + '.') && !host.starts_with(own + '.');
}

/// The source that is the same database as `target`, as in active-active, unless it is one that feeds it.
inline const SharedDatabase* site_of(const SharedDatabase& target, const Databases& all, const Topology& topology) {
  for (const SharedDatabase& source : all.sources) {
    bool same = false;
    bool feeds = false;
    for (const std::size_t extract : source.members) {
      for (const std::size_t replicat : target.members) {
        same = same || share_a_login(topology.members[extract], topology.members[replicat]);
        feeds = feeds || topology.members[replicat].origin == extract;
      }
    }
    if (same && !feeds) return &source;
  }
  return nullptr;
}

}  // namespace lagline::io::detail::prm
