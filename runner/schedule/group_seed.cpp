#include "runner/schedule/group_seed.hpp"

#include <algorithm>

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {

std::vector<Entrant> under_seed_names(std::vector<Entrant> entrants) {
  for (Entrant& entrant : entrants) {
    entrant.name = entrant.seed_name.empty() ? entrant.name : entrant.seed_name;
  }
  return entrants;
}

Seed group_seed(std::int64_t tournament_seed, std::string_view command, const Scenario& scenario,
                std::int64_t round, std::span<const EntrantId> seats,
                std::span<const Entrant> entrants) {
  std::vector<std::string_view> names(seats.size());
  std::ranges::transform(
      seats, names.begin(), [&](EntrantId seat) -> auto& { return entrants[index(seat)].name; });
  std::ranges::sort(names);
  // Stored data needs this text as it is, with no name for the default scenario. A sweep knows its
  // stored groups by their seeds, and shards and the rest of a plan must get the seeds of one run.
  const std::string text = fmt::format(
      "{}\n{}{}\n{}\n{}", tournament_seed, command,
      scenario.name == default_scenario ? "" : " in " + scenario.name, round, joined(names, "\n"));
  return Seed{static_cast<std::int64_t>(hash_as_number(text) >> 15U)};
}

}  // namespace snakeladder
