#pragma once

#include <string>
#include <vector>

#include "runner/config/config.hpp"
#include "runner/submissions/uploads.hpp"

namespace snakeladder {

// An upload, and the bots of a config that it belongs to.
struct Claim {
  Upload upload;
  std::string hash;
  std::vector<BotSpec> bots{};  // none for a new author, and several for copies of one table
  bool is_sure = false;         // otherwise it may be any one of them
};

std::vector<Claim> claims_of(const std::vector<Upload>& uploads, const Config& config);

// The bot's `submission`, read in the way that the upload's name was.
UploadName name_of_submission(const BotSpec& bot, const Upload& upload);

// Whether the bot's dir is the upload's own folder, or one in it.
bool plays_in(const BotSpec& bot, const Upload& upload, const Config& config);

// The start of the bot's dir that is its upload as a whole, or else all of it.
fs::path upload_folder_of(const BotSpec& bot);

}  // namespace snakeladder
