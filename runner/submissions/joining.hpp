#pragma once

#include "runner/submissions/uploads.hpp"

namespace snakeladder {

// Takes uploads of one part each. Joins those that a course site has given to one author, keeps
// only that author's last attempt, and says what it leaves out.
std::vector<Upload> joined_by_author(std::vector<Upload> found);

}  // namespace snakeladder
