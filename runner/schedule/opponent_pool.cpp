#include "runner/schedule/opponent_pool.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/random.hpp"

namespace snakeladder {

OpponentPool::OpponentPool(Setup setup) : setup_(std::move(setup)) {
  const auto most_tables = setup_.opponents.size();
  // The scenarios take turns, so that a round that is cut short has them all.
  for (std::size_t position = 0; position < most_tables; ++position) {
    for (std::size_t scenario = 0; scenario < setup_.scenarios.size(); ++scenario) {
      const int players = setup_.scenarios[scenario].players;
      const std::size_t opponents = opponents_in(setup_.scenarios[scenario]);
      if (position < (opponents >= std::size_t(players) ? opponents : 1)) {
        round_.push_back({scenario, position, ids_in_round_});
        ids_in_round_ += setup_.candidates * ids_for_group(players, setup_.stride);
      }
    }
  }
}

std::size_t OpponentPool::opponents_in(const Scenario& scenario) const {
  return std::max<std::size_t>(setup_.opponents.size() - setup_.copies, scenario.players - 1);
}

double OpponentPool::weight_of(std::size_t scenario) const {
  return double(round_.size()) / double(setup_.scenarios.size()) /
         double(std::ranges::count(round_, scenario, &Fixture::scenario));
}

std::uint32_t OpponentPool::number_of(EntrantId opponent) const {
  return static_cast<std::uint32_t>(std::ranges::find(setup_.opponents, opponent) -
                                    setup_.opponents.begin());
}

Group OpponentPool::group(std::int64_t table, std::int64_t candidate, EntrantId bot) const {
  const std::int64_t rounds_before = table / tables_in_round();
  const std::int64_t round = setup_.first_round + rounds_before;
  const Fixture& fixture = round_[table % tables_in_round()];
  const Scenario& scenario = setup_.scenarios[fixture.scenario];
  Entrants order = setup_.opponents;
  order.resize(opponents_in(scenario));
  std::string command(setup_.command);
  if (scenario.players > 2) {
    Random(index(group_seed(setup_.seed, command, scenario, round, {}, {})))
        .shuffle<EntrantId>(order);
    command += fmt::format(" {}", fixture.position);
  }
  Group group{
      GroupId{number(setup_.first_group) + rounds_before * ids_in_round_ + fixture.first_id +
              candidate * ids_for_group(scenario.players, setup_.stride)},
      scenario.id,
      round,
      {},
      {bot}};
  while (std::ssize(group.seats) < scenario.players) {
    group.seats.push_back(order[(fixture.position + group.seats.size() - 1) % order.size()]);
  }
  group.seed = group_seed(setup_.seed, command, scenario, round, std::span(group.seats).subspan(1),
                          setup_.entrants);
  return group;
}

OpponentPool::Turn OpponentPool::turn_of(GroupId group) const {
  const std::int64_t offset = number(group) - number(setup_.first_group);
  const auto table =
      std::ranges::upper_bound(round_, offset % ids_in_round_, {}, &Fixture::first_id) - 1;
  return {offset / ids_in_round_ * tables_in_round() + (table - round_.begin()),
          (offset % ids_in_round_ - table->first_id) /
              ids_for_group(setup_.scenarios[table->scenario].players, setup_.stride)};
}

}  // namespace snakeladder
