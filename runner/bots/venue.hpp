#pragma once

#include "runner/bots/named_bots.hpp"

namespace snakeladder {

// Sets up what a command needs before it can run bots: its config, the sandbox and the store.
//
// Making a venue moves this process into the sandbox's namespaces. So a command makes only one, and
// does so before it starts a thread or opens a database.
class Venue {
 public:
  // Built-in bots need no sandbox, so a venue must know which bots may play in it.
  enum class Guests : std::uint8_t { bots_of_config, any_bots };

  // `config` must outlive all that is made here. `database` is hidden from the bots, and may be
  // empty.
  Venue(const Config& config, fs::path database, Guests guests);
  // Makes a venue for the bots that these words of a command line name.
  Venue(const Config& config, fs::path database, std::vector<std::string> words);

  const Layers& layers() const { return layers_; }

  // A command prepares either the config's bots or the named ones. What these two return may
  // outlive the venue.
  BotBuilder builder() const { return {config_, database_, layers_}; }
  NamedBots named_bots() const { return {config_, words_, database_, layers_}; }

 private:
  const Config& config_;
  fs::path database_;
  std::vector<std::string> words_;
  Layers layers_;
};

}  // namespace snakeladder
