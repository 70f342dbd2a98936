#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <lagline/pipeline/layout.hpp>

/// What filters and merges do to mixes.
namespace lagline::detail {

/// Numbers a mix, once its rows are summed. One without rows is dropped.
inline std::uint32_t add_mix(Layout& layout, Mix mix) {
  const std::vector<Part>& parts = layout.origins[mix.origin].parts;
  double bytes = 0;
  mix.rows = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    mix.rows += mix.part_rows[part];
    bytes += mix.part_rows[part] * parts[part].row_bytes;
  }
  if (mix.rows == 0) return Route::dropped;
  if (layout.mixes.size() == limits::mixes) {
    fail({}, {"filters divide the workload into more than ", std::to_string(limits::mixes), " kinds; merge streams"});
  }
  mix.row_bytes = bytes / mix.rows;
  layout.mixes.push_back(std::move(mix));
  return static_cast<std::uint32_t>(layout.mixes.size() - 1);
}

inline Route route_by_table(Layout& layout, std::uint32_t mix, const Intake& intake) {
  const Origin& origin = layout.origin_of(mix);
  if (!origin.replicated) return {};
  if (origin.kind == Origin::Kind::heartbeat || (intake.tables.empty() && intake.exclude.empty())) {
    return {.passing = mix};
  }
  Mix kept = layout.mixes[mix];
  for (std::size_t part = 0; part < origin.parts.size(); ++part) {
    const std::string& table = origin.parts[part].table;
    const bool taken = intake.tables.empty() || matches_any(intake.tables, table);
    if (!taken || matches_any(intake.exclude, table)) kept.part_rows[part] = 0;
  }
  return {.passing = kept.part_rows == layout.mixes[mix].part_rows ? mix : add_mix(layout, kept)};
}

inline Cut cut_of(const KeyRange& range) {
  if (range.index > range.of) fail({}, {"range ", std::to_string(range.index), " is past the last of its set"});
  std::vector<double> weights = range.weights;
  if (weights.empty()) weights.assign(static_cast<std::size_t>(range.of), 1);
  const auto sum = [&](std::ptrdiff_t count) { return std::accumulate(weights.begin(), weights.begin() + count, 0.0); };
  if (std::ssize(weights) != range.of || sum(range.of) == 0) fail({}, {"weights needs one for each range, not all 0"});
  return {.columns = combine(0, range.columns),
          .low = sum(range.index - 1) / sum(range.of),
          .high = sum(range.index) / sum(range.of)};
}

/// Whether ranges and threads divide a transaction's rows, and not take it whole.
inline bool spreads(const Origin& origin) { return origin.kind == Origin::Kind::batch && !origin.has_keys(0); }

inline Route route_by_range(Layout& layout, std::uint32_t mix, const KeyRange& range) {
  const Origin& origin = layout.origin_of(mix);
  Mix inside = layout.mixes[mix];
  Mix outside = inside;
  std::vector<std::size_t> divided;
  for (std::size_t part = 0; part < origin.parts.size(); ++part) {
    const bool named = range.tables.empty() || matches_any(range.tables, origin.parts[part].table);
    if (named && std::exchange(outside.part_rows[part], 0) > 0) divided.push_back(part);
  }
  Cut cut = cut_of(range);
  if (divided.empty() || origin.kind == Origin::Kind::heartbeat) return {.passing = mix};

  const auto keyed = std::ranges::find_if(divided, [&](std::size_t part) { return origin.has_keys(part); });
  cut.part = keyed == divided.end() ? 0 : *keyed;
  inside.cuts.push_back(cut);
  const double share = share_passing(origin, inside.cuts);
  if (spreads(origin)) {
    inside.part_rows.front() = origin.parts.front().rows * share;
    return {.passing = add_mix(layout, inside)};
  }
  outside.cuts.push_back({cut.part, cut.columns, cut.low, cut.high, false});
  outside.share = std::max(0.0, inside.share - share);
  inside.share = share;
  return {cut, add_mix(layout, inside), add_mix(layout, outside)};
}

/// Sorts by mix, and counts the routes of a mix that stands twice.
inline std::vector<Passage> gathered(std::vector<Passage> passages) {
  std::ranges::sort(passages, {}, &Passage::mix);
  std::vector<Passage> once;
  once.reserve(passages.size());
  for (const Passage& passage : passages) {
    if (once.empty() || once.back().mix != passage.mix) once.push_back({.mix = passage.mix, .routes = 0});
    once.back().routes += passage.routes;
  }
  return once;
}

}  // namespace lagline::detail

namespace lagline {

/// The mixes that leave a station, with no law yet.
inline std::vector<Passage> leaving(const Layout& layout, const Station& station) {
  std::vector<Passage> passages;
  passages.reserve(station.passages.size());
  for (const Passage& passage : station.passages) {
    if (station.kind == Station::Kind::filter) {
      for (const std::uint32_t mix : {passage.route.passing, passage.route.failing}) {
        if (mix != Route::dropped) passages.push_back({mix, passage.routes});
      }
    } else if (station.kind != Station::Kind::capture || layout.origin_of(passage.mix).kind != Origin::Kind::opening) {
      passages.push_back({passage.mix, passage.routes});
    }
  }
  return station.kind == Station::Kind::filter ? detail::gathered(std::move(passages)) : passages;
}

}  // namespace lagline
