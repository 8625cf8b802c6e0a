#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace snakeladder {

enum class OutputFormat : std::uint8_t { table, csv, json };

constexpr std::array<std::string_view, 3> output_format_names{"table", "csv", "json"};

// A cell that is JSON already. JSON output holds it as it is, and the other formats as text.
struct JsonObject {
  std::string text;

  std::strong_ordering operator<=>(const JsonObject& other) const { return text <=> other.text; }
  bool operator==(const JsonObject&) const = default;
};

// std::monostate is a missing value.
using Value = std::variant<std::monostate, std::int64_t, double, std::string, bool, JsonObject>;
using Row = std::vector<Value>;

// An empty text becomes null in JSON.
inline Value text_or_missing(std::string_view text) {
  return text.empty() ? Value() : Value(std::string(text));
}

struct Column {
  std::string name;
  // People see this many decimals, and CSV and JSON keep more. If it is negative, it gives the
  // number of significant digits.
  int decimals = 1;
  // Aligns it to the right for people even if some of its cells are text, such as ">725".
  bool holds_numbers = false;
};

struct Table {
  std::vector<Column> columns;
  std::vector<Row> rows{};
};

// The table must have a column of that name.
std::ptrdiff_t column_named(const Table& table, std::string_view name);
void erase_column(Table& table, std::string_view name);

struct NamedTable {
  std::string name;
  std::string caption;
  Table table;
  std::string note{};  // It says what a reader must know to understand the table.
};

// Prints rows to standard output as they come, in constant memory.
class TablePrinter {
 public:
  TablePrinter(std::vector<Column> columns, OutputFormat format);

  void add(const Row& row);
  void finish();

 private:
  OutputFormat format_;
  Table page_;
  bool any_row_ = false;
};

void print_table(const Table& table, OutputFormat format);
// As JSON, this prints one object with an array for each table. As CSV, it prints each table under
// a line with its name. In these two formats the notes go to standard error.
void print_tables(std::span<const NamedTable> tables, OutputFormat format);

// Gives a cell as people see it.
std::string text_for_people(const Column& column, const Value& value);
// Lays a table out for people. Columns named x, x_low and x_high are shown as one.
std::vector<std::string> aligned_lines(const Table& table);

// These write cells as JSON. A missing value, or a number that is not finite, becomes null.
std::string json_text(const Value& value);
std::string json_text_in(const Column& column, const Value& value);
// Gives each cell of the row as `"name": value`.
std::vector<std::string> json_members(std::span<const Column> columns, const Row& row);
std::string json_object(std::span<const Column> columns, const Row& row);

// Throws std::system_error if standard output does not take it.
void print_text(std::string_view text);

}  // namespace snakeladder
