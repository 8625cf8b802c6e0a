#include "runner/bots/old_names.hpp"

#include "runner/bots/bot_store.hpp"

namespace snakeladder {
namespace {

// Gives the bot of the config that has given up this name, going by the store. It may return null.
const BotSpec* renamed_bot(const Config& config, std::string_view old_name) {
  const auto later = BotStore(config.store()).later_name(std::string(old_name));
  return later ? config.find_bot(*later) : nullptr;
}

}  // namespace

const BotSpec* find_bot_by_any_name(const Config& config, std::string_view name) {
  const BotSpec* spec = config.find_bot(name);
  return spec != nullptr ? spec : renamed_bot(config, name);
}

bool was_given_up_by_another(const Config& config, std::string_view name, const BotSpec& bot) {
  const BotSpec* renamed = renamed_bot(config, name);
  return renamed != nullptr && renamed->name != bot.name;
}

}  // namespace snakeladder
