#include "runner/config/factors.hpp"

#include <fmt/format.h>

#include "engine/board_fields.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

std::vector<Factor> list_factors() {
  std::vector<Factor> factors{{"players"}};
  const Rules defaults;
  for_each_board_field(defaults, [&]<typename Number>(const BoardField& field, const Number&) {
    factors.push_back({field.name, std::is_same_v<Number, bool>});
  });
  return factors;
}

bool is_in_family(std::string_view name, std::string_view word) {
  const std::vector<std::string_view> parts = split(name, '/');
  const std::vector<std::string_view> wanted = split(word, '/');
  return !wanted.empty() && !parts.empty() && wanted.front() == parts.front() &&
         std::ranges::all_of(
             wanted, [&](std::string_view part) { return std::ranges::count(parts, part) != 0; });
}

}  // namespace

int Factor::level_in(const Scenario& scenario) const {
  int level = scenario.players;
  for_each_board_field(scenario.rules, [&](const BoardField& field, auto value) {
    if (field.name == name) {
      level = static_cast<int>(value);
    }
  });
  return level;
}

std::string Factor::describe(int level) const {
  return is_boolean ? fmt::format("{}={}", name, level != 0) : fmt::format("{}={}", name, level);
}

std::span<const Factor> all_factors() {
  static const std::vector<Factor> factors = list_factors();
  return factors;
}

std::vector<std::string> scenarios_called(std::string_view word,
                                          std::span<const std::string> names) {
  if (std::ranges::count(names, word) != 0) {
    return {std::string(word)};
  }
  std::vector<std::string> family;
  std::ranges::copy_if(names, std::back_inserter(family),
                       [&](const std::string& name) { return is_in_family(name, word); });
  return family;
}

std::string suggest_scenario(std::string_view word, std::span<const std::string> names) {
  const bool wants_family = word.find('/') == std::string_view::npos;
  std::vector<std::string_view> known;
  for (const std::string_view name : names) {
    const std::string_view shown = wants_family ? name.substr(0, name.find('/')) : name;
    if (std::ranges::count(known, shown) == 0) {
      known.push_back(shown);
    }
  }
  return suggestion(word, known);
}

}  // namespace snakeladder
