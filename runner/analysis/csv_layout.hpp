#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace snakeladder {

// What a column of a file of results can hold.
enum class CsvField : std::uint8_t {
  // With a row for each bot of a match.
  match_id,
  bot,
  place,
  version,
  ferret_visits,
  // With a row for each game of two.
  first_name,
  second_name,
  first_score,
  second_score,
  result,
  winner,
  // With either.
  group_id,
  scenario,
  tournament
};

// Which column holds what, by a header.
struct CsvLayout {
  enum class Kind : std::uint8_t { none, row_for_each_bot, row_for_each_game };

  static CsvLayout of(std::span<const std::string> header);

  std::optional<std::size_t> column(CsvField field) const {
    return columns[static_cast<std::size_t>(field)];
  }
  // For messages: as the header has it.
  const std::string& name_of(CsvField field) const { return names[column(field).value()]; }
  // 0 or 1, for a result such as "white", "H", "player2" or, against an opponent, "loss".
  std::optional<int> side_that_won(std::string_view result) const;

  Kind kind = Kind::none;
  std::vector<std::string> names;
  std::array<std::optional<std::size_t>, static_cast<std::size_t>(CsvField::tournament) + 1>
      columns{};
  // The words that mark the two sides' columns, such as "white" and "black".
  std::array<std::string, 2> sides{};
  std::string lack;       // if it is nearly a header: what it lacks
  std::string ambiguity;  // if it is one that can be read in two ways: why
};

// In lower case, and without all but letters and digits.
std::string bare_word(std::string_view text);

}  // namespace snakeladder
