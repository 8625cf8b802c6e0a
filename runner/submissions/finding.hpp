#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/submissions/recipe.hpp"

namespace snakeladder {

// Where the files of an upload are.
struct Location {
  fs::path folder;        // They lie here during this call.
  fs::path dir;           // The config will say that they are here.
  std::string failure{};  // This says why they could not be unpacked, if they could not.
};

// What is known of an upload once it has been looked at. Its texts fit into a config.
struct Finding {
  std::string dir;
  Recipe recipe;
  std::string not_understood;
  std::vector<std::string> files{};
  std::vector<std::string> warnings{};
};

// With `unwrap`, it looks through folders that only wrap the project.
Finding examine(const Location& location, bool unwrap);

// Returns at most so many bytes from the start of the text, in whole characters.
std::string_view cut_to_bytes(std::string_view text, std::size_t most);

}  // namespace snakeladder
