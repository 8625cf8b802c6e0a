#pragma once

#include <chrono>

#include "storage/records.hpp"

namespace snakeladder {

// Keeps bots that do nothing but forfeit out of a ladder. Each gets a group now and then, ever more
// rarely, in case the cause lay outside its files. A new version is another entrant, so it plays.
class ForfeitBench {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr int forfeits_in_a_row = 20;

  enum class Change : std::uint8_t { none, benched, back };
  // Takes a match that has just been played.
  Change observe(EntrantId bot, bool forfeited, Time now);
  // Takes a stored match. This benches nobody, so a bot gets one more chance at each start.
  void recall(EntrantId bot, bool forfeited);

  bool has(EntrantId bot) const { return benched_.contains(bot); }
  // This holds for a benched bot, and also for one that is having its chance after a start.
  bool has_forfeited_too_often(EntrantId bot) const {
    return index(bot) < streaks_.size() && streaks_[index(bot)] >= forfeits_in_a_row;
  }
  // Gives a bot whose retry is due, and makes it wait longer for the next.
  std::optional<EntrantId> take_retry(Time now);

 private:
  struct Retry {
    Time due;
    std::chrono::seconds wait;
  };

  std::vector<int> streaks_;  // by entrant
  std::map<EntrantId, Retry> benched_;
};

}  // namespace snakeladder
