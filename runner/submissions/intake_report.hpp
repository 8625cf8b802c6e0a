#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "runner/submissions/finding.hpp"

namespace snakeladder {

// Collects what became of each upload. It is printed only if the intake is carried out, since one
// that waits for checks is worked out again.
struct IntakeReport {
  template <typename... Arguments>
  void tell(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    lines.push_back(fmt::format(message, std::forward<Arguments>(arguments)...));
  }
  // Tells what was found in a bot's upload. If it was understood, that adds one to `count`.
  void tell_finding(const std::string& bot, const Finding& finding, std::string_view deed,
                    int& count);
  std::string summary() const;

  std::vector<std::string> lines;
  int entered = 0;
  int updated = 0;
  int unchanged = 0;
  int left_out = 0;
  std::vector<std::string> not_understood;
  std::vector<std::string> failed_check;
};

}  // namespace snakeladder
