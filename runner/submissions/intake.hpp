#pragma once

#include <functional>
#include <span>
#include <string>

#include "runner/config/config.hpp"

namespace snakeladder {

enum class PathsHold : std::uint8_t { many_submissions, one_or_many };

// Enters the submissions that these paths hold into a config, or updates those that it has, and
// says what became of each. Unpacks beside the config. `save` gets the config's new text.
void enter_submissions(const Config& config, std::span<const fs::path> paths, PathsHold hold,
                       const std::function<void(const std::string&)>& save);

}  // namespace snakeladder
