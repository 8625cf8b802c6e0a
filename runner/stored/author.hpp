#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// The author of one bot, as a reader of a tournament. An author may read what their own bot wrote
// on stderr, under any of its names and versions, and nothing that another bot wrote.
class Author {
 public:
  // Takes any word that names a bot. Throws std::invalid_argument.
  static Author named(const Database& database, std::string_view word);
  // Gives the author of each listed bot, or with `all` of each bot that was ever entered.
  static std::vector<Author> each_in(const Database& database, bool all);

  BotId bot() const { return bot_; }
  const std::string& name() const { return name_; }
  bool owns(const Entrant& entrant) const { return entrant.bot == bot_; }

  // A traceback names the bot's files by where the organiser keeps them. This gives them the names
  // that the author knows.
  std::string without_paths(std::string_view errors) const;

 private:
  Author(const Entrant& entrant, fs::path config_folder)
      : bot_(entrant.bot), name_(entrant.name), config_folder_(std::move(config_folder)) {}

  BotId bot_;
  std::string name_;
  fs::path config_folder_;
};

}  // namespace snakeladder
