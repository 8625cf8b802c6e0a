#include "runner/csv/header_words.hpp"

#include <string>

#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

bool is_owner_word(std::string_view word) {
  return is_one_of(word, {"player", "team", "bot", "engine", "model", "agent", "side", "p", "v"});
}

bool is_noun(std::string_view word, const CsvWords& nouns, bool with_owner) {
  return std::ranges::any_of(nouns, [&](std::string_view noun) {
    if (word == noun || !with_owner) {
      return word == noun;
    }
    return (word.starts_with(noun) && is_owner_word(word.substr(noun.size()))) ||
           (word.ends_with(noun) && is_owner_word(word.substr(0, word.size() - noun.size())));
  });
}

}  // namespace

std::span<const CsvSides> known_csv_sides() {
  using enum CsvSides::Kind;
  static const std::vector<CsvSides> sides{
      {seats, {"white"}, {"black"}},
      {seats, {"home", "host"}, {"away", "visitor", "visiting", "guest"}},
      {seats, {"red", "r"}, {"blue", "b"}},
      {order, {"1", "one", "first"}, {"2", "two", "second"}},
      {order, {"a"}, {"b"}},
      {order, {"left"}, {"right"}},
      {viewpoint, {"", "own", "my"}, {"opponent", "opp"}},
      // This pair comes last, since beside two other names it only says who won.
      {outcome, {"winner", "winning", "wteam"}, {"loser", "losing", "lteam"}}};
  return sides;
}

bool is_marked_noun(std::string_view word, const CsvWords& marks, const CsvWords& nouns,
                    bool with_owner) {
  constexpr std::size_t longest_word = 40;
  if (word.empty() || word.size() > longest_word) {
    return false;
  }
  for (const std::string_view mark : marks) {
    for (std::size_t at = word.find(mark); at != std::string_view::npos;) {
      if (is_noun(std::string(word).erase(at, mark.size()), nouns, with_owner)) {
        return true;
      }
      at = mark.empty() ? std::string_view::npos : word.find(mark, at + 1);
    }
  }
  return false;
}

bool may_count_games(std::string_view word) {
  const CsvWords ways_to_count{"",      "n",     "num",    "no", "nb",     "numberof", "numof",
                               "total", "count", "played", "of", "number", "sample"};
  // game_no and match_number are ids, so only plurals go with the words above.
  return is_marked_noun(word, {"games", "matches", "battles", "times"}, ways_to_count, false) ||
         is_marked_noun(word, {"weight", "count"}, {"", "game", "match", "row", "sample"}, false) ||
         is_one_of(word, {"n", "cnt", "counts", "weights", "wt", "freq", "frequency", "occurrences",
                          "repeats", "repetitions", "multiplicity", "multiplier", "quantity", "qty",
                          "played"});
}

}  // namespace snakeladder
