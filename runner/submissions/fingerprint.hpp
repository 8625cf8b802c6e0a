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

// Whether the bot had these files, and a later upload has replaced them.
bool has_replaced(const BotSpec& bot, const std::string& hash);

// An upload has two hashes if it is unpacked: as it was delivered, and as a folder.
struct UploadHashes {
  std::string delivered;
  std::string folder;
};
// The bot's key `replaced` once `next` has taken the place of its upload, whose folder has the hash
// `present_folder`.
std::string replaced_after(const BotSpec& bot, const std::string& present_folder,
                           const UploadHashes& next);

}  // namespace snakeladder
