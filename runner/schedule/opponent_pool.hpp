#pragma once

#include "runner/schedule/scheduler.hpp"
#include "runner/schedule/stages.hpp"

namespace snakeladder {

// The tables at which several candidates each meet the same opponents, on the same seeds and seats.
//
// Tables are numbered round after round. In each scenario a round has a table for each opponent, at
// which it sits with the next few of a fresh shuffle; or one table, if that takes them all.
class OpponentPool {
 public:
  struct Setup {
    std::string_view command;
    Entrants opponents;  // enough for a table of each scenario
    std::vector<Scenario> scenarios;
    std::int64_t candidates = 1;
    int stride = 2;
    std::int64_t seed = 1;
    GroupId first_group{};
    std::vector<Entrant> entrants;  // all that the database has
    // So many of the last opponents are copies, which sit only where a table needs them.
    std::size_t copies = 0;
    // Seeds follow from the round, so a later first round gives fresh ones.
    std::int64_t first_round = 0;
  };
  explicit OpponentPool(Setup setup);

  const Setup& setup() const { return setup_; }
  std::int64_t tables_in_round() const { return std::ssize(round_); }
  // Gives the index of the table's scenario in the setup.
  std::size_t scenario_at(std::int64_t table) const {
    return round_[table % tables_in_round()].scenario;
  }
  // Gives the factor for a table of this scenario that makes all scenarios weigh the same in a
  // round.
  double weight_of(std::size_t scenario) const;
  // Gives the opponent's index in the setup.
  std::uint32_t number_of(EntrantId opponent) const;

  // The candidate has the first seat of its first match.
  Group group(std::int64_t table, std::int64_t candidate, EntrantId bot) const;
  // One candidate's turn at one table.
  struct Turn {
    std::int64_t table;
    std::int64_t candidate;
  };
  // This is the inverse of group(), for a group that came from there.
  Turn turn_of(GroupId group) const;

 private:
  // One of the tables that every round has.
  struct Fixture {
    std::size_t scenario;
    std::size_t position;
    std::int64_t first_id;  // within its round
  };

  std::size_t opponents_in(const Scenario& scenario) const;

  Setup setup_;
  std::vector<Fixture> round_;
  std::int64_t ids_in_round_ = 0;
};

}  // namespace snakeladder
