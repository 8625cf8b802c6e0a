#pragma once

#include "runner/analysis/profiles.hpp"

namespace snakeladder {

// Finds the defeats that have most to teach. Those were played out, against a bot that should have
// lost.
class TellingLosses {
 public:
  static constexpr std::size_t most_kept = 5;  // of each bot

  struct Loss {
    double interest;
    MatchId match_id;
    EntrantId winner;
    Death death;
    int ticks;
    Seat seat;
    std::vector<EntrantId> killers{};  // whom it ran into or met head-on
  };

  explicit TellingLosses(const RankedBots& ranked) : ranked_(ranked) {}

  void add(GroupRecords group);

  // Call it after the last group. It plays the replays, since only they know who killed whom.
  void find_killers(const Database& database);
  // The most telling loss comes first.
  std::span<const Loss> of(std::size_t bot) const { return losses_[bot]; }
  // `names` says what to call each entrant.
  Table table(std::span<const std::string> names) const;

 private:
  const RankedBots& ranked_;
  std::vector<std::vector<Loss>> losses_;
};

}  // namespace snakeladder
