#pragma once

#include "runner/analysis/results.hpp"
#include "runner/csv/counts.hpp"
#include "runner/csv/mirrors.hpp"
#include "runner/csv/names.hpp"
#include "runner/csv/outcomes.hpp"
#include "runner/csv/row_sorter.hpp"

namespace snakeladder {

// Gathers the rows that have two names, and gives each of their games once.
class CsvGames {
 public:
  CsvGames(const CsvFile& file, CsvNames& names)
      : file_(file), names_(names), counts_(file), sides_(file), outcomes_(file, sides_) {}

  // Takes the row at which the file stands.
  void add_row();
  // Call it after the last row. It refuses a file that may hold games twice.
  void finish();
  void for_each_match(const Results::Visitor& visit) const;

 private:
  // The games of one row. The bot with the lower number comes first, whichever way the row has
  // them.
  struct Games {
    CsvCounts::Totals totals;
    std::uint16_t first = 0;
    std::uint16_t second = 0;
    std::uint16_t scenario = 0;
    bool is_from_second = false;  // whether the row lists the game as the second bot sees it
    bool has_group = false;
    bool has_id = false;
  };
  // What the rows that share an id are to each other. Each pair of lines is an example, or zeros.
  struct Repeats {
    std::int64_t mirrored = 0;
    std::pair<std::int64_t, std::int64_t> identical;
    std::pair<std::int64_t, std::int64_t> conflicting;
    std::pair<std::int64_t, std::int64_t> third;
  };

  void find_id();
  bool is_bye() const;
  void watch_id();
  void store(Games games, std::optional<std::pair<double, double>> points);
  Repeats survey() const;
  void settle_ids();
  void settle_mirrors() const;
  void for_each_row(const std::function<void(const SortKey&, const Games&, bool)>& visit) const;

  const CsvFile& file_;
  CsvNames& names_;
  CsvCounts counts_;
  CsvSideReader sides_;
  CsvOutcomes outcomes_;
  MirrorWatch mirrors_;
  RowSorter rows_;

  int layout_number_ = 0;
  std::optional<std::size_t> id_column_;
  // These tell apart the games that share an id, as the legs of one match do.
  CsvLayout::Columns beside_id_;
  // These are the same in a row and its mirror image.
  CsvLayout::Columns occasion_;
  std::string id_header_;
  std::string name_headers_;
  // A header such as `game` or `site` may or may not name one game.
  bool id_is_sure_ = false;
  bool ids_tell_games_apart_ = false;
  // One value in many rows on end is a place or a kind of game, and no id.
  std::string last_id_;
  int rows_with_last_id_ = 0;
  bool has_long_run_of_one_id_ = false;

  bool merges_repeats_ = false;
  std::int64_t mirrored_by_id_ = 0;
  LeftOutRows unplayed_;
  LeftOutRows self_play_;
};

}  // namespace snakeladder
