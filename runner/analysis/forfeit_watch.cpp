#include "runner/analysis/forfeit_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/random.hpp"

namespace snakeladder {

void ForfeitWatch::add(std::size_t source, const MatchRecord& match) {
  Played& played = waiting_[match.id];
  played = {source, match.group, match.scenario, 0, {}};
  for (const SeatRecord& seat : match.seats) {
    // Copies of a bot may forfeit for one reason, so they count as one, which forfeits if any does.
    const auto copy =
        std::ranges::find(played.seats, seat.entrant, &std::pair<EntrantId, Death>::first);
    if (copy == played.seats.end()) {
      played.seats.emplace_back(seat.entrant, seat.death);
    } else if (is_forfeit(seat.death)) {
      copy->second = seat.death;
    }
    played.table += scramble(index(seat.entrant) + 1);
  }
  for (const SeatText& values : match.trial_params) {
    played.table += std::hash<std::string>()(values.text);
  }
}

std::vector<ForfeitOutlier> ForfeitWatch::outliers(MatchId first_in_play) {
  while (!waiting_.empty() && waiting_.begin()->first < first_in_play) {
    const Played& match = waiting_.begin()->second;
    if (match.group != last_group_ && !found_.contains(match.source)) {
      take(match);
    }
    last_group_ = match.group;
    waiting_.erase(waiting_.begin());
  }
  return std::exchange(newly_found_, {});
}

void ForfeitWatch::take(const Played& match) {
  for (const auto& [entrant, death] : match.seats) {
    if (const auto outlier =
            streaks_.add({match.source, entrant, match.scenario, match.table, death})) {
      report(*outlier);
    }
    const Ending ending{match.source, death};
    Ending& earlier = unpaired_.try_emplace({entrant, match.scenario}, ending).first->second;
    if (earlier.source != match.source) {
      weigh(entrant, earlier, death, 1);
      // The bots of a match may forfeit for one reason, so together they count as one.
      weigh(std::nullopt, earlier, death, 1 / double(match.seats.size()));
      earlier = ending;
    }
  }
}

void ForfeitWatch::weigh(std::optional<EntrantId> entrant, Ending own, Death elsewhere,
                         double weight) {
  Tally& tally = tallies_[{own.source, entrant}];
  ++tally.pairs;
  if (is_forfeit(elsewhere)) {
    Evidence& evidence = tally.by_cause[elsewhere];
    ++evidence.other_forfeits;
    if (own.death != elsewhere) {
      add_to_sums(evidence, false, weight);
    }
  }
  if (!is_forfeit(own.death)) {
    return;
  }
  Evidence& evidence = tally.by_cause[own.death];
  ++evidence.own_forfeits;
  if (own.death != elsewhere) {
    add_to_sums(evidence, true, weight);
  }

  // By chance, a climb reaches the height h with a probability of at most 2 e^-h.
  const double threshold =
      std::log(2 * double(std::max<std::int64_t>(climbs_, 1)) / false_alarm_chance);
  const ForfeitShare here{evidence.own_forfeits, tally.pairs};
  const ForfeitShare there{evidence.other_forfeits, tally.pairs};
  if (std::ranges::max(evidence.sums) >= threshold &&
      here.share() - there.share() >= least_gap_in_forfeits) {
    report({own.source, entrant, own.death, here, there, "compared matches"});
  }
}

void ForfeitWatch::report(const ForfeitOutlier& outlier) {
  if (!found_.contains(outlier.source)) {
    found_.insert(outlier.source);
    newly_found_.push_back(outlier);
  }
}

void ForfeitWatch::add_to_sums(Evidence& evidence, bool own_forfeited, double weight) {
  for (std::size_t at = 0; at < odds_factors.size(); ++at) {
    const double factor = odds_factors[at];
    const double chance_if_faulty = (own_forfeited ? factor : 1) / (factor + 1);
    double& sum = evidence.sums[at];
    climbs_ += own_forfeited && sum == 0 ? 1 : 0;
    sum = std::max(0.0, sum + weight * std::log(chance_if_faulty / 0.5));
  }
}

}  // namespace snakeladder
