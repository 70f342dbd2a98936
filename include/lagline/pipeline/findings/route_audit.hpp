#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <lagline/pipeline/finding.hpp>
#include <lagline/pipeline/layout/data.hpp>
#include <lagline/pipeline/layout/filters.hpp>

namespace lagline::detail {

/// One way by which rows of one part reach a Target.
struct Delivery {
  const ApplyPath* path;
  const Substream* substream;
  double routes;

  bool carries(std::uint64_t key) const {
    return std::ranges::all_of(substream->range_tests, [&](const RangeTest& cut) { return cut.admits(key); });
  }
};

class RouteAudit {
 public:
  explicit RouteAudit(const LayoutData& layout) : layout_{&layout} {
    for (const ApplyPath& path : layout.paths) {
      for (const Inflow& inflow : leaving(layout, layout.stations[path.station])) {
        const Substream& substream = layout.substreams[inflow.substream];
        for (std::size_t part = 0; part < substream.part_rows.size(); ++part) {
          if (substream.part_rows[part] == 0) continue;
          const Origin& origin = layout.origins[substream.origin];
          deliveries_[&origin.parts[part]].push_back({&path, &substream, inflow.routes});
          by_table_[{origin.source, origin.parts[part].table}] = &origin.parts[part];
        }
      }
    }
  }

  void check(const Origin& origin, std::vector<Finding>& found) {
    for (const Part& part : origin.parts) {
      check_coverage(origin, part, found);
      const auto parent = by_table_.find({origin.source, part.references});
      if (parent != by_table_.end()) check_together(part, *parent->second, found);
    }
  }

 private:
  /// What becomes of a sample of keys.
  struct Coverage {
    std::uint64_t sampled = 0;
    double lost = 0;
    std::map<std::size_t, double> doubled{};  ///< By Target: the keys that arrive more than once.
  };
  using Signature =
      std::vector<std::tuple<std::size_t, double, std::vector<std::tuple<std::uint64_t, double, double, bool>>>>;

  /// Ranges are hashes, so a sample of keys stands for all.
  static std::uint64_t samples(const std::vector<Delivery>& ways) {
    return std::ranges::all_of(ways, [](const Delivery& way) { return way.substream->range_tests.empty(); }) ? 1
                                                                                                             : 20'000;
  }

  static std::string share_of(const Part& part, double keys, std::uint64_t sampled) {
    const double percent = std::max(1.0, std::round(100 * keys / static_cast<double>(sampled)));
    const bool all = keys == static_cast<double>(sampled);
    return join({all ? "all" : "about " + exact_digits(percent) + "% of the", " rows of '", part.table, "'"});
  }

  /// Equal for lists of ways that carry the same keys as often to the same Targets.
  static Signature signature_of(const std::vector<Delivery>& ways) {
    Signature all;
    for (const Delivery& way : ways) {
      auto& cuts = std::get<2>(all.emplace_back(way.path->target, way.routes, 0));
      for (const RangeTest& cut : way.substream->range_tests)
        cuts.emplace_back(cut.columns, cut.low, cut.high, cut.inside);
    }
    return all;
  }

  /// Thousands of tables may take the same ranges, so their keys are sampled once.
  const Coverage& coverage_of(const std::vector<Delivery>& ways) {
    const auto [entry, is_new] = coverages_.try_emplace(signature_of(ways));
    Coverage& coverage = entry->second;
    if (!is_new) return coverage;
    coverage.sampled = samples(ways);
    std::map<std::size_t, double> routes;
    for (std::uint64_t key = 0; key < coverage.sampled; ++key) {
      for (auto& each : routes) each.second = 0;
      bool arrives = false;
      for (const Delivery& way : ways) {
        if (!way.carries(key)) continue;
        arrives = true;
        routes[way.path->target] += way.routes;
      }
      coverage.lost += arrives ? 0 : 1;
      for (const auto& [target, count] : routes) coverage.doubled[target] += count > 1 ? 1 : 0;
    }
    return coverage;
  }

  void check_coverage(const Origin& origin, const Part& part, std::vector<Finding>& found) {
    const auto& [sampled, lost, doubled] = coverage_of(deliveries_[&part]);
    if (lost > 0)
      add(found, Finding::Kind::never_applied, origin.source, share_of(part, lost, sampled) + " reach no Target");
    for (const auto& [target, keys] : doubled) {
      if (keys == 0) continue;
      add(found, Finding::Kind::applied_twice, target,
          share_of(part, keys, sampled) + " arrive by more than one route, and are applied each time");
    }
  }

  void check_together(const Part& child, const Part& parent, std::vector<Finding>& found) {
    for (const Delivery& one : deliveries_[&child]) {
      for (const Delivery& other : deliveries_[&parent]) {
        if (one.path == other.path || one.path->target != other.path->target) continue;
        const auto& doubled = coverage_of({{one.path, one.substream, 1}, {other.path, other.substream, 1}}).doubled;
        if (doubled.empty() || doubled.begin()->second == 0) continue;
        return add(found, Finding::Kind::routed_apart, one.path->target,
                   join({"'", child.table, "' references '", parent.table, "', but ", name(one.path->replicat), " and ",
                         name(other.path->replicat), " apply them apart, so a child can arrive before its parent"}));
      }
    }
  }

  const std::string& name(std::size_t stage) const { return layout_->stages[stage].name; }

  void add(std::vector<Finding>& found, Finding::Kind kind, std::size_t stage, const std::string& message) {
    if (said_.emplace(stage, message).second) found.push_back({kind, name(stage), message});
  }

  const LayoutData* layout_;
  std::map<const Part*, std::vector<Delivery>> deliveries_;
  std::map<std::pair<std::size_t, std::string>, const Part*> by_table_;
  std::set<std::pair<std::size_t, std::string>> said_;
  std::map<Signature, Coverage> coverages_;
};

}  // namespace lagline::detail
