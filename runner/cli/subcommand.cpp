#include "runner/cli/subcommand.hpp"

namespace snakeladder {

Parameters::Parameter& Parameters::texts(std::string name, std::string value, std::string help,
                                         std::vector<std::string>& target) {
  Parameter& parameter = add(std::move(name), std::move(value), std::move(help),
                             [&target](const std::string& given) { target.push_back(given); });
  parameter.repeats = true;
  return parameter;
}

Parameters::Parameter& Parameters::flag(std::string name, std::string help, bool& target) {
  return add(std::move(name), "", std::move(help),
             [&target](const std::string&) { target = true; });
}

double Parameters::checked_real(const std::string& given, double least, double most) {
  const auto number = parse_number(given);
  if (!number || *number < least || *number > most) {
    refuse("\"{}\" is not a number from {} to {}", given, least, most);
  }
  return *number;
}

Parameters::Parameter& Parameters::format(OutputFormat& target) {
  return add("--format", "FORMAT", "table, csv or json", [&target](const std::string& given) {
    target = parse_keyword<OutputFormat>(given, output_format_names, "format");
  });
}

std::int64_t Parameters::checked_integer(const std::string& given, std::int64_t least,
                                         std::int64_t most) {
  const auto number = parse_integer(given);
  if (!number || *number < least || *number > most) {
    refuse("\"{}\" is not a whole number from {} to {}", given, least, most);
  }
  return *number;
}

std::span<const SubcommandEntry> all_commands() {
  static const std::vector<SubcommandEntry> commands{
      {"init", "Write a config: with starter bots, for submissions, or for a final", init_command},
      {"add", "Enter submissions into the config, or update those that it has", add_command},
      {"run", "Play what is missing of a tournament, then print the ranking", run_command},
      {"ladder", "Play on, choosing opponents by rating, until a goal, a limit or Ctrl-C",
       ladder_command},
      {"sprt", "Test whether one bot is stronger than another", sprt_command},
      {"sweep", "Compare candidates, or a grid of values, against the same opponents",
       sweep_command},
      {"tune", "Search for the best values of a bot's parameters", tune_command},
      {"match", "Play one match, and store nothing", match_command},
      {"check", "Try a bot, or all of the config's, and say what is wrong", check_command},
      {"versions", "List the stored versions of the bots, and what changed", versions_command},
      {"prune", "Free the store of old versions", prune_command},
      {"bot", "Be a built-in bot that speaks the protocol", bot_command},
      {"simulate", "Apply moves to positions, one JSON object a line", simulate_command},
      {"rank", "Print ratings from a database or a CSV", rank_command},
      {"stats", "Print head-to-head results, strategy profiles and fairness", stats_command},
      {"report", "Write one self-contained HTML page", report_command},
      {"replay", "Show, debug or verify stored matches", replay_command},
      {"export", "Print all results as CSV or JSON, or all positions", export_command},
      {"merge", "Join the databases of shards", merge_command},
      {"submit", "Run a tournament as a Slurm job array", submit_command},
      {"bench", "Measure speed beside this machine's floor", bench_command},
      {"doctor", "Try each protection of the sandbox on this machine", doctor_command},
      {"slurm-step", "", slurm_step_command},
      {"generate", "", generate_command}};
  return commands;
}

}  // namespace snakeladder
