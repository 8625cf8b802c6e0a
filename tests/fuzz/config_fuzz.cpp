// A config is either refused by its name, or can be played.
#include <cstdlib>

#include "engine/position.hpp"
#include "runner/config/config.hpp"
#include "tests/fuzz/memory_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace snakeladder;
  const MemoryFile file(data, size);
  try {
    const Config config = load_config(file.path, Need::full_table);
    const auto is_whole = [](const BotSpec& bot) {
      return why_name_is_bad(bot.name).empty() &&
             (bot.builtin || !bot.from.empty()) == bot.command.empty();
    };
    const auto fits = [](const Scenario& scenario) {
      return scenario.players <= start_capacity(scenario.rules);
    };
    if (std::ssize(config.bots) < config.most_players() ||
        !std::ranges::all_of(config.bots, is_whole) ||
        !std::ranges::all_of(config.scenarios(), fits) || config.rank_by.empty()) {
      std::abort();
    }
  } catch (const std::invalid_argument& refusal) {
    if (!std::string_view(refusal.what()).starts_with(file.path)) {
      std::abort();
    }
  }
  return 0;
}
