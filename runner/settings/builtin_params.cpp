#include "runner/settings/builtin_params.hpp"

#include "engine/bots/settings.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr std::array<NumberParam<FloodSettings>, 6> flood_params{
    {{"room", &FloodSettings::room, 0, 1000},
     {"contested_cost", &FloodSettings::contested_cost, -1e6, 1e6},
     {"tail_cost", &FloodSettings::tail_cost, -1e6, 1e6},
     {"sprint_cost", &FloodSettings::sprint_cost, -1e6, 1e6},
     {"cut_off_gain", &FloodSettings::cut_off_gain, -1e6, 1e6},
     {"apple_gain", &FloodSettings::apple_gain, -1e6, 1e6}}};

// Calls visit(param, value) for each of the bot's parameters that is a number.
template <typename Visit>
void for_each_number(Builtin builtin, BuiltinSettings& settings, Visit visit) {
  const auto visit_all = [&](const auto& params, auto& part) {
    for (const auto& param : params) {
      visit(param, part.*param.value);
    }
  };
  if (builtin == Builtin::flood) {
    visit_all(flood_params, settings.flood);
  } else if (builtin == Builtin::search) {
    visit_all(search_params, settings.search);
  }
}

}  // namespace

Params default_params(Builtin builtin) {
  Params params;
  BuiltinSettings usual;
  if (builtin == Builtin::flood) {
    params["sprint"] = ParamValue::of_boolean(usual.flood.sprint);
  }
  for_each_number(builtin, usual, [&](const auto& param, double value) {
    params[param.name] = ParamValue::of_number(value);
  });
  return params;
}

std::shared_ptr<const BuiltinSettings> settings_for(Builtin builtin, const Params& params) {
  BuiltinSettings settings;
  const Params declared = default_params(builtin);
  for (const auto& given : params) {
    const auto& param =
        declared_param(declared, given.first, builtin_names[static_cast<std::size_t>(builtin)]);
    const double value = parse_value_for(param, given.second.text).as_number();
    if (param.first == "sprint") {
      settings.flood.sprint = value != 0;
    }
    for_each_number(builtin, settings, [&](const auto& number, double& setting) {
      if (param.first != number.name) {
        return;
      }
      if (value < number.least || value > number.most) {
        refuse("{} = {} is out of range: it must be from {} to {}", given.first, given.second.text,
               number.least, number.most);
      }
      setting = value;
    });
  }
  return std::make_shared<BuiltinSettings>(settings);
}

}  // namespace snakeladder
