#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <lagline/pipeline/layout/filters.hpp>
#include <lagline/simulation/engine/station_context.hpp>
#include <lagline/simulation/workload/draws.hpp>

namespace lagline::detail {

/// One substream's service law at a station, with what the inner loops would otherwise have to look up.
struct InflowLaw : ServiceLaw {
  double ordinary_rows = infinity;  ///< A transaction up to this size is neither cut nor a barrier.
  std::uint64_t seed = 0;
  std::size_t routing_part = 0;
  Origin::Kind kind = Origin::Kind::stream;
  bool keyed = false;
  bool spread = false;

  /// The time that `rows` of a transaction take. Each piece draws a factor of its own.
  double time(double rows, const Txn& txn, std::uint64_t piece = 0) const {
    const double plain = service(rows);
    return scv == 0 ? plain : varied(plain, txn.ordinal(), piece);
  }

 private:
  LAGLINE_HINT(noinline) double varied(double plain, std::uint64_t ordinal, std::uint64_t piece) const {
    return plain * GammaLaw{scv}(service_word(seed, ordinal, piece));
  }
};

/// A station's laws by substream.
class InflowLaws {
 public:
  struct View {
    const InflowLaw* laws;
    std::uint32_t first;
    const InflowLaw& operator[](const Txn& txn) const { return laws[txn.substream() - first]; }
  };

  InflowLaws() = default;
  explicit InflowLaws(const StationContext& context) {
    const std::vector<Inflow>& inflows = context.station->inflows;
    if (inflows.empty()) return;
    first_ = inflows.front().substream;
    laws_.resize(inflows.back().substream - first_ + 1);
    for (const Inflow& inflow : inflows) {
      const Origin& origin = context.layout->origin_of(inflow.substream);
      const InflowLaw& law = laws_[inflow.substream - first_] = law_of(context, inflow);
      const bool sized = origin.rows_scv > 0 || origin.trace || context.sizes_vary;
      const double largest = sized ? infinity : context.layout->substreams[inflow.substream].rows;
      largest_ = std::max(largest_, largest);
      vary_ = vary_ || law.scv > 0;
      keyed_ = keyed_ || law.keyed;
      most_keys_ = std::max(most_keys_, context.keys->count(inflow.substream));
      // A filter rounds the rows that it leaves.
      cut_ = cut_ || largest * (1 + 1e-9) > law.split_above;
      if (law.service(1) > 0) fastest_row_ = std::min(fastest_row_, law.scv == 0 ? law.per_row : 0);
      if (law.per_row == 0) largest_instant_ = std::max(largest_instant_, largest);
    }
  }

  /// A copy for a hot loop to keep in registers.
  View view() const { return {laws_.data(), first_}; }
  const InflowLaw& operator[](const Txn& txn) const { return view()[txn]; }
  /// The shortest non-zero time for one row.
  double fastest_row() const { return fastest_row_; }
  /// The most rows that a transaction can have.
  double largest() const { return largest_; }
  /// The same for those whose rows take no time.
  double largest_instant() const { return largest_instant_; }
  bool vary() const { return vary_; }
  /// The most keys that a transaction can have.
  std::size_t most_keys() const { return most_keys_; }
  bool keyed() const { return keyed_; }
  /// Whether any transaction may be large enough to be cut.
  bool cut() const { return cut_; }

 private:
  static InflowLaw law_of(const StationContext& context, const Inflow& inflow) {
    const Origin& origin = context.layout->origin_of(inflow.substream);
    InflowLaw law{inflow.law};
    law.seed = combine(context.stage_seed(), origin.salt);
    law.kind = origin.kind;
    law.spread = spreads(origin);
    law.ordinary_rows = std::min(law.split_above, law.barrier_above);
    for (std::size_t part = 0; part < origin.parts.size() && !law.keyed; ++part) {
      law.keyed = context.layout->substreams[inflow.substream].part_rows[part] > 0 && origin.has_keys(part);
      if (law.keyed) law.routing_part = part;
    }
    return law;
  }

  std::vector<InflowLaw> laws_;
  std::uint32_t first_ = 0;
  double fastest_row_ = infinity;
  double largest_ = 0;
  double largest_instant_ = 0;
  std::size_t most_keys_ = 0;
  bool vary_ = false;
  bool keyed_ = false;
  bool cut_ = false;
};

/// The mean time between departures from a station that works flat out, or a little less. Grouped commits are left out.
inline double time_per_txn(const LayoutData& layout, const Station& station) {
  double time = 0;
  double txns = 0;
  for (const Inflow& inflow : station.inflows) {
    const double weight = layout.txn_rate(inflow) + 1e-30;
    const double grouped = station.schedule.group_rows > 0 ? inflow.law.commit : 0;
    time += weight * (inflow.law.service(layout.substreams[inflow.substream].rows) - grouped);
    txns += weight;
  }
  return txns > 0 ? time / txns / std::max(station.servers, station.schedule.max_appliers) : 0;
}

}  // namespace lagline::detail
