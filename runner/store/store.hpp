#pragma once

#include <functional>

#include "runner/store/inventory.hpp"

namespace snakeladder {

// Frozen, built copies of bots, and the order in which each name has used them. Several runners
// may share one.
class Store {
 public:
  explicit Store(fs::path root) : root_(std::move(root)) {}

  void make() const;

  // Where the frozen copy of a version lies.
  fs::path folder_of(const std::string& version) const { return root_ / "versions" / version; }

  // Copies and builds the bot's present files, unless that has been done. Throws BrokenBot.
  using Builder = std::function<void(const Manifest&, const fs::path& folder)>;
  Manifest freeze(const BotSpec& spec, const Premises& premises, const Builder& build) const;

  // Nothing if the version is not here, whole and built.
  std::optional<Manifest> find(const std::string& version) const;

  // The versions that have played under a name, the latest last.
  std::vector<std::string> history(const std::string& name) const;
  void record(const std::string& name, const std::string& version) const;

 private:
  fs::path history_file(const std::string& name) const;

  fs::path root_;
};

// Replaces a file so that a reader, or a kill, finds the old text or the new.
void write_file_whole(const fs::path& path, std::string_view text);

}  // namespace snakeladder
