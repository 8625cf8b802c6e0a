#include "runner/csv/layout.hpp"

#include "runner/base/strings.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

// Each list of preferences is tried in turn, so that home_team is preferred to home_id.
using Preferences = std::vector<CsvWords>;

// Hands out the roles. Those that the user gave come first, and a column keeps the first role that
// it gets. A header that can be read in two ways gets a doubt, which the file turns into a refusal.
class HeaderReader {
 public:
  using enum CsvRole;

  HeaderReader(std::span<const std::string> header, const CsvOptions& options) : options_(options) {
    layout_.names.assign(header.begin(), header.end());
    std::ranges::transform(header, std::back_inserter(layout_.words), bare_word);
  }

  CsvLayout read() {
    take_given_roles();
    if (layout_.lacks_given_column) {
      return layout_;
    }
    take_first(group, {{"groupid"}});
    take_first(scenario, {{"scenario"}});
    take_first(tournament, {{"tournament"}});
    const bool has_standard_names = layout_.spare({"matchid", "bot", "place"}).size() >= 3;
    if (options_.names_any(a, side)) {
      read_two_names();
    } else if (options_.names_any(bot, score) || has_standard_names) {
      read_row_for_each_bot();
    } else {
      // Either kind may fit. If neither does, the one that came nearer says what is lacking.
      HeaderReader other = *this;
      read_two_names();
      other.read_row_for_each_bot();
      const bool is_other_better =
          layout_.kind == CsvLayout::Kind::none && other.layout_.kind != CsvLayout::Kind::none;
      if (is_other_better || !layout_.has(a)) {
        return other.layout_;
      }
    }
    return layout_;
  }

 private:
  void set(CsvRole role, std::optional<std::size_t> column) {
    layout_.columns[static_cast<std::size_t>(role)] = column;
  }

  bool has_names() const { return layout_.has(a) && layout_.has(b); }

  void raise_doubt(std::string doubt, CsvRemedies remedies) {
    if (layout_.doubt.empty()) {
      layout_.doubt = std::move(doubt);
      layout_.remedies = std::move(remedies);
    }
  }

  // Gives the role to the one column that was found, and doubts if there are more.
  void choose(CsvRole role, const CsvColumns& found) {
    set(role, found.front());
    if (found.size() == 1) {
      return;
    }
    CsvRemedies remedies;
    for (const std::size_t column : {found[0], found[1]}) {
      const std::string reference = layout_.reference_to(column);
      remedies.push_back({reference + " is meant", {{role, reference}}});
    }
    const std::string& first = layout_.names[found[0]];
    raise_doubt(layout_.words[found[0]] == layout_.words[found[1]]
                    ? fmt::format("the column {} is there twice", first)
                    : fmt::format("the columns {} and {} could mean the same", first,
                                  layout_.names[found[1]]),
                std::move(remedies));
  }

  CsvColumns columns_called(std::string_view header) const {
    const std::string word = bare_word(header);
    CsvColumns found;
    for (std::size_t at = 0; at < layout_.words.size(); ++at) {
      if (layout_.words[at] == word) {
        found.push_back(at);
      }
    }
    return found;
  }

  // Score#2 is the second column that is called Score.
  CsvColumns columns_meant_by(std::string_view reference) const {
    if (const std::size_t mark = reference.rfind('#'); mark != std::string_view::npos) {
      const CsvColumns alike = columns_called(reference.substr(0, mark));
      const std::int64_t number = parse_integer(reference.substr(mark + 1)).value_or(0);
      if (alike.size() > 1 && number >= 1 && number <= std::ssize(alike)) {
        return {alike[number - 1]};
      }
    }
    return columns_called(reference);
  }

  void take_given_roles() {
    std::vector<std::string> absent;
    for (const auto& [role, reference] : options_.roles) {
      if (reference.empty() || role >= tie) {
        continue;
      }
      if (const CsvColumns found = columns_meant_by(reference); found.empty()) {
        absent.push_back(fmt::format("the column \"{}\"", reference));
      } else {
        choose(role, found);
      }
    }
    for (const auto& [one, other] :
         {std::pair(a, b), std::pair(score_a, score_b), std::pair(wins_a, wins_b)}) {
      if (layout_.has(one) && layout_.column(one) == layout_.column(other)) {
        raise_doubt(fmt::format("--columns gives the column {} to both {} and {}",
                                layout_.name_of(one), name(one), name(other)),
                    {});
      }
    }
    layout_.lack = joined(absent, " and ");
    layout_.lacks_given_column = !absent.empty();
  }

  CsvColumns marked(const CsvWords& marks, const CsvWords& nouns, bool with_owner) const {
    CsvColumns found = layout_.spare();
    std::erase_if(found, [&](std::size_t at) {
      return !is_marked_noun(layout_.words[at], marks, nouns, with_owner);
    });
    return found;
  }

  void take(CsvRole role, const CsvColumns& found) {
    if (!found.empty() && !options_.has(role) && !layout_.has(role)) {
      choose(role, found);
    }
  }

  void take_first(CsvRole role, const Preferences& preferences) {
    for (const CsvWords& words : preferences) {
      take(role, layout_.spare(words));
    }
  }

  // Takes a column for each side, or none.
  void take_pair(CsvRole first, const CsvColumns& ones, CsvRole second, const CsvColumns& others) {
    const auto is_available = [&](CsvRole role, const CsvColumns& found) {
      return layout_.has(role) || (!found.empty() && !options_.has(role));
    };
    if (is_available(first, ones) && is_available(second, others)) {
      take(first, ones);
      take(second, others);
    }
  }

  void take_pair(CsvRole first, CsvRole second, const CsvWords& nouns) {
    take_pair(first, marked(layout_.sides.marks_of_a, nouns, true), second,
              marked(layout_.sides.marks_of_b, nouns, true));
  }

  void read_row_for_each_bot() {
    take_first(match, {{"matchid"}, {"gameid", "raceid"}, {"match", "game", "race"}});
    take_first(bot, {{"bot"},
                     {"player", "playername", "botname", "name", "driver", "agent", "engine"},
                     {"team", "model"},
                     {"playerid", "botid", "driverid", "teamid"}});
    if (!layout_.has(score)) {
      take_first(place, {{"place"}, {"placement", "placing", "finish"}});
    }
    // Beside another outcome, a rank may be from before the match, and a position may be a seat.
    const CsvColumns outcomes = layout_.spare({"rank", "position", "pos", "score", "points",
                                               "result", "outcome", "winner", "won", "win"});
    if (!layout_.has(place) && !layout_.has(score) && outcomes.size() == 1) {
      take_first(place, {{"rank", "position", "pos"}});
      take_first(score, {{"score", "points"}});
    }
    take_first(version, {{"version"}});
    take_first(ferret_visits, {{"ferretvisits"}});
    std::vector<std::string_view> absent;
    for (const auto& [header, is_there] :
         {std::pair("match_id", layout_.has(match)), std::pair("bot", layout_.has(bot)),
          std::pair("place", layout_.has(place) || layout_.has(score))}) {
      if (!is_there) {
        absent.emplace_back(header);
      }
    }
    if (absent.empty()) {
      layout_.kind = CsvLayout::Kind::row_for_each_bot;
    } else if (absent.size() == 1 || options_.names_any(bot, score)) {
      layout_.lack = joined(absent, " and ");
    }
  }

  void read_two_names() {
    if (!has_names()) {
      find_names();
    }
    if (!has_names()) {
      layout_.lack = options_.names_any(a, side) ? "the two names a and b" : "";
      return;
    }
    if (options_.names_any(a, b)) {
      layout_.sides = sides_of_given_names();
    }
    find_outcome();
    take_pair(version_a, version_b, {"version"});
    const bool has_half_a_pair =
        layout_.has(score_a) != layout_.has(score_b) || layout_.has(wins_a) != layout_.has(wins_b);
    if (has_half_a_pair) {
      layout_.lack = "the other side's score or wins";
    } else if (layout_.sides.kind == CsvSides::Kind::outcome || has_outcome_of_one_game() ||
               layout_.has(wins_a)) {
      layout_.kind = CsvLayout::Kind::two_names_to_a_row;
    } else {
      layout_.lack =
          fmt::format("the outcome of {} against {}: a result, a winner, two scores or two totals",
                      layout_.name_of(a), layout_.name_of(b));
    }
  }

  // Names that the user picked may still show their sides, as "Home side" does.
  CsvSides sides_of_given_names() const {
    const auto bears = [&](CsvRole role, const CsvWords& marks) {
      const std::string& word = layout_.words[layout_.column(role).value()];
      return std::ranges::any_of(marks, [&](std::string_view mark) {
        // Many words happen to start or end with one letter.
        if (mark.size() == 1) {
          return is_marked_noun(word, {mark}, {"", "name", "id", "fighter", "version"}, true);
        }
        return word.starts_with(mark) || word.ends_with(mark);
      });
    };
    for (const CsvSides& sides : known_csv_sides()) {
      const bool is_outcome = sides.kind == CsvSides::Kind::outcome;
      if (is_outcome && options_.names_any(result, wins_b)) {
        continue;
      }
      if (bears(a, sides.marks_of_a) && bears(b, sides.marks_of_b)) {
        return sides;
      }
      if (!is_outcome && bears(a, sides.marks_of_b) && bears(b, sides.marks_of_a)) {
        return {sides.kind, sides.marks_of_b, sides.marks_of_a};
      }
    }
    return {};
  }

  // Takes the first pair of headers that fits, and doubts if a second pair fits as well.
  void find_names() {
    const Preferences preferences{
        {"", "name", "team", "teamname", "player", "playername", "bot", "engine"},
        {"model", "modelname", "agent", "agentname", "botname", "enginename", "user", "username",
         "fighter", "club", "p", "side"},
        {"id", "teamid", "playerid", "botid", "version", "v"}};
    for (const CsvWords& nouns : preferences) {
      for (const CsvSides& sides : known_csv_sides()) {
        const CsvColumns ones = marked(sides.marks_of_a, nouns, false);
        const CsvColumns others = marked(sides.marks_of_b, nouns, false);
        if (has_names()) {
          if (!ones.empty() && !others.empty() && sides.kind != CsvSides::Kind::outcome) {
            doubt_names(ones.front(), others.front());
          }
          continue;
        }
        take_pair(a, ones, b, others);
        layout_.sides = sides;
      }
      if (has_names()) {
        doubt_third_side(nouns);
        return;
      }
    }
  }

  void doubt_names(std::size_t other_a, std::size_t other_b) {
    const auto remedy = [](const std::string& one, const std::string& other) {
      return CsvRemedy{fmt::format("{} plays {}", one, other), {{a, one}, {b, other}}};
    };
    raise_doubt(fmt::format("the columns {} and {} could mean the same", layout_.name_of(a),
                            layout_.names[other_a]),
                {remedy(layout_.reference_to(a), layout_.reference_to(b)),
                 remedy(layout_.reference_to(other_a), layout_.reference_to(other_b))});
  }

  void doubt_third_side(const CsvWords& nouns) {
    const CsvColumns third = marked({"3", "three", "third", "c"}, nouns, false);
    if (!third.empty() && layout_.sides.kind == CsvSides::Kind::order) {
      const std::string& header = layout_.names[third.front()];
      raise_doubt(
          fmt::format("{} is a third side; games of more than two need a row for each, with "
                      "match_id, bot and place",
                      header),
          {{header + " is no player",
            {{a, layout_.reference_to(a)}, {b, layout_.reference_to(b)}}}});
    }
  }

  bool has_outcome_of_one_game() const {
    return layout_.has(result) || layout_.has(winner) || layout_.has(score_a);
  }

  void find_outcome() {
    if (!options_.names_any(result, wins_b)) {
      find_outcome_of_one_game();
      find_totals();
    }
    if (layout_.has(wins_a)) {
      take(draws, marked({"draws", "draw", "drawn", "ties", "tie", "tied"},
                         {"", "n", "num", "count", "total", "games", "matches", "winner"}, false));
      take_first(draws, {{"d", "t"}});
    } else if (!layout_.has(score_a)) {
      take_first(draws, {{"draw", "drawn", "tie", "tied", "isdraw", "istie"}});
    }
    if (layout_.has(wins_a) && layout_.has(wins_b) && has_outcome_of_one_game()) {
      doubt_totals();
    }
  }

  void find_outcome_of_one_game() {
    take_pair(score_a, score_b,
              {"score", "scores", "goals", "goal", "points", "pts", "runs", "reward"});
    // These are the goals of football tables, at full time and from one team's view.
    if (layout_.sides.marks_of_a.front() == "home") {
      take_pair(score_a, layout_.spare({"fthg", "hg"}), score_b, layout_.spare({"ftag", "ag"}));
    } else if (layout_.sides.kind == CsvSides::Kind::viewpoint) {
      take_pair(score_a, layout_.spare({"gf", "goalsfor", "pointsfor"}), score_b,
                layout_.spare({"ga", "goalsagainst", "pointsagainst"}));
    }
    take_first(result, {{"result", "outcome"}, {"ftr", "wl", "gameresult", "matchresult"}});
    if (layout_.sides.kind != CsvSides::Kind::outcome) {
      take_first(winner, {{"winner"}});
      take(winner, marked({"winner", "winning"}, {"", "name"}, true));
      take_first(winner, {{"winnerid"}});
    }
    if (!layout_.has(score_a)) {
      take_first(result, {{"score", "finalscore", "ft"}});
    }
  }

  void find_totals() {
    take_pair(wins_a, wins_b, {"wins", "win", "won", "winner", "victories", "numwins", "wincount"});
    take_pair(wins_a, layout_.spare({"wins", "win", "won", "w"}), wins_b,
              layout_.spare({"losses", "loss", "lost", "l"}));
    // Beside totals, a column `score` sums them up.
    if (layout_.has(wins_a) && layout_.has(result) && !options_.has(result) &&
        bare_word(layout_.name_of(result)) == "score") {
      set(result, std::nullopt);
    }
  }

  void doubt_totals() {
    CsvRoles of_one_game;
    for (const CsvRole role : {result, winner, score_a, score_b}) {
      if (layout_.has(role)) {
        of_one_game[role] = layout_.reference_to(role);
      }
    }
    raise_doubt(fmt::format("{} counts several games, but {} is the outcome of one",
                            layout_.name_of(wins_a), of_one_game.begin()->second),
                {{"a row has a pair's totals",
                  {{wins_a, layout_.reference_to(wins_a)}, {wins_b, layout_.reference_to(wins_b)}}},
                 {"a row is one game", of_one_game}});
  }

  const CsvOptions& options_;
  CsvLayout layout_;
};

}  // namespace

CsvLayout CsvLayout::of(std::span<const std::string> header, const CsvOptions& options) {
  return HeaderReader(header, options).read();
}

std::string CsvLayout::reference_to(std::size_t column) const {
  // A comma would end the role, and headers are compared without their punctuation.
  std::string reference = names[column];
  std::ranges::replace(reference, ',', ' ');
  if (std::ranges::count(words, words[column]) > 1) {
    const auto number = std::ranges::count(std::span(words).first(column + 1), words[column]);
    return fmt::format("{}#{}", reference, number);
  }
  return reference.empty() ? "#" : reference;
}

CsvColumns CsvLayout::spare() const {
  CsvColumns found;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (std::ranges::find(columns, std::optional(at)) == columns.end()) {
      found.push_back(at);
    }
  }
  return found;
}

CsvColumns CsvLayout::spare(const CsvWords& wanted) const {
  CsvColumns found = spare();
  std::erase_if(found, [&](std::size_t at) { return std::ranges::count(wanted, words[at]) == 0; });
  return found;
}

}  // namespace snakeladder
