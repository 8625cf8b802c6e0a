#include "runner/base/csv.hpp"

#include <algorithm>
#include <array>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Text that starts with apostrophes is guarded too, or reading it back would take one off.
bool needs_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

// Says whether pandas, R or DuckDB would take the text for a number, a time, a truth value or a
// missing value. They do so even if it is quoted. As above, leading apostrophes do not count.
bool looks_like_no_text(std::string_view text) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"na",  "n/a",  "#na",      "#n/a",  "#n/a_n/a", "<na>", "null", "none",  "nan", "nani",
       "inf", "infi", "infinity", "epoch", "t",        "f",    "true", "false", "yes", "no"});
  // These are the letters that may stand among the digits of a number or a time.
  static constexpr auto marks = std::to_array<std::string_view>(
      {"", "e", "i", "ei", "eei", "t", "tz", "utc", "am", "pm", "#ind", "#qnan"});
  const std::size_t first = text.find_first_not_of("' ");
  if (first == std::string_view::npos) {
    return false;
  }
  std::string word = folded(trimmed(text.substr(first)));
  if (word.find_first_of("0123456789.") != 0) {
    return std::ranges::count(words, word) != 0;
  }
  const bool is_hexadecimal = word.starts_with("0x");
  const bool is_binary = word.starts_with("0b") && word.find_first_not_of("01_", 2) == word.npos;
  std::erase_if(word, [](char letter) {
    return std::string_view("0123456789.:/+_").find(letter) != std::string_view::npos;
  });
  return is_hexadecimal || is_binary || std::ranges::count(marks, word) != 0;
}

// DuckDB guesses the kind of quotes from a file's first rows. So a field is also quoted if it ends
// in an apostrophe, which would pass for a closing quote, or if it is a JSON object, since a later
// row's object will need quotes.
std::string written_field(std::string_view text, bool is_guarded) {
  std::string field(is_guarded ? "'" : "");
  field += text;
  if (field.find_first_of(",;\t\"\r\n{") == std::string::npos && trimmed(field) == field &&
      !field.ends_with('\'')) {
    return field;
  }
  std::string in_quotes = "\"";
  for (const char letter : field) {
    in_quotes.append(letter == '"' ? 2 : 1, letter);
  }
  return in_quotes + '"';
}

// Adds the text of the quotes that open at `start` to the field. Returns the place after them, or
// npos if they are never closed. Two quotes in a row stand for one.
std::size_t read_quoted(std::string_view record, std::size_t start, std::string& field) {
  while (true) {
    const std::size_t quote = record.find('"', start + 1);
    if (quote == std::string_view::npos) {
      return quote;
    }
    field += record.substr(start + 1, quote - start - 1);
    start = quote + 1;
    if (start == record.size() || record[start] != '"') {
      return start;
    }
    field += '"';
  }
}

}  // namespace

std::string csv_field(std::string_view text) { return written_field(text, needs_guard(text)); }

std::string csv_text_field(std::string_view text) {
  return written_field(text, needs_guard(text) || looks_like_no_text(text));
}

std::string_view without_formula_guard(std::string_view field) {
  return field.starts_with('\'') && needs_guard(field) ? field.substr(1) : field;
}

bool split_csv(std::string_view record, char separator, std::vector<std::string>& fields) {
  fields.clear();
  for (std::size_t at = 0; at <= record.size(); ++at) {
    std::string& field = fields.emplace_back();
    const std::size_t start = record.find_first_not_of(' ', at);
    if (start != std::string_view::npos && record[start] == '"') {
      at = read_quoted(record, start, field);
    }
    if (at == std::string_view::npos) {
      return false;
    }
    const std::size_t end = std::min(record.find(separator, at), record.size());
    field += trimmed(record.substr(at, end - at));
    at = end;
  }
  return true;
}

}  // namespace snakeladder
