#include "runner/csv/counts.hpp"

#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

// Each game is rated on its own, so this bounds the time that a small file can take.
constexpr std::int64_t most_counted_games = 20'000'000;

}  // namespace

void CsvCounts::find_columns() {
  const CsvLayout& layout = file_.layout();
  if (layout_number_ == file_.layout_number()) {
    return;
  }
  layout_number_ = file_.layout_number();
  count_column_ = layout.column(CsvRole::count);
  doubtful_columns_.clear();
  if (file_.options().has(CsvRole::count)) {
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

std::int32_t CsvCounts::count_in(std::size_t column, const std::vector<CsvRemedy>& remedies) {
  const auto games = parse_game_count(file_.cell(column));
  if (!games) {
    file_.fail(file_.quote(column) + "; it needs a whole number of games, in digits alone",
               remedies);
  }
  games_so_far_ += *games;
  if (games_so_far_ > most_counted_games) {
    file_.fail(fmt::format("{}; the counts of a file may add up to at most {} games",
                           file_.quote(column), with_commas(most_counted_games)));
  }
  return static_cast<std::int32_t>(*games);
}

void CsvCounts::doubt(std::size_t column, double value) const {
  using enum CsvRole;
  const CsvLayout& layout = file_.layout();
  std::vector<CsvRemedy> remedies;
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
  remedies.push_back({"every row should count once", {{count, ""}}});
  file_.fail(file_.quote(column) + ", so this row may not stand for one game", remedies);
}

std::int32_t CsvCounts::repeats() {
  find_columns();
  for (const std::size_t column : doubtful_columns_) {
    // A count such as 1,000 is no plain number, but must not pass for a word.
    const std::string_view text = trimmed(file_.cell(column));
    const bool is_figure =
        !text.empty() && text.find_first_not_of("0123456789., ") == std::string_view::npos;
    const auto value = parse_csv_number(text);
    if ((value || is_figure) && value != 1) {
      doubt(column, value.value_or(0));
    }
  }
  if (!count_column_) {
    return 1;
  }
  return count_in(*count_column_, {{"every row should count once", {{CsvRole::count, ""}}}});
}

CsvCounts::Totals CsvCounts::totals() {
  using enum CsvRole;
  find_columns();
  const CsvLayout& layout = file_.layout();
  const auto total = [&](CsvRole role) -> std::int32_t {
    const std::string_view text = trimmed(file_.cell(role));
    if (text.empty() || text == "-") {
      return 0;
    }
    // Some files give one game to a row, and mark its outcome with true and false.
    const auto flag = parse_csv_number(text) ? std::nullopt : parse_yes_or_no(text);
    return flag ? int{*flag} : count_in(layout.column(role).value(), {});
  };
  const Totals totals{total(wins_a), total(draws), total(wins_b)};
  // A number of games that the totals do not reach hides draws, or weighs the row.
  for (const std::size_t column :
       count_column_ ? CsvLayout::Columns{*count_column_} : doubtful_columns_) {
    const auto games = parse_csv_number(file_.cell(column));
    if (games && *games != totals.games()) {
      file_.fail(fmt::format("{}, but the wins and draws of this row add up to {}",
                             file_.quote(column), totals.games()),
                 {{"only those should count", {{count, ""}}}});
    }
  }
  return totals;
}

}  // namespace snakeladder
