#pragma once

#include <span>
#include <string>
#include <vector>

#include "storage/records.hpp"

namespace snakeladder {

// Hides the folders in bots' names on a public page. Names have folders because a bot that is given
// as a command is named by it. Where hiding would make two names one, the folders are numbered
// instead.
class FolderMask {
 public:
  // Hides nothing.
  FolderMask() = default;
  explicit FolderMask(std::span<const Entrant> entrants);

  std::string in_text(std::string text) const;
  std::string in_json(std::string json) const;

 private:
  struct Folder {
    std::string path;
    std::string shown;
  };
  std::vector<Folder> folders_;  // the longest first, since one may begin another
};

}  // namespace snakeladder
