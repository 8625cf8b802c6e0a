#include "runner/schedule/scheduler.hpp"

#include <algorithm>

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {

Seed group_seed(std::int64_t tournament_seed, std::string_view command, std::int64_t round,
                std::span<const EntrantId> seats, std::span<const Entrant> entrants) {
  std::vector<std::string_view> names(seats.size());
  std::ranges::transform(
      seats, names.begin(), [&](EntrantId seat) -> auto& { return entrants[index(seat)].name; });
  std::ranges::sort(names);
  const std::string text =
      fmt::format("{}\n{}\n{}\n{}", tournament_seed, command, round, joined(names, "\n"));
  return Seed{static_cast<std::int64_t>(hash_as_number(text) >> 15U)};
}

}  // namespace snakeladder
