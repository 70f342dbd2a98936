// first error: gives Trail but the right takes Sql; put a Replicat between them
#include <lagline/pipeline/chain.hpp>
#include <lagline/stages.hpp>

namespace lagline::test::pump_to_target {

auto made() {
#ifdef MISTAKE
  return Extract{"e"} | Pump{"p"} | Target{"t"};
#else
  return Extract{"e"} | Pump{"p"} | Replicat{"r"} | Target{"t"};
#endif
}

}  // namespace lagline::test::pump_to_target
