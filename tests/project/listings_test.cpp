#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/command.hpp"

namespace lagline::test::listings {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

const fs::path root = LAGLINE_SOURCE_DIR;

Lines lines_of(std::istream&& stream) {
  Lines lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

Lines lines_of(const fs::path& file) {
  INFO(file);
  REQUIRE(is_regular_file(file));
  return lines_of(std::ifstream{file});
}

/// The lines as one text, without the indentation that they share.
std::string dedented(const Lines& lines) {
  std::size_t indent = std::string::npos;
  for (const std::string& line : lines) indent = std::min(indent, line.find_first_not_of(' '));
  std::string text;
  for (const std::string& line : lines) text += line.substr(std::min(indent, line.size())) + '\n';
  return text;
}

/// A fenced block, and the `<!-- kind: subject -->` above it, if there is one.
struct Block {
  std::string place{};
  std::string language{};
  std::string kind{};
  std::string subject{};
  Lines lines{};
};

std::vector<Block> blocks_of(const fs::path& page) {
  const Lines lines = lines_of(page);
  std::vector<Block> blocks;
  Block next;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (const auto colon = line->find(": "); line->starts_with("<!-- ") && colon != std::string::npos) {
      next.kind = line->substr(5, colon - 5);
      next.subject = line->substr(colon + 2, line->rfind(" -->") - colon - 2);
    } else if (line->starts_with("```")) {
      next.place = page.string() + ':' + std::to_string(line - lines.begin() + 1);
      next.language = line->substr(3);
      const auto end = std::find(line + 1, lines.end(), "```");
      REQUIRE(end != lines.end());
      next.lines.assign(line + 1, end);
      blocks.push_back(std::exchange(next, {}));
      line = end;
    } else if (!line->empty()) {
      next = {};
    }
  }
  return blocks;
}

std::vector<Block> all_blocks() {
  std::vector<Block> blocks = blocks_of(root / "README.md");
  for (const auto& page : fs::recursive_directory_iterator{root / "docs"}) {
    if (page.path().extension() == ".md") std::ranges::copy(blocks_of(page.path()), std::back_inserter(blocks));
  }
  return blocks;
}

/// `file`, or with `file#name` the lines between `// [name]` and `// [/name]`.
Lines source_of(const std::string& subject) {
  const std::size_t hash = subject.find('#');
  Lines lines = lines_of(root / subject.substr(0, hash));
  if (hash == std::string::npos) return lines;
  const auto marker = [&](const std::string& opening) {
    return std::ranges::find_if(lines,
                                [&](auto& line) { return line.ends_with(opening + subject.substr(hash + 1) + ']'); });
  };
  REQUIRE(marker("// [/") != lines.end());
  REQUIRE(marker("// [") < marker("// [/"));
  return {marker("// [") + 1, marker("// [/")};
}

/// What `examples/NAME.cpp` prints, or `lagline ARGUMENTS`.
Outcome output_of(const std::string& subject) {
  if (subject.ends_with(".cpp")) return run_program({built("example_" + fs::path{subject}.stem().string())});
  return run_program({"sh", "-c", "PATH=\"$0:$PATH\"; " + subject, built("")});
}

TEST_CASE("every listing in the README and the docs equals its source") {
  for (const Block& block : all_blocks()) {
    INFO(block.place);
    if (block.language == "cpp") CHECK(block.kind == "listing");
    if (block.kind == "listing") CHECK(dedented(block.lines) == dedented(source_of(block.subject)));
  }
}

TEST_CASE("every output in the README and the docs is what its program prints") {
  for (const Block& block : all_blocks()) {
    if (block.kind != "output") continue;
    INFO(block.place);
    const Outcome outcome = output_of(block.subject);
    CHECK(outcome.status == 0);
    CHECK(dedented(block.lines) == dedented(lines_of(std::istringstream{outcome.out})));
  }
}

TEST_CASE("the README has a whole program of at most 25 lines, and its output") {
  const std::vector<Block> blocks = blocks_of(root / "README.md");
  const auto program = std::ranges::find(blocks, "examples/first_steps.cpp", &Block::subject);
  REQUIRE(blocks.end() - program >= 2);
  CHECK(program[0].kind == "listing");
  CHECK(program[0].lines.size() <= 25);
  CHECK(dedented(program[1].lines) == output_of(program->subject).out);
}

}  // namespace lagline::test::listings
