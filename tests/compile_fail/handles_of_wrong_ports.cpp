// first error: gives Sql but the right takes Trail; a Replicat feeds a Target
#include <lagline/pipeline/graph.hpp>
#include <lagline/stages.hpp>

namespace lagline::test::handles_of_wrong_ports {

auto made() {
#ifdef MISTAKE
  Graph graph;
  return graph.connect(graph.add(Replicat{"r"}), Pump{"p"});
#else
  Graph graph;
  return graph.connect(graph.add(Replicat{"r"}), Target{"t"});
#endif
}

}  // namespace lagline::test::handles_of_wrong_ports
