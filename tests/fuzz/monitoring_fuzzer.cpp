#include <lagline/analysis/monitor.hpp>
#include <lagline/io/diagnosis_text.hpp>
#include <lagline/io/monitoring.hpp>

#include "fuzzer.hpp"

/// Whatever is read is diagnosed too, since odd readings are the diagnosis's input.
namespace lagline::test {

void fuzz(std::string_view input) {
  const io::MonitoringOutput output = io::parse_monitoring(as_file(input), "input", {.interval = Duration{60}});
  require(!io::to_text(diagnose(output.observations)).empty(), "a diagnosis says something");
}

}  // namespace lagline::test
