#include "runner/analysis/csv_layout.hpp"

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

using Words = std::vector<std::string_view>;
using Columns = std::vector<std::size_t>;

// A side's column is named by one of its marks with a noun before or after it: home_team, Score 2.
struct SideMarks {
  Words first;
  Words second;
};

const std::vector<SideMarks>& known_sides() {
  static const std::vector<SideMarks> sides{
      {{"white"}, {"black"}},
      {{"home", "host"}, {"away", "visitor", "visiting", "guest"}},
      {{"winner", "winning"}, {"loser", "losing"}},
      {{"1", "one", "first"}, {"2", "two", "second"}},
      {{"a"}, {"b"}},
      {{"red"}, {"blue"}},
      {{"left"}, {"right"}},
      {{"", "own", "my"}, {"opponent", "opp"}}};
  return sides;
}

class HeaderReader {
 public:
  explicit HeaderReader(std::span<const std::string> header) : words_(header.size()) {
    std::ranges::transform(header, words_.begin(), bare_word);
    layout_.names.assign(header.begin(), header.end());
  }

  CsvLayout read() {
    take(CsvField::group_id, named({"groupid"}));
    take(CsvField::scenario, named({"scenario"}));
    take(CsvField::tournament, named({"tournament"}));
    if (!read_row_for_each_bot()) {
      read_row_for_each_game();
    }
    return std::move(layout_);
  }

 private:
  Columns named(const Words& nouns, const Words& marks = {""}) const {
    Columns found;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      const std::string_view word = words_[at];
      const auto fits = [&](std::string_view mark) {
        const auto is_noun = [&](std::string_view rest) {
          return std::ranges::count(nouns, rest) != 0;
        };
        return (word.starts_with(mark) && is_noun(word.substr(mark.size()))) ||
               (word.ends_with(mark) && is_noun(word.substr(0, word.size() - mark.size())));
      };
      if (!word.empty() && std::ranges::any_of(marks, fits)) {
        found.push_back(at);
      }
    }
    return found;
  }

  bool take(CsvField field, const Columns& found) {
    if (found.size() > 1 && layout_.ambiguity.empty()) {
      layout_.ambiguity =
          words_[found[0]] == words_[found[1]]
              ? fmt::format("the column {} is there twice", layout_.names[found[0]])
              : fmt::format(
                    "the columns {} and {} could mean the same; rename the one that does not count",
                    layout_.names[found[0]], layout_.names[found[1]]);
    }
    if (!found.empty()) {
      layout_.columns[static_cast<std::size_t>(field)] = found.front();
    }
    return !found.empty();
  }

  bool read_row_for_each_bot() {
    const std::array required{std::pair("match_id", named({"matchid"})),
                              std::pair("bot", named({"bot"})),
                              std::pair("place", named({"place"}))};
    const auto is_absent = [](const auto& column) { return column.second.empty(); };
    if (const auto absent = std::ranges::count_if(required, is_absent); absent > 0) {
      layout_.lack = absent == 1 ? std::ranges::find_if(required, is_absent)->first : "";
      return false;
    }
    take(CsvField::match_id, required[0].second);
    take(CsvField::bot, required[1].second);
    take(CsvField::place, required[2].second);
    take(CsvField::version, named({"version"}));
    take(CsvField::ferret_visits, named({"ferretvisits"}));
    layout_.kind = CsvLayout::Kind::row_for_each_bot;
    return true;
  }

  // Both sides' columns, if both have one.
  bool take_pair(CsvField first, CsvField second, const Words& nouns, const SideMarks& sides) {
    const Columns ones = named(nouns, sides.first);
    const Columns others = named(nouns, sides.second);
    return !ones.empty() && !others.empty() && take(first, ones) && take(second, others);
  }

  void read_row_for_each_game() {
    const Words for_names{"",           "name", "team", "teamname", "player",
                          "playername", "p",    "bot",  "engine",   "side"};
    const Words for_scores{"score", "scores",    "goals",       "points", "pts",
                           "runs",  "teamscore", "playerscore", "pscore", "botscore"};
    const SideMarks* chosen = nullptr;
    for (const SideMarks& sides : known_sides()) {
      const auto before = layout_.column(CsvField::first_name);
      if (!take_pair(CsvField::first_name, CsvField::second_name, for_names, sides)) {
        continue;
      }
      if (chosen != nullptr) {
        take(CsvField::first_name, {before.value(), layout_.column(CsvField::first_name).value()});
        break;
      }
      chosen = &sides;
    }
    if (chosen == nullptr) {
      return;
    }
    if (const Columns third = named(for_names, {"3", "three", "third", "c"});
        !third.empty() && (chosen->first.front() == "1" || chosen->first.front() == "a")) {
      layout_.ambiguity = fmt::format(
          "{} is a third side; games of more than two need a row for each, with match_id, bot and "
          "place",
          layout_.names[third.front()]);
    }
    layout_.sides = {std::string(chosen->first.front()), std::string(chosen->second.front())};
    const auto take_scores = [&](const Words& nouns, const SideMarks& sides) {
      return take_pair(CsvField::first_score, CsvField::second_score, nouns, sides);
    };
    // FTHG and FTAG are the full-time goals of football tables.
    const bool has_scores = take_scores(for_scores, *chosen) ||
                            (layout_.sides[0] == "home" && take_scores({""}, {{"fthg"}, {"ftag"}}));
    const bool has_result =
        !has_scores && (take(CsvField::result, named({"result", "outcome"})) ||
                        take(CsvField::result, named({"score", "finalscore", "ft"})));
    const bool is_decided = layout_.sides[0] == "winner" ||
                            take(CsvField::winner, named({"winner"})) || has_scores || has_result;
    if (is_decided) {
      layout_.kind = CsvLayout::Kind::row_for_each_game;
      return;
    }
    const std::string& first = layout_.name_of(CsvField::first_name);
    // Those are the scores of a game, in a file without a header that can be read.
    if (parse_number(first)) {
      return;
    }
    layout_.lack = fmt::format(
        "the outcome of {0} against {1}: a column result, or winner, or {2}score and {3}score",
        first, layout_.name_of(CsvField::second_name),
        layout_.sides[0].empty() ? "" : layout_.sides[0] + '_', layout_.sides[1] + '_');
  }

  std::vector<std::string> words_;
  CsvLayout layout_;
};

}  // namespace

CsvLayout CsvLayout::of(std::span<const std::string> header) { return HeaderReader(header).read(); }

std::optional<int> CsvLayout::side_that_won(std::string_view result) const {
  // Without its other letters, a name could look like a side's word.
  if (std::ranges::any_of(result, [](unsigned char letter) { return letter >= 0x80; })) {
    return std::nullopt;
  }
  const std::string word = bare_word(result);
  for (const int side : {0, 1}) {
    const std::string header =
        bare_word(name_of(side == 0 ? CsvField::first_name : CsvField::second_name));
    Words words{header, sides[side]};
    if (sides[0] == "home") {
      words.push_back(std::string_view(sides[side]).substr(0, 1));
    } else if (sides[0].empty()) {
      words = side == 0 ? Words{"w", "win", "won"} : Words{"l", "loss", "lost"};
    }
    // A 1 could as well be the first side's points.
    if (std::ranges::count(words, word) != 0 && !parse_number(word)) {
      return side;
    }
  }
  return std::nullopt;
}

std::string bare_word(std::string_view text) {
  std::string word;
  for (const unsigned char letter : text) {
    word.append(std::isalnum(letter) != 0 ? 1 : 0, static_cast<char>(std::tolower(letter)));
  }
  return word;
}

}  // namespace snakeladder
