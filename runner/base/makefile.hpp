#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace snakeladder {

using BuildVariables = std::map<std::string, std::string, std::less<>>;

// Replaces $(NAME) and ${NAME} where the name is known. A stranger's variables may refer to
// themselves, so it stops after a hundred of them, and adds no more than a few thousand bytes.
std::string with_variables_expanded(std::string text, const BuildVariables& variables);

// Reads enough of a makefile to tell what it makes. Asking `make` itself would run the commands
// that a stranger has put into $(shell ...). Functions, conditions and includes are not followed.
class Makefile {
 public:
  struct Rule {
    std::vector<std::string> prerequisites;
    std::vector<std::string> commands;
  };

  explicit Makefile(std::string text);

  // Returns all that the makefile says of a target, with its variables expanded.
  std::optional<Rule> rule_for(const std::string& target) const;
  // Returns the target that a plain `make` makes. It is empty if there is none.
  const std::string& default_target() const { return default_target_; }
  std::vector<std::string> targets_with_commands() const;

 private:
  // Variables are expanded only when a rule is asked for, since they may be set further down.
  struct WrittenRule {
    std::string prerequisites;
    std::vector<std::string> commands{};
  };

  void assign(std::string_view left, std::string_view right);
  void add_rule(std::string_view left, std::string_view right);

  BuildVariables variables_;
  std::vector<WrittenRule> rules_;
  std::map<std::string, std::vector<std::size_t>> rule_numbers_by_target_;
  std::string default_target_;
};

}  // namespace snakeladder
