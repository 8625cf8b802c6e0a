#include "runner/settings/builtin_params.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

struct FloodNumber {
  const char* name;
  double FloodSettings::*value;
  double least;
  double most;
};

constexpr std::array<FloodNumber, 6> flood_numbers{
    {{"room", &FloodSettings::room, 0, 1000},
     {"contested_cost", &FloodSettings::contested_cost, -1e6, 1e6},
     {"tail_cost", &FloodSettings::tail_cost, -1e6, 1e6},
     {"sprint_cost", &FloodSettings::sprint_cost, -1e6, 1e6},
     {"cut_off_gain", &FloodSettings::cut_off_gain, -1e6, 1e6},
     {"apple_gain", &FloodSettings::apple_gain, -1e6, 1e6}}};

}  // namespace

Params default_params(Builtin builtin) {
  Params params;
  if (const FloodSettings usual; builtin == Builtin::flood) {
    params["sprint"] = ParamValue::of_boolean(usual.sprint);
    for (const FloodNumber& number : flood_numbers) {
      params[number.name] = ParamValue::of_number(usual.*number.value);
    }
  }
  return params;
}

FloodSettings settings_for(Builtin builtin, const Params& params) {
  FloodSettings settings;
  const Params declared = default_params(builtin);
  for (const auto& [name, given] : params) {
    const auto& param =
        declared_param(declared, name, builtin_names[static_cast<std::size_t>(builtin)]);
    const double value = parse_value_for(param, given.text).as_number();
    const auto* number = std::ranges::find(flood_numbers, param.first, &FloodNumber::name);
    if (number == flood_numbers.end()) {
      settings.sprint = value != 0;
    } else if (value < number->least || value > number->most) {
      refuse("{} = {} is out of range: it must be from {} to {}", name, given.text, number->least,
             number->most);
    } else {
      settings.*number->value = value;
    }
  }
  return settings;
}

}  // namespace snakeladder
