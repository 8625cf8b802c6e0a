#pragma once

#include <functional>
#include <set>

#include "runner/rating/goal.hpp"
#include "runner/schedule/forfeit_bench.hpp"
#include "runner/schedule/scheduler.hpp"
#include "storage/counting.hpp"

namespace snakeladder {

// What a ranking of all results says, for a ladder's goal.
struct Assessment {
  std::map<EntrantId, double> errors;  // of the listed bots that have played
  double dispersion = 1;
  // These bots have a bound, so their errors are those of error_for_goal.
  std::set<EntrantId> with_bounds{};
};

// Plays on, choosing tables with a Matchmaker, until its goal is met if it has one.
//
// It looks at the goal while matches are in play. Once the goal holds, it hands out no more tables.
// It is done if the goal still holds with all results in, so its verdict is that of the printed
// ranking.
class LadderScheduler final : public Scheduler {
 public:
  struct Setup {
    std::vector<Scenario> scenarios;
    int stride = 2;
    std::int64_t seed = 1;
    GroupId first_of_stage{};  // earlier groups are another command's
    GroupId first_free{};
    Goal goal;
    // This ranks all the matches that have ended, also those of groups that are still in play.
    std::function<Assessment()> assess;
    std::function<void(const std::string&)> announce;
    std::function<ForfeitBench::Time()> now = std::chrono::steady_clock::now;
  };
  explicit LadderScheduler(Setup setup);

  // `entrants` are all that the database has, and `field` those that are to play: at least a table.
  void set_field(std::vector<Entrant> entrants, std::vector<EntrantId> field);

  // Forgets all results, and from now on takes only those that count. Each stored group must then
  // be given again, to recall() or as an earlier result.
  void count_afresh(Counting counting);
  void recall(std::span<const MatchRecord> group);

  std::variant<Group, Wait, Done> next() override;
  void on_result(const GroupResult& result) override;
  bool wants_finished(Group& group) override;
  bool still_wants(const Group& group) const override;
  std::int64_t most_at_once() const override;
  Status status() const override;

  // While this holds, next() says Done. A change of the field ends it.
  bool goal_is_met() const { return goal_is_met_; }
  // Gives an event, without a time, for each bot of the field whose Entrant::is_benched is no
  // longer true to its results. Call set_is_benched() once that is stored.
  std::vector<BotEvent> changes_of_bench() const;
  void set_is_benched(EntrantId bot, bool is_benched) {
    entrants_[index(bot)].is_benched = is_benched;
  }

  // Call it after play has ended. Returns whether the goal is met, and true if there is none.
  bool conclude();
  // Says how near the ladder is to its goal.
  std::string describe_goal() const;

  // Gives the ratings of the field's established bots, best first, with the zero that a ranking
  // would have. The points' times are left at 0.
  std::vector<RatingPoint> standings() const;

 private:
  const Scenario& next_scenario();
  void seat_field();
  bool counts(std::span<const MatchRecord> group) const;
  GroupPlacings take_in(std::span<const MatchRecord> group);
  void watch_forfeits(const MatchRecord& match, bool is_earlier);
  void look_at_goal();

  Setup setup_;
  int fewest_players_;
  int most_players_;
  // Each of the setup's scenarios has been given this weight of matches since play began.
  std::vector<double> given_;
  Matchmaker matchmaker_;
  GoalTracker tracker_;
  ForfeitBench bench_;
  std::vector<Death> last_deaths_;  // by entrant
  Counting counting_;
  std::vector<Entrant> entrants_;
  std::vector<EntrantId> field_;
  std::vector<std::int64_t> groups_;  // by entrant
  std::int64_t next_group_;
  std::int64_t groups_in_play_ = 0;
  // A look holds up play, so a quarter of the groups in play must end before the next.
  std::int64_t groups_until_look_ = 0;
  bool bench_must_play_ = false;
  bool goal_held_ = false;           // at the last look
  bool goal_is_met_ = false;         // with no match in play
  std::set<EntrantId> with_bounds_;  // as of the last look at the goal
  // take_in() fills this again for each group, which saves allocations.
  std::vector<std::vector<Placing>> placings_;
};

}  // namespace snakeladder
