#pragma once

#include <string>
#include <vector>

#include "runner/config/config.hpp"
#include "runner/submissions/uploads.hpp"

namespace snakeladder {

// An upload, and the bots of a config that it belongs to.
struct Claim {
  const Upload& upload;
  // A new author has none. There are several if the user has copied a [[bot]].
  std::vector<BotSpec> bots{};
  bool is_sure = false;  // If not, the upload may belong to any one of the bots.
};

std::vector<Claim> claims_of(const std::vector<Upload>& uploads, const Config& config);
// Gives the upload to the bot of this name and its copies, or to a new bot. Throws
// std::invalid_argument if no upload can have that name.
Claim claim_by_name(const Upload& upload, const std::string& name, const Config& config);

// Whether the bot's dir is the upload's own folder, or one in it.
bool plays_in(const BotSpec& bot, const Upload& upload, const Config& config);

// Returns the folder of the bot's whole upload, in which its dir may be a subfolder.
fs::path upload_folder_of(const BotSpec& bot);

}  // namespace snakeladder
