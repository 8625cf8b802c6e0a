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
  constexpr std::string_view author = "Writing a bot";
  constexpr std::string_view organiser = "Running a contest";
  constexpr std::string_view researcher = "Studying strategies";
  constexpr std::string_view machine = "This machine, and clusters";
  static const std::vector<SubcommandEntry> commands{
      {author, "init", "Write a config: with starter bots, for submissions, or for a final",
       init_command},
      {author, "check", "Try a bot, or all of the config's, and say what is wrong", check_command},
      {author, "match", "Play one match, and store nothing", match_command},
      {author, "replay", "Show, explain, debug or verify stored matches", replay_command},
      {author, "sprt", "Test whether one bot is stronger than another", sprt_command},
      {author, "tune", "Search for the best values of a bot's parameters", tune_command},
      {author, "versions", "List the stored versions of the bots, and what changed",
       versions_command},
      {author, "bot", "Be a built-in bot that speaks the protocol", bot_command},
      {organiser, "add", "Enter submissions into the config, or update those that it has",
       add_command},
      {organiser, "run", "Play what is missing of a tournament, then print the ranking",
       run_command},
      {organiser, "ladder",
       "Play on, choosing opponents by rating, until a goal, a limit or Ctrl-C", ladder_command},
      {organiser, "status", "Say whether a database is being played, and how far that has come",
       status_command},
      {organiser, "serve", "Show the ranking and the matches live, in a browser", serve_command},
      {organiser, "rank", "Print ratings from a database or a CSV", rank_command},
      {organiser, "report", "Write one self-contained HTML page", report_command},
      {researcher, "sweep", "Compare candidates, or a grid of values, against the same opponents",
       sweep_command},
      {researcher, "stats", "Print head-to-head results, strategy profiles and fairness",
       stats_command},
      {researcher, "export", "Print all results as CSV or JSON, or all positions", export_command},
      {researcher, "simulate", "Apply moves to positions, one JSON object a line",
       simulate_command},
      {machine, "doctor", "Try each protection of the sandbox on this machine", doctor_command},
      {machine, "bench", "Measure speed beside this machine's floor", bench_command},
      {machine, "prune", "Free the store of old versions", prune_command},
      {machine, "submit", "Run a tournament as a Slurm job array", submit_command},
      {machine, "merge", "Join the databases of shards", merge_command},
      {"", "slurm-step", "", slurm_step_command},
      {"", "generate", "", generate_command}};
  return commands;
}

}  // namespace snakeladder
