// mentions: NotTxnRowsOrBytesPerSecond
#include <lagline/core/literals.hpp>
#include <lagline/stages/source.hpp>

namespace lagline::test::size_for_arrival_rate {

using namespace literals;

auto made() {
#ifdef MISTAKE
  return Source{"s", Stream{.rate = 200_rows}};
#else
  return Source{"s", Stream{.rate = 200_rows_per_s}};
#endif
}

}  // namespace lagline::test::size_for_arrival_rate
