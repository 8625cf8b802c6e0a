#pragma once

#include <nlohmann/json.hpp>
#include <span>

namespace snakeladder {

// A JSON value that knows its place in a document, such as state.snakes[1]. Each function throws
// std::invalid_argument, naming that place, if the value is not what it asks for.
class PlacedJson {
 public:
  // The value must outlive this object.
  PlacedJson(const nlohmann::ordered_json& value, std::string place)
      : value_(&value), place_(std::move(place)) {}

  PlacedJson operator[](const char* key) const;
  // Refuses an object that has any other key, since that may be a slip of the pen.
  void allow_only(const std::vector<std::string_view>& keys) const;
  std::vector<PlacedJson> items() const;

  bool is_null() const { return value_->is_null(); }
  bool boolean() const;
  int integer(std::int64_t least, std::int64_t most) const;
  // Gives the position of this string among the names. Its case matters only if two names differ
  // in nothing else.
  std::size_t one_of(std::span<const std::string_view> names) const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  [[noreturn]] void refuse_as_not(std::string_view wanted) const;

  const nlohmann::ordered_json* value_;
  std::string place_;
};

}  // namespace snakeladder
