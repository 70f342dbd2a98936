// mentions: NotRowsOrBytesPerSecond
#include <lagline/core/literals.hpp>
#include <lagline/stages/distribution.hpp>

namespace lagline::test::transactions_for_bandwidth {

using namespace literals;

auto made() {
#ifdef MISTAKE
  return Distribution{"d", Network{.bandwidth = 200_txn_per_s}};
#else
  return Distribution{"d", Network{.bandwidth = 200_rows_per_s}};
#endif
}

}  // namespace lagline::test::transactions_for_bandwidth
