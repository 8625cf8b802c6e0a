#include "runner/base/release.hpp"

namespace snakeladder {

std::string release() { return SNAKELADDER_VERSION; }

}  // namespace snakeladder
