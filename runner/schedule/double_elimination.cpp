// In a double elimination, a bot is out after its second lost duel. All start in the winners'
// bracket, and whoever loses there drops into the losers' bracket. The two brackets' winners meet
// in the grand final.
#include <fmt/format.h>

#include "runner/schedule/elimination.hpp"

namespace snakeladder {
namespace {

using Sources = std::vector<Duel::Source>;

Sources losers_of_round(const Bracket& tree, std::int64_t round) {
  Sources losers;
  for (std::size_t duel = 0; duel < tree.size(); ++duel) {
    if (tree[duel].round == round) {
      losers.push_back({Duel::Source::Kind::loser, duel});
    }
  }
  return losers;
}

// Pairs neighbours in one round of the losers' bracket, and gives the winners.
Sources add_losers_round(Bracket& bracket, const Sources& sides, std::int64_t round, bool is_last) {
  const std::string stage = is_last ? "losers' final" : fmt::format("losers' round {}", round);
  Sources winners;
  for (std::size_t at = 0; at < sides.size(); at += 2) {
    winners.push_back({Duel::Source::Kind::winner, bracket.size()});
    bracket.push_back({round, stage, round, {sides[at], sides[at + 1]}});
  }
  return winners;
}

std::unique_ptr<Contest> make_double_elimination(const ContestSetup& setup) {
  const Bracket tree = seeded_tree(setup.roster.size());
  Bracket bracket = tree;
  const std::int64_t last_winners_round = bracket.back().round;
  const Duel::Source unbeaten{Duel::Source::Kind::winner, bracket.size() - 1};
  for (Duel& duel : bracket) {
    duel.stage = duel.round == last_winners_round
                     ? "winners' final"
                     : fmt::format("winners' round {}", duel.round + 1);
    // Its loser drops into this round of the losers' bracket, so it can end no lower.
    duel.level = 2 * duel.round;
  }

  // The losers' bracket has two rounds for each of the winners'. In the first its survivors meet
  // each other, and in the second they meet those who have just dropped.
  Sources survivors = losers_of_round(tree, 0);
  for (std::int64_t round = 1; round <= last_winners_round; ++round) {
    survivors = add_losers_round(bracket, survivors, 2 * round - 1, false);
    Sources dropped = losers_of_round(tree, round);
    // Dropping into the other half of the bracket, every other time, puts off rematches.
    if (round % 2 == 1) {
      std::ranges::reverse(dropped);
    }
    Sources sides;
    for (std::size_t at = 0; at < survivors.size(); ++at) {
      sides.insert(sides.end(), {dropped[at], survivors[at]});
    }
    survivors = add_losers_round(bracket, sides, 2 * round, round == last_winners_round);
  }

  // If the unbeaten bot loses the grand final, that is only its first loss, so the two meet again.
  const std::int64_t round = 2 * last_winners_round + 1;
  const std::size_t grand_final = bracket.size();
  bracket.push_back({round, "grand final", round, {unbeaten, survivors.front()}});
  bracket.push_back({.round = round + 1,
                     .stage = "decider",
                     .level = round,
                     .sides = {Duel::Source{Duel::Source::Kind::winner, grand_final},
                               Duel::Source{Duel::Source::Kind::loser, grand_final}},
                     .is_decider = true});
  return make_elimination(setup, std::move(bracket));
}

}  // namespace

Format double_elimination_format() {
  return elimination_format("double-elimination", make_double_elimination);
}

}  // namespace snakeladder
