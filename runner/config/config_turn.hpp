#pragma once

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Makes the commands that write a config take turns. It locks the config's folder, since the file
// itself is replaced whole, or is not there yet.
class ConfigTurn {
 public:
  enum class Folder : std::uint8_t { must_exist, make };

  // Waits for as long as another process has its turn.
  explicit ConfigTurn(const fs::path& config_file, Folder folder = Folder::must_exist);

  // Whether the folder is new and nobody has used it, so that removing it loses nothing of others.
  bool has_made_folder() const { return has_made_folder_; }

 private:
  Descriptor lock_;
  bool has_made_folder_ = false;
};

}  // namespace snakeladder
