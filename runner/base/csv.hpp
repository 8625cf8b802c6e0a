#pragma once

#include <string>
#include <vector>

namespace snakeladder {

// Writes a CSV field. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_field(std::string_view text);
// Takes that apostrophe off again.
std::string_view without_formula_guard(std::string_view field);
// Like csv_field(), but text that a reader would take for another type gets the apostrophe too,
// such as NA, 007 or 1e5.
std::string csv_text_field(std::string_view text);

// Splits a record into fields, trimming those that are not quoted. Returns false if a quote is
// still open at its end, so that the record goes on in the next line.
bool split_csv(std::string_view record, char separator, std::vector<std::string>& fields);

}  // namespace snakeladder
