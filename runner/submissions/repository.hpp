#pragma once

#include <string>

#include "runner/submissions/unpack.hpp"

namespace snakeladder {

// Whether the folder is a git repository, bare or not.
bool is_repository(const fs::path& folder);
// Whether the folder is a git repository without files that are checked out.
bool is_bare_repository(const fs::path& folder);

// Writes the files of a bare repository's latest commit into `folder`, which must not exist, and
// returns the commit's id. The files are as git stores them. Throws NotUnderstood, and then leaves
// none of them.
std::string check_out_repository(const fs::path& repository, const fs::path& folder,
                                 UnpackBudget& budget);

}  // namespace snakeladder
