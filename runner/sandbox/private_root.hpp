#pragma once

#include "runner/sandbox/grants.hpp"

namespace snakeladder {

// One system call towards a root folder that holds only what was granted. The steps are worked
// out beforehand because the keeper that takes them cannot allocate.
struct MountStep {
  enum class Kind : std::uint8_t { new_root, folder, file, link, bind, read_only, enter };

  Kind kind;
  std::string target;
  std::string source{};
  unsigned long flags = 0;
};

std::vector<MountStep> private_root_steps(Grants grants, const fs::path& working_folder);

}  // namespace snakeladder
