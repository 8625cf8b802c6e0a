#pragma once

#include "runner/bots/bot_builder.hpp"

namespace snakeladder {

// Makes the bots that a command line names ready to play. Each word is a name in the config,
// NAME@VERSION, NAME@prev, NAME@git/REF, builtin:NAME or a command. All but a command may be
// followed by other values for its parameters, as in hunter:depth=4,near=1.
class NamedBots {
 public:
  NamedBots(const Config& config, std::span<const std::string> words, const fs::path& database,
            const Layers& layers);

  // Throws BrokenBot.
  Contestant resolve(const std::string& word);
  // Gives the bot that a word names, with further changes to its parameters.
  Contestant resolve(const std::string& word, const TypedParams& changes);
  // Gives a version that has played, for debugging. If its `read` files have changed since, it
  // warns and returns the version that they make.
  Contestant recall(const std::string& name, const std::string& version) const;
  // Throws std::invalid_argument, listing all that are broken.
  std::vector<Contestant> resolve_each(std::span<const std::string> words);
  std::vector<Contestant> resolve_all() { return resolve_each(words_); }
  // Call it once they are sure to play: the config's bots among them become part of their history.
  void announce() const;

  const Sandbox& sandbox() const { return builder_.sandbox(); }

 private:
  const Contestant& unvaried(const std::string& word);
  Contestant prepare(const std::string& word);
  std::vector<const Contestant*> prepared_from_config() const;

  const Config& config_;
  std::vector<std::string> words_;
  BotBuilder builder_;
  std::optional<TemporaryFolder> temporary_store_;  // A typed command leaves nothing behind.
  std::map<std::string, Contestant> prepared_;
};

// Gives the name of the bot in a word, without a version or parameters.
std::string name_in_word(const Config& config, const std::string& word);

// Whether any of these words may stand for a process.
bool runs_processes(const Config& config, std::span<const std::string> words);

[[noreturn]] void refuse_broken(const std::map<std::string, BuildFailure>& broken,
                                std::string_view advice);

}  // namespace snakeladder
