#pragma once

#include "runner/bots/bot_builder.hpp"

namespace snakeladder {

// The bots that a command line names, ready to play. Each word is a name in the config,
// NAME@VERSION, NAME@prev, builtin:NAME or a command.
class NamedBots {
 public:
  // `announce`: today's versions of the config's bots become part of their history.
  NamedBots(const Config& config, std::span<const std::string> words, const fs::path& database,
            const Layers& layers, bool announce);

  // Throws BrokenBot.
  Contestant resolve(const std::string& word);
  // Throws std::invalid_argument, listing all that are broken.
  std::vector<Contestant> resolve_all();

  const Sandbox& sandbox() const { return builder_.sandbox(); }

 private:
  std::string stored_version(const std::string& name, const std::string& wanted) const;

  const Config& config_;
  std::vector<std::string> words_;
  bool announce_;
  BotBuilder builder_;
  std::optional<TemporaryFolder> passing_store_;  // for commands, which leave nothing behind
};

// Whether any of these words may stand for a process.
bool runs_processes(const Config& config, std::span<const std::string> words);

[[noreturn]] void refuse_broken(std::span<const std::pair<std::string, std::string>> broken,
                                std::string_view advice);

}  // namespace snakeladder
