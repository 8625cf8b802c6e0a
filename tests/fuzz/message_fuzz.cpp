// Any bytes are refused, or are a message that is read back the same once it has been written.
#include <cstdlib>

#include "runner/remote/messages.hpp"

namespace {

using namespace snakeladder;

void read_all(std::string_view bytes) {
  for (;;) {
    std::optional<Message> message;
    try {
      message = take_message(bytes);
    } catch (const MalformedMessage&) {
      return;
    }
    if (!message) {
      return;
    }
    std::string once;
    append_message(once, *message);
    std::string_view rest = once;
    std::string twice;
    append_message(twice, take_message(rest).value());
    if (once != twice || !rest.empty()) {
      std::abort();
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  read_all(bytes);
  // Chance would seldom get a frame's size right, so the bytes are also tried inside a sound frame.
  const std::string frame_size{static_cast<char>(size), static_cast<char>(size >> 8U), 0, 0};
  read_all(frame_size + bytes + '\n');
  return 0;
}
