#pragma once

#include <map>

#include "runner/analysis/forfeit_outlier.hpp"

namespace snakeladder {

// Finds the plainest fault of a machine in few matches: a bot forfeits each of its matches there,
// and none elsewhere.
//
// A streak lasts for as long as that holds. On equal machines, the matches of one table have one
// chance of a forfeit. The streak is reported once it is too unlikely, whatever those chances are.
class ForfeitStreaks {
 public:
  // How one bot's match ended. Matches with one `table` must differ only in their seeds.
  struct Ending {
    std::size_t source;
    EntrantId entrant;
    ScenarioId scenario;
    std::uint64_t table;
    Death death;
  };

  // The endings must come in the order in which their matches were handed out.
  std::optional<ForfeitOutlier> add(const Ending& ending);

 private:
  struct Counts {
    std::int64_t own = 0;
    std::int64_t elsewhere = 0;

    // This is minus the logarithm of the greatest chance that equal machines give these endings.
    double surprise() const;
  };

  struct Streak {
    std::size_t source;
    Death cause;
    std::map<std::uint64_t, Counts> by_table{};
    Counts total{};
    double surprise = 0;
    int switches = 0;  // between the source and the others
    bool last_was_own = true;
  };

  std::map<std::pair<EntrantId, ScenarioId>, Streak> streaks_;
  std::int64_t streaks_begun_ = 0;
};

}  // namespace snakeladder
