#pragma once

#include "runner/store/workshop.hpp"

namespace snakeladder {

// The bots that a command line names, ready to play. Each word is a name in the config,
// NAME@VERSION, NAME@prev, builtin:NAME or a command. Make it before any thread: it has a Workshop.
class Lineup {
 public:
  // `announce`: today's versions of the config's bots become part of their history.
  Lineup(const Config& config, std::span<const std::string> words, const fs::path& database,
         bool announce);

  // Throws BrokenBot.
  Contestant resolve(const std::string& word);
  // Throws std::invalid_argument, listing all that are broken.
  std::vector<Contestant> resolve_all();

  const Sandbox& sandbox() const { return workshop_.sandbox(); }

 private:
  std::string stored_version(const std::string& name, const std::string& wanted) const;

  const Config& config_;
  std::vector<std::string> words_;
  bool announce_;
  Workshop workshop_;
  std::optional<TemporaryFolder> passing_store_;  // for commands, which leave nothing behind
};

[[noreturn]] void refuse_broken(std::span<const std::pair<std::string, std::string>> broken,
                                std::string_view advice);

}  // namespace snakeladder
