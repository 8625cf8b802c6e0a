#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "runner/base/files.hpp"

namespace snakeladder {

// A file that `init` writes. Its path starts from the new config's folder.
struct NewFile {
  fs::path path;
  std::string text;
};

std::vector<NewFile> starter_files();
// Gives a [[bot]] for each starter, which is commented out if this machine lacks its tool. A
// starter whose name is `taken` gets another.
std::string starter_entries(const std::set<std::string>& taken = {});

// The starters are first measured against these built-in bots.
constexpr std::array first_opponents{"random", "greedy", "flood"};

}  // namespace snakeladder
