#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <lagline/core/random.hpp>
#include <lagline/pipeline/layout/data.hpp>
#include <lagline/simulation/workload/zipf_table.hpp>

namespace lagline::detail {

/// An ordinal with these bits set is that of a transaction which was given its key. The lower bits hold the key.
inline constexpr std::uint64_t given_key_ordinals = std::uint64_t{3} << 42U;

/// The keys of every transaction. They derive from the seed and the ordinal, so a trail need not hold them.
class KeyDraws {
 public:
  KeyDraws(const LayoutData& layout, std::uint64_t seed) {
    ZipfTables tables;
    for (const Origin& origin : layout.origins) {
      first_of_origin_.push_back(by_origin_.size());
      for (std::size_t part = 0; part < origin.parts.size(); ++part)
        by_origin_.emplace_back(origin, part, seed, tables);
    }
    for (const Substream& substream : layout.substreams) {
      for (std::size_t part = 0; part < substream.part_rows.size(); ++part) {
        const Picker& picker = by_origin_[first_of_origin_[substream.origin] + part];
        if (substream.part_rows[part] == 0 || picker.count == 0) continue;
        for (std::uint64_t pick = 0; pick < picker.per_txn; ++pick) by_substream_.emplace_back(picker).choose(pick);
      }
      first_of_substream_.push_back(static_cast<std::uint32_t>(by_substream_.size()));
    }
  }

  /// How many keys a substream's transactions have, at most.
  std::size_t count(std::uint32_t substream) const {
    return first_of_substream_[substream + 1] - first_of_substream_[substream];
  }

  /// Calls `visit` with a number for each key that is unique over all tables.
  void for_each_key(const Txn& txn, auto visit) const {
    const Picker* const end = by_substream_.data() + first_of_substream_[txn.substream() + 1];
    for (const Picker* picker = by_substream_.data() + first_of_substream_[txn.substream()]; picker != end; ++picker) {
      if (const std::uint64_t key = picker->key(txn.ordinal()); key != Recording::no_key) visit(picker->space | key);
    }
  }

  /// Puts the keys of all `txns`, each of which has `most` at most, in `keys`, and calls `note(index, first, end)` with
  /// where each one's are. A recorded transaction that has none gives `Recording::no_key`.
  void draw(std::span<const Txn> txns, std::size_t most, std::vector<std::uint64_t>& keys, auto note) const {
    // Which table comes next is unpredictable. So each key is first only named, by its transaction and its picker, with
    // no branch unless there are many. Surplus names are overwritten.
    constexpr std::size_t few = 3;
    keys.resize(std::max(keys.size(), txns.size() * most + few));
    std::uint64_t* const names = keys.data();
    const std::uint32_t* const firsts = first_of_substream_.data();
    std::uint32_t count = 0;
    for (std::size_t index = 0; index < txns.size(); ++index) {
      const std::uint32_t first = firsts[txns[index].substream()];
      const std::uint32_t own = firsts[txns[index].substream() + 1] - first;
      const std::uint64_t name = index << 32U | first;
      names[count] = name;
      names[count + 1] = name + 1;
      names[count + 2] = name + 2;
      for (std::size_t each = few; each < own; ++each) [[unlikely]]
        names[count + each] = name + each;
      note(index, count, count + own);
      count += own;
    }
    for (std::uint64_t& key : std::span{keys}.first(count)) {
      const Picker& picker = by_substream_[static_cast<std::uint32_t>(key)];
      key = picker.space | picker.key(txns[key >> 32U].ordinal());
    }
  }

  /// What ranges and threads hash: the first key in `part`, or a number of the transaction's own.
  std::uint64_t routing_key(std::uint32_t origin, std::size_t part, std::uint64_t ordinal) const {
    const Picker& picker = by_origin_[first_of_origin_[origin] + part];
    const std::uint64_t key = picker.count == 0 ? Recording::no_key : picker.key(ordinal);
    return key != Recording::no_key ? key : combine(picker.seed, ordinal);
  }

 private:
  /// Tables with the same count and skew share one alias table.
  using ZipfTables = std::map<std::pair<std::uint64_t, double>, std::shared_ptr<const ZipfTable>>;

  /// Draws one of the keys that each transaction has in one table.
  struct Picker {
    std::uint64_t count;
    std::uint64_t per_txn;
    std::uint64_t pick = 0;  ///< Which of the `per_txn` it draws.
    std::uint64_t space;
    std::uint64_t seed;
    std::uint64_t first_counter = counter_of(seed, 0);  ///< Draw n of the table has the hash `combine(seed, n)`.
    std::uint64_t counter_step = per_txn * golden_step;
    bool uniform;
    std::shared_ptr<const Recording> trace;
    std::shared_ptr<const ZipfTable> zipf;

    Picker(const Origin& origin, std::size_t part, std::uint64_t run_seed, ZipfTables& tables)
        : count{origin.trace ? 1 : origin.parts[part].keys.count},
          per_txn{static_cast<std::uint64_t>(origin.parts[part].keys.per_txn)},
          space{std::uint64_t{origin.parts[part].key_space} << 40U},
          seed{combine(combine(run_seed, origin.salt), part)},
          uniform{!origin.trace && origin.parts[part].keys.pick == Pick::uniform},
          trace{origin.trace} {
      const Keys& keys = origin.parts[part].keys;
      if (keys.pick != Pick::zipf || keys.count == 0) return;
      std::shared_ptr<const ZipfTable>& table = tables[{keys.count, keys.skew}];
      if (!table) table = std::make_shared<const ZipfTable>(keys);
      zipf = table;
    }

    void choose(std::uint64_t which) { first_counter = counter_of(seed, pick = which); }

    std::uint64_t key(std::uint64_t ordinal) const {
      if (ordinal >= given_key_ordinals) [[unlikely]]
        return (ordinal - given_key_ordinals) % count;
      const std::uint64_t hash = scramble(first_counter + ordinal * counter_step);
      if (uniform) return key_below(count, hash);
      if (zipf) return zipf->key(hash);
      const std::uint64_t draw = ordinal * per_txn + pick;
      return trace ? trace->entries()[draw].key : draw % count;
    }
  };

  std::vector<Picker> by_origin_;
  std::vector<std::size_t> first_of_origin_;
  std::vector<Picker> by_substream_;  ///< One for each key, in the tables that filters have left.
  std::vector<std::uint32_t> first_of_substream_{0};
};

}  // namespace lagline::detail
