#pragma once

#include "runner/csv/layout.hpp"

namespace snakeladder {

constexpr std::array csv_separators{',', ';', '\t', '|'};

// Says what is wrong with a file in which no header was recognised, and how it might be read.
struct CsvAdvice {
  std::int64_t line = 1;
  std::string cause;
  // These are guesses from the values. They are only shown, and never used unasked.
  CsvRemedies remedies;
};

CsvAdvice advice_on(std::span<const std::string> first_lines, const CsvOptions& options);

}  // namespace snakeladder
