#include "runner/base/makefile.hpp"

#include <algorithm>

#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {

std::string with_variables_expanded(std::string text, const BuildVariables& variables) {
  constexpr int most_references = 100;
  const std::size_t longest = text.size() + 4096;
  std::size_t at = text.find('$');
  for (int count = 0; count < most_references && at != std::string::npos; ++count) {
    const std::size_t end = text.find_first_of(")}", at);
    const bool has_name = end != std::string::npos && end > at + 1;
    const auto found =
        has_name ? variables.find(text.substr(at + 2, end - at - 2)) : variables.end();
    if (found != variables.end() && text.size() + found->second.size() <= longest) {
      text.replace(at, end + 1 - at, found->second);
    } else {
      ++at;
    }
    at = text.find('$', at);
  }
  return text;
}

Makefile::Makefile(std::string text) {
  std::erase(text, '\r');
  for (auto at = text.find("\\\n"); at != std::string::npos; at = text.find("\\\n", at)) {
    text.replace(at, 2, "  ");
  }
  bool is_in_rule = false;
  for (const std::string_view whole : split(text, '\n')) {
    const std::string_view line = whole.substr(0, whole.find('#'));
    const std::size_t equals = line.find('=');
    const std::size_t colon = line.find(':');
    // The colons of := and ::= start no rule.
    const bool is_assignment = equals != std::string_view::npos &&
                               (colon == std::string_view::npos || colon + 2 >= equals);
    if (line.starts_with('\t') && is_in_rule) {
      rules_.back().commands.emplace_back(trimmed(line));
    } else if (is_assignment) {
      assign(line.substr(0, equals), line.substr(equals + 1));
      is_in_rule = false;
    } else if (colon != std::string_view::npos) {
      add_rule(line.substr(0, colon), line.substr(colon + 1));
      is_in_rule = true;
    }
  }
}

void Makefile::assign(std::string_view left, std::string_view right) {
  // The name is the last word, since `export` or `override` may stand before it.
  const std::vector<std::string> words = words_in(left, ":?+");
  if (words.empty()) {
    return;
  }
  std::string& value = variables_[words.back()];
  // Neither ?= nor += replaces a value. What += adds is mostly flags, which do not matter here.
  if (value.empty() || !mentions(left, {"?", "+"})) {
    value = trimmed(right);
  }
}

void Makefile::add_rule(std::string_view left, std::string_view right) {
  // This bounds the work that a stranger's file can cause.
  constexpr std::size_t most_targets = 100;
  std::vector<std::string> targets =
      words_in(with_variables_expanded(std::string(left), variables_));
  targets.resize(std::min(targets.size(), most_targets));
  for (const std::string& target : targets) {
    rule_numbers_by_target_[target].push_back(rules_.size());
    const bool is_special = target.starts_with('.') || mentions(left, {"%"});
    if (default_target_.empty() && !is_special) {
      default_target_ = target;
    }
  }
  rules_.push_back({std::string(right)});
}

std::optional<Makefile::Rule> Makefile::rule_for(const std::string& target) const {
  const auto found = rule_numbers_by_target_.find(target);
  if (found == rule_numbers_by_target_.end()) {
    return std::nullopt;
  }
  std::string prerequisites;
  std::vector<std::string> commands;
  for (const std::size_t number : found->second) {
    const WrittenRule& written = rules_[number];
    prerequisites += ' ' + written.prerequisites;
    // As in make, prerequisites add up, and the last commands replace any earlier ones.
    if (!written.commands.empty()) {
      commands = written.commands;
    }
  }
  for (std::string& command : commands) {
    command = with_variables_expanded(command, variables_);
  }
  return Rule{words_in(with_variables_expanded(prerequisites, variables_)), std::move(commands)};
}

std::vector<std::string> Makefile::targets_with_commands() const {
  const auto has_commands = [&](std::size_t number) { return !rules_[number].commands.empty(); };
  std::vector<std::string> targets;
  for (const auto& [target, numbers] : rule_numbers_by_target_) {
    if (std::ranges::any_of(numbers, has_commands)) {
      targets.push_back(target);
    }
  }
  return targets;
}

}  // namespace snakeladder
