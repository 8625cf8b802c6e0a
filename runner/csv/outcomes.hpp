#pragma once

#include "runner/csv/side_reader.hpp"

namespace snakeladder {

// Reads who won the game in a row with two names.
class CsvOutcomes {
 public:
  struct Outcome {
    double score = 0;  // of a: 1, a half or 0
    // The points of a and of b, if the row has them.
    std::optional<std::pair<double, double>> points{};
  };

  CsvOutcomes(const CsvFile& file, const CsvSideReader& sides) : file_(file), sides_(sides) {}

  // Call it whenever the layout has changed.
  void find_columns();

  // Whether a column such as `status` says that the row's game was not played.
  bool is_called_off() const;
  // Gives nothing for a game without a result.
  std::optional<Outcome> read();

  // Refuses a column of winners whose meaning only the whole file shows to be unclear.
  void finish() const;

 private:
  std::optional<double> score_in_words(CsvRole role);
  Outcome seen_from_a(Outcome outcome, CsvRole role) const;
  std::optional<std::pair<double, double>> points() const;
  bool is_tie(CsvRole role) const;

  std::optional<Outcome> by_names_of_columns() const;
  Outcome by_winner();
  Outcome by_number_of_winner(double number);
  std::optional<Outcome> by_scores();
  std::optional<Outcome> by_result();
  [[noreturn]] void refuse_result() const;
  void refuse_unfinished_under_swapped_scores(double of_a, double of_b) const;
  [[noreturn]] void refuse_contradiction(CsvRole role) const;

  const CsvFile& file_;
  const CsvSideReader& sides_;
  CsvLayout::Columns status_columns_;
  CsvLayout::Columns played_columns_;
  CsvLayout::Columns void_columns_;

  // A row that `finish` may have to refuse.
  struct Suspect {
    std::int64_t line = 0;
    std::string quote;
    std::string header;
    CsvRoles reversed_names;
  };
  std::optional<Suspect> winner_is_name_and_other_side_;
  std::optional<Suspect> winner_is_zero_;
  bool has_winner_by_side_ = false;
  bool has_winner_two_ = false;
};

}  // namespace snakeladder
