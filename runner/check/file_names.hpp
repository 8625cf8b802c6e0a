#pragma once

#include <span>
#include <string>
#include <vector>

namespace snakeladder {

// Gives each of the bots a name for a file of its own, without the ending. That is the bot's name
// wherever a file can have it. No file is ever named like another bot, since whoever sends
// NAME.html to NAME would then give it to the wrong author.
std::vector<std::string> file_names_for(std::span<const std::string> bots);

}  // namespace snakeladder
