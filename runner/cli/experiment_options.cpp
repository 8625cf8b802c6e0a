#include "runner/cli/experiment_options.hpp"

#include "runner/bots/venue.hpp"
#include "runner/cli/shared_options.hpp"

namespace snakeladder {

void ExperimentOptions::declare(Parameters& parameters, std::string_view help_for_against) {
  parameters.texts("--against", "BOT", help_for_against, opponents);
  parameters.input("--config", "FILE", "Gives the boards, the limits and bots' names", config_file);
  parameters.input("--db", "FILE", "By default a file of its own in the store", database);
  declare_run_limits(parameters, limits);
}

std::unique_ptr<NamedBots> ExperimentOptions::prepare_bots(const Config& config,
                                                           std::vector<std::string> candidates) {
  std::vector<std::string> words = std::move(candidates);
  words.insert(words.end(), opponents.begin(), opponents.end());
  limits.choose_machines_of(config);
  // NamedBots cannot be moved, so std::make_unique cannot take one.
  std::unique_ptr<NamedBots> named(new NamedBots(Venue(config, database, words).named_bots()));
  say_previous_versions(config, *named, words);
  return named;
}

void declare_objective(Parameters& parameters, Objective& objective) {
  parameters.add("--objective", "NAME",
                 "What to pursue: score (the default), win, or the margin over the opponents in "
                 "length, apples, kills, survival or ferret_visits",
                 [&objective](const std::string& given) {
                   objective = parse_keyword<Objective>(given, objective_names, "objective");
                 });
}

void require_opponents_at_every_table(const Config& config) {
  for (const Scenario& scenario : config.scenarios()) {
    if (scenario.players < 2) {
      refuse(
          "the scenario {} has players = 1, where nothing can be compared; give --players or "
          "another --scenario",
          scenario.name);
    }
  }
}

}  // namespace snakeladder
