#pragma once

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// A bot's folder may hold what its author once built by hand. Build tools trust time stamps and
// caches, so they could take an old program for a new one. Nothing here changes a bot's version.

// Prepares a copy that is about to be built. It removes the tools' caches, and makes all that looks
// built older than any source. Such files stay, since one may be a library that has no source.
void outdate_leftovers(const fs::path& folder);

bool is_machine_code(const fs::path& file);

}  // namespace snakeladder
