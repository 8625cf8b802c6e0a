#pragma once

#include <functional>
#include <optional>

#include "runner/base/strings.hpp"

namespace snakeladder {

// What a command takes. The parser, the manual page and the shell completion are made from this.
class Parameters {
 public:
  // Takes the word that the user gave. Throws std::invalid_argument if that is no valid value.
  using Take = std::function<void(const std::string&)>;

  struct Parameter {
    std::string name;   // "--db", "-j,--jobs", or "CONFIG" for a positional one
    std::string value;  // such as "FILE"; empty for a flag or a positional one
    std::string help;
    Take take;
    bool required = false;
    bool repeats = false;
    bool is_input = false;  // It may name a file that the command reads, which -o must not replace.

    bool positional() const { return name.front() != '-'; }
  };

  Parameter& add(std::string name, std::string value, std::string help, Take take) {
    return all_.emplace_back(
        Parameter{std::move(name), std::move(value), std::move(help), std::move(take)});
  }

  template <typename Text>
  Parameter& text(std::string name, std::string value, std::string help, Text& target) {
    Take take = [&target](const std::string& given) { target = given; };
    return add(std::move(name), std::move(value), std::move(help), std::move(take));
  }

  // Declares the name of a file that the command reads.
  template <typename Path>
  Parameter& input(std::string name, std::string value, std::string help, Path& target) {
    Parameter& parameter = text(std::move(name), std::move(value), std::move(help), target);
    parameter.is_input = true;
    return parameter;
  }

  Parameter& texts(std::string name, std::string value, std::string help,
                   std::vector<std::string>& target);
  Parameter& flag(std::string name, std::string help, bool& target);

  template <typename Real>
  Parameter& real(std::string name, std::string value, std::string help, Real& target, double least,
                  double most) {
    Take take = [&target, least, most](const std::string& given) {
      target = checked_real(given, least, most);
    };
    return add(std::move(name), std::move(value), std::move(help), std::move(take));
  }

  template <typename Integer>
  Parameter& integer(std::string name, std::string help, Integer& target, std::int64_t least,
                     std::int64_t most) {
    const bool positional = name.front() != '-';
    Take take = [&target, least, most](const std::string& given) {
      assign(target, checked_integer(given, least, most));
    };
    return add(std::move(name), positional ? "" : "N", std::move(help), std::move(take));
  }

  const std::vector<Parameter>& all() const { return all_; }

 private:
  template <typename Integer>
  static void assign(Integer& target, std::int64_t value) {
    target = static_cast<Integer>(value);
  }
  template <typename Integer>
  static void assign(std::optional<Integer>& target, std::int64_t value) {
    assign(target.emplace(), value);
  }

  static double checked_real(const std::string& given, double least, double most);
  static std::int64_t checked_integer(const std::string& given, std::int64_t least,
                                      std::int64_t most);

  std::vector<Parameter> all_;
};

}  // namespace snakeladder
