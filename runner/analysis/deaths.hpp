#pragma once

#include "runner/analysis/fatal_tick.hpp"
#include "runner/analysis/profiles.hpp"

namespace snakeladder {

// Remembers the kinds of deaths, for a reader that works out one database's statistics again and
// again. It must be dropped when a match's id may have come to mean another match.
class KnownKinds {
 public:
  struct Entry {
    MatchId match;
    std::uint8_t seat;
    DeathKind kind;
  };

  // The entries must be new, and in the order of their matches.
  void add(std::span<const Entry> entries);
  // Gives all of a match's deaths on the board, or none of them.
  std::span<const Entry> of(MatchId match) const;

 private:
  std::vector<Entry> entries_;  // in the order of their matches
};

// Counts each bot's matches by how they ended for it. The kind of a death comes from the replay. So
// groups wait until there are enough of them to play on all cores.
class Deaths {
 public:
  // With `only`, it counts that bot alone, and spares the other replays. `known` may be null.
  Deaths(const RankedBots& ranked, TournamentSettings settings, std::optional<EntrantId> only,
         KnownKinds* known)
      : ranked_(ranked), settings_(std::move(settings)), only_(only), known_(known) {}

  // The matches must have their replays. The database is only named if one is damaged.
  void add(GroupRecords group, const Database& database);
  // Call it after the last group.
  void count_waiting(const Database& database);

  // This has a row for each bot, cause and kind.
  Table table() const { return table_of(Rows::all); }
  // This has the rows of the forfeits, which have no kind.
  Table forfeits() const { return table_of(Rows::forfeits); }
  // Call this before add() if only the forfeits are wanted. They need no replays.
  void do_without_kinds() { finds_kinds_ = false; }

 private:
  enum class Rows : std::uint8_t { all, forfeits };
  using Kinds = std::array<DeathKind, max_seats>;
  // A bot has a share for each pair of a cause and a kind.
  static constexpr std::size_t end_count = death_names.size() * death_kind_names.size();

  Table table_of(Rows wanted) const;
  bool is_counted(EntrantId entrant) const;
  bool needs_replay(const MatchRecord& match) const;
  std::vector<Kinds> kinds_of_waiting(const Database& database);
  void count(GroupRecords group, std::span<const Kinds> kinds);

  const RankedBots& ranked_;
  TournamentSettings settings_;
  std::optional<EntrantId> only_;
  KnownKinds* known_;
  bool finds_kinds_ = true;
  std::vector<MatchRecord> waiting_;
  std::vector<std::size_t> group_sizes_;  // of those that wait
  std::size_t waiting_bytes_ = 0;
  std::vector<std::array<GroupedRatio, end_count>> shares_;
};

}  // namespace snakeladder
