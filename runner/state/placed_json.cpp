#include "runner/state/placed_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <stdexcept>

namespace snakeladder {
namespace {

// Gives a short description in ASCII, whatever the value holds.
std::string shown(const nlohmann::ordered_json& value) {
  constexpr std::size_t longest = 40;
  if (value.is_structured()) {
    return fmt::format("an {}", value.type_name());
  }
  const std::string text = value.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

}  // namespace

PlacedJson PlacedJson::operator[](const char* key) const {
  if (!value_->is_object()) {
    refuse_as_not("an object");
  }
  const auto found = value_->find(key);
  if (found == value_->end()) {
    refuse(fmt::format("the key \"{}\" is missing", key));
  }
  return {*found, fmt::format("{}.{}", place_, key)};
}

void PlacedJson::allow_only(const std::vector<std::string_view>& keys) const {
  if (!value_->is_object()) {
    refuse_as_not("an object");
  }
  for (const auto& member : value_->items()) {
    if (std::ranges::count(keys, member.key()) == 0) {
      refuse(
          fmt::format("unknown key {}; there are {}", shown(member.key()), fmt::join(keys, ", ")));
    }
  }
}

std::vector<PlacedJson> PlacedJson::items() const {
  if (!value_->is_array()) {
    refuse_as_not("an array");
  }
  std::vector<PlacedJson> items;
  items.reserve(value_->size());
  for (const nlohmann::ordered_json& item : *value_) {
    items.emplace_back(item, fmt::format("{}[{}]", place_, items.size()));
  }
  return items;
}

bool PlacedJson::boolean() const {
  if (!value_->is_boolean()) {
    refuse_as_not("true or false");
  }
  return value_->get<bool>();
}

int PlacedJson::integer(std::int64_t least, std::int64_t most) const {
  // A double holds every int exactly, and some programs write a whole number as 3.0.
  const double number = value_->is_number() ? value_->get<double>() : std::nan("");
  if (number != std::floor(number) || number < double(least) || number > double(most)) {
    refuse_as_not(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(number);
}

std::size_t PlacedJson::one_of(std::span<const std::string_view> names) const {
  std::string text = value_->is_string() ? value_->get<std::string>() : "";
  if (std::ranges::count(names, text) == 0) {
    std::ranges::transform(text, text.begin(),
                           [](unsigned char byte) { return std::tolower(byte); });
  }
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) {
    refuse_as_not(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
  }
  return found - names.begin();
}

void PlacedJson::refuse(std::string_view cause) const {
  throw std::invalid_argument(fmt::format("{}: {}", place_, cause));
}

void PlacedJson::refuse_as_not(std::string_view wanted) const {
  refuse(fmt::format("it must be {}, not {}", wanted, shown(*value_)));
}

}  // namespace snakeladder
