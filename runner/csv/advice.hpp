#pragma once

#include "runner/csv/layout.hpp"

namespace snakeladder {

constexpr std::array csv_separators{',', ';', '\t', '|'};

// What to tell the user of a file in which no header was recognised.
struct CsvAdvice {
  std::int64_t line = 1;
  std::string cause;
  // These are guesses from the values. They are only shown, and never used unasked.
  std::vector<CsvRemedy> remedies;
};

CsvAdvice advice_on(std::span<const std::string> first_lines, const CsvOptions& options);

}  // namespace snakeladder
