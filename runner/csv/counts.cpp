#include "runner/csv/counts.hpp"

#include "runner/base/console.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

// Each game is rated on its own, so this bounds the time that a small file can take.
constexpr std::int64_t most_counted_games = 20'000'000;

CsvRemedy ignore_counts() { return {"every row should count once", {{CsvRole::count, ""}}}; }

}  // namespace

CsvCounts::CsvCounts(const CsvFile& file, std::int64_t& counted_games)
    : file_(file),
      counted_games_(counted_games),
      count_column_(file.layout().column(CsvRole::count)) {
  const CsvLayout& layout = file.layout();
  if (file.options().has(CsvRole::count)) {
    return;
  }
  for (const std::size_t column : layout.spare()) {
    const std::string& word = layout.words[column];
    if (may_count_games(word) || (word == "wins" && !layout.has(CsvRole::wins_a))) {
      doubtful_columns_.push_back(column);
    }
  }
  // Beside two scores, a count could as well be that of the games in which they were made.
  const bool is_plain = doubtful_columns_.size() == 1 && layout.has(CsvRole::a) &&
                        !layout.has(CsvRole::score_a) && !layout.has(CsvRole::wins_a) &&
                        is_one_of(layout.words[doubtful_columns_.front()],
                                  {"count", "freq", "frequency", "occurrences"});
  if (is_plain) {
    count_column_ = doubtful_columns_.front();
    doubtful_columns_.clear();
  }
}

std::int32_t CsvCounts::count_in(std::size_t column, bool may_be_ignored) {
  const auto count = parse_game_count(file_.cell(column));
  if (!count) {
    file_.fail(file_.quote(column) + "; it needs a whole number of games, in digits alone",
               may_be_ignored ? CsvRemedies{ignore_counts()} : CsvRemedies());
  }
  if (*count > static_cast<double>(most_counted_games - counted_games_)) {
    file_.fail(fmt::format("{}; the counts of a file may add up to at most {} games",
                           file_.quote(column), with_commas(most_counted_games)));
  }
  counted_games_ += static_cast<std::int64_t>(*count);
  return static_cast<std::int32_t>(*count);
}

void CsvCounts::refuse_doubtful(std::size_t column, double value) const {
  using enum CsvRole;
  const CsvLayout& layout = file_.layout();
  CsvRemedies remedies;
  const auto points_a = parse_game_count(file_.cell(score_a));
  const auto points_b = parse_game_count(file_.cell(score_b));
  if (points_a && points_b && *points_a + *points_b == value) {
    remedies.push_back(
        {"the scores count each side's wins",
         {{wins_a, layout.reference_to(score_a)}, {wins_b, layout.reference_to(score_b)}}});
  }
  if (parse_game_count(file_.cell(column))) {
    remedies.push_back({"that many games ended so", {{count, layout.reference_to(column)}}});
  }
  remedies.push_back(ignore_counts());
  file_.fail(file_.quote(column) + ", so this row may not stand for one game", remedies);
}

std::int32_t CsvCounts::games() {
  for (const std::size_t column : doubtful_columns_) {
    // A count such as 1,000 is no plain number, but must not pass for a word.
    const std::string_view text = trimmed(file_.cell(column));
    const bool is_figure =
        !text.empty() && text.find_first_not_of("0123456789., ") == std::string_view::npos;
    const auto value = parse_csv_number(text);
    if ((value || is_figure) && value != 1) {
      refuse_doubtful(column, value.value_or(0));
    }
  }
  return count_column_ ? count_in(*count_column_, true) : 1;
}

bool CsvCounts::is_empty(CsvRole total) const {
  return is_one_of(trimmed(file_.cell(total)), {"", "-"});
}

// Whether the row has a number of games. One that is not the sum of the totals hides draws, or
// weighs the row, and so is refused.
bool CsvCounts::is_confirmed(const CsvTotals& totals) const {
  bool has_number = false;
  for (const std::size_t column : count_column_ ? CsvColumns{*count_column_} : doubtful_columns_) {
    const auto number = parse_csv_number(file_.cell(column));
    if (number && *number != totals.games()) {
      file_.fail(fmt::format("{}, but the wins and draws of this row add up to {}",
                             file_.quote(column), totals.games()),
                 {{"only those should count", {{CsvRole::count, ""}}}});
    }
    has_number = has_number || number.has_value();
  }
  return has_number;
}

std::optional<CsvTotals> CsvCounts::totals() {
  using enum CsvRole;
  if (is_empty(wins_a) && is_empty(wins_b) && is_empty(draws)) {
    return std::nullopt;
  }
  const auto total = [&](CsvRole role) -> std::int32_t {
    if (is_empty(role)) {
      return 0;
    }
    // Some files give one game to a row, and mark its outcome with true and false.
    const std::string_view text = file_.cell(role);
    const auto flag = parse_csv_number(text) ? std::nullopt : parse_yes_or_no(text);
    return flag ? int{*flag} : count_in(file_.layout().column(role).value(), false);
  };
  const CsvTotals totals{total(wins_a), total(draws), total(wins_b)};
  if (is_confirmed(totals) || file_.options().has(empty)) {
    return totals;
  }
  // An unknown number of wins that was taken for 0 would hand the other side a clean sweep.
  if (is_empty(wins_a) || is_empty(wins_b)) {
    file_.fail(file_.quote(is_empty(wins_a) ? wins_a : wins_b) +
                   ", which could be no wins or a figure that is missing",
               {{"an empty total is 0", {{empty, "0"}}}});
  }
  if (file_.layout().has(draws) && is_empty(draws) && !has_told_of_empty_draws_) {
    say("note: {}:{}: {}; a row without a number of draws has none", file_.name(), file_.line(),
        file_.quote(draws));
    has_told_of_empty_draws_ = true;
  }
  return totals;
}

}  // namespace snakeladder
