#pragma once

#include <string>

#include "runner/config/config.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {

// A fingerprint is a row of short hashes: of an upload, of the dir that was found for it, of its
// params if it has any, and of its build and command. It tells a new upload from the user's edits
// of the config. `hash` is from hash_of_upload.
std::string fingerprint_of(const std::string& hash, const std::string& dir, const Recipe& recipe);

bool is_made_of(const BotSpec& bot, const std::string& hash);
bool has_edited_dir(const BotSpec& bot);
// Whether the user has edited the bot's build or its command.
bool has_edited_recipe(const BotSpec& bot);
bool has_edited_params(const BotSpec& bot);

// Whether the bot had these files, and a later upload has replaced them.
bool has_replaced(const BotSpec& bot, const std::string& hash);

// An upload has two hashes if it is unpacked: as it was delivered, and as a folder.
struct UploadHashes {
  std::string delivered;
  std::string folder;
};
// Returns the value of the bot's key `replaced` once `next` has taken the place of its upload.
// `present_folder` is the hash of the folder that the bot has until then.
std::string replaced_after(const BotSpec& bot, const std::string& present_folder,
                           const UploadHashes& next);

}  // namespace snakeladder
