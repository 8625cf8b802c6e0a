#pragma once

#include <functional>

#include "runner/bots/bot_builder.hpp"
#include "runner/remote/messages.hpp"

namespace snakeladder {

// A worker's bots. Several workers may share one folder, which holds:
//
// - .snakeladder/, a store like the runner's;
// - read/HASH/, which stands in for the config's folder. It has the `read` files of that hash.
class Cache {
 public:
  Cache(const fs::path& folder, const Terms& terms, const Layers& layers);

  // Builds may differ between machines that share a home folder, so each host has its own.
  static fs::path default_folder();

  const Sandbox& sandbox() const { return builder_.sandbox(); }

  // Fetches and builds what the cache lacks of an offer. Any thread may call it. Throws BrokenBot.
  using Fetch = std::function<Files(const Want&)>;
  Contestant prepare(const Offer& offer, const Fetch& fetch);

 private:
  bool has_read_files_in_place(const Offer& offer, const Manifest& manifest) const;
  fs::path folder_with_read_files(const Offer& offer, const Manifest& manifest, const Fetch& fetch);

  BotBuilder builder_;
  std::mutex fetching_read_files_;
};

}  // namespace snakeladder
