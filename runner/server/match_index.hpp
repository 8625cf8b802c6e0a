#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runner/analysis/results.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Holds the places of all of a database's matches in memory, so that ranking them again reads only
// the new ones. A copy is cheap, and stays as it is while the original is updated.
//
// Matches are held in chunks of neighbouring ids. New ones nearly always fall into the chunks that
// grew last, or past the end. If those do not account for the database's total, all are counted.
class MatchIndex {
 public:
  struct Seat {
    std::uint32_t ferret_visits;
    std::uint16_t entrant;
    std::uint8_t place;
    Death death;
  };
  struct Match {
    MatchId id;
    std::int64_t ended_ms;
    std::uint32_t first_seat;  // in its chunk
    std::int32_t ticks;
    std::uint32_t round;
    std::uint16_t scenario;
    std::uint8_t past_first;  // its id less the first of its group
    std::uint8_t players;

    // Matches are listed in the order of this key.
    std::pair<std::int64_t, MatchId> recency() const { return {ended_ms, id}; }
  };
  struct Entry {
    const Match* match;
    std::span<const Seat> seats;
  };
  enum class Order : std::uint8_t { newest_first, oldest_first };

  // The database holds `total` matches. Those that were read before must not have changed.
  void update(const Database& database, std::int64_t total);
  std::int64_t size() const { return size_; }

  // Gives an id below which the last update that found new matches found none.
  MatchId first_changed() const;

  // Visits the matches that lie both in `counted` and in `part`, and had ended by `until_ms`.
  void for_each_match(const MatchRanges& counted, MatchRange part, const Results::Visitor& visit,
                      std::int64_t until_ms = std::numeric_limits<std::int64_t>::max()) const;
  // Gives null if there is no such match.
  const Match* find(MatchId id) const;
  // Lists the wanted matches that come first in that order.
  std::vector<Entry> list(Order order, std::size_t most,
                          const std::function<bool(const Entry&)>& is_wanted) const;

 private:
  struct Chunk {
    std::vector<Match> matches;
    std::vector<Seat> seats;
    std::int64_t first_ended_ms = std::numeric_limits<std::int64_t>::max();
    std::int64_t last_ended_ms = 0;

    Entry entry(const Match& match) const {
      return {&match, std::span(seats).subspan(match.first_seat, match.players)};
    }
  };

  void read_chunk_if_changed(const Database& database, std::int64_t chunk);
  void read_chunks_from(const Database& database, std::int64_t chunk);

  std::map<std::int64_t, std::shared_ptr<const Chunk>> chunks_;
  std::vector<std::int64_t> grown_;  // These chunks grew in the last update.
  std::int64_t size_ = 0;
  int stride_ = 1;
};

}  // namespace snakeladder
