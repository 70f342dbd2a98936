// first error: gives Redo but the right takes Trail; put an Extract between them
#include <lagline/pipeline/chain.hpp>
#include <lagline/stages.hpp>

namespace lagline::test::source_to_replicat {

auto made() {
#ifdef MISTAKE
  return Source{"s"} | Replicat{"r"};
#else
  return Source{"s"} | Extract{"e"} | Replicat{"r"};
#endif
}

}  // namespace lagline::test::source_to_replicat
