#pragma once

#include <stop_token>

#include "runner/bots/bot_store.hpp"
#include "runner/bots/read_watch.hpp"
#include "runner/sandbox/toolchain.hpp"

namespace snakeladder {

// Each build may take build_memory_mb, so only a few run at once.
constexpr int most_builds_at_once = 4;

// This is thrown out of a build that was given up, since the bot has changed meanwhile.
struct BuildGivenUp : BrokenBot {
  BuildGivenUp() : BrokenBot("its build was given up for the change that followed it") {}
};

// Turns a config's bots into contestants. Each is frozen in the store, built, granted the paths
// that it may read, and started once as a trial.
class BotBuilder {
 public:
  // `database` may be empty.
  BotBuilder(const Config& config, const fs::path& database, const Layers& layers);
  BotBuilder(const Limits& limits, TournamentPaths paths, const Layers& layers);

  const Sandbox& sandbox() const { return sandbox_; }
  const BotStore& store() const { return store_; }
  const TournamentPaths& paths() const { return paths_; }

  // Any thread may call the next six. They throw BrokenBot.

  // Freezes and builds the bot's present files, unless the store has them.
  Contestant prepare(const BotSpec& spec, const TournamentPaths& paths) const;
  // Freezes and builds the bot in another store, and keeps no history of it.
  Contestant prepare_in(const BotStore& store, const BotSpec& spec,
                        const TournamentPaths& paths) const;
  // Freezes and builds the bot that NAME@git/REF means, and leaves its history as it is.
  Contestant prepare_from_git(std::string_view word, const TournamentPaths& paths) const;
  // Builds a bot that comes from another machine, unless the store has it. `fill` writes its files.
  Contestant receive(const std::string& name, const Manifest& manifest, const BotOptions& options,
                     const TournamentPaths& paths, const BotStore::Fill& fill) const;
  // Takes a version from the store. It is broken if its `read` files have changed since.
  Contestant recall(const std::string& name, const std::string& version) const;
  // Takes a version from the store with its `read` files as they are, which may make it another.
  Contestant recall_with_present_files(const std::string& name, const std::string& version) const;

  // Bots with the same `read` list share one watch, which lives as long as the builder.
  ReadWatch& watch_of(const std::vector<std::string>& read) const { return watch_of(read, paths_); }
  // Promises that the caller replaces a bot whose `read` files change. See ReadFilesChanged.
  void await_new_versions() const { awaits_new_versions_ = true; }

  struct Field {
    std::vector<Contestant> ready;
    // These are the bots whose present files cannot play, by name. One that is also ready plays
    // with an earlier version.
    std::map<std::string, BuildFailure> broken;
    std::vector<Contestant> set_aside{};  // A ladder puts here the bots whose files are missing.

    // Gives null unless a version of that bot is ready.
    const Contestant* find(std::string_view name) const;
  };
  // Prepares several bots at a time.
  Field prepare_all(std::span<const BotSpec> specs) const;

  // Ends the builds that other threads have under way, and all later ones.
  void cancel_builds() const { cancellation_.request_stop(); }
  // Gives the names of the bots that other threads are building.
  std::vector<std::string> builds_under_way() const;
  // Makes that bot's build throw BuildGivenUp.
  void give_up_build(const std::string& name) const;

  // Notes that this version now plays under its name, and says so if another did before.
  void announce(const Contestant& contestant) const;

 private:
  BotStore::Builder build_step(const std::string& name, const TournamentPaths& paths) const;
  ReadWatch& watch_of(const std::vector<std::string>& read, const TournamentPaths& paths) const;
  Contestant recall_from(BotSpec spec, const TournamentPaths& paths) const;
  Contestant recall(const std::string& name, const Variant& variant,
                    const TournamentPaths& paths) const;
  Contestant assemble(const std::string& name, const Manifest& manifest, const BotOptions& options,
                      const BotStore& store, const TournamentPaths& paths) const;
  void take_read_files(Contestant& contestant, const std::vector<std::string>& read,
                       const TournamentPaths& paths, NeededFiles& needed) const;

  Limits limits_;
  TournamentPaths paths_;
  BotStore store_;
  Sandbox sandbox_;
  mutable std::stop_source cancellation_;
  mutable std::mutex builds_mutex_;
  mutable std::map<std::string, std::stop_source> builds_;  // those under way, by the bot's name
  mutable std::atomic<bool> awaits_new_versions_ = false;
  mutable std::mutex watches_mutex_;
  mutable std::map<std::pair<fs::path, std::vector<std::string>>, ReadWatch> watches_;
};

// Whether any of these bots is a program, and not built in.
bool runs_processes(std::span<const BotSpec> specs);

// A command that may run bots must call this before it starts a thread or opens a database: see
// enter_sandbox_host. It says what is weaker on this host, and throws if bots cannot be confined.
Layers enter_sandbox(const Limits& limits, bool runs_processes);

}  // namespace snakeladder
