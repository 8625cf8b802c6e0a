#include "runner/config/keys.hpp"

#include "engine/board_fields.hpp"
#include "runner/base/strings.hpp"
#include "runner/config/config.hpp"

namespace snakeladder {
namespace {

template <typename Value>
std::string with_default(std::string_view help, const Value& value) {
  return fmt::format("{} (default: {})", help, value);
}

std::vector<ConfigKey> top_keys(const Config& defaults) {
  return {{"", "format",
           with_default("How the tables are formed: " + joined(format_names()),
                        format_names().front())},
          {"", "players", with_default("How many snakes play in a match", defaults.players)},
          {"", "rounds",
           with_default("How often the tables play. In a knockout, how many groups a pairing plays",
                        defaults.rounds)},
          {"", "max_tables",
           with_default("With mixtures, the most tables in a round. If there are more, each round "
                        "plays a sample",
                        defaults.max_tables)},
          {"", "seed",
           "The number that decides where apples fall. Keep it from the bots' authors (default: "
           "drawn at random)"},
          {"", "rank_by",
           with_default("The measures that place the snakes of a match, in order",
                        describe(defaults.rank_by))},
          {"", "keep_logs",
           "Whose stderr is stored: none, forfeits, losses or all (default: forfeits)"}};
}

std::vector<ConfigKey> board_keys(const Rules& defaults) {
  std::vector<ConfigKey> keys;
  for_each_board_field(defaults, [&](const BoardField& field, const auto& value) {
    keys.push_back({"board", field.name, with_default(field.help, value)});
  });
  return keys;
}

std::vector<ConfigKey> limit_keys(const Limits& defaults) {
  const auto key = [](std::string_view name, std::string_view help, auto value) {
    return ConfigKey{"limits", name, with_default(help, value)};
  };
  return {
      key("move_ms", "Milliseconds of processor time and sleep that a bot has for a move",
          defaults.move_ms),
      key("reserve_ms",
          "Milliseconds that a bot has in each match for moves that take longer than move_ms",
          defaults.reserve_ms),
      key("startup_ms",
          "Milliseconds of processor time and sleep that a bot has from its start to its first "
          "move",
          defaults.startup_ms),
      key("memory_mb", "MiB of memory for all of a bot's processes and scratch files together",
          defaults.memory_mb),
      key("processes", "How many processes and threads a bot may have", defaults.processes),
      key("build_ms", "Milliseconds that a bot's build may take", defaults.build_ms),
      key("build_memory_mb", "MiB of memory that a bot's build may use", defaults.build_memory_mb),
      key("sandbox", "If false, bots are not confined and run with your rights", defaults.sandbox),
      {"limits", "reference_speed",
       "The speed, as doctor prints it, for which the time limits are meant. Shards and other "
       "machines that are slower get more time"}};
}

std::vector<ConfigKey> scenario_keys() {
  return {{"scenario", "name",
           "The scenario's name, which is required. A scenario may also have any key of [board]. "
           "A list of values there, or in players, makes a scenario for each combination"},
          {"scenario", "players",
           "How many snakes play in a match of this scenario (default: the top-level players)"}};
}

std::vector<ConfigKey> bot_keys() {
  return {
      {"bot", "name", "The bot's name, which is required"},
      {"bot", "command", "The command that starts the bot. No shell reads it"},
      {"bot", "builtin", "The name of a built-in bot, in place of a command"},
      {"bot", "from", "A stored version, as NAME@VERSION, in place of a command"},
      {"bot", "dir", "The folder that the bot runs in and may read"},
      {"bot", "build", "A shell command, run once for each version on a copy of the bot's dir"},
      {"bot", "ignore", "Patterns of files in the bot's dir that are no part of the bot"},
      {"bot", "read",
       "Paths outside its dir that the bot may read. Their contents are part of its version"},
      {"bot", "params", "The bot's parameters, which sweep and tune can vary"},
      {"bot", "env", "Environment variables for the bot"},
      {"bot", "keep_alive", "If true, one process of the bot plays many matches"},
      {"bot", "move_ms", "The bot's own limit for a move in milliseconds, which gives time odds"},
      {"bot", "sees_ferret", "If true, the bot is told the ferret's place before each board"},
      {"bot", "ferret_algorithm",
       "How the ferret moves for this bot: left-wall or forgetful (default: left-wall)"},
      {"bot", "reference",
       "If true, the bot plays and is rated, but has no rank and takes no place in a final"},
      {"bot", "disqualified", "A reason to take the bot out of play and out of every rating"},
      {"bot", "was", "The bot's former name, whose results it keeps"},
      {"bot", "submission",
       "The name that the bot was uploaded under. Commands find it by this name too"},
      {"bot", "late", "If true, the bot's latest upload came late. The table entries shows it"},
      {"bot", "not_understood",
       "Why the command add could not tell how to start the bot. The bot is unranked until it has "
       "a command"},
      {"bot", "fingerprint",
       "Hashes by which the command add recognises a new upload, and your edits of the bot's keys"},
      {"bot", "replaced",
       "Hashes of the bot's earlier uploads, which the command add puts back only with --force"}};
}

std::vector<ConfigKey> machine_keys() {
  return {{"machine", "name", "The name that --on knows it by, which is required"},
          {"machine", "ssh", "Hosts as ssh knows them. A worker is started on each"},
          {"machine", "slurm", "Options for srun, which starts a worker as a job of its own"},
          {"machine", "command", "Any command whose standard input and output reach a worker"},
          {"machine", "program",
           "With ssh or slurm, the path of snakeladder there (default: the one on its PATH)"},
          {"machine", "count", "With slurm or command, how many workers are started (default: 1)"}};
}

std::vector<ConfigKey> keys_of_all_tables() {
  // Any folder will do here, and the default would ask for a current one that may be gone.
  const Config defaults{.folder = "/"};
  std::vector<ConfigKey> all;
  for (const auto& keys :
       {top_keys(defaults), board_keys(defaults.match.rules), limit_keys(defaults.match.limits),
        scenario_keys(), bot_keys(), machine_keys()}) {
    all.insert(all.end(), keys.begin(), keys.end());
  }
  return all;
}

}  // namespace

std::span<const ConfigKey> config_keys() {
  static const std::vector<ConfigKey> keys = keys_of_all_tables();
  return keys;
}

std::vector<std::string_view> keys_of_table(std::string_view table) {
  std::vector<std::string_view> names;
  for (const ConfigKey& key : config_keys()) {
    if (key.table == table) {
      names.push_back(key.name);
    }
  }
  return names;
}

}  // namespace snakeladder
