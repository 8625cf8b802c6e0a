#pragma once

#include <map>

#include "runner/check/checked_bot.hpp"

namespace snakeladder {

// Words a result for the bot's author, who must learn nothing of the organiser's files from it.
// `spec` is the bot as it was checked, and may be null.
std::string feedback_on(CheckedBot checked, const BotSpec* spec, const Config& config);

// A folder with a file of feedback for each bot.
class FeedbackFolder {
 public:
  // Both make the folder, and throw std::invalid_argument if they cannot.
  static void make(const fs::path& folder);
  FeedbackFolder(fs::path folder, const Config& config);

  void write(const std::string& bot, std::string_view feedback) const;

 private:
  fs::path folder_;
  std::map<std::string, std::string> files_;  // The keys are bots.
};

}  // namespace snakeladder
