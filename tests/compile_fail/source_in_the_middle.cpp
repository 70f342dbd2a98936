// first error: a Source starts a pipeline
#include <lagline/pipeline/chain.hpp>
#include <lagline/stages.hpp>

namespace lagline::test::source_in_the_middle {

auto made() {
#ifdef MISTAKE
  return Extract{"e"} | Source{"s"};
#else
  return Source{"s"} | Extract{"e"};
#endif
}

}  // namespace lagline::test::source_in_the_middle
