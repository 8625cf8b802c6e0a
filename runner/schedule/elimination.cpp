#include "runner/schedule/elimination.hpp"

#include <algorithm>
#include <tuple>

namespace snakeladder {
namespace {

// Who stands on one side of a duel.
struct Side {
  enum class State : std::uint8_t { not_known_yet, nobody, bot };
  State state = State::not_known_yet;
  std::size_t seed = 0;

  bool is_nobody() const { return state == State::nobody; }
  bool is_bot() const { return state == State::bot; }
};

// How a duel stands, by the results so far.
struct DuelState {
  std::array<Side, 2> sides{};
  Side winner{};
  Side loser{};
  std::optional<std::array<double, 2>> scores{};
  std::string decided_by{};

  bool is_played() const { return !sides[0].is_nobody() && !sides[1].is_nobody(); }
};

std::int64_t most_duels_in_a_round(const Bracket& bracket) {
  std::map<std::int64_t, std::int64_t> duels;
  std::int64_t most = 0;
  for (const Duel& duel : bracket) {
    ++duels[duel.round];
    most = std::max(most, duels[duel.round]);
  }
  return most;
}

class Elimination final : public Contest {
 public:
  Elimination(const ContestSetup& setup, Bracket bracket)
      : Contest(setup, {.rounds = bracket.back().round + 1,
                        .tables_in_round = most_duels_in_a_round(bracket),
                        .groups_at_table = setup.rounds * std::ssize(setup.scenarios)}),
        bracket_(std::move(bracket)),
        played_in_round_(rounds()) {
    const std::vector<DuelState> states = duel_states();
    for (std::size_t duel = 0; duel < bracket_.size(); ++duel) {
      played_in_round_[bracket_[duel].round] += states[duel].is_played() ? 1 : 0;
    }
  }

  std::vector<Entrants> tables_of(std::int64_t round) const override {
    std::vector<Entrants> tables;
    const std::vector<DuelState> states = duel_states();
    for (std::size_t duel = 0; duel < bracket_.size(); ++duel) {
      const auto& [first, second] = states[duel].sides;
      if (bracket_[duel].round == round) {
        tables.push_back(first.is_bot() && second.is_bot()
                             ? Entrants{setup().roster[first.seed], setup().roster[second.seed]}
                             : Entrants());
      }
    }
    return tables;
  }

  ContestStandings standings() const override {
    ContestStandings all = empty_standings();
    const auto place = [&](Side side, std::int64_t level, const std::string& stage) {
      if (side.is_bot()) {
        all.places[setup().roster[side.seed]] = {.points = double(level), .cells = {stage}};
      }
    };
    const std::vector<DuelState> states = duel_states();
    for (std::size_t at = 0; at < bracket_.size(); ++at) {
      const Duel& duel = bracket_[at];
      const DuelState& state = states[at];
      // A bye is shown only in the first round. Later ones merely follow from those.
      if (!state.is_played() && duel.round > 0) {
        continue;
      }
      for (const Side side : state.sides) {
        place(side, duel.level, duel.stage);
      }
      all.bracket.push_back({duel.round,
                             duel.stage,
                             {entrant_on(state.sides[0]), entrant_on(state.sides[1])},
                             state.scores,
                             entrant_on(state.winner),
                             state.decided_by});
    }
    place(states.back().winner, bracket_.back().level + 1, "champion");
    all.bracket_is_one_tree = std::ranges::none_of(bracket_, [](const Duel& duel) {
      return std::ranges::count(duel.sides, Duel::Source::Kind::loser, &Duel::Source::kind) != 0;
    });
    return all;
  }

 private:
  // Byes are known from the start. Only whether a decider is played depends on results.
  std::int64_t tables_played_in(std::int64_t round) const override {
    const Duel& last = bracket_.back();
    if (last.is_decider && last.round == round && has_ended(round - 1)) {
      return duel_states().back().is_played() ? 1 : 0;
    }
    return played_in_round_[round];
  }

  std::optional<EntrantId> entrant_on(Side side) const {
    return side.is_bot() ? std::optional(setup().roster[side.seed]) : std::nullopt;
  }

  std::vector<DuelState> duel_states() const {
    std::vector<DuelState> states;
    std::vector<std::int64_t> tables_in_round(rounds());
    for (const Duel& duel : bracket_) {
      const std::int64_t table = tables_in_round[duel.round]++;
      DuelState state{{side_from(duel.sides[0], states), side_from(duel.sides[1], states)}};
      // If the unbeaten bot has won the duel before, it gets a bye in the decider.
      if (duel.is_decider && states.back().winner.is_bot() &&
          states.back().winner.seed == states.back().sides[0].seed) {
        state.sides = {states.back().winner, Side{Side::State::nobody}};
      }
      decide(state, result_at(duel.round, table));
      states.push_back(std::move(state));
    }
    return states;
  }

  Side side_from(Duel::Source source, std::span<const DuelState> earlier) const {
    if (source.kind == Duel::Source::Kind::seed) {
      return {source.number < setup().roster.size() ? Side::State::bot : Side::State::nobody,
              source.number};
    }
    return source.kind == Duel::Source::Kind::winner ? earlier[source.number].winner
                                                     : earlier[source.number].loser;
  }

  // More points win, then fewer forfeits, and then the better seed.
  void decide(DuelState& duel, const TableResult* result) const {
    const auto [first, second] = duel.sides;
    if (!duel.is_played()) {
      duel.winner = first.is_nobody() ? second : first;
      duel.loser = {Side::State::nobody};
      duel.decided_by = "bye";
      return;
    }
    if (!first.is_bot() || !second.is_bot() || result == nullptr) {
      return;
    }
    const auto tally_of = [&](Side side) {
      const auto found = result->find(setup().roster[side.seed]);
      return found != result->end() ? found->second : Tally();
    };
    const Tally one = tally_of(first);
    const Tally other = tally_of(second);
    const bool first_wins = std::tuple(other.half_points, one.forfeits, first.seed) <
                            std::tuple(one.half_points, other.forfeits, second.seed);
    duel.winner = first_wins ? first : second;
    duel.loser = first_wins ? second : first;
    duel.scores = {double(one.half_points) / 2, double(other.half_points) / 2};
    if (one.half_points != other.half_points) {
      duel.decided_by = "score";
    } else {
      duel.decided_by = one.forfeits != other.forfeits ? "forfeits" : "seed";
    }
  }

  Bracket bracket_;
  std::vector<std::int64_t> played_in_round_;
};

std::string why_not_duels(std::span<const Scenario> scenarios) {
  const bool are_duels =
      std::ranges::count(scenarios, 2, &Scenario::players) == std::ssize(scenarios);
  return are_duels ? "" : "a bracket needs players = 2; swiss takes larger tables";
}

}  // namespace

Bracket seeded_tree(std::size_t bots) {
  std::vector<std::size_t> seeds{0};
  while (seeds.size() < bots) {
    std::vector<std::size_t> doubled;
    for (const std::size_t seed : seeds) {
      doubled.insert(doubled.end(), {seed, 2 * seeds.size() - 1 - seed});
    }
    seeds = std::move(doubled);
  }
  std::vector<Duel::Source> sides(seeds.size());
  std::ranges::transform(seeds, sides.begin(), [](std::size_t seed) {
    return Duel::Source{Duel::Source::Kind::seed, seed};
  });
  Bracket tree;
  for (std::int64_t round = 0; sides.size() > 1; ++round) {
    std::vector<Duel::Source> winners;
    for (std::size_t at = 0; at < sides.size(); at += 2) {
      winners.push_back({Duel::Source::Kind::winner, tree.size()});
      tree.push_back({.round = round, .level = round, .sides = {sides[at], sides[at + 1]}});
    }
    sides = std::move(winners);
  }
  return tree;
}

Format elimination_format(std::string_view name,
                          std::unique_ptr<Contest> (*make_contest)(const ContestSetup&)) {
  return {.name = name,
          .seeding = Format::Seeding::as_in_config,
          .most_rounds = 1'000'000,
          .why_not_playable = why_not_duels,
          .make_contest = make_contest,
          .rounds_are_groups = true,
          .columns = {{"reached"}}};
}

std::unique_ptr<Contest> make_elimination(const ContestSetup& setup, Bracket bracket) {
  return std::make_unique<Elimination>(setup, std::move(bracket));
}

}  // namespace snakeladder
