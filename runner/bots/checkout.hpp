#pragma once

#include "runner/bots/inventory.hpp"

namespace snakeladder {

// A bot's `dir` as it is in a git revision, in a temporary folder. Making one changes nothing in
// the bot's work tree or repository.
class Checkout {
 public:
  // `word` is NAME@git/REF, where NAME is a bot of the config. Throws BrokenBot.
  Checkout(std::string_view word, const TournamentPaths& paths);

  const BotSpec& bot() const { return bot_; }
  const std::string& ref() const { return ref_; }
  const std::string& commit() const { return commit_; }
  // Gives the folder that stands in for the bot's `dir`.
  const fs::path& dir() const { return dir_; }

 private:
  BotSpec bot_;
  std::string ref_;
  TemporaryFolder top_;
  std::string commit_;
  fs::path dir_;
};

}  // namespace snakeladder
