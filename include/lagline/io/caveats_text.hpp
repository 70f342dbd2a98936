#pragma once

#include <string>
#include <vector>

#include <lagline/io/table.hpp>
#include <lagline/pipeline/findings.hpp>

namespace lagline::io {

/// The end of any text about a scenario: what is probably not meant, and what was assumed. It may be empty.
inline std::string caveats_text(const std::vector<Finding>& findings, const std::vector<Assumption>& assumed) {
  std::string text = findings.empty() ? "" : "\nCheck:\n";
  for (const Finding& finding : findings) text += paragraph(detail::join({finding.stage, ": ", finding.message}), "- ");
  if (!assumed.empty()) text += "\nAssumed, not given:\n";
  for (const Assumption& each : assumed) text += paragraph(detail::join({each.setting, " = ", each.value}), "- ");
  return text;
}

}  // namespace lagline::io
