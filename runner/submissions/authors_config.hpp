#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/submissions/recipe.hpp"

namespace snakeladder {

// What an upload's own tournament.toml says, as it has one if its author has sent the whole kit.
struct AuthorsConfig {
  // These two are there if it singles out one bot. The recipe's command is empty if that bot's is
  // not safe to take from a stranger.
  std::optional<fs::path> dir{};  // This is empty for the upload's own folder.
  Recipe recipe{};
  std::vector<std::string> passed_over{};  // These are warnings of what is not taken from it.
};

AuthorsConfig read_authors_config(const Project& project);

}  // namespace snakeladder
