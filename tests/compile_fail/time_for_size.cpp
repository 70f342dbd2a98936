// mentions: NotASizeInRowsOrBytes
#include <lagline/core/literals.hpp>
#include <lagline/stages/replicat.hpp>

namespace lagline::test::time_for_size {

using namespace literals;

auto made() {
#ifdef MISTAKE
  return Replicat{"r", Parallel{.chunk_size = 5s}};
#else
  return Replicat{"r", Parallel{.chunk_size = 5_MB}};
#endif
}

}  // namespace lagline::test::time_for_size
