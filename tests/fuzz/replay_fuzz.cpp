// Any bytes are refused as a replay, or play a game that stays consistent.
#include <cstdlib>
#include <stdexcept>

#include "engine/replay.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace snakeladder;
  if (size < 2) {
    return 0;
  }
  const Rules rules{.width = 9, .height = 8, .apples = 20, .start_length = 6, .play_out = true};
  try {
    Playback playback(rules, 1 + data[0] % 4, data[1],
                      {reinterpret_cast<const char*>(data) + 2, size - 2});
    while (playback.advance()) {
      if (!playback.game().consistent()) {
        std::abort();
      }
    }
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
