#pragma once

#include "runner/match/match.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// A seat whose bot has other values for one match.
struct TrialSeat {
  Seat seat = 0;
  const Contestant* entered = nullptr;
  std::unique_ptr<Contestant> varied;
};

// A match that is to be played.
struct ScheduledMatch {
  MatchId id{};
  GroupId group{};
  const Scenario* scenario = nullptr;
  std::int64_t round = 0;
  Seed seed{};
  std::vector<const Contestant*> seats;
  std::vector<TrialSeat> trials{};
  // This sees each tick on the worker's thread. It may drop the match by throwing Interrupted.
  std::function<void(const Game&)> watch{};

  // Gives a seat's bot other values for this match.
  void try_params(Seat seat, const Params& params);
  // Gives a seat's bot with its own values.
  const Contestant& entered_bot(Seat seat) const;
};

// Matches that one slot plays in a row, and the records of those that have been played.
struct Batch {
  std::vector<ScheduledMatch> matches;
  std::vector<MatchRecord> records{};
};

// Fills in what a record takes from the schedule, and not from play. It must have all its seats.
void label(MatchRecord& record, const ScheduledMatch& scheduled);

MatchRecord record_of(const ScheduledMatch& scheduled, MatchResult result, const RankBy& rank_by,
                      KeepLogs keep_logs);

// Gives a text such as "alice: exit (exited with status 1)", with the end of its stderr below.
std::string describe_forfeit(std::string_view bot, const ForfeitRecord& record);

}  // namespace snakeladder
