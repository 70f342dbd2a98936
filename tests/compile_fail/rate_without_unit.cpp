// mentions: NotRowsOrBytesPerSecond
#include <lagline/core/literals.hpp>
#include <lagline/stages/extract.hpp>

namespace lagline::test::rate_without_unit {

using namespace literals;

auto made() {
#ifdef MISTAKE
  return Extract{"e", Capture{.capture = 1800}};
#else
  return Extract{"e", Capture{.capture = 1800_rows_per_s}};
#endif
}

}  // namespace lagline::test::rate_without_unit
