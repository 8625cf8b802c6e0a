#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Reads whole matches. The tables are walked side by side, which is faster than a join that seeks
// for every row.
class MatchReader {
 public:
  MatchReader(const Database& database, Database::Detail detail, MatchRange range,
              EntrantLookup entrants);

  bool next(MatchRecord& match);

 private:
  // A query whose rows start with a match's id, in that order.
  struct Rows {
    Rows(const Database& database, std::string_view sql, MatchRange range);

    template <typename Read>
    void for_each_of(MatchId id, Read read) {
      for (; has_more && row.id<MatchId>(0) == id; has_more = row.step()) {
        read(row);
      }
    }

    Statement row;
    bool has_more;
  };

  enum class EndsFrom : std::uint8_t { nowhere, columns, replay };

  static EndsFrom source_of_ends(const Database& database, Database::Detail detail);
  [[noreturn]] void refuse(MatchId id) const;
  Seat seat_in(const MatchRecord& match, const Statement& row, int column) const;
  void read_seat(MatchRecord& match, const Statement& row) const;
  SeatEnd stored_end(const MatchRecord& match, const Statement& row) const;
  void find_ends(MatchRecord& match) const;
  void read_figures(MatchRecord& match);
  void read_texts(MatchRecord& match);

  const Database& database_;
  Database::Detail detail_;
  EndsFrom ends_from_;
  EntrantLookup entrants_;
  int stride_;
  std::vector<Scenario> scenarios_;
  Statement matches_;
  Rows seats_;
  Rows metrics_;
  Rows trial_params_;
  Statement replay_;
  Statement forfeits_;
  Statement logs_;
};

}  // namespace snakeladder
