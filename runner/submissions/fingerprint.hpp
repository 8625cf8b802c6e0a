#pragma once

#include <string>

#include "runner/config/config.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {

// Of an upload, and of the dir and recipe that were found for it. `hash` is from hash_of_upload.
std::string fingerprint_of(const std::string& hash, const std::string& dir, const Recipe& recipe);

bool is_made_of(const BotSpec& bot, const std::string& hash);
bool has_edited_dir(const BotSpec& bot);
// Its build or its command.
bool has_edited_recipe(const BotSpec& bot);

}  // namespace snakeladder
