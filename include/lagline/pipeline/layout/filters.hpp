#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/pipeline/layout/data.hpp>

/// What filters and merges do to substreams.
namespace lagline::detail {

/// Numbers a substream, once its rows are summed. One without rows is dropped.
inline std::uint32_t add_substream(LayoutData& layout, Substream substream) {
  const Origin& origin = layout.origins[substream.origin];
  double bytes = 0;
  substream.rows = 0;
  for (std::size_t part = 0; part < origin.parts.size(); ++part) {
    substream.rows += substream.part_rows[part];
    bytes += substream.part_rows[part] * substream.row_bytes_of(origin, part);
  }
  if (substream.rows == 0) return FilterRoute::dropped;
  if (layout.substreams.size() == limits::substreams) {
    fail({},
         {"filters divide the workload into more than ", std::to_string(limits::substreams), " kinds; merge streams"});
  }
  substream.row_bytes = bytes / substream.rows;
  layout.substreams.push_back(std::move(substream));
  return static_cast<std::uint32_t>(layout.substreams.size() - 1);
}

/// Which tables a process takes. An import lists thousands by name, so names are looked up and only patterns are tried.
class TableSelection {
 public:
  /// `intake` must outlive it.
  explicit TableSelection(const Intake& intake) : taken_{intake.tables}, excluded_{intake.exclude} {}

  bool takes_all() const { return taken_.empty() && excluded_.empty(); }
  bool takes(std::string_view table) const { return (taken_.empty() || taken_.has(table)) && !excluded_.has(table); }

 private:
  struct List {
    std::vector<std::string_view> names;
    std::vector<std::string_view> patterns;

    explicit List(std::span<const std::string> entries) {
      for (const std::string& entry : entries)
        (entry.find_first_of("*?") == std::string::npos ? names : patterns).emplace_back(entry);
      std::ranges::sort(names);
    }
    bool empty() const { return names.empty() && patterns.empty(); }
    bool has(std::string_view table) const {
      return std::ranges::binary_search(names, table) ||
             std::ranges::any_of(patterns, [&](std::string_view pattern) { return matches(pattern, table); });
    }
  };

  List taken_;
  List excluded_;
};

/// What a process keeps of a substream. `before_reading`, it cannot yet tell what will roll back.
inline FilterRoute route_by_table(LayoutData& layout, std::uint32_t substream, const TableSelection& tables,
                                  bool before_reading) {
  const Origin& origin = layout.origin_of(substream);
  if (before_reading ? origin.unwanted : !origin.replicated) return {};
  if (origin.kind == Origin::Kind::heartbeat || tables.takes_all()) {
    return {.passing = substream};
  }
  const auto left = [&](const Part& part) { return !tables.takes(part.table); };
  if (std::ranges::none_of(origin.parts, left)) return {.passing = substream};
  if (std::ranges::all_of(origin.parts, left)) return {};
  Substream kept = layout.substreams[substream];
  for (std::size_t part = 0; part < origin.parts.size(); ++part) {
    if (left(origin.parts[part])) kept.part_rows[part] = 0;
  }
  const bool whole = kept.part_rows == layout.substreams[substream].part_rows;
  return {.passing = whole ? substream : add_substream(layout, std::move(kept))};
}

inline RangeTest range_test_of(const KeyRange& range) {
  if (range.index > range.of) fail({}, {"range ", std::to_string(range.index), " is past the last of its set"});
  std::vector<double> weights = range.weights;
  if (weights.empty()) weights.assign(static_cast<std::size_t>(range.of), 1);
  const auto sum = [&](std::ptrdiff_t count) { return std::accumulate(weights.begin(), weights.begin() + count, 0.0); };
  if (std::ssize(weights) != range.of || sum(range.of) == 0) fail({}, {"weights needs one for each range, not all 0"});
  return {.columns = combine(0, range.columns),
          .low = sum(range.index - 1) / sum(range.of),
          .high = sum(range.index) / sum(range.of)};
}

/// From this many keys on, a transaction's rows are taken to fall into every range, each in its mean share.
inline constexpr int many_keys = 10;

/// Whether ranges and threads divide a transaction's rows, and do not take it whole. A batch changes many keys, unless
/// its table has only one.
inline bool spreads(const Origin& origin) {
  const Keys& keys = origin.parts.front().keys;
  return keys.count != 1 && (origin.kind == Origin::Kind::batch || (keys.count > 0 && keys.per_txn >= many_keys));
}

inline FilterRoute route_by_range(LayoutData& layout, std::uint32_t substream, const KeyRange& range) {
  const Origin& origin = layout.origin_of(substream);
  Substream inside = layout.substreams[substream];
  Substream outside = inside;
  std::vector<std::size_t> divided;
  for (std::size_t part = 0; part < origin.parts.size(); ++part) {
    const bool named = range.tables.empty() || matches_any(range.tables, origin.parts[part].table);
    if (named && std::exchange(outside.part_rows[part], 0) > 0) divided.push_back(part);
  }
  RangeTest test = range_test_of(range);
  if (divided.empty() || origin.kind == Origin::Kind::heartbeat) return {.passing = substream};

  const auto keyed = std::ranges::find_if(divided, [&](std::size_t part) { return origin.has_keys(part); });
  test.part = keyed == divided.end() ? 0 : *keyed;
  keep_likeliest(layout.origins[inside.origin], test.part, followed_keys);
  inside.range_tests.push_back(test);
  const double share = share_passing(origin, inside.range_tests);
  if (spreads(origin)) {
    const double before = share_passing(origin, outside.range_tests);
    for (const std::size_t part : divided) inside.part_rows[part] *= before > 0 ? share / before : 0;
    return {.passing = add_substream(layout, inside)};
  }
  outside.range_tests.push_back({test.part, test.columns, test.low, test.high, false});
  outside.share = std::max(0.0, inside.share - share);
  inside.share = share;
  return {test, add_substream(layout, inside), add_substream(layout, outside)};
}

/// Sorts by substream, and counts the routes of a substream that stands twice.
inline void gather(std::vector<Inflow>& inflows) {
  if (std::ranges::adjacent_find(inflows, std::ranges::greater_equal{}, &Inflow::substream) == inflows.end()) return;
  std::ranges::sort(inflows, {}, &Inflow::substream);
  auto last = inflows.begin();
  for (const Inflow& inflow : std::span{inflows}.subspan(1)) {
    if (inflow.substream == last->substream) {
      last->routes += inflow.routes;
    } else {
      *++last = inflow;
    }
  }
  inflows.erase(last + 1, inflows.end());
}

/// Calls `visit(substream, routes)` for all that leaves a station. After a filter, a substream may come twice.
void for_each_leaving(const LayoutData& layout, const Station& station, auto visit) {
  for (const Inflow& inflow : station.inflows) {
    if (station.kind == Station::Kind::filter) {
      for (const std::uint32_t substream : {inflow.route.passing, inflow.route.failing}) {
        if (substream != FilterRoute::dropped) visit(substream, inflow.routes);
      }
    } else if (station.kind != Station::Kind::capture ||
               layout.origin_of(inflow.substream).kind != Origin::Kind::opening) {
      visit(inflow.substream, inflow.routes);
    }
  }
}

/// The substreams that leave any of `stations`, in order and with no law yet.
inline std::vector<Inflow> leaving(const LayoutData& layout, std::initializer_list<const Station*> stations) {
  std::size_t count = 0;
  for (const Station* station : stations) for_each_leaving(layout, *station, [&](std::uint32_t, double) { ++count; });
  std::vector<Inflow> inflows;
  inflows.reserve(count);
  for (const Station* station : stations) {
    for_each_leaving(layout, *station, [&](std::uint32_t substream, double routes) {
      inflows.emplace_back().substream = substream;
      inflows.back().routes = routes;
    });
  }
  gather(inflows);
  return inflows;
}

inline std::vector<Inflow> leaving(const LayoutData& layout, const Station& station) {
  return leaving(layout, {&station});
}

}  // namespace lagline::detail
