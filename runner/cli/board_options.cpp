#include "runner/cli/board_options.hpp"

#include "engine/board_fields.hpp"
#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/config/factors.hpp"

namespace snakeladder {

void BoardOptions::declare(Parameters& parameters, bool several_scenarios) {
  parameters
      .texts("--scenario", "NAME",
             several_scenarios ? "Only this one of the config's, or all of NAME/...; by default all"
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
  parameters.integer("--move-ms",
                     "Milliseconds for a move, for each bot without a limit of its own", move_ms_,
                     1, day_ms);
}

void BoardOptions::declare_players(Parameters& parameters, std::string_view help) {
  parameters.integer("--players", help, players_, 2, max_seats);
}

Rules BoardOptions::changed(Rules rules) const {
  for_each_board_field(rules, [&]<typename Number>(const BoardField& field, Number& value) {
    if (const std::optional<int>& given = fields_.at(field.name)) {
      value = static_cast<Number>(*given);
    }
  });
  return rules;
}

void BoardOptions::change(Rules& rules, int& players) const {
  players = players_.value_or(players);
  rules = changed(rules);
}

void BoardOptions::apply_time_limit(Config& config) const {
  config.match.limits.move_ms = move_ms_.value_or(config.match.limits.move_ms);
}

void BoardOptions::apply(Config& config) const {
  apply_time_limit(config);
  const std::vector<Scenario> all = config.scenarios();
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Scenario::name);
  std::vector<std::string> chosen;
  for (const std::string& word : scenarios_) {
    const std::vector<std::string> called = scenarios_called(word, names);
    if (called.empty()) {
      refuse("the config has no scenario \"{}\"{}", word, suggest_scenario(word, names));
    }
    chosen.insert(chosen.end(), called.begin(), called.end());
  }
  std::erase_if(config.named_scenarios, [&](const Scenario& scenario) {
    return !chosen.empty() && std::ranges::count(chosen, scenario.name) == 0;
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
  if (config.named_scenarios.size() > 1) {
    refuse("--scenario {} stands for {} scenarios; name one, such as {}", scenarios_.front(),
           config.named_scenarios.size(), scenario.name);
  }
  config.players = scenario.players;
  config.match.rules = scenario.rules;
}

}  // namespace snakeladder
