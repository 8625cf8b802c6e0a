#include "runner/tournament/roster.hpp"

#include <tuple>

#include "runner/base/hash.hpp"

namespace snakeladder {

// Names and lots go by a bot's first name, so that renaming it changes no table.
Entrants roster_of(const Config& config, std::span<const Contestant> bots) {
  std::vector<const Contestant*> order(bots.size());
  std::ranges::transform(bots, order.begin(), [](const Contestant& bot) { return &bot; });
  const auto names_of = [](const Contestant* bot) {
    return std::tie(bot->name_for_seeds(), bot->name);
  };
  const auto lot_of = [&](const Contestant* bot) {
    return std::pair(hash_as_number(fmt::format("{} {}", config.seed, bot->name_for_seeds())),
                     bot->entrant);
  };
  switch (config.format->seeding) {
    case Format::Seeding::by_name: std::ranges::sort(order, {}, names_of); break;
    case Format::Seeding::first_then_by_name:
      std::ranges::sort(order.begin() + 1, order.end(), {}, names_of);
      break;
    case Format::Seeding::by_lot: std::ranges::sort(order, {}, lot_of); break;
    case Format::Seeding::as_in_config: break;
  }
  Entrants roster(order.size());
  std::ranges::transform(order, roster.begin(), &Contestant::entrant);
  return roster;
}

}  // namespace snakeladder
