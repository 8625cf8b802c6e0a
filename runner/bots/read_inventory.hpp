#pragma once

#include "runner/bots/bot_store.hpp"

namespace snakeladder {

// Says what a bot's `read` paths held at one time.
struct ReadContents {
  FileList files;    // by paths that begin as the config has them
  std::string hash;  // of that list
};

// Lists the files under a bot's `read` paths. The runner's own files are left out, and
// so are devices and the kernel's files, which have no lasting contents.
class ReadInventory {
 public:
  // Reads no file whole.
  ReadInventory(std::vector<std::string> read, TournamentPaths paths);

  // Walks the paths again.
  void renew();

  // This number changes whenever a file is written, added or removed.
  std::uint64_t fingerprint() const { return fingerprint_; }
  // Whether the same files lie there, untouched. It looks at each, but lists no folder.
  bool still_holds() const { return stamps_.are_old_enough() && stamps_.still_hold(); }
  // Whether each `read` path leads where it did. It may be a link, such as one to the latest
  // weights.
  bool roots_still_hold() const { return roots_ == identify_roots(); }

  std::size_t size() const { return items_.size(); }
  // Lists what an alarm must watch: all folders, and the `read` paths that are files.
  const std::vector<std::string>& places() const { return places_; }

  // Reads only the files whose hashes the store does not remember. Renews the inventory if a file
  // changes meanwhile, and throws BrokenBot if that goes on.
  enum class NewHashes : std::uint8_t { remember, forget };
  ReadContents contents(const BotStore& store, NewHashes new_hashes);

 private:
  struct Item {
    std::string key;
    std::string source;
    std::size_t root;     // its index in read_
    std::string stamp;    // The store remembers a plain file's hash under this. Others have none.
    std::string content;  // For a plain file, this is empty until it is hashed.
  };

  std::vector<std::uint64_t> identify_roots() const;
  void add_tree(std::size_t root);
  // Returns whether it is a folder to look into.
  bool add(std::size_t root, const std::string& key, const std::string& source);
  // Returns the items that the store has no hash for.
  std::vector<Item*> recall_hashes(const BotStore& store);
  void remember_hashes(const BotStore& store) const;
  // Returns whether the files stayed as they were meanwhile.
  bool hash(std::span<Item* const> items);

  std::vector<std::string> read_;
  TournamentPaths paths_;
  std::vector<std::uint64_t> roots_;
  std::vector<Item> items_;
  std::vector<std::string> places_;
  FileStamps stamps_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace snakeladder
