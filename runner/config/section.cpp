#include "runner/config/section.hpp"

#include <sstream>

namespace snakeladder {

Section::Section(const toml::table& table, std::string file,
                 std::span<const std::string_view> known,
                 const std::map<std::string_view, std::string_view>& misplaced)
    : table_(table), file_(std::move(file)) {
  for (const auto& [key, node] : table) {
    const std::string place = fmt::format("{}:{}", file_, key.source().begin.line);
    const auto found = find_keyword(key.str(), known);
    if (found) {
      if (!nodes_.emplace(known[*found], &node).second) {
        refuse("{}: {} is given twice", place, known[*found]);
      }
    } else if (const auto home = misplaced.find(folded(key.str())); home != misplaced.end()) {
      refuse("{}: unknown key \"{}\" here; it belongs {}", place, key.str(), home->second);
    } else {
      refuse("{}: unknown key \"{}\"{}", place, key.str(), suggestion(key.str(), known));
    }
  }
}

std::uint32_t Section::line(std::string_view key) const {
  const toml::node& node = has(key) ? *nodes_.at(key) : table_;
  return std::max<std::uint32_t>(node.source().begin.line, 1);
}

void Section::fail(std::string_view key, std::string_view cause) const {
  refuse("{}:{}: {}", file_, line(key), cause);
}

void Section::fail_type(std::string_view key, std::string_view wanted) const {
  std::ostringstream type;
  type << nodes_.at(key)->type();
  fail(key, fmt::format("{} must be {}, but its type is {}", key, wanted, type.str()));
}

std::int64_t Section::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
  const auto* number = nodes_.at(key)->as_integer();
  if (number == nullptr) {
    fail_type(key, "an integer");
  }
  if (number->get() < least || number->get() > most) {
    fail(key, fmt::format("{} = {} is out of range: it must be from {} to {}", key, number->get(),
                          least, most));
  }
  return number->get();
}

void Section::read(std::string_view key, bool& value) const {
  if (has(key)) {
    if (!nodes_.at(key)->is_boolean()) {
      fail_type(key, "true or false");
    }
    value = nodes_.at(key)->value_or(false);
  }
}

std::string Section::checked_text(std::string_view key, const toml::node& node) const {
  std::string text = node.value_or(std::string());
  if (text.find('\0') != std::string::npos) {
    fail(key, fmt::format("{} holds a NUL character", key));
  }
  return text;
}

void Section::read(std::string_view key, std::string& value) const {
  if (has(key)) {
    if (!is_text(key)) {
      fail_type(key, "a string in quotes");
    }
    value = checked_text(key, *nodes_.at(key));
  }
}

void Section::read(std::string_view key, std::vector<std::string>& values) const {
  if (!has(key)) {
    return;
  }
  const toml::array* array = nodes_.at(key)->as_array();
  if (array == nullptr) {
    fail_type(key, R"(an array of strings, like ["a", "b"])");
  }
  values.clear();
  for (const toml::node& item : *array) {
    if (!item.is_string()) {
      fail(key, fmt::format("{} must hold only strings", key));
    }
    values.push_back(checked_text(key, item));
  }
}

const toml::table& Section::table(std::string_view key) const {
  static const toml::table empty;
  if (has(key) && !nodes_.at(key)->is_table()) {
    fail_type(key, fmt::format("a table that starts with [{}]", key));
  }
  return has(key) ? *nodes_.at(key)->as_table() : empty;
}

std::vector<const toml::table*> Section::tables(std::string_view key) const {
  std::vector<const toml::table*> found;
  if (!has(key)) {
    return found;
  }
  const toml::array* array = nodes_.at(key)->as_array();
  if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
    fail_type(key, fmt::format("tables that each start with [[{}]]", key));
  }
  for (const toml::node& item : *array) {
    found.push_back(item.as_table());
  }
  return found;
}

}  // namespace snakeladder
