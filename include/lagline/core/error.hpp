#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace lagline {

namespace detail {

/// Joins the parts of a message. One call compiles to far less than a chain of `+`.
[[gnu::noinline]] inline std::string join(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

}  // namespace detail

/// The one exception that lagline throws, for any misuse or bad input.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : std::runtime_error{cause}, cause_{cause} {}

  /// `place` is a stage or a setting, as in `replicat.rpar.appliers`, or a file and line, as in `lag.csv:12`.
  Error(std::string place, std::string cause)
      : std::runtime_error{detail::join({place, ": ", cause})}, place_{std::move(place)}, cause_{std::move(cause)} {}

  const std::string& place() const noexcept { return place_; }
  const std::string& cause() const noexcept { return cause_; }

 private:
  std::string place_;
  std::string cause_;
};

namespace detail {

[[noreturn, gnu::noinline, gnu::cold]] inline void fail(std::string_view place,
                                                        std::initializer_list<std::string_view> cause) {
  if (place.empty()) throw Error{join(cause)};
  throw Error{std::string{place}, join(cause)};
}

}  // namespace detail
}  // namespace lagline
