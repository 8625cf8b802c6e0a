#include "runner/submissions/intake_report.hpp"

#include <algorithm>
#include <array>

#include "runner/base/strings.hpp"
#include "runner/sandbox/toolchain.hpp"

namespace snakeladder {

void IntakeReport::tell_finding(const std::string& bot, const Finding& finding,
                                std::string_view deed, int& count) {
  const Recipe& recipe = finding.recipe;
  if (finding.not_understood.empty()) {
    ++count;
    tell("{}: {} ({})", deed, recipe.command, recipe.basis);
  } else {
    not_understood.push_back(bot);
    tell("warning: {} is not understood: {}", bot, finding.not_understood);
  }
  for (const std::string& warning : finding.warnings) {
    tell("warning: {}: {}", bot, warning);
  }
  for (const std::string& tool : words_in(recipe.command + ' ' + recipe.build)) {
    constexpr std::array known{"python3", "node",  "tsc",  "javac", "mcs", "mono",
                               "cargo",   "rustc", "go",   "gcc",   "g++", "make",
                               "cmake",   "ruby",  "perl", "lua",   "php"};
    if (std::ranges::count(known, tool) != 0 && !find_program(tool)) {
      return tell("warning: {} needs {}, which is not installed", bot, tool);
    }
  }
}

std::string IntakeReport::summary() const {
  std::string text = fmt::format("{} entered, {} updated, {} not understood", entered, updated,
                                 not_understood.size());
  if (!not_understood.empty()) {
    text += fmt::format(" ({})", joined(not_understood));
  }
  if (!failed_check.empty()) {
    text += fmt::format(", {} refused ({})", failed_check.size(), joined(failed_check));
  }
  if (unchanged > 0) {
    text += fmt::format(", {} unchanged", unchanged);
  }
  if (left_out > 0) {
    text += fmt::format(", {} left out", left_out);
  }
  return text;
}

}  // namespace snakeladder
