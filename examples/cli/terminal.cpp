#include <chrono>
#include <iostream>
#include <mutex>

#include <unistd.h>

#include <lagline/io/files.hpp>

#include "command.hpp"

namespace lagline::cli {

namespace {

using Clock = std::chrono::steady_clock;

const bool on_terminal = isatty(STDERR_FILENO) == 1;
std::mutex progress_mutex;
Clock::time_point next_update = Clock::now() + std::chrono::seconds{1};
bool progress_shown = false;

}  // namespace

bool show_progress(double share) {
  if (!on_terminal) return true;
  const std::scoped_lock lock{progress_mutex};
  if (Clock::now() < next_update) return true;
  next_update = Clock::now() + std::chrono::milliseconds{100};
  progress_shown = true;
  std::cerr << "\rlagline: " << static_cast<int>(share * 100) << "% ";
  return true;
}

void clear_progress() {
  const std::scoped_lock lock{progress_mutex};
  if (std::exchange(progress_shown, false)) std::cerr << "\r              \r";
}

void warn(std::string_view text) {
  clear_progress();
  std::cerr << "lagline: " << printable(text) << '\n';
}

}  // namespace lagline::cli
