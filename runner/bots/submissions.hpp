#pragma once

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// A [[bot]] for each subfolder, for a config in `config_folder`. How to build and run each is
// guessed from its files; one that cannot be guessed is commented out and marked TODO.
std::string entries_for_submissions(const fs::path& submissions, const fs::path& config_folder);

std::string commented_out(std::string_view lines);

}  // namespace snakeladder
