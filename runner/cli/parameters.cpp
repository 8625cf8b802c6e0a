#include "runner/cli/parameters.hpp"

namespace snakeladder {

Parameters::Parameter& Parameters::add(std::string_view name, std::string_view value,
                                       std::string_view help, Take take) {
  return all_.emplace_back(
      Parameter{std::string(name), std::string(value), std::string(help), std::move(take)});
}

Parameters::Parameter& Parameters::texts(std::string_view name, std::string_view value,
                                         std::string_view help, std::vector<std::string>& target) {
  Parameter& parameter =
      add(name, value, help, [&target](const std::string& given) { target.push_back(given); });
  parameter.repeats = true;
  return parameter;
}

Parameters::Parameter& Parameters::flag(std::string_view name, std::string_view help,
                                        bool& target) {
  return add(name, "", help, [&target](const std::string&) { target = true; });
}

double Parameters::checked_real(const std::string& given, double least, double most) {
  const auto number = parse_number(given);
  if (!number || *number < least || *number > most) {
    refuse("\"{}\" is not a number from {} to {}", given, least, most);
  }
  return *number;
}

std::int64_t Parameters::checked_integer(const std::string& given, std::int64_t least,
                                         std::int64_t most) {
  const auto number = parse_integer(given);
  if (!number || *number < least || *number > most) {
    refuse("\"{}\" is not a whole number from {} to {}", given, least, most);
  }
  return *number;
}

}  // namespace snakeladder
