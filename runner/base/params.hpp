#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace snakeladder {

// A value of a bot's parameter. Equal numbers have one text: 1.0 is "1".
struct ParamValue {
  enum class Kind : std::uint8_t { number, boolean, word };

  static ParamValue of_number(double number);
  static ParamValue of_integer(std::int64_t number);
  static ParamValue of_boolean(bool truth);
  // Throws std::invalid_argument if it is empty, long, or holds a space.
  static ParamValue of_word(std::string_view word);

  // The value must be a number or a boolean.
  double as_number() const;
  bool operator==(const ParamValue&) const = default;

  Kind kind = Kind::number;
  std::string text;
};

using Params = std::map<std::string, ParamValue, std::less<>>;

// Returns an empty text if a parameter may have this name.
std::string why_param_name_is_bad(std::string_view name);

// Finds the parameter with this name, in any letter case. Throws std::invalid_argument.
const Params::value_type& declared_param(const Params& declared, std::string_view name,
                                         std::string_view bot);
// Reads a typed value as the kind that was declared. Throws std::invalid_argument.
ParamValue parse_value_for(const Params::value_type& declared, std::string_view typed);

// Adds `changes` to the parameters, and replaces those of the same name.
Params overlaid(Params params, const Params& changes);
// Replaces each {NAME} that names a parameter.
std::string with_params_filled_in(std::string_view word, const Params& params);
// Gives the name of the environment variable in which a bot finds the parameter.
std::string variable_for_param(std::string_view name);

// Writes depth=3,near=0.5
std::string params_text(const Params& params, std::string_view separator = ",");
// Writes {"depth":3,"near":0.5}
std::string params_json(const Params& params);
// Writes { depth = 3, near = 0.5 }
std::string params_toml(const Params& params);

}  // namespace snakeladder
