#include "runner/cli/board_options.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/settings/board_fields.hpp"

namespace snakeladder {

void BoardOptions::declare(Parameters& parameters, bool several_scenarios) {
  parameters
      .texts("--scenario", "NAME",
             several_scenarios ? "Only this one of the config's; by default all"
                               : "Take the board of this one of the config's",
             scenarios_)
      .repeats = several_scenarios;
  const Rules defaults;
  for_each_board_field(defaults, [&]<typename Number>(const BoardField& field, const Number&) {
    std::string flag = fmt::format("--{}", field.name);
    std::ranges::replace(flag, '_', '-');
    std::optional<int>& given = fields_[field.name];
    if constexpr (std::is_same_v<Number, bool>) {
      parameters.add(flag, "", field.help, [&given](const std::string&) { given = 1; });
    } else {
      parameters.integer(flag, field.help, given, field.least, field.most);
    }
  });
}

void BoardOptions::declare_players(Parameters& parameters, std::string_view help) {
  parameters.integer("--players", help, players_, 2, max_seats);
}

void BoardOptions::change(Rules& rules, int& players) const {
  players = players_.value_or(players);
  for_each_board_field(rules, [&]<typename Number>(const BoardField& field, Number& value) {
    if (const std::optional<int>& given = fields_.at(field.name)) {
      value = static_cast<Number>(*given);
    }
  });
}

void BoardOptions::apply(Config& config) const {
  const std::vector<Scenario> all = config.scenarios();
  std::vector<std::string_view> names(all.size());
  std::ranges::transform(all, names.begin(), &Scenario::name);
  for (const std::string& name : scenarios_) {
    if (std::ranges::count(names, name) == 0) {
      refuse("the config has no scenario \"{}\"{}", name, suggestion(name, names));
    }
  }
  std::erase_if(config.named_scenarios, [&](const Scenario& scenario) {
    return !scenarios_.empty() && std::ranges::count(scenarios_, scenario.name) == 0;
  });
  change(config.match.rules, config.players);
  for (Scenario& scenario : config.named_scenarios) {
    change(scenario.rules, scenario.players);
    const Scenario& first = *std::ranges::find_if(config.named_scenarios, [&](const Scenario& one) {
      return one.rules == scenario.rules && one.players == scenario.players;
    });
    if (&first != &scenario) {
      say("note: the scenarios {} and {} are played on the same board", first.name, scenario.name);
    }
  }
  for (const Scenario& scenario : config.scenarios()) {
    if (const std::string why = why_board_is_too_small(scenario.rules, scenario.players);
        !why.empty()) {
      refuse("{}", why);
    }
  }
}

void BoardOptions::apply_to_one(Config& config, int players) const {
  if (scenarios_.empty()) {
    config.named_scenarios.clear();
    config.players = players;
  }
  apply(config);
  const Scenario scenario = config.scenarios().front();
  config.players = scenario.players;
  config.match.rules = scenario.rules;
}

}  // namespace snakeladder
