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
      return why_name_is_bad(bot.name).empty() && bot.builtin.has_value() == bot.command.empty();
    };
    if (std::ssize(config.bots) < config.players || !std::ranges::all_of(config.bots, is_whole) ||
        config.players > start_capacity(config.match.rules) || config.rank_by.empty()) {
      std::abort();
    }
  } catch (const std::invalid_argument& refusal) {
    if (!std::string_view(refusal.what()).starts_with(file.path)) {
      std::abort();
    }
  }
  return 0;
}
