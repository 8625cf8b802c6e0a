#include "runner/base/csv.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Text that starts with apostrophes is guarded too, or reading it back would take one off.
bool needs_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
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

std::string csv_field(std::string_view text) {
  std::string field(needs_guard(text) ? "'" : "");
  field += text;
  if (field.find_first_of(",;\t\"\r\n") == std::string::npos && trimmed(field) == field) {
    return field;
  }
  std::string in_quotes = "\"";
  for (const char letter : field) {
    in_quotes.append(letter == '"' ? 2 : 1, letter);
  }
  return in_quotes + '"';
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
