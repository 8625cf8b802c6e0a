#include "runner/cli/subcommand.hpp"

namespace snakeladder {

std::span<const SubcommandEntry> all_commands() {
  constexpr std::string_view author = "Write a bot";
  constexpr std::string_view organiser = "Run a contest or league";
  constexpr std::string_view researcher = "Study strategies";
  static const std::vector<SubcommandEntry> commands{
      {author, "init",
       "Write a config: with starter bots, for submissions, for a final, or as a kit", "my-bots",
       init_command},
      {author, "check", "Try a bot, or all of the config's, and say what is wrong", "python",
       check_command},
      {author, "match", "Play one match, and store nothing", "python flood --watch", match_command},
      {author, "replay", "Show, explain, debug or verify stored matches", "12 --explain",
       replay_command},
      {author, "sprt", "Test whether one bot is stronger than another", "python python@prev",
       sprt_command},
      {author, "tune", "Search for the best values of a bot's parameters",
       "python --vary room=1..8", tune_command},
      {author, "versions", "List the stored versions of the bots, and what changed", "python",
       versions_command},
      {author, "prune", "Remove old versions, and old replays", "--keep 5 --dry-run",
       prune_command},
      {author, "bot", "Be a built-in bot that speaks the protocol", "greedy", bot_command},
      {organiser, "add", "Enter submissions into the config, or update those that it has",
       "submissions.zip", add_command},
      {organiser, "run", "Play what is missing of a tournament, then print the ranking",
       "--for 15m", run_command},
      {organiser, "ladder",
       "Play on, choosing opponents by rating, until a goal, a limit or Ctrl-C", "--top 3 --for 8h",
       ladder_command},
      {organiser, "status", "Say whether a database is being played, and how far that has come",
       "tournament.db", status_command},
      {organiser, "serve", "Show the ranking and the matches live, in a browser", "--port 8000",
       serve_command},
      {organiser, "rank", "Print ratings from a database or a CSV", "--format csv -o ranking.csv",
       rank_command},
      {organiser, "report", "Write one self-contained HTML page",
       "--title 'Autumn cup' -o cup.html", report_command},
      {organiser, "submit", "Run a tournament as a Slurm job array",
       "--shards 20 --wait -- --time=2:00:00", submit_command},
      {organiser, "merge", "Join the databases of shards", "all.db first.db second.db",
       merge_command},
      {organiser, "discard", "Move a machine's matches out of a database, to be played again",
       "tournament.db --machine lab/lab1", discard_command},
      {organiser, "worker", "Play the matches that another machine sends; --on starts it", "-j 8",
       worker_command},
      {organiser, "doctor", "Try each protection of the sandbox on this machine, or reach others",
       "--format json", doctor_command},
      {organiser, "bench", "Measure speed beside this machine's floor", "--seconds 1",
       bench_command},
      {researcher, "sweep", "Compare candidates, or a grid of values, against the same opponents",
       "python --vary room=1,2,4", sweep_command},
      {researcher, "stats", "Print head-to-head results, strategy profiles and fairness", "python",
       stats_command},
      {researcher, "export", "Print all results or ticks as CSV or JSON, or all positions",
       "-o results.csv", export_command},
      {researcher, "simulate", "Apply moves to positions, one JSON object a line",
       "positions.jsonl", simulate_command},
      {"", "slurm-step", "", "", slurm_step_command},
      {"", "generate", "", "", generate_command}};
  return commands;
}

}  // namespace snakeladder
