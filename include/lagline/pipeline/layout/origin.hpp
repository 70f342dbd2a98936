#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <lagline/core/random.hpp>
#include <lagline/core/transaction.hpp>
#include <lagline/stages/keys.hpp>
#include <lagline/stages/rate_profile.hpp>
#include <lagline/stages/trace.hpp>

/// What the Sources write, and what is left of it after filters. Plain data, with times in seconds.
namespace lagline::detail {

struct KeyChance {
  std::uint64_t key;
  double chance;
};

/// The rows of one table in an origin's transactions.
struct Part {
  std::string table{};
  double rows = 1;
  double row_bytes = 100;
  Keys keys{};
  std::string references{};
  double batchable = 1;
  bool lobs = false;
  std::uint32_t key_space = 0;  ///< Parts with the same number share their keys.
  /// The start of `likeliest_keys`, kept because each of a Zipf law's costs a power, and every station asks for them.
  std::vector<KeyChance> likeliest{};
};

/// One kind of transaction that a Source writes.
struct Origin {
  enum class Kind {
    stream,
    heartbeat,
    opening,  ///< Marks in the redo where the transactions of the batch after it begin.
    batch,
    trace  ///< One table of a trace.
  };

  Kind kind = Kind::stream;
  std::size_t source = 0;  ///< A stage's number.
  std::uint64_t salt = 0;  ///< From the Source's name and the place in it; with the seed, it gives all draws.
  std::vector<Part> parts{};
  Operation operation = Operation::dml;
  bool replicated = true;  ///< If not, as with a rollback, it ends once its redo is read.
  bool unwanted = false;   ///< It is of a table that nobody replicates, so a filter can tell before it is read.
  double sequence_cache = 0;

  RateCurve rate{};  ///< Zero for a batch; a trace's mean.
  double arrival_scv = 0;
  double rows_scv = 0;

  int count = 0;  ///< A batch's transactions, which are open from `begin` to `commit`, again `every` so often.
  double begin = 0;
  double commit = 0;
  double every = infinity;

  std::shared_ptr<const Recording> trace{};
  std::size_t trace_table = 0;

  bool has_keys(std::size_t part) const {
    return trace ? !trace->tables()[trace_table].txns_by_key.empty() : parts[part].keys.count > 0;
  }
};

/// Up to `limit` of a part's keys, likeliest first, each with the chance that one pick falls on it.
inline std::vector<KeyChance> likeliest_keys(const Origin& origin, std::size_t part, std::size_t limit) {
  std::vector<KeyChance> keys;
  if (origin.trace) {
    const Recording::Table& table = origin.trace->tables()[origin.trace_table];
    for (const auto& [key, txns] : table.txns_by_key) keys.push_back({key, txns / table.txns});
    const auto last = keys.begin() + static_cast<std::ptrdiff_t>(std::min(limit, keys.size()));
    std::ranges::partial_sort(keys, last, std::ranges::greater{}, &KeyChance::chance);
    keys.erase(last, keys.end());
    return keys;
  }
  const Keys& law = origin.parts[part].keys;
  const std::span<const KeyChance> kept = origin.parts[part].likeliest;
  keys.reserve(static_cast<std::size_t>(std::min<std::uint64_t>(law.count, limit)));
  std::ranges::copy(kept.first(std::min(limit, kept.size())), std::back_inserter(keys));
  const double hottest = kept.empty() ? pick_chance(law, 0, 1) : kept.front().chance;
  for (std::uint64_t key = keys.size(); key < std::min<std::uint64_t>(law.count, limit); ++key) {
    keys.push_back({key, law.pick == Pick::zipf ? hottest * zipf_weight(key, key + 1, law.skew) : hottest});
  }
  return keys;
}

/// Makes a part keep its first `count` of `likeliest_keys`, if they are costly.
inline void keep_likeliest(Origin& origin, std::size_t part, std::size_t count) {
  Part& own = origin.parts[part];
  if (own.keys.pick == Pick::zipf && own.likeliest.size() < count) own.likeliest = likeliest_keys(origin, part, count);
}

/// How many of the likeliest keys are followed one by one to their range or thread. The rest spread evenly.
inline constexpr std::size_t followed_keys = 1024;

/// A test on the hash of a transaction's first key in `part`. A transaction without one has a key of its own.
struct RangeTest {
  std::size_t part = 0;
  std::uint64_t columns = 0;  ///< Salts the hash.
  double low = 0;
  double high = 1;
  bool inside = true;

  double position(std::uint64_t key) const { return unit_interval(combine(columns, key)); }
  bool admits_at(double at) const { return (low <= at && at < high) == inside; }
  bool admits(std::uint64_t key) const { return admits_at(position(key)); }
  bool hashes_as(const RangeTest& other) const { return part == other.part && columns == other.columns; }
};

/// Which of a coordinated Replicat's `threads`, from 0, takes a key. The hash is not that of any range.
inline int thread_of_key(std::uint64_t key, int threads) {
  return static_cast<int>(RangeTest{.columns = golden_step}.position(key) * threads);
}

/// The share of an origin's transactions that pass all `cuts`. Its likeliest keys are followed one by one.
inline double share_passing(const Origin& origin, std::span<const RangeTest> cuts) {
  double share = 1;
  for (const RangeTest& first : cuts) {
    const auto alike = [&](const RangeTest& cut) { return cut.hashes_as(first); };
    if (&*std::ranges::find_if(cuts, alike) != &first) continue;
    const auto passes = [&](double at) {
      return std::ranges::all_of(cuts, [&](const RangeTest& cut) { return !alike(cut) || cut.admits_at(at); });
    };
    // The narrowest span starts at one of the bounds, and ends at the next.
    const auto bound_after = [&](double at) {
      double next = 1;
      for (const RangeTest& cut : cuts)
        next = std::min({next, cut.low > at ? cut.low : 1, cut.high > at ? cut.high : 1});
      return next;
    };
    double width = 0;
    for (double at = 0; at < 1;) {
      const double next = bound_after(at);
      width += passes(at) ? next - at : 0;
      at = next;
    }
    double passing = 0;
    double rest = 1;
    for (const auto [key, chance] : likeliest_keys(origin, first.part, followed_keys)) {
      passing += passes(first.position(key)) ? chance : 0;
      rest -= chance;
    }
    share *= passing + (rest > 1e-9 ? rest * width : 0);
  }
  return share;
}

/// An origin's transactions as filters have left them. The first substreams of a layout are its origins, whole.
struct Substream {
  std::uint32_t origin = 0;
  std::vector<double> part_rows{};  ///< The mean rows of each part in one transaction; 0 if it was filtered out.
  std::vector<RangeTest> range_tests{};
  double share = 1;  ///< Of the origin's transactions.
  double rows = 0;   ///< The mean size of one.
  double row_bytes = 100;
  std::vector<double> resized{};  ///< What stages have multiplied each part's row size by; empty if none has.

  double row_bytes_of(const Origin& written, std::size_t part) const {
    return written.parts[part].row_bytes * (resized.empty() ? 1 : resized[part]);
  }
};

}  // namespace lagline::detail
