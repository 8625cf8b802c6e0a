#include "runner/base/params.hpp"

#include <algorithm>
#include <cmath>

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t longest_param_text = 200;

// JSON and TOML write values alike.
std::string literal_of(const ParamValue& value) {
  return value.kind == ParamValue::Kind::word ? json_string(value.text) : value.text;
}

template <typename Write>
std::string joined_params(const Params& params, std::string_view separator, Write write) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : params) {
    parts.push_back(write(name, value));
  }
  return joined(parts, separator);
}

}  // namespace

ParamValue ParamValue::of_number(double number) {
  const bool is_whole = number == std::floor(number) && std::abs(number) < 0x1p53;
  return is_whole ? of_integer(std::llround(number))
                  : ParamValue{Kind::number, fmt::format("{}", number)};
}

ParamValue ParamValue::of_integer(std::int64_t number) {
  return {Kind::number, std::to_string(number)};
}

ParamValue ParamValue::of_boolean(bool truth) { return {Kind::boolean, truth ? "true" : "false"}; }

ParamValue ParamValue::of_word(std::string_view word) {
  if (word.empty() || word.size() > longest_param_text || printable(word) != word ||
      word.find(' ') != std::string_view::npos) {
    refuse("\"{}\" is not a word of up to {} bytes without spaces",
           cut_to_width(printable(word), 40), longest_param_text);
  }
  return {Kind::word, std::string(word)};
}

double ParamValue::as_number() const { return parse_number(text).value_or(text == "true" ? 1 : 0); }

std::string why_param_name_is_bad(std::string_view name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_";
  if (name.empty() || name.size() > longest_param_text || name[0] < 'a' ||
      name.find_first_not_of(allowed) != std::string_view::npos) {
    return fmt::format(
        "the parameter name \"{}\" must start with a-z, and hold only a-z, 0-9 and _", name);
  }
  if (name == "seed" || name == "max_ticks" || name == "move_ms") {
    return fmt::format("a parameter cannot be named {}, which the runner passes itself", name);
  }
  return {};
}

const Params::value_type& declared_param(const Params& declared, std::string_view name,
                                         std::string_view bot) {
  const auto found = declared.find(folded(name));
  if (found == declared.end()) {
    std::vector<std::string_view> names;
    for (const auto& param : declared) {
      names.emplace_back(param.first);
    }
    refuse("{} has no parameter \"{}\"{}", bot, name,
           names.empty() ? "; it has none, and a [[bot]] of the config declares them in params"
                         : suggestion(name, names));
  }
  return *found;
}

ParamValue parse_value_for(const Params::value_type& declared, std::string_view typed) {
  const auto& [name, value] = declared;
  typed = trimmed(typed);
  if (value.kind == ParamValue::Kind::word) {
    return ParamValue::of_word(typed);
  }
  if (value.kind == ParamValue::Kind::boolean) {
    if (folded(typed) != "true" && folded(typed) != "false") {
      refuse("{} is true or false, not \"{}\"", name, typed);
    }
    return ParamValue::of_boolean(folded(typed) == "true");
  }
  if (const auto integer = parse_integer(typed)) {
    return ParamValue::of_integer(*integer);
  }
  const auto number = parse_number(typed);
  if (!number) {
    refuse("{} is a number, not \"{}\"{}", name, typed,
           typed.find("..") != std::string_view::npos
               ? "; `tune` takes a range, and `sweep` values between commas"
               : "");
  }
  return ParamValue::of_number(*number);
}

Params overlaid(Params params, const Params& changes) {
  for (const auto& [name, value] : changes) {
    params[name] = value;
  }
  return params;
}

std::string with_params_filled_in(std::string_view word, const Params& params) {
  std::string filled;
  for (auto open = word.find('{'); open != std::string_view::npos; open = word.find('{')) {
    const std::size_t close = word.find('}', open);
    const auto param = close != std::string_view::npos
                           ? params.find(word.substr(open + 1, close - open - 1))
                           : params.end();
    const bool is_known = param != params.end();
    filled.append(word.substr(0, open)).append(is_known ? param->second.text : "{");
    word.remove_prefix((is_known ? close : open) + 1);
  }
  return filled.append(word);
}

std::string variable_for_param(std::string_view name) {
  std::string variable = "SNAKELADDER_PARAM_";
  for (const char letter : name) {
    variable += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return variable;
}

std::string params_text(const Params& params, std::string_view separator) {
  return joined_params(params, separator, [](const std::string& name, const ParamValue& value) {
    return name + '=' + value.text;
  });
}

std::string params_json(const Params& params) {
  return fmt::format(
      "{{{}}}", joined_params(params, ",", [](const std::string& name, const ParamValue& value) {
        return fmt::format("\"{}\":{}", name, literal_of(value));
      }));
}

std::string params_toml(const Params& params) {
  return fmt::format(
      "{{ {} }}", joined_params(params, ", ", [](const std::string& name, const ParamValue& value) {
        return fmt::format("{} = {}", name, literal_of(value));
      }));
}

}  // namespace snakeladder
