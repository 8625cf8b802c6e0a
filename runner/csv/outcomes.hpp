#pragma once

#include "runner/csv/side_reader.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {

// Reads who won, in the rows with two names under one header. A score is 1 for a win, a half for a
// draw and 0 for a loss. Points are what the game itself counts, such as goals.
class CsvOutcomes {
 public:
  struct Outcome {
    double score = 0;                   // of a
    std::optional<CsvPoints> points{};  // of a and b
  };

  CsvOutcomes(const CsvFile& file, const CsvSideReader& sides);

  // Whether a column such as `status` says that the row's game was not played.
  bool is_called_off() const;
  // Gives nothing for a game without a result.
  std::optional<Outcome> read();

  // Call it after the last row. It refuses a column of winners that only all rows together show to
  // be unclear.
  void finish() const;

 private:
  // Each of these reads the row by the columns that it is named after.
  std::optional<Outcome> by_winner_and_loser() const;
  Outcome by_winner();
  Outcome by_number_of_winner(double number);
  std::optional<Outcome> by_scores();
  std::optional<Outcome> by_result();

  std::optional<double> score_in_words(CsvRole role);
  Outcome seen_from_a(Outcome outcome, CsvRole role) const;
  std::optional<CsvPoints> points() const;
  bool is_tie(CsvRole role) const;
  [[noreturn]] void refuse_result() const;
  [[noreturn]] void refuse_contradiction(CsvRole role) const;

  const CsvFile& file_;
  const CsvLayout& layout_;
  const CsvOptions& options_;
  const CsvSideReader& sides_;
  CsvColumns status_columns_;
  CsvColumns played_columns_;
  CsvColumns void_columns_;

  // A row that `finish` may have to refuse.
  struct Suspect {
    std::int64_t line = 0;
    std::string quote;
  };
  std::optional<Suspect> winner_is_name_and_other_side_;
  std::optional<Suspect> winner_is_zero_;
  bool has_winner_by_side_ = false;
  bool has_winner_two_ = false;
};

}  // namespace snakeladder
