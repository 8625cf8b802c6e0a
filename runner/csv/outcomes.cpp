#include "runner/csv/outcomes.hpp"

#include <cmath>

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {
namespace {

CsvOutcomes::Outcome outcome_of(CsvPoints points) {
  return {score_against(points.second, points.first), points};
}

// Whether to offer an unknown word as the file's own for a draw.
bool may_mean_draw(std::string_view text) {
  return text.find_first_of(",0123456789") == std::string_view::npos &&
         !is_one_of(folded(text), {"w", "b", "h", "a", "l"}) && !parse_seat_word(text);
}

}  // namespace

CsvOutcomes::CsvOutcomes(const CsvFile& file, const CsvSideReader& sides)
    : file_(file),
      layout_(file.layout()),
      options_(file.options()),
      sides_(sides),
      status_columns_(layout_.spare({"status", "state", "gamestatus", "matchstatus"})),
      played_columns_(layout_.spare({"played", "finished", "completed", "valid", "counted"})),
      void_columns_(layout_.spare({"void", "cancelled", "canceled", "annulled", "aborted"})) {}

bool CsvOutcomes::is_called_off() const {
  const auto any_says = [&](const CsvColumns& columns, bool answer) {
    return std::ranges::any_of(
        columns, [&](std::size_t column) { return parse_yes_or_no(file_.cell(column)) == answer; });
  };
  return any_says(played_columns_, false) || any_says(void_columns_, true) ||
         std::ranges::any_of(status_columns_, [&](std::size_t column) {
           return means_called_off(file_.cell(column));
         });
}

bool CsvOutcomes::is_tie(CsvRole role) const {
  const CsvRoles& roles = options_.roles;
  const auto tie = roles.find(CsvRole::tie);
  return tie != roles.end() && layout_.has(role) &&
         (folded(file_.cell(role)) == folded(tie->second) || file_.id(role) == tie->second);
}

// Gives a's score if the cell names the winner, its side or its seat, or has a word such as "win".
// These mean the same whichever side lists the game, or are plainly a's.
std::optional<double> CsvOutcomes::score_in_words(CsvRole role) {
  const std::string_view text = file_.cell(role);
  const auto named = sides_.side_with_name(text);
  const auto side = sides_.side_with_word(text);
  if (named) {
    if (side && side != named && role == CsvRole::result) {
      file_.fail(file_.quote(role) + ", which could be a name or the other side",
                 {{"it is the winner's name",
                   {{role, ""}, {CsvRole::winner, layout_.reference_to(role)}}}});
    }
    // The winner "2" may be the bot of that name, or the second side.
    const bool is_other_number = parse_csv_number(text) == 2 - *named;
    if (((side && side != named) || is_other_number) && !winner_is_name_and_other_side_) {
      winner_is_name_and_other_side_ = {file_.line(), file_.quote(role)};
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
  if (score && role == CsvRole::result && !options_.has(role)) {
    if (const auto owner = sides_.owner_of_row()) {
      return owner == 0 ? *score : 1 - *score;
    }
  }
  // Beside white and black, "win" does not say whose.
  const bool is_of_a = layout_.sides.kind != CsvSides::Kind::seats || options_.has(role);
  return score == 0.5 || is_of_a ? score : std::nullopt;
}

// A result such as 1-0 may start with the first name, or with whoever had white or was at home.
CsvOutcomes::Outcome CsvOutcomes::seen_from_a(Outcome outcome, CsvRole role) const {
  using enum CsvRole;
  const std::string& header_a = layout_.name_of(a);
  const bool guest_stands_first = layout_.sides.marks_of_a.front() == "home" &&
                                  layout_.column(b) < layout_.column(a) && !options_.has(a);
  if (guest_stands_first && outcome.score != 0.5) {
    const std::string home = layout_.reference_to(a);
    const std::string guest = layout_.reference_to(b);
    file_.fail(fmt::format("{}, and {} stands before {}", file_.quote(role), guest, home),
               {{"it starts with " + guest, {{a, guest}, {b, home}}},
                {"it starts with " + home, {{a, home}, {b, guest}}}});
  }
  if (!outcome.points && outcome.score != 0.5 && sides_.owner_of_row() == 1 &&
      !options_.has(role)) {
    file_.fail(fmt::format("{}, but {}, so it is unclear whose result that is", file_.quote(role),
                           file_.quote(sides_.owner_column().value())),
               {{"it is still the result of " + header_a, {{role, layout_.reference_to(role)}}}});
  }
  const auto column = sides_.side_column();
  if (!column || outcome.score == 0.5) {
    return outcome;
  }
  const auto seat = sides_.seat_of_a();
  if (seat == 0) {
    return outcome;
  }
  if (seat == 1 && layout_.has(side)) {
    return outcome.points ? outcome_of({outcome.points->second, outcome.points->first})
                          : Outcome{1 - outcome.score};
  }
  CsvRemedies remedies{{fmt::format("it is that of {}", header_a), {{side, ""}}}};
  if (seat) {
    // Points alone are mostly the player's, and 1-0 is mostly White's.
    remedies.insert(
        outcome.points ? remedies.begin() : remedies.end(),
        {"it is that of White or the home side", {{side, layout_.reference_to(*column)}}});
  }
  file_.fail(fmt::format("{} and {}, so it is unclear whose result that is", file_.quote(role),
                         file_.quote(*column)),
             remedies);
}

std::optional<CsvPoints> CsvOutcomes::points() const {
  using enum CsvRole;
  const auto of_a = parse_points(file_.cell(score_a));
  const auto of_b = parse_points(file_.cell(score_b));
  if (!of_a || !of_b) {
    return std::nullopt;
  }
  // The user swaps the scores' columns to let the lower one win, which would let DNF win too.
  const bool is_swapped =
      options_.has(score_a) && (layout_.column(a) < layout_.column(b)) !=
                                   (layout_.column(score_a) < layout_.column(score_b));
  if (is_swapped && std::isinf(*of_a) != std::isinf(*of_b)) {
    file_.fail(file_.quote(std::isinf(*of_a) ? score_a : score_b) +
               ", and --columns takes the scores in another order than the names, so it is "
               "unclear who did not finish; write a number that loses in its place");
  }
  // Beside `team` and `opponent`, home_score is the team's only in its games at home.
  const std::string& header = layout_.words[layout_.column(score_a).value()];
  const bool follow_seats = header.starts_with("home") || header.starts_with("white");
  return follow_seats && sides_.seat_of_a() == 1 ? std::pair(*of_b, *of_a)
                                                 : std::pair(*of_a, *of_b);
}

std::optional<CsvOutcomes::Outcome> CsvOutcomes::read() {
  using enum CsvRole;
  if (parse_yes_or_no(file_.cell(draws)) == true) {
    return Outcome{0.5};
  }
  if (layout_.sides.kind == CsvSides::Kind::outcome) {
    return by_winner_and_loser();
  }
  // Beside a winner, a score may be written with the winner's part first, or lack a tie-break.
  const std::string_view won = file_.cell(winner);
  if (layout_.has(winner) &&
      (!means_unplayed(won) || sides_.side_with_name(won) || is_tie(winner))) {
    return by_winner();
  }
  if (means_called_off(won)) {
    return std::nullopt;
  }
  if (layout_.has(score_a)) {
    return by_scores();
  }
  if (layout_.has(result)) {
    return by_result();
  }
  return by_winner();
}

// Here a is the winner, unless some column says that the game was drawn.
std::optional<CsvOutcomes::Outcome> CsvOutcomes::by_winner_and_loser() const {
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
  CsvRemedies remedies;
  if (parse_yes_or_no(text).has_value()) {
    remedies.push_back({fmt::format("it says whether {} won", layout_.name_of(a)),
                        {{winner, ""}, {result, layout_.reference_to(winner)}}});
  } else if (points()) {
    remedies.push_back({"the scores should decide", {{winner, ""}}});
  } else if (may_mean_draw(text)) {
    remedies.push_back({"that is a draw", {{tie, std::string(text)}}});
  }
  file_.fail(
      fmt::format("{}; it needs {}, {} or draw", file_.quote(winner), file_.cell(a), file_.cell(b)),
      remedies);
}

// The winner 1 is a, and 2 is b. What 0 means shows only when all rows have been read.
CsvOutcomes::Outcome CsvOutcomes::by_number_of_winner(double number) {
  using enum CsvRole;
  const auto made = points();
  const bool is_level = made && made->first == made->second;
  // Where 0 is a draw, -1 can only be the opposite of 1.
  const bool zero_is_tie = options_.has(tie) && options_.roles.at(tie) == "0";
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
    winner_is_zero_ = {file_.line(), file_.quote(winner)};
  }
  return {0.5};
}

void CsvOutcomes::refuse_contradiction(CsvRole role) const {
  using enum CsvRole;
  file_.fail(fmt::format("{}, but {} and {}", file_.quote(role), file_.quote(score_a),
                         file_.quote(score_b)),
             {{"the higher score wins", {{role, ""}}},
              {layout_.name_of(role) + " decides",
               {{role, layout_.reference_to(role)}, {score_a, ""}, {score_b, ""}}}});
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
    CsvRemedies remedies;
    if (stated) {
      const std::string header = layout_.reference_to(result);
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
  if (points && sides_.side_with_name(text) && !options_.has(result)) {
    const std::string header = layout_.reference_to(result);
    file_.fail(file_.quote(result) + ", which could be a name or a number of points",
               {{"it is the points of " + layout_.name_of(a), {{result, header}}},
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
  const std::string_view text = file_.cell(result);
  const std::string header = layout_.reference_to(result);
  const auto number = parse_csv_number(text);
  CsvRemedies remedies;
  if (const double value = number.value_or(0); value == 2 || value == -1) {
    remedies.push_back({fmt::format("1 is a win of {}, {} one of {} and 0 a draw",
                                    layout_.name_of(a), text, layout_.name_of(b)),
                        {{result, ""}, {winner, header}, {tie, "0"}}});
  } else if (parse_result_word(text)) {
    remedies.push_back({"it is the result of " + layout_.name_of(a), {{result, header}}});
  } else if (may_mean_draw(text)) {
    remedies.push_back({"that is a draw", {{tie, std::string(text)}}});
  }
  const CsvColumns ids = layout_.spare({"gameid", "matchid", "game", "match"});
  if (number && !ids.empty() && !options_.names_any(a, side)) {
    remedies.push_back({"each side has a row with its own score",
                        {{match, layout_.reference_to(ids.front())},
                         {bot, layout_.reference_to(a)},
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
  CsvRemedies remedies{{"0 is a draw", {{tie, "0"}}}};
  if (!has_winner_two_) {
    CsvRoles as_points{{winner, ""}, {result, layout_.reference_to(winner)}};
    remedies.insert(remedies.begin(), {"1 says that the first side won", as_points});
    as_points.insert({{a, layout_.reference_to(b)}, {b, layout_.reference_to(a)}});
    remedies.insert(remedies.begin(), {"0 is the first side and 1 the second", as_points});
  }
  file_.fail_at(winner_is_zero_->line,
                winner_is_zero_->quote + ", which could be either side or a draw", remedies);
}

}  // namespace snakeladder
