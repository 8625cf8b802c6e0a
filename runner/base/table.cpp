#include "runner/base/table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdio>

#include "runner/base/console.hpp"
#include "runner/base/csv.hpp"
#include "runner/base/descriptor.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t rows_per_page = 10'000;

// Gives an empty text for a value that is missing, is text, or is not finite.
std::string number_text(const Value& value, int decimals, bool keep_zeros) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return std::to_string(*integer);
  }
  if (const auto* truth = std::get_if<bool>(&value)) {
    return *truth ? "true" : "false";
  }
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr || !std::isfinite(*real)) {
    return {};
  }
  if (decimals < 0) {
    return fmt::format("{:.{}g}", *real, -decimals);
  }
  // At a fixed precision to_chars is several times as fast as fmt, which matters in large tables.
  std::array<char, 340> digits;
  std::string text(
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), *real, std::chars_format::fixed, decimals).ptr);
  // A negative number that rounds to zero loses its sign.
  if (text.find_first_not_of("-0.") == std::string::npos && text.front() == '-') {
    text.erase(0, 1);
  }
  while (!keep_zeros && text.back() == '0' && text[text.size() - 2] != '.') {
    text.pop_back();
  }
  return text;
}

// Writes a number for CSV and JSON, with six decimals. A column that asks for significant digits,
// as those of bots' own figures do, gets twelve of those.
std::string exact_number(const Value& value, int decimals) {
  return number_text(value, decimals < 0 ? -12 : 6, false);
}

const std::string* text_in(const Value& value) {
  const auto* object = std::get_if<JsonObject>(&value);
  return object != nullptr ? &object->text : std::get_if<std::string>(&value);
}

std::string csv_line(std::span<const Column> columns, const Row& row) {
  std::string line;
  for (std::size_t at = 0; at < row.size(); ++at) {
    const std::string* text = text_in(row[at]);
    line.append(at == 0 ? "" : ",")
        .append(text != nullptr ? csv_field(*text) : exact_number(row[at], columns[at].decimals));
  }
  return line + '\n';
}

// An interval may lack one end, or both.
std::string interval_text(const Value& low_value, const Value& high_value, int decimals) {
  const std::string low = number_text(low_value, decimals, true);
  const std::string high = number_text(high_value, decimals, true);
  if (low.empty()) {
    return high.empty() ? "" : " [<" + high + ']';
  }
  return high.empty() ? " [>" + low + ']' : " [" + low + ", " + high + ']';
}

void print_aligned(const Table& table) {
  for (const std::string& line : aligned_lines(table)) {
    print_text(line + '\n');
  }
}

}  // namespace

std::ptrdiff_t column_named(const Table& table, std::string_view name) {
  return std::ranges::find(table.columns, name, &Column::name) - table.columns.begin();
}

void erase_column(Table& table, std::string_view name) {
  const std::ptrdiff_t column = column_named(table, name);
  table.columns.erase(table.columns.begin() + column);
  for (Row& row : table.rows) {
    row.erase(row.begin() + column);
  }
}

void print_text(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw_errno("cannot write to standard output");
  }
}

std::string json_text(const Value& value) { return json_text_in({}, value); }

std::string json_text_in(const Column& column, const Value& value) {
  if (const auto* object = std::get_if<JsonObject>(&value)) {
    return object->text;
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return json_string(*text);
  }
  const std::string number = exact_number(value, column.decimals);
  return number.empty() ? "null" : number;
}

std::vector<std::string> json_members(std::span<const Column> columns, const Row& row) {
  std::vector<std::string> members;
  members.reserve(columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    members.push_back('"' + columns[at].name + "\": " + json_text_in(columns[at], row[at]));
  }
  return members;
}

std::string json_object(std::span<const Column> columns, const Row& row) {
  return '{' + joined(json_members(columns, row)) + '}';
}

std::string text_for_people(const Column& column, const Value& value) {
  const std::string* text = text_in(value);
  std::string shown = text != nullptr ? *text : number_text(value, column.decimals, true);
  // A cell may quote several lines of what a bot or a machine has printed.
  std::ranges::replace(shown, '\n', ' ');
  return shown.empty() ? "-" : printable(shown);
}

std::vector<std::string> aligned_lines(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    std::vector<std::string> cells{table.columns[at].name};
    const int decimals = table.columns[at].decimals;
    const bool has_interval =
        at + 2 < table.columns.size() && table.columns[at + 1].name == cells.front() + "_low";
    bool is_text = has_interval;
    for (const Row& row : table.rows) {
      const std::string* text = text_in(row[at]);
      is_text = is_text || (text != nullptr && !table.columns[at].holds_numbers);
      cells.push_back(text_for_people(table.columns[at], row[at]));
      if (has_interval) {
        cells.back() += interval_text(row[at + 1], row[at + 2], decimals);
      }
    }
    std::size_t width = 1;
    for (const std::string& cell : cells) {
      width = std::max(width, display_width(cell));
    }
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::size_t padding = width - display_width(cells[line]);
      lines[line].append((at == 0 ? 0 : 2) + (is_text ? 0 : padding), ' ');
      lines[line].append(cells[line]).append(is_text ? padding : 0, ' ');
    }
    at += has_interval ? 2 : 0;
  }
  for (std::string& line : lines) {
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

TablePrinter::TablePrinter(std::vector<Column> columns, OutputFormat format)
    : format_(format), page_{std::move(columns)} {
  if (format == OutputFormat::csv) {
    Row names;
    for (const Column& column : page_.columns) {
      names.emplace_back(column.name);
    }
    print_text(csv_line(page_.columns, names));
  }
}

void TablePrinter::add(const Row& row) {
  if (format_ == OutputFormat::csv) {
    print_text(csv_line(page_.columns, row));
  } else if (format_ == OutputFormat::json) {
    print_text((any_row_ ? ",\n " : "[") + json_object(page_.columns, row));
  } else {
    if (page_.rows.size() == rows_per_page) {
      print_aligned(page_);
      page_.rows.clear();
    }
    page_.rows.push_back(row);
  }
  any_row_ = true;
}

void TablePrinter::finish() {
  if (format_ == OutputFormat::json) {
    print_text(any_row_ ? "]\n" : "[]\n");
  } else if (format_ == OutputFormat::table) {
    print_aligned(page_);
  }
}

void print_table(const Table& table, OutputFormat format) {
  TablePrinter printer(table.columns, format);
  for (const Row& row : table.rows) {
    printer.add(row);
  }
  printer.finish();
}

void print_tables(std::span<const NamedTable> tables, OutputFormat format) {
  for (std::size_t at = 0; at < tables.size(); ++at) {
    const auto& [name, caption, table, note] = tables[at];
    const bool first = at == 0;
    if (format == OutputFormat::json) {
      print_text(fmt::format("{}\"{}\": ", first ? "{" : ",", name));
    } else {
      print_text(fmt::format("{}{}\n", first ? "" : "\n",
                             format == OutputFormat::csv ? name : printable_lines(caption)));
    }
    if (format == OutputFormat::table && table.rows.empty()) {
      print_text("(none)\n");
    } else {
      print_table(table, format);
    }
    if (!note.empty()) {
      if (format == OutputFormat::table) {
        print_text(printable(note) + '\n');
      } else {
        say("note on {}: {}", name, note);
      }
    }
  }
  print_text(format == OutputFormat::json ? "}\n" : "");
}

}  // namespace snakeladder
