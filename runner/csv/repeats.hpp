#pragma once

#include "runner/csv/counts.hpp"
#include "runner/csv/mirrors.hpp"
#include "runner/csv/row_sorter.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {

// The games of one row with two names, as the first bot sees them.
struct CsvPairGames {
  CsvTotals totals;
  std::uint16_t first = 0;
  std::uint16_t second = 0;
  std::uint16_t scenario = 0;
  bool has_group = false;
};

// Those games, and what else helps to recognise them in another row.
struct CsvListing {
  CsvPairGames games;
  CsvPoints points;
  std::optional<int> seat{};   // of the first bot
  std::optional<int> owner{};  // It is 0 or 1 if a column says whose row this is.
};

// Holds the rows with two names, and finds out which of them list a game again. Rows that share an
// id and their names are one game. Rows that only mirror each other need the user's word.
class CsvRepeats {
 public:
  explicit CsvRepeats(const CsvFile& file) : file_(file) {}

  // Call it at each header, before adding the rows under it.
  void take_header();
  void add(CsvListing listing);
  // Call it after the last row. It refuses a file that may hold games twice.
  void finish();
  void for_each_once(const std::function<void(const SortKey&, const CsvPairGames&)>& visit) const;

 private:
  struct Row {
    CsvPairGames games;           // The bot with the lower number is the first.
    bool is_from_second = false;  // whether the second bot's side lists the game
    bool has_id = false;
  };
  struct Id {
    std::string header;
    // A header such as `game` or `site` may or may not name one game.
    bool is_sure = false;
    // Whether rows with different ids are different games, however alike they look.
    bool tells_games_apart = false;
  };

  std::int64_t key_by_id(std::int64_t meeting, bool is_return_game);
  void settle_ids(Id& id);
  void settle_mirrors() const;
  void for_each_row(const std::function<void(const SortKey&, const Row&, bool)>& visit) const;

  const CsvFile& file_;
  MirrorWatch mirrors_;
  RowSorter rows_;

  // These three belong to the present header.
  std::optional<std::size_t> id_column_;
  CsvColumns parts_of_id_;  // They tell apart the games that share an id, such as a match's legs.
  CsvColumns occasion_;     // These are the same in a row and its mirror image.

  std::optional<Id> id_;  // It is that of the last header that had one.
  std::string name_headers_;
  // One value in many rows on end is a place or a kind of game, and no id.
  std::string last_id_;
  int rows_with_last_id_ = 0;
  bool has_long_run_of_one_id_ = false;

  bool drops_repeats_ = false;
  std::int64_t mirrored_by_id_ = 0;
};

}  // namespace snakeladder
