#pragma once

#include "runner/stored/settings.hpp"
#include "runner/tournament/scheduled_match.hpp"

namespace snakeladder {

constexpr int most_workers = 4096;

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

  // Whether a match that the host has failed is given up. Any thread may call it.
  virtual bool withdraw(const ScheduledMatch& match) = 0;

  // Once it is true no match is started. Any thread may call it at any time.
  virtual bool should_stop() const = 0;
};

// Plays matches in parallel until the feed has none and none is in play, or it should stop. A match
// that the host fails is played again; if that does not help, this throws, with all finished
// matches handed over.
void play_all(MatchFeed& feed, const Sandbox& sandbox, const TournamentSettings& settings,
              int workers);

}  // namespace snakeladder
