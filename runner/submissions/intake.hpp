#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/config/config.hpp"

namespace snakeladder {

enum class PathsHold : std::uint8_t { many_submissions, one_or_many };

struct IntakeRequest {
  std::vector<fs::path> paths;
  PathsHold hold;
  bool force = false;  // An earlier upload may take the place of a later one.
};

// Enters the submissions that the paths hold into a config, or updates those that it has, and says
// what became of each. Unpacks beside the config. `save` gets the config's new text. The caller
// must hold a ConfigTurn from before it read the config.
void enter_submissions(const Config& config, const IntakeRequest& request,
                       const std::function<void(const std::string&)>& save);

}  // namespace snakeladder
