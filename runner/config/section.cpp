#include "runner/config/section.hpp"

#include <cmath>
#include <sstream>

#include "runner/base/shell_words.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_in_inline_table = 100;

// Throws std::invalid_argument.
ParamValue value_of(const toml::node& node) {
  if (const auto* integer = node.as_integer()) {
    return ParamValue::of_integer(integer->get());
  }
  if (const auto* number = node.as_floating_point();
      number != nullptr && std::isfinite(number->get())) {
    return ParamValue::of_number(number->get());
  }
  if (const auto* truth = node.as_boolean()) {
    return ParamValue::of_boolean(truth->get());
  }
  if (!node.is_string()) {
    refuse("it must be a finite number, true, false or a string");
  }
  return ParamValue::of_word(node.value_or(std::string()));
}

}  // namespace

Section::Section(const toml::table& table, std::string file,
                 std::span<const std::string_view> known,
                 const std::map<std::string_view, std::string_view>& misplaced)
    : table_(table), file_(std::move(file)) {
  for (const auto& [key, node] : table) {
    const std::string place = fmt::format("{}:{}", file_, key.source().begin.line);
    const auto found = find_keyword(key.str(), known);
    if (found) {
      if (has(known[*found])) {
        refuse("{}: {} is given twice", place, known[*found]);
      }
      nodes_[known[*found]] = &node;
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

void Section::read(std::string_view key, std::optional<double>& value, double least,
                   double most) const {
  if (!has(key)) {
    return;
  }
  if (!nodes_.at(key)->is_number()) {
    fail_type(key, "a number");
  }
  const double number = nodes_.at(key)->value_or(HUGE_VAL);
  if (std::isnan(number) || number < least || number > most) {
    fail(key, fmt::format("{} = {} is out of range: it must be from {} to {}", key, number, least,
                          most));
  }
  value = number;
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

void Section::read_words(std::string_view key, std::vector<std::string>& words) const {
  if (is_text(key)) {
    std::string line;
    read(key, line);
    words = at_key(key, [&] { return split_shell_words(line); });
  } else {
    read(key, words);
  }
}

void Section::fail_at(const toml::node& node, std::string_view cause) const {
  refuse("{}:{}: {}", file_, node.source().begin.line, cause);
}

const toml::table& Section::inline_table(std::string_view key, std::string_view example) const {
  if (has(key) && !nodes_.at(key)->is_table()) {
    fail_type(key, fmt::format("a table, like {{ {} }}", example));
  }
  if (table(key).size() > most_in_inline_table) {
    fail(key, fmt::format("{} may hold at most {} names", key, most_in_inline_table));
  }
  return table(key);
}

void Section::read(std::string_view key, Params& params) const {
  for (const auto& [typed, node] : inline_table(key, "depth = 3")) {
    if (const std::string why = why_param_name_is_bad(typed.str()); !why.empty()) {
      fail_at(node, why);
    }
    try {
      params[std::string(typed.str())] = value_of(node);
    } catch (const std::invalid_argument& error) {
      fail_at(node, fmt::format("the parameter {}: {}", typed.str(), error.what()));
    }
  }
}

void Section::read(std::string_view key, std::map<std::string, std::string>& texts) const {
  for (const auto& [name, node] : inline_table(key, "LEVEL = \"2\"")) {
    try {
      texts[std::string(name.str())] =
          node.is_string() ? node.value_or(std::string()) : value_of(node).text;
    } catch (const std::invalid_argument& error) {
      fail_at(node, fmt::format("{} in {}: {}", name.str(), key, error.what()));
    }
    // Only the check for a NUL is wanted here.
    checked_text(key, node);
  }
}

Section Section::item(std::string_view key, std::size_t at) const {
  Section one = *this;
  one.nodes_ = {{key, nodes_.at(key)->as_array()->get(at)}};
  return one;
}

Section Section::without_lists() const {
  Section rest = *this;
  std::erase_if(rest.nodes_, [](const auto& entry) { return entry.second->is_array(); });
  return rest;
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
