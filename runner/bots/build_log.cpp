#include "runner/bots/build_log.hpp"

#include <algorithm>
#include <regex>
#include <span>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t widest_error = 300;

// Compilers quote the source in lines that are indented, so no pattern matches such a line.
const std::vector<std::regex>& errors_by_certainty() {
  static const std::vector<std::regex> patterns{
      // These are the words of compilers, linkers, CMake, Maven and Python.
      std::regex(
          R"(^(\S.*?: )?(fatal )?error(\[\w+\]| [A-Z]+\d+)?: |^CMake Error|^\[ERROR\]|)"
          R"(^\w+Error: |^\S.*: (undefined reference to|multiple definition of|cannot find -l))"),
      // These are those of Go, which gives only a place, and of the shell and make.
      std::regex(R"(^\S+\.go:\d+:\d+: |^\S.*(not found$|No such file|No rule to make|Stop\.$))")};
  return patterns;
}

// Returns the log's lines from its first error on.
std::vector<std::string_view> lines_from_first_error(std::string_view log) {
  const std::vector<std::string_view> lines = split(log, '\n');
  for (const std::regex& pattern : errors_by_certainty()) {
    const auto first = std::ranges::find_if(lines, [&](std::string_view whole_line) {
      // The matcher recurses for each letter, so it must not be given a long line.
      const std::string_view line = whole_line.substr(0, widest_error);
      return std::regex_search(line.begin(), line.end(), pattern,
                               std::regex_constants::match_continuous) &&
             !mentions(line, {"warning: ", "note: "});
    });
    if (first != lines.end()) {
      return {first, lines.end()};
    }
  }
  return {};
}

}  // namespace

std::string first_error(std::string_view log) {
  const std::vector<std::string_view> lines = lines_from_first_error(log);
  if (lines.empty()) {
    return {};
  }
  std::string error(trimmed(lines.front()));
  // CMake says where the error is, and then what it is in indented lines.
  if (error.starts_with("CMake Error")) {
    for (std::size_t at = 1; at < lines.size() && lines[at].starts_with("  "); ++at) {
      error.append(" ").append(trimmed(lines[at]));
    }
  }
  return std::string(cut_to_width(printable(error), widest_error));
}

std::string quoted_from_first_error(std::string_view log) {
  constexpr std::size_t most_lines = 10;
  std::vector<std::string_view> lines = lines_from_first_error(log);
  lines.resize(std::min(lines.size(), most_lines));
  return quoted_tail(lines.empty() ? std::string(log) : joined(lines, "\n"), most_lines);
}

}  // namespace snakeladder
