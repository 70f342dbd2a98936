#pragma once

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

#include <lagline/core/error.hpp>
#include <lagline/core/printable.hpp>
#include <lagline/core/text.hpp>

namespace lagline::io {

/// The largest file that `read_text` takes unless told otherwise: 1 GiB.
inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30U;

namespace detail {

using lagline::detail::character_length;
using lagline::detail::fail;
using lagline::detail::join;
using lagline::detail::joined;

inline void require_utf8(std::string_view text, const std::string& name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) fail(name, {"is UTF-16 text; save it as UTF-8"});
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (static_cast<signed char>(text[at]) > 0) continue;
    const std::size_t length = text[at] == '\0' ? 0 : character_length(text.substr(at));
    if (length == 0) {
      const auto line = 1 + std::ranges::count(text.substr(0, at), '\n');
      fail(join({name, ":", std::to_string(line)}),
           {"is not UTF-8 text (it may be UTF-16, a Windows code page or binary); save it as UTF-8"});
    }
    at += length - 1;
  }
}

inline std::string last_system_error() { return std::generic_category().message(errno); }

inline void write_directly(const std::filesystem::path& path, std::string_view text, const std::string& name) {
  std::ofstream file{path, std::ios::binary};
  file << text;
  file.close();
  if (!file) fail(name, {"cannot be written: ", last_system_error()});
}

}  // namespace detail

/// What messages call the file at `path`.
inline std::string input_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

/// All of a UTF-8 stream, without its byte-order mark. Messages call it `name`.
inline std::string read_text(std::istream& stream, const std::string& name, std::size_t limit = max_file_bytes) {
  std::string text;
  text.reserve(std::min(
      limit, static_cast<std::size_t>(std::max<std::streamsize>(0, stream.good() ? stream.rdbuf()->in_avail() : 0))));
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    const auto count = static_cast<std::size_t>(stream.gcount());
    if (text.size() + count > limit) {
      detail::fail(name, {"is larger than the limit of ", std::to_string(limit), " bytes; give a part of it"});
    }
    text.append(block.data(), count);
  }
  if (stream.bad()) detail::fail(name, {"cannot be read: ", detail::last_system_error()});
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  detail::require_utf8(text, name);
  return text;
}

/// All of a UTF-8 file, without its byte-order mark. The path `-` means standard input.
inline std::string read_text(const std::filesystem::path& path, std::size_t limit = max_file_bytes) {
  const std::string name = input_name(path);
  if (path == "-") return read_text(std::cin, name, limit);
  std::error_code unknown;
  if (is_directory(path, unknown)) detail::fail(name, {"is a directory, not a file"});
  if (const auto size = file_size(path, unknown); !unknown && size > limit) {
    detail::fail(name, {"is larger than the limit of ", std::to_string(limit), " bytes; give a part of it"});
  }
  std::ifstream file{path, std::ios::binary};
  if (!file) detail::fail(name, {"cannot be opened: ", detail::last_system_error()});
  return read_text(file, name, limit);
}

/// Replaces the file at `path` in one step, so that a failure leaves the old one whole. It keeps its permissions, and a
/// link to it stays a link.
inline void write_text(const std::filesystem::path& path, std::string_view text) {
  namespace fs = std::filesystem;
  const std::string name = path.string();
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (old.type() == fs::file_type::none) detail::fail(name, {"cannot be written: ", error.message()});
  if (is_directory(old)) detail::fail(name, {"is a directory, not a file"});
  if (is_other(old)) return detail::write_directly(path, text, name);  // a pipe or a device cannot be replaced

  const fs::path target = exists(old) ? fs::canonical(path, error) : path;
  if (exists(old) && !std::ofstream{target, std::ios::app}) {
    detail::fail(name, {"cannot be written: ", detail::last_system_error()});
  }
  const fs::path draft = target.parent_path() / (".lagline-" + std::to_string(std::random_device{}()));
  try {
    detail::write_directly(draft, "", name);
    if (exists(old)) fs::permissions(draft, old.permissions(), error);
    detail::write_directly(draft, text, name);
    fs::rename(draft, target, error);
    if (error) detail::fail(name, {"cannot be written: ", error.message()});
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace lagline::io
