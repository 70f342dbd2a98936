#pragma once

#include <array>
#include <string>
#include <string_view>

namespace lagline {

/// Something about a pipeline that runs, but is probably not meant.
struct Finding {
  enum class Kind { applied_twice, never_applied, routed_apart, streams_pool_short, unmatched_table, after_horizon };

  Kind kind;
  std::string stage;
  std::string message;
};

constexpr auto names(Finding::Kind /*kind*/) {
  return std::to_array<std::string_view>(
      {"applied_twice", "never_applied", "routed_apart", "streams_pool_short", "unmatched_table", "after_horizon"});
}

}  // namespace lagline
