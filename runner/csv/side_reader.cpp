#include "runner/csv/side_reader.hpp"

#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

// Gives the seat that a has if a column with this header says yes.
std::optional<int> seat_affirmed_by(std::string_view word) {
  if (is_one_of(word, {"white", "iswhite", "aswhite", "home", "ishome", "athome"})) {
    return 0;
  }
  const bool is_second = is_one_of(word, {"black", "isblack", "asblack", "away", "isaway",
                                          "swapped", "swap", "reversed", "flipped"});
  return is_second ? std::optional(1) : std::nullopt;
}

const CsvWords& nouns_for_a_side() {
  static const CsvWords nouns{"colour", "color", "side", "seat", "pieces", "playedas", "homeaway"};
  return nouns;
}

}  // namespace

CsvSideReader::CsvSideReader(const CsvFile& file) : file_(file), layout_(file.layout()) {
  if (layout_.sides.kind != CsvSides::Kind::viewpoint) {
    owner_columns_ = layout_.spare({"player", "team", "user", "username", "perspective", "pov"});
  }
  if (layout_.sides.kind == CsvSides::Kind::seats) {
    // Beside white and black, a colour says whose row it is.
    std::ranges::copy(layout_.spare(nouns_for_a_side()), std::back_inserter(owner_columns_));
  }
  if (layout_.sides.kind == CsvSides::Kind::seats || file_.options().has(CsvRole::side)) {
    return;
  }
  for (const std::size_t column : layout_.spare()) {
    const std::string& word = layout_.words[column];
    // A column such as winner_colour gives the winner's seat, and not a's.
    if (word.starts_with("win")) {
      continue;
    }
    spare_columns_.push_back(column);
    if (seat_affirmed_by(word) || is_marked_noun(word, {""}, nouns_for_a_side(), true) ||
        is_marked_noun(word, layout_.sides.marks_of_a, nouns_for_a_side(), true) ||
        is_marked_noun(word, layout_.sides.marks_of_b, nouns_for_a_side(), true)) {
      side_columns_.push_back(column);
    }
  }
}

// Whatever its header is called, a column that says "black" or "away" gives the side.
std::optional<std::size_t> CsvSideReader::side_column() const {
  if (layout_.has(CsvRole::side)) {
    return layout_.column(CsvRole::side);
  }
  for (const std::size_t column : side_columns_) {
    if (!file_.cell(column).empty()) {
      return column;
    }
  }
  for (const std::size_t column : spare_columns_) {
    const bool is_venue = is_one_of(layout_.words[column], {"venue", "location", "ha"});
    if (parse_seat_word(file_.cell(column)) ||
        (is_venue && is_one_of(file_.cell(column), {"H", "A", "@"}))) {
      return column;
    }
  }
  return std::nullopt;
}

std::optional<int> CsvSideReader::seat_in(std::size_t column) const {
  const std::string_view text = file_.cell(column);
  const std::string& header = layout_.words[column];
  if (const auto affirmed = seat_affirmed_by(header)) {
    const auto named = side_with_name(text);
    if (const auto answer = named ? std::optional(*named == 0) : parse_yes_or_no(text)) {
      return *answer ? *affirmed : 1 - *affirmed;
    }
  }
  std::optional<int> seat = parse_seat_word(text);
  if (is_one_of(folded(text), {"w", "h", "first"})) {
    seat = 0;
  } else if (is_one_of(folded(text), {"b", "a", "@", "second"})) {
    seat = 1;
  }
  const bool is_of_b = is_marked_noun(header, layout_.sides.marks_of_b, nouns_for_a_side(), true);
  return seat && is_of_b ? 1 - *seat : seat;
}

std::optional<int> CsvSideReader::seat_of_a() const {
  const auto column = side_column();
  return column ? seat_in(*column) : std::nullopt;
}

std::optional<std::size_t> CsvSideReader::owner_column() const {
  for (const std::size_t column : owner_columns_) {
    if (side_in(column)) {
      return column;
    }
  }
  return std::nullopt;
}

std::optional<int> CsvSideReader::owner_of_row() const {
  const auto column = owner_column();
  return column ? side_in(*column) : std::nullopt;
}

std::optional<int> CsvSideReader::side_in(std::size_t column) const {
  const auto named = side_with_name(file_.cell(column));
  return named ? named : side_with_word(file_.cell(column));
}

std::optional<int> CsvSideReader::side_with_name(std::string_view text) const {
  const std::string_view name_a = file_.cell(CsvRole::a);
  const std::string_view name_b = file_.cell(CsvRole::b);
  bool is_a = text == name_a;
  bool is_b = text == name_b;
  if (!is_a && !is_b) {
    is_a = folded(text) == folded(name_a);
    is_b = folded(text) == folded(name_b);
  }
  return is_a == is_b ? std::nullopt : std::optional(is_a ? 0 : 1);
}

std::optional<int> CsvSideReader::side_with_word(std::string_view text) const {
  static const CsvWords nouns{"", "win", "wins", "won"};
  const std::string word = bare_word(text.substr(0, text.find('+')));
  // A number could as well be points.
  if (word.empty() || parse_number(word)) {
    return std::nullopt;
  }
  for (const int side : {0, 1}) {
    const CsvWords& marks = side == 0 ? layout_.sides.marks_of_a : layout_.sides.marks_of_b;
    const std::size_t column = layout_.column(side == 0 ? CsvRole::a : CsvRole::b).value();
    const bool is_initial =
        layout_.sides.kind == CsvSides::Kind::seats && word == marks.front().substr(0, 1);
    if (word == layout_.words[column] || is_initial || is_marked_noun(word, marks, nouns, true)) {
      return side;
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
