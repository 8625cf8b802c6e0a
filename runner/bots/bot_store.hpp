#pragma once

#include <functional>

#include "runner/bots/inventory.hpp"

namespace snakeladder {

// Frozen, built copies of bots, and the order in which each name has used them. Several runners
// may share one.
class BotStore {
 public:
  // `sealed`: its bots run confined, so a copy that has changed has been damaged.
  explicit BotStore(fs::path root, bool sealed = true) : root_(std::move(root)), sealed_(sealed) {}

  void make() const;

  // Where the frozen copy of a version lies.
  fs::path folder_of(const std::string& version) const { return root_ / "versions" / version; }

  // Copies and builds the bot's present files, unless that has been done. Throws BrokenBot.
  using Builder = std::function<void(const Manifest&, const fs::path& folder)>;
  Manifest freeze(const BotSpec& spec, const TournamentPaths& paths, const Builder& build) const;

  // What a version's copy held when it had been built.
  NeededFiles files_of(const std::string& version) const;

  // Nothing if the version is not here, whole and built.
  std::optional<Manifest> find(const std::string& version) const;

  // The versions that have played under a name, the latest last.
  std::vector<std::string> history(const std::string& name) const;
  void record(const std::string& name, const std::string& version) const;

 private:
  bool is_fit_to_play(const std::string& version, const BotSpec& spec,
                      const TournamentPaths& paths) const;
  fs::path history_file(const std::string& name) const;

  fs::path root_;
  bool sealed_;
};

}  // namespace snakeladder
