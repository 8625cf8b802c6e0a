#pragma once

#include <optional>
#include <span>

#include "runner/csv/header_words.hpp"
#include "runner/csv/options.hpp"

namespace snakeladder {

// Which column holds what, by a header and by what the user says of it.
struct CsvLayout {
  using Columns = std::vector<std::size_t>;
  enum class Kind : std::uint8_t { none, row_for_each_bot, two_names_to_a_row };

  static CsvLayout of(std::span<const std::string> header, const CsvOptions& options);

  bool has(CsvRole role) const { return column(role).has_value(); }
  std::optional<std::size_t> column(CsvRole role) const {
    return columns[static_cast<std::size_t>(role)];
  }
  // The header of a role's column as the file spells it.
  const std::string& name_of(CsvRole role) const { return names[column(role).value()]; }
  // What --columns must say to mean this column.
  std::string reference_to(std::size_t column) const;
  std::string reference_to(CsvRole role) const { return reference_to(column(role).value()); }

  // The columns that have no role.
  Columns spare() const;
  // Those of them whose header is one of these bare words.
  Columns spare(const CsvWords& wanted) const;

  Kind kind = Kind::none;
  std::vector<std::string> names;
  std::vector<std::string> words;  // the names as bare words
  std::array<std::optional<std::size_t>, csv_role_names.size()> columns{};
  CsvSides sides;

  // For a line that is nearly a header, this says what it lacks.
  std::string lack;
  // For a header that can be read in several ways, these say why, and how to choose.
  std::string doubt;
  std::vector<CsvRemedy> remedies;
};

}  // namespace snakeladder
