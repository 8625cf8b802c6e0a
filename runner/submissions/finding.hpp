#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/submissions/recipe.hpp"

namespace snakeladder {

// Where the files of an upload are.
struct Place {
  fs::path folder;        // for now
  fs::path dir;           // as the config will have it
  std::string failure{};  // why they are nowhere
};

// What is known of an upload once it has been looked at. All but its files fit into a config.
struct Finding {
  std::string dir;
  Recipe recipe;
  std::string not_understood;
  std::vector<std::string> files{};
};

// With `unwrap`, it looks through folders that only wrap the project.
Finding examine(const Place& place, bool unwrap);

// At most so many bytes of it, in whole characters.
std::string_view cut_to_bytes(std::string_view text, std::size_t most);

}  // namespace snakeladder
