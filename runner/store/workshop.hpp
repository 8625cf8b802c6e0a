#pragma once

#include <stop_token>

#include "runner/process/toolchain.hpp"
#include "runner/store/store.hpp"

namespace snakeladder {

// Turns a config's bots into contestants: frozen, built, given their grants and tried once.
class Workshop {
 public:
  // Sets up the sandbox if `runs_processes`, so make it before any thread and before opening a
  // database: see enter_sandbox_host. `database` may be empty.
  Workshop(const Config& config, const fs::path& database, bool runs_processes);

  const Sandbox& sandbox() const { return sandbox_; }
  const Store& store() const { return store_; }
  const Premises& premises() const { return premises_; }

  // The bot's present files. Any thread may call these. They throw BrokenBot.
  Contestant prepare(const BotSpec& spec, const Premises& premises) const;
  // Likewise, but into another store.
  Contestant prepare_in(const Store& store, const BotSpec& spec, const Premises& premises) const;
  // A version from the store.
  Contestant recall(const std::string& name, const std::string& version) const;

  struct Field {
    std::vector<Contestant> ready;
    std::vector<std::pair<std::string, std::string>> broken;  // names and causes
  };
  // All of the config's, several at a time.
  Field prepare_all(std::span<const BotSpec> specs) const;

  // Ends the builds that other threads have under way, and all later ones.
  void cancel_builds() const { cancellation_.request_stop(); }

  // Notes that this version now plays under its name, and says so if another did before.
  void announce(const Contestant& contestant) const;

 private:
  Contestant assemble(const std::string& name, const Manifest& manifest, const fs::path& frozen,
                      const Premises& premises) const;

  Limits limits_;
  Premises premises_;
  Store store_;
  Sandbox sandbox_;
  mutable std::stop_source cancellation_;
};

bool runs_processes(std::span<const BotSpec> specs);

}  // namespace snakeladder
