#pragma once

#include "runner/play/scheduled_match.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

class Fleet;

// Where the graph's matches come from, and where their results go.
class MatchFeed {
 public:
  MatchFeed() = default;
  MatchFeed(const MatchFeed&) = delete;
  MatchFeed& operator=(const MatchFeed&) = delete;
  virtual ~MatchFeed() = default;

  // These two are each called by one thread at a time, but may be called together.
  // Matches for one worker to play in a row. With none, it is asked again after the next results.
  virtual std::vector<ScheduledMatch> next_batch() = 0;
  virtual void take_results(std::vector<MatchRecord> records) = 0;

  // Whether a match that its machine has failed is given up. Any thread may call it.
  virtual bool withdraw(const ScheduledMatch& match) = 0;

  // Once it is true no match is started. Any thread may call it at any time.
  virtual bool should_stop() const = 0;
  // Once it is false, only the fleet is given matches.
  virtual bool may_play_here() const { return true; }
};

// Plays matches in parallel until the feed has none and none is in play, or it should stop. A match
// that the host fails is played again; if that does not help, this throws, with all finished
// matches handed over. With a fleet, `workers` may be 0.
void play_all(MatchFeed& feed, const Sandbox& sandbox, const TournamentSettings& settings,
              int workers, Fleet* fleet = nullptr);

}  // namespace snakeladder
