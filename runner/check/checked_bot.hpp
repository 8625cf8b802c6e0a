#pragma once

#include <functional>
#include <span>

#include "runner/check/bot_check.hpp"

namespace snakeladder {

// A bot that is to be checked.
struct CheckTask {
  std::string bot;
  const BotSpec* spec;                  // It is null for a bot that no config describes.
  std::function<Contestant()> prepare;  // Any thread may call it. It throws BrokenBot.
};

struct CheckedBot {
  // These two are what the organiser is shown. The author's feedback leaves some of it out.
  std::vector<std::string> all_problems() const;
  std::string text() const;

  std::string bot;
  std::string status{};  // "ok", "problems", "broken", "not understood" or "disqualified"
  Findings findings{};
};

// Builds and checks up to `jobs` bots at once, and no more than one for each core. It passes each
// result to `on_result`, one at a time and in the order of the tasks.
std::vector<CheckedBot> check_bots(std::span<const CheckTask> tasks, const Config& config,
                                   const Sandbox& sandbox, std::size_t jobs,
                                   const std::function<void(const CheckedBot&)>& on_result = {});

}  // namespace snakeladder
