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
    // This is such as "--db" or "-j,--jobs", or "CONFIG" for a positional parameter.
    std::string name;
    // This is such as "FILE". It is empty for a flag and for a positional parameter.
    std::string value;
    std::string help;
    Take take;
    bool required = false;
    bool repeats = false;
    bool is_input = false;  // It may name a file that the command reads, which -o must not replace.

    bool positional() const { return name.front() != '-'; }
  };

  Parameter& add(std::string_view name, std::string_view value, std::string_view help, Take take);

  template <typename Text>
  Parameter& text(std::string_view name, std::string_view value, std::string_view help,
                  Text& target) {
    return add(name, value, help, [&target](const std::string& given) { target = given; });
  }

  // Declares the name of a file that the command reads.
  template <typename Path>
  Parameter& input(std::string_view name, std::string_view value, std::string_view help,
                   Path& target) {
    Parameter& parameter = text(name, value, help, target);
    parameter.is_input = true;
    return parameter;
  }

  Parameter& texts(std::string_view name, std::string_view value, std::string_view help,
                   std::vector<std::string>& target);
  Parameter& flag(std::string_view name, std::string_view help, bool& target);

  template <typename Real>
  Parameter& real(std::string_view name, std::string_view value, std::string_view help,
                  Real& target, double least, double most) {
    return add(name, value, help, [&target, least, most](const std::string& given) {
      target = checked_real(given, least, most);
    });
  }

  template <typename Integer>
  Parameter& integer(std::string_view name, std::string_view help, Integer& target,
                     std::int64_t least, std::int64_t most) {
    return add(name, name.starts_with('-') ? "N" : "", help,
               [&target, least, most](const std::string& given) {
                 assign(target, checked_integer(given, least, most));
               });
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
