#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/submissions/recipe.hpp"

namespace snakeladder {

// Where the files of an upload are.
struct Location {
  fs::path folder;        // where they lie during this call
  fs::path dir;           // where the config will say that they are
  std::string failure{};  // why they could not be unpacked
};

// What is known of an upload once it has been looked at. Its texts fit into a config.
struct Finding {
  std::string dir;
  Recipe recipe;
  std::string not_understood;
  std::vector<std::string> files{};
};

// With `unwrap`, it looks through folders that only wrap the project.
Finding examine(const Location& location, bool unwrap);

// Returns at most so many bytes from the start of the text, in whole characters.
std::string_view cut_to_bytes(std::string_view text, std::size_t most);

}  // namespace snakeladder
