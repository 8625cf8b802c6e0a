#include "runner/csv/outcomes.hpp"

#include <cmath>

#include "runner/csv/values.hpp"
#include "runner/rating/pair_totals.hpp"

namespace snakeladder {
namespace {

CsvOutcomes::Outcome outcome_of(std::pair<double, double> points) {
  return {score_against(points.second, points.first), points};
}

// Whether to offer an unknown word as the file's own for a draw.
bool may_mean_draw(std::string_view text) {
  return text.find_first_of(",0123456789") == std::string_view::npos &&
         !is_one_of(folded(text), {"w", "b", "h", "a", "l"}) && !parse_seat_word(text);
}

}  // namespace

void CsvOutcomes::find_columns() {
  const CsvLayout& layout = file_.layout();
  status_columns_ = layout.spare({"status", "state", "gamestatus", "matchstatus"});
  played_columns_ = layout.spare({"played", "finished", "completed", "valid", "counted"});
  void_columns_ = layout.spare({"void", "cancelled", "canceled", "annulled", "aborted"});
}

bool CsvOutcomes::is_called_off() const {
  const auto any_says = [&](const CsvLayout::Columns& columns, bool answer) {
    return std::ranges::any_of(
        columns, [&](std::size_t column) { return parse_yes_or_no(file_.cell(column)) == answer; });
  };
  return any_says(played_columns_, false) || any_says(void_columns_, true) ||
         std::ranges::any_of(status_columns_, [&](std::size_t column) {
           return means_called_off(file_.cell(column));
         });
}

bool CsvOutcomes::is_tie(CsvRole role) const {
  const CsvRoles& roles = file_.options().roles;
  const auto tie = roles.find(CsvRole::tie);
  return tie != roles.end() && file_.layout().has(role) &&
         (folded(file_.cell(role)) == folded(tie->second) || file_.id(role) == tie->second);
}

// The score of a, by a cell that means the same whichever side it is seen from, or is plainly a's.
std::optional<double> CsvOutcomes::score_in_words(CsvRole role) {
  const std::string_view text = file_.cell(role);
  const auto named = sides_.side_with_name(text);
  const auto side = sides_.side_with_word(text);
  if (named) {
    if (side && side != named && role == CsvRole::result) {
      file_.fail(file_.quote(role) + ", which could be a name or the other side",
                 {{"it is the winner's name",
                   {{role, ""}, {CsvRole::winner, file_.layout().reference_to(role)}}}});
    }
    const bool is_other_number = parse_csv_number(text) == 2 - *named;
    if (((side && side != named) || is_other_number) && !winner_is_name_and_other_side_) {
      winner_is_name_and_other_side_ = {file_.line(), file_.quote(role), {}, {}};
    }
    return 1 - *named;
  }
  if (side) {
    has_winner_by_side_ = true;
    return 1 - *side;
  }
  if (const auto winning_seat = parse_seat_word(text)) {
    const auto seat = sides_.seat_of_a();
    return seat ? std::optional(seat == winning_seat ? 1.0 : 0.0) : std::nullopt;
  }
  const auto score = is_tie(role) ? 0.5 : parse_result_word(text);
  if (score && role == CsvRole::result && !file_.options().has(role)) {
    if (const auto owner = sides_.owner_of_row()) {
      return owner == 0 ? *score : 1 - *score;
    }
  }
  // Beside white and black, "win" does not say whose.
  const bool is_of_a =
      file_.layout().sides.kind != CsvSides::Kind::seats || file_.options().has(role);
  return score == 0.5 || is_of_a ? score : std::nullopt;
}

// A result such as 1-0 may start with the first name, or with whoever had white or was at home.
CsvOutcomes::Outcome CsvOutcomes::seen_from_a(Outcome outcome, CsvRole role) const {
  using enum CsvRole;
  const CsvLayout& layout = file_.layout();
  const std::string& header_a = layout.name_of(a);
  const bool guest_stands_first = layout.sides.marks_of_a.front() == "home" &&
                                  layout.column(b) < layout.column(a) && !file_.options().has(a);
  if (guest_stands_first && outcome.score != 0.5) {
    const std::string home = layout.reference_to(a);
    const std::string guest = layout.reference_to(b);
    file_.fail(fmt::format("{}, and {} stands before {}", file_.quote(role), guest, home),
               {{"it starts with " + guest, {{a, guest}, {b, home}}},
                {"it starts with " + home, {{a, home}, {b, guest}}}});
  }
  if (!outcome.points && outcome.score != 0.5 && sides_.owner_of_row() == 1 &&
      !file_.options().has(role)) {
    file_.fail(fmt::format("{}, but {}, so it is unclear whose result that is", file_.quote(role),
                           file_.quote(sides_.owner_column().value())),
               {{"it is still the result of " + header_a, {{role, layout.reference_to(role)}}}});
  }
  const auto column = sides_.side_column();
  if (!column || outcome.score == 0.5) {
    return outcome;
  }
  const auto seat = sides_.seat_of_a();
  if (seat == 0) {
    return outcome;
  }
  if (seat == 1 && layout.has(side)) {
    return outcome.points ? outcome_of({outcome.points->second, outcome.points->first})
                          : Outcome{1 - outcome.score};
  }
  std::vector<CsvRemedy> remedies{{fmt::format("it is that of {}", header_a), {{side, ""}}}};
  if (seat) {
    // Points alone are mostly the player's, and 1-0 is mostly White's.
    remedies.insert(
        outcome.points ? remedies.begin() : remedies.end(),
        {"it is that of White or the home side", {{side, layout.reference_to(*column)}}});
  }
  file_.fail(fmt::format("{} and {}, so it is unclear whose result that is", file_.quote(role),
                         file_.quote(*column)),
             remedies);
}

// The user swaps the scores' columns to let the lower one win, which would let DNF win too.
void CsvOutcomes::refuse_unfinished_under_swapped_scores(double of_a, double of_b) const {
  using enum CsvRole;
  if (std::isinf(of_a) == std::isinf(of_b) || !file_.options().has(score_a)) {
    return;
  }
  const CsvLayout& layout = file_.layout();
  if ((layout.column(a) < layout.column(b)) != (layout.column(score_a) < layout.column(score_b))) {
    file_.fail(file_.quote(std::isinf(of_a) ? score_a : score_b) +
               ", and --columns takes the scores in another order than the names, so it is "
               "unclear who did not finish; write a number that loses in its place");
  }
}

std::optional<std::pair<double, double>> CsvOutcomes::points() const {
  const auto of_a = parse_points(file_.cell(CsvRole::score_a));
  const auto of_b = parse_points(file_.cell(CsvRole::score_b));
  if (!of_a || !of_b) {
    return std::nullopt;
  }
  refuse_unfinished_under_swapped_scores(*of_a, *of_b);
  // Beside `team` and `opponent`, home_score is the team's only in its games at home.
  const CsvLayout& layout = file_.layout();
  const std::string& header = layout.words[layout.column(CsvRole::score_a).value()];
  const bool follow_seats = header.starts_with("home") || header.starts_with("white");
  return follow_seats && sides_.seat_of_a() == 1 ? std::pair(*of_b, *of_a)
                                                 : std::pair(*of_a, *of_b);
}

std::optional<CsvOutcomes::Outcome> CsvOutcomes::read() {
  using enum CsvRole;
  const CsvLayout& layout = file_.layout();
  if (parse_yes_or_no(file_.cell(draws)) == true) {
    return Outcome{0.5};
  }
  if (layout.sides.kind == CsvSides::Kind::outcome) {
    return by_names_of_columns();
  }
  // Beside a winner, a score may be written with the winner's part first, or lack a tie-break.
  const std::string_view won = file_.cell(winner);
  if (layout.has(winner) &&
      (!means_unplayed(won) || sides_.side_with_name(won) || is_tie(winner))) {
    return by_winner();
  }
  if (means_called_off(won)) {
    return std::nullopt;
  }
  if (layout.has(score_a)) {
    return by_scores();
  }
  if (layout.has(result)) {
    return by_result();
  }
  return by_winner();
}

std::optional<CsvOutcomes::Outcome> CsvOutcomes::by_names_of_columns() const {
  using enum CsvRole;
  const std::string_view text = file_.cell(result);
  if (means_called_off(text)) {
    return std::nullopt;
  }
  if (!means_unplayed(file_.cell(draws)) && !parse_yes_or_no(file_.cell(draws)).has_value()) {
    file_.fail(file_.quote(draws) + "; it needs yes or no",
               {{"that column marks no draws", {{draws, ""}}}});
  }
  const auto made = points() ? points() : parse_point_pair(text);
  const bool is_drawn = (made && made->first == made->second) || parse_result_word(text) == 0.5 ||
                        parse_points(text) == 0.5 || is_tie(result);
  return Outcome{is_drawn ? 0.5 : 1};
}

CsvOutcomes::Outcome CsvOutcomes::by_winner() {
  using enum CsvRole;
  const std::string_view text = file_.cell(winner);
  if (const auto score = score_in_words(winner)) {
    return {*score, points()};
  }
  if (const auto number = parse_csv_number(text)) {
    return by_number_of_winner(*number);
  }
  if (const auto pair = parse_point_pair(text)) {
    return seen_from_a(outcome_of(*pair), winner);
  }
  const CsvLayout& layout = file_.layout();
  std::vector<CsvRemedy> remedies;
  if (parse_yes_or_no(text).has_value()) {
    remedies.push_back({fmt::format("it says whether {} won", layout.name_of(a)),
                        {{winner, ""}, {result, layout.reference_to(winner)}}});
  } else if (points()) {
    remedies.push_back({"the scores should decide", {{winner, ""}}});
  } else if (may_mean_draw(text)) {
    remedies.push_back({"that is a draw", {{tie, std::string(text)}}});
  }
  file_.fail(
      fmt::format("{}; it needs {}, {} or draw", file_.quote(winner), file_.cell(a), file_.cell(b)),
      remedies);
}

CsvOutcomes::Outcome CsvOutcomes::by_number_of_winner(double number) {
  using enum CsvRole;
  const CsvLayout& layout = file_.layout();
  const auto made = points();
  const bool is_level = made && made->first == made->second;
  // Where 0 is a draw, -1 can only be the opposite of 1.
  const bool zero_is_tie = file_.options().has(tie) && file_.options().roles.at(tie) == "0";
  if (number == 1 || number == 2 || (number == -1 && zero_is_tie)) {
    has_winner_by_side_ = true;
    has_winner_two_ = has_winner_two_ || number != 1;
    const Outcome outcome{number == 1 ? 1.0 : 0.0, made};
    if (!made) {
      return seen_from_a(outcome, winner);
    }
    if (!is_level && outcome_of(*made).score != outcome.score) {
      refuse_contradiction(winner);
    }
    return outcome;
  }
  if (number == 0.5 || is_level) {
    return {0.5, made};
  }
  if (made) {
    refuse_contradiction(winner);
  }
  if (number != 0) {
    file_.fail(fmt::format("{}; it needs {}, {}, 1, 2 or draw", file_.quote(winner), file_.cell(a),
                           file_.cell(b)),
               {{"that is a draw", {{tie, std::string(file_.id(winner))}}}});
  }
  if (!winner_is_zero_) {
    winner_is_zero_ = {file_.line(),
                       file_.quote(winner),
                       layout.reference_to(winner),
                       {{a, layout.reference_to(b)}, {b, layout.reference_to(a)}}};
  }
  return {0.5};
}

void CsvOutcomes::refuse_contradiction(CsvRole role) const {
  using enum CsvRole;
  const CsvLayout& layout = file_.layout();
  file_.fail(fmt::format("{}, but {} and {}", file_.quote(role), file_.quote(score_a),
                         file_.quote(score_b)),
             {{"the higher score wins", {{role, ""}}},
              {layout.name_of(role) + " decides",
               {{role, layout.reference_to(role)}, {score_a, ""}, {score_b, ""}}}});
}

std::optional<CsvOutcomes::Outcome> CsvOutcomes::by_scores() {
  using enum CsvRole;
  if (means_called_off(file_.cell(result))) {
    return std::nullopt;
  }
  std::optional<double> stated = score_in_words(result);
  if (const auto pair = parse_point_pair(file_.cell(result)); pair && !sides_.side_column()) {
    stated = outcome_of(*pair).score;
  }
  if (means_unplayed(file_.cell(score_a)) && means_unplayed(file_.cell(score_b))) {
    return stated ? std::optional(Outcome{*stated}) : std::nullopt;
  }
  const auto made = points();
  if (!made) {
    const CsvRole unread = parse_points(file_.cell(score_a)) ? score_b : score_a;
    std::vector<CsvRemedy> remedies;
    if (stated) {
      const std::string header = file_.layout().reference_to(result);
      remedies.push_back({header + " decides", {{result, header}, {score_a, ""}, {score_b, ""}}});
    }
    file_.fail(file_.quote(unread) + ", which is neither a number nor DNF or DQ", remedies);
  }
  const Outcome outcome = outcome_of(*made);
  if (stated && outcome.score != 0.5 && *stated != outcome.score) {
    refuse_contradiction(result);
  }
  // Level scores may have been followed by a tie-break.
  return Outcome{stated.value_or(outcome.score), made};
}

std::optional<CsvOutcomes::Outcome> CsvOutcomes::by_result() {
  using enum CsvRole;
  const std::string_view text = file_.cell(result);
  const auto points = parse_points(text);
  // Where bots have numbers for names, a 1 could be a name or a point.
  if (points && sides_.side_with_name(text) && !file_.options().has(result)) {
    const std::string header = file_.layout().reference_to(result);
    file_.fail(file_.quote(result) + ", which could be a name or a number of points",
               {{"it is the points of " + file_.layout().name_of(a), {{result, header}}},
                {"it is the winner's name", {{winner, header}}}});
  }
  if (is_tie(result)) {
    return Outcome{0.5};
  }
  if (points == 0 || points == 0.5 || points == 1) {
    return seen_from_a({points.value_or(0)}, result);
  }
  if (const auto score = score_in_words(result)) {
    return Outcome{*score};
  }
  if (const auto pair = parse_point_pair(text)) {
    return seen_from_a(outcome_of(*pair), result);
  }
  if (const auto has_won = parse_yes_or_no(text)) {
    return Outcome{*has_won ? 1.0 : 0.0};
  }
  if (!means_unplayed(text)) {
    refuse_result();
  }
  return std::nullopt;
}

void CsvOutcomes::refuse_result() const {
  using enum CsvRole;
  const CsvLayout& layout = file_.layout();
  const std::string_view text = file_.cell(result);
  const std::string header = layout.reference_to(result);
  const auto number = parse_csv_number(text);
  std::vector<CsvRemedy> remedies;
  if (const double value = number.value_or(0); value == 2 || value == -1) {
    remedies.push_back({fmt::format("1 is a win of {}, {} one of {} and 0 a draw",
                                    layout.name_of(a), text, layout.name_of(b)),
                        {{result, ""}, {winner, header}, {tie, "0"}}});
  } else if (parse_result_word(text)) {
    remedies.push_back({"it is the result of " + layout.name_of(a), {{result, header}}});
  } else if (may_mean_draw(text)) {
    remedies.push_back({"that is a draw", {{tie, std::string(text)}}});
  }
  const CsvLayout::Columns ids = layout.spare({"gameid", "matchid", "game", "match"});
  if (number && !ids.empty() && !file_.options().names_any(a, side)) {
    remedies.push_back({"each side has a row with its own score",
                        {{match, layout.reference_to(ids.front())},
                         {bot, layout.reference_to(a)},
                         {score, header}}});
  }
  file_.fail(file_.quote(result) +
                 "; it needs two scores such as 1-0, the points 1, 0.5 or 0, the winner's name, "
                 "or draw. If a spreadsheet has made a date of it, format the column as text",
             remedies);
}

void CsvOutcomes::finish() const {
  using enum CsvRole;
  if (winner_is_name_and_other_side_ && has_winner_by_side_) {
    file_.fail_at(winner_is_name_and_other_side_->line,
                  winner_is_name_and_other_side_->quote +
                      ", which could be a name or the other side, since other rows give a side; "
                      "give the winner's name in every row");
  }
  if (!winner_is_zero_) {
    return;
  }
  const auto& [line, quote, header, reversed_names] = *winner_is_zero_;
  std::vector<CsvRemedy> remedies{{"0 is a draw", {{tie, "0"}}}};
  if (!has_winner_two_) {
    CsvRoles as_points{{winner, ""}, {result, header}};
    remedies.insert(remedies.begin(), {"1 says that the first side won", as_points});
    as_points.insert(reversed_names.begin(), reversed_names.end());
    remedies.insert(remedies.begin(), {"0 is the first side and 1 the second", as_points});
  }
  file_.fail_at(line, quote + ", which could be either side or a draw", remedies);
}

}  // namespace snakeladder
