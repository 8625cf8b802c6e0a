#pragma once

#include <string>

#include "runner/base/table.hpp"

namespace snakeladder {

// Writes the rows of `machine_table` as an array of objects. A public page gets no login name, and
// only the kind of each cause.
std::string machines_json(Table machines, bool is_public);

}  // namespace snakeladder
