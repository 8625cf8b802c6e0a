#pragma once

#include <optional>
#include <span>

#include "runner/csv/header_words.hpp"
#include "runner/csv/options.hpp"

namespace snakeladder {

using CsvColumns = std::vector<std::size_t>;
// No row reaches this column, so its cells are always empty.
constexpr std::size_t no_csv_column = SIZE_MAX;

// Says which column holds what, by a header and by what the user says of it.
struct CsvLayout {
  enum class Kind : std::uint8_t { none, row_for_each_bot, two_names_to_a_row };

  static CsvLayout of(std::span<const std::string> header, const CsvOptions& options);

  bool has(CsvRole role) const { return column(role).has_value(); }
  std::optional<std::size_t> column(CsvRole role) const {
    return columns[static_cast<std::size_t>(role)];
  }
  // Gives the header of a role's column as the file spells it.
  const std::string& name_of(CsvRole role) const { return names[column(role).value()]; }
  // Gives what --columns must say to mean this column.
  std::string reference_to(std::size_t column) const;
  std::string reference_to(CsvRole role) const { return reference_to(column(role).value()); }

  // Lists the columns that have no role.
  CsvColumns spare() const;
  // Lists the columns that have no role, and whose header is one of these bare words.
  CsvColumns spare(const CsvWords& wanted) const;

  Kind kind = Kind::none;
  char separator = ',';
  std::vector<std::string> names;
  std::vector<std::string> words;  // the names as bare words
  std::array<std::optional<std::size_t>, csv_role_names.size()> columns{};
  CsvSides sides;

  // For a line that is nearly a header, this says what it lacks.
  std::string lack;
  bool lacks_given_column = false;  // whether that is a column which --columns names
  // For a header that can be read in several ways, these say why, and how to choose.
  std::string doubt;
  CsvRemedies remedies;
};

}  // namespace snakeladder
