#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// toml++ 3.3 asserts on some broken files, such as `[.a]`, just before it would report them, and under NDEBUG it lets
// the optimiser assume the same. So its assertions are made to do nothing.
#pragma push_macro("NDEBUG")
#pragma push_macro("TOML_ASSERT")
#undef NDEBUG
#undef TOML_ASSERT
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("TOML_ASSERT")
#pragma pop_macro("NDEBUG")

#include <lagline/io/files.hpp>

namespace lagline::io::detail {

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
inline void require_shallow_keys(std::string_view text, const std::string& name) {
  constexpr std::size_t most_parts = 1000;
  std::size_t line = 1;
  std::size_t parts = 0;
  char last = '.';
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == '}') parts = 0;
    if (letter == '.' && last != '.' && ++parts > most_parts) {
      fail(join({name, ":", std::to_string(line)}), {"has over 1000 dots; break the line, or shorten its key"});
    }
    last = letter;
  }
}

inline toml::table parse_toml(std::string_view text, const std::string& name) {
  require_shallow_keys(text, name);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail(join({name, ":", std::to_string(error.source().begin.line)}), {"is not valid TOML: ", error.description()});
  }
}

}  // namespace lagline::io::detail
