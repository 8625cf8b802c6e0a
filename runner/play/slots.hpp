#pragma once

#include <set>

#include "runner/play/scheduled_match.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// The places in which this process plays matches, one at a time in each. A slot has its own
// launcher, its share of the cores and its kept bots.
class Slots {
 public:
  // Any thread may call these two.
  struct Oversight {
    // Once it is true, no match is started.
    std::function<bool()> should_stop;
    // Says whether a match that the host has failed is given up.
    std::function<bool(const ScheduledMatch&)> withdraw;
  };

  // There are fewer slots than `wanted` if the limit on open files has no room for so many.
  Slots(const Sandbox& sandbox, const TournamentSettings& settings, int wanted,
        Oversight oversight);

  int count() const { return static_cast<int>(slots_.size()); }

  // Plays the matches in the calling thread, and appends their records to the batch. At most
  // count() threads may do so at once. A match that the host fails is played again, and if that
  // does not help, this throws.
  void play(Batch& batch);

 private:
  struct Slot {
    std::atomic<bool> is_taken = false;
    std::unique_ptr<Launcher> launcher;
  };

  int take_free_slot();
  WorkerContext move_into(int slot);
  bool try_to_play(const ScheduledMatch& match, const WorkerContext& worker, int tries,
                   Batch& batch);
  void warn_of_restarts(const ScheduledMatch& match, const MatchResult& result);

  const Sandbox& sandbox_;
  const TournamentSettings& settings_;
  Oversight oversight_;
  int players_;
  std::vector<Slot> slots_;
  KeptBots kept_;
  std::atomic<bool> has_warned_of_host_ = false;
  std::mutex mutex_;
  std::set<std::string> restarted_bots_;
};

}  // namespace snakeladder
