#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include <sys/wait.h>

namespace lagline::test {

/// A new folder that is removed with all that is in it.
class Scratch {
 public:
  Scratch() { create_directory(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ / name; }

  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream{path_ / name, std::ios::binary} << text;
    return path_ / name;
  }
  std::string read(const std::string& name) const {
    std::ifstream file{path_ / name, std::ios::binary};
    return {std::istreambuf_iterator<char>{file}, {}};
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("lagline-test-" + std::to_string(std::random_device{}()));
};

struct Outcome {
  int status;  ///< The exit code; 128 or more after a crash.
  std::string out;
  std::string err;
};

/// Runs a program in the project's root, with `input` on its standard input.
inline Outcome run_program(const std::vector<std::string>& words, const std::string& input = {}) {
  const auto quoted = [](const std::string& word) {
    std::string text = " '";
    for (const char letter : word) text += letter == '\'' ? std::string{"'\\''"} : std::string{letter};
    return text + "'";
  };
  const Scratch scratch;
  std::string line = "cd" + quoted(LAGLINE_SOURCE_DIR) + " &&";
  for (const std::string& word : words) line += quoted(word);
  line += " <" + quoted(scratch.write("in", input)) + " >" + quoted(scratch / "out") + " 2>" + quoted(scratch / "err");
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128, scratch.read("out"), scratch.read("err")};
}

/// A program of this build.
inline std::string built(const std::string& name) { return std::filesystem::path{LAGLINE_PROGRAM_DIR} / name; }

inline Outcome run_lagline(std::vector<std::string> arguments, const std::string& input = {}) {
  arguments.insert(arguments.begin(), built("lagline"));
  return run_program(arguments, input);
}

}  // namespace lagline::test
