#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

#include <lagline/core/error.hpp>
#include <lagline/io/files.hpp>

/// Each fuzzer defines `fuzz`. It may throw `Error`, which is how bad input is refused; anything else is a find.
namespace lagline::test {

void fuzz(std::string_view input);

inline void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "broken: " << printable(promise) << '\n';
  std::abort();
}

/// Runs `action`, which may refuse its input.
void may_refuse(auto action) {
  try {
    action();
  } catch (const Error& error) {
    require(!error.cause().empty(), "an error has a cause");
  }
}

/// Runs `action`, which must not.
auto must_accept(auto action) {
  try {
    return action();
  } catch (const Error& error) {
    require(false, error.what());
    throw;
  }
}

/// As a reader would get it from a file.
inline std::string as_file(std::string_view input) {
  std::istringstream stream{std::string{input}};
  return io::read_text(stream, "input");
}

}  // namespace lagline::test

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's name, once in each program.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  lagline::test::may_refuse([&] { lagline::test::fuzz({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
