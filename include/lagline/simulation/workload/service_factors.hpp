#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <lagline/simulation/engine/station_model.hpp>
#include <lagline/simulation/workload/draws.hpp>

namespace lagline::detail {

/// The gamma factor on the service time of one transaction, or of one piece of it.
inline double service_factor(const InflowLaw& law, const Txn& txn, std::uint64_t piece = 0) {
  return law.scv == 0 ? 1 : GammaLaw{law.scv}(service_word(law.seed, txn.ordinal(), piece));
}

/// The same factors for the transactions that a station is about to read, drawn a block at a time.
class ServiceFactors {
 public:
  /// After the station's laws have changed.
  void forget() { count_ = 0; }

  /// Those of the transaction at `position`, which must be in the log, and of the rest of its block.
  std::span<const double> run(const InflowLaws& laws, const TxnLog& in, std::uint64_t position) {
    if (position - first_ >= count_) draw(laws, in, position);
    return std::span{factors_}.first(count_).subspan(position - first_);
  }

 private:
  LAGLINE_HINT(noinline) void draw(const InflowLaws& laws, const TxnLog& in, std::uint64_t position) {
    const std::span<const Txn> stored = in.run(position);
    const std::span<const Txn> txns = stored.first(std::min(stored.size(), GammaLaw::block));
    const InflowLaws::View view = laws.view();
    first_ = position;
    count_ = txns.size();
    factors_.resize(GammaLaw::block);
    const double scv = view[txns.front()].scv;
    GammaLaw::Words counters;
    std::uint64_t other_scv = 0;
    for (std::size_t each = 0; each < txns.size(); ++each) {
      const InflowLaw& law = view[txns[each]];
      counters[each] = counter_of(law.seed, txns[each].ordinal());
      other_scv |= std::bit_cast<std::uint64_t>(law.scv) ^ std::bit_cast<std::uint64_t>(scv);
    }
    if (txns.size() < 4 || other_scv != 0) {
      std::ranges::transform(txns, factors_.begin(), [&](const Txn& txn) { return service_factor(view[txn], txn); });
      return;
    }
    std::fill(counters.begin() + std::ssize(txns), counters.end(), counters.front());
    if (scv != gamma_.scv()) gamma_ = GammaLaw{scv};
    gamma_([&](std::size_t lane) { return scramble(counters[lane]); }, std::span{factors_}.first<GammaLaw::block>());
  }

  GammaLaw gamma_;
  std::vector<double> factors_;
  std::uint64_t first_ = 0;
  std::size_t count_ = 0;
};

}  // namespace lagline::detail
