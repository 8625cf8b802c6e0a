#pragma once

#include "runner/estimate/pilot.hpp"
#include "runner/estimate/table_key.hpp"

namespace snakeladder {

// Says how long any match may take, by drawing the time of a like match from a pilot.
//
// Matches at the same table are the most alike. Where the pilot has too few of those, it goes by
// the table's slowest bot, which mostly sets the pace.
class MatchTimes {
 public:
  // The pilot must have a match.
  MatchTimes(const Pilot& pilot, const Preview& preview);

  double draw(const Group& group, Random& random) const;
  // Says whether most of the pilot's time rests on matches that nothing shows the length of.
  bool lengths_are_guessed() const { return lengths_are_guessed_; }

 private:
  using Times = std::vector<double>;

  Times whole_times(const Pilot& pilot, const Preview& preview);
  // Gives the mean time of the table's slowest bot, or nothing if one of its bots has not played.
  std::optional<double> slowness_of(ScenarioId scenario, const Entrants& table) const;
  const Times& like(const Group& group) const;

  bool lengths_are_guessed_ = false;
  std::map<std::pair<ScenarioId, EntrantId>, double> mean_of_bot_;
  std::map<TableKey, Times> by_table_;
  std::map<ScenarioId, std::map<double, Times>> by_slowness_;
  std::map<ScenarioId, Times> by_scenario_;
  Times all_;
};

}  // namespace snakeladder
