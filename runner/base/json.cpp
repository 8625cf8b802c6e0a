#include "runner/base/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace snakeladder {
namespace {

// JSON allows some characters that its surroundings do not: `<` could end a script element, and a
// terminal obeys the controls from U+007F to U+009F. The text must be UTF-8.
std::string with_unsafe_characters_escaped(std::string json) {
  constexpr std::string_view first_bytes = "<\x7f\xc2";
  if (json.find_first_of(first_bytes) == std::string::npos) {
    return json;
  }
  std::string safe;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const auto byte = static_cast<unsigned char>(json[at]);
    if (byte == '<' || byte == 0x7f) {
      safe += fmt::format("\\u{:04x}", byte);
    } else if (byte == 0xc2 && static_cast<unsigned char>(json[at + 1]) < 0xa0) {
      // In this range the second byte equals the character.
      ++at;
      safe += fmt::format("\\u{:04x}", static_cast<unsigned char>(json[at]));
    } else {
      safe += json[at];
    }
  }
  return safe;
}

}  // namespace

std::string json_string(std::string_view text) {
  constexpr int on_one_line = -1;
  return with_unsafe_characters_escaped(
      nlohmann::json(text).dump(on_one_line, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string json_list(const std::vector<std::string>& items) {
  return json_array(items, [](const std::string& item) { return std::string_view(item); });
}

std::string json_fields(std::span<const JsonField> fields) {
  std::string json = "{";
  for (const auto& [key, value] : fields) {
    json.append(json.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(value);
  }
  return json + '}';
}

}  // namespace snakeladder
