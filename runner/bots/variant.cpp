#include "runner/bots/variant.hpp"

#include <nlohmann/json.hpp>

#include "runner/base/strings.hpp"
#include "runner/settings/builtin_params.hpp"

namespace snakeladder {

std::string Variant::version(std::optional<Builtin> builtin) const {
  Variant plain = *this;
  if (builtin) {
    for (const auto& usual : default_params(*builtin)) {
      std::erase_if(plain.options.params, [&](const auto& param) { return param == usual; });
    }
  }
  return plain.options == BotOptions() ? build : version_of_text(plain.to_text());
}

std::string Variant::to_text() const {
  nlohmann::json json{
      {"build", build}, {"params", params_json(options.params)}, {"env", options.env}};
  if (options.keep_alive) {
    json["keep_alive"] = true;
  }
  if (options.move_ms) {
    json["move_ms"] = *options.move_ms;
  }
  if (!options.read_hash.empty()) {
    json["read"] = options.read_hash;
  }
  return json.dump(1) + '\n';
}

Variant Variant::from_text(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    return {json.at("build"),
            {params_from_json(json.at("params").get<std::string>()), json.at("env"),
             json.value("keep_alive", false),
             json.contains("move_ms") ? std::optional(json.at("move_ms").get<int>()) : std::nullopt,
             json.value("read", "")}};
  } catch (const std::exception& error) {
    throw BrokenBot(fmt::format("its parameters in the store are damaged: {}", error.what()));
  }
}

std::string Variant::difference_from(const Variant& earlier) const {
  std::vector<std::string> changes;
  const auto value_in = [](const Variant& variant, const std::string& name) {
    const auto found = variant.options.params.find(name);
    return found != variant.options.params.end() ? found->second.text : "unset";
  };
  for (const auto& [name, value] : overlaid(earlier.options.params, options.params)) {
    if (value_in(earlier, name) != value_in(*this, name)) {
      changes.push_back(
          fmt::format("{} {} -> {}", name, value_in(earlier, name), value_in(*this, name)));
    }
  }
  if (options.env != earlier.options.env) {
    changes.emplace_back("its env setting changed");
  }
  if (options.keep_alive != earlier.options.keep_alive) {
    changes.emplace_back("its keep_alive setting changed");
  }
  if (options.move_ms != earlier.options.move_ms) {
    changes.emplace_back("its move_ms setting changed");
  }
  return joined(changes);
}

Params params_from_json(std::string_view json) {
  const auto object = nlohmann::json::parse(json, nullptr, false);
  if (!object.is_object()) {
    refuse("the parameters are no JSON object");
  }
  Params params;
  for (const auto& item : object.items()) {
    const nlohmann::json& value = item.value();
    ParamValue& param = params[item.key()];
    if (value.is_boolean()) {
      param = ParamValue::of_boolean(value);
    } else if (value.is_number()) {
      param =
          value.is_number_float() ? ParamValue::of_number(value) : ParamValue::of_integer(value);
    } else {
      param = ParamValue::of_word(value.is_string() ? value.get<std::string>() : "");
    }
  }
  return params;
}

Contestant varied(Contestant bot, const TypedParams& changes, std::string name) {
  const Params declared = bot.all_params();
  const std::string owner =
      name.starts_with(bot.name + '@') ? bot.name + '@' + bot.version : bot.name;
  Params values;
  for (const auto& [typed_name, typed_value] : changes) {
    const auto& param = declared_param(declared, typed_name, owner);
    const bool is_new = values.emplace(param.first, parse_value_for(param, typed_value)).second;
    if (!is_new) {
      refuse("{}: {} is given twice", name, param.first);
    }
  }
  bot.change_params(values);
  bot.version = Variant{bot.build, bot.options}.version(bot.builtin);
  bot.seed_name = bot.seed_name.empty() ? bot.name : bot.seed_name;
  bot.name = std::move(name);
  return bot;
}

Entrant entrant_of(const Contestant& contestant) {
  return {.id = contestant.entrant,
          .name = contestant.name,
          .version = contestant.version,
          .build = contestant.build,
          .params = params_json(contestant.options.params),
          .seed_name = contestant.seed_name};
}

}  // namespace snakeladder
