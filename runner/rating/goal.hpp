#pragma once

#include <optional>

#include "runner/rating/matchmaker.hpp"

namespace snakeladder {

// A ladder stops when every part of its goal that is set holds.
struct Goal {
  // No playing bot may have a larger error than this.
  std::optional<double> error;
  std::optional<BestBots> best;

  bool is_set() const { return error || best; }
};

// A bot that wins or loses everything never gets a two-sided error. For a goal, it counts with the
// error that its matches would have given it among equals, or with that within its tier if larger.
double error_for_goal(std::int64_t matches, double error_in_tier);

// Follows a ladder's way to its goal. The matchmaker's running figures only say when to look. The
// verdict rests on a ranking of all the results, so it agrees with the one that is printed.
class GoalTracker {
 public:
  GoalTracker(const Goal& goal, Matchmaker& matchmaker);

  bool check_is_due() const;

  // An active bot, as a ranking of all the results has it.
  struct Figures {
    std::size_t entrant;
    double error;  // infinite without matches
  };
  // Returns whether the goal holds by the results so far.
  bool check(std::span<const Figures> figures, double dispersion);

  // Gives the bot that had the largest error at the last check.
  const Figures& least_sure() const { return least_sure_; }
  // Gives a rough forecast, or nothing while there are no results to go by.
  std::optional<double> matches_left() const;

 private:
  bool errors_are_small() const { return !goal_.error || least_sure_.error <= *goal_.error; }

  Goal goal_;
  Matchmaker& matchmaker_;
  Figures least_sure_{0, std::numeric_limits<double>::infinity()};
  // These three are numbers of matches. The first is that at which some bot was last found without
  // a rating. What came before says nothing of how long that newcomer will take.
  std::int64_t begun_at_ = 0;
  std::int64_t checked_at_ = 0;
  std::int64_t next_check_ = 0;
  // The largest error shrinks as if it rested on this many matches. After a long history that may
  // be far fewer than there are, since it is a new version's.
  double basis_ = 0;
};

}  // namespace snakeladder
