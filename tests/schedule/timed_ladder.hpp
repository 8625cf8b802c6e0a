// Plays a ladder to its goal in simulated time, among bots of known strength.
#pragma once

#include "runner/schedule/ladder_scheduler.hpp"
#include "tests/rating/ladder_simulation.hpp"
#include "tests/schedule/timed_play.hpp"

namespace snakeladder {

class TimedLadder {
 public:
  TimedLadder(const Field& field, const Goal& goal, const SimulatedSlots& slots)
      : players_(int(field.players)),
        world_(elos_of(field, slots.seed), field.luck, scramble(slots.seed + 1)),
        totals_(world_.truth.size()),
        matches_of_(world_.truth.size()),
        scheduler_({.scenarios = {{.players = players_}},
                    .stride = players_,
                    .seed = std::int64_t(slots.seed),
                    .goal = goal,
                    .assess = [this] { return assess(); }}) {
    const auto bots = int(world_.truth.size());
    scheduler_.set_field(entrants_up_to(bots), ids_up_to(bots));
    use = TimedPlay(scheduler_, players_, slots).play([this](const Rotation& next) {
      return result_of(next);
    });
    use.own_seconds -= ranking_seconds_;
  }

  // The processor time leaves out the rankings.
  SlotUse use;
  std::int64_t matches_at_last_look = 0;

 private:
  MatchRecord result_of(const Rotation& next) {
    const Group& group = *next.group;
    std::vector<std::vector<Placing>>& drawn = drawn_[group.id];
    if (drawn.empty()) {
      std::vector<std::size_t> table(group.seats.size());
      std::ranges::transform(group.seats, table.begin(), [](EntrantId bot) { return index(bot); });
      drawn = world_.play_group(table);
    }
    const std::vector<Placing>& placings = ended_[next.id] = drawn[next.rotation];
    totals_.add(placings);
    MatchRecord match{next.id, group.id, group.scenario, group.round, group.seed};
    for (const Placing& own : placings) {
      ++matches_of_[own.entrant];
      SeatRecord& seat = match.seats.emplace_back();
      seat.entrant = static_cast<EntrantId>(own.entrant);
      seat.place = 1 + int(std::ranges::count_if(placings, [&](const Placing& other) {
                     return other.place < own.place;
                   }));
    }
    return match;
  }

  Rated rate() const {
    const Fit fit = fit_strengths(totals_, {.estimated = true});
    GroupScatter scatter(fit.strengths);
    for (const auto& [id, placings] : ended_) {
      scatter.add(number(id) / players_, placings);
    }
    scatter.close_group();
    std::vector<std::size_t> played = numbers_below(matches_of_.size());
    std::erase_if(played, [&](std::size_t bot) { return matches_of_[bot] == 0; });
    return rated_by(totals_, fit, scatter, played, Intervals::Scope::ratings);
  }

  Assessment assess() {
    if (ended_.empty()) {
      return {};
    }
    const double start = processor_seconds();
    matches_at_last_look = std::ssize(ended_);
    const Rated rated = rate();
    Assessment assessment{.dispersion = rated.intervals.dispersion()};
    for (std::size_t bot = 0; bot < matches_of_.size(); ++bot) {
      if (matches_of_[bot] > 0) {
        assessment.errors[static_cast<EntrantId>(bot)] =
            rated.centre.bound(bot) == Bound::none
                ? rated.intervals.error(bot)
                : error_for_goal(matches_of_[bot], rated.intervals.error_in_tier(bot));
      }
    }
    ranking_seconds_ += processor_seconds() - start;
    return assessment;
  }

  int players_;
  World world_;
  // The world draws a whole group at once, but the ladder may know only the matches that have
  // ended.
  std::map<GroupId, std::vector<std::vector<Placing>>> drawn_;
  std::map<MatchId, std::vector<Placing>> ended_;
  PairTotals totals_;
  std::vector<std::int64_t> matches_of_;
  double ranking_seconds_ = 0;
  LadderScheduler scheduler_;
};

}  // namespace snakeladder
