#include "runner/config/keys.hpp"

#include "runner/base/strings.hpp"
#include "runner/schedule/formats.hpp"

namespace snakeladder {

std::span<const ConfigKey> config_keys() {
  static const std::string formats = "One of " + joined(format_names()) + " (the first)";
  static const std::vector<ConfigKey> keys{
      {"", "format", formats},
      {"", "players", "Snakes in a match (2)"},
      {"", "rounds", "How often the tables play; in a knockout, the groups of a pairing (10)"},
      {"", "seed",
       "Decides where apples fall, so keep it from the bots' authors (drawn at random)"},
      {"", "rank_by", "What places the snakes of a match (survival, length, ferret_visits)"},
      {"", "keep_logs", "Whose stderr is stored: none, forfeits (the default), losses or all"},
      {"board", "width", "In cells (32)"},
      {"board", "height", "In cells (32)"},
      {"board", "apples", "How many are kept on the board (8)"},
      {"board", "start_length", "Of each snake (5)"},
      {"board", "max_ticks", "A match ends after so many (1000)"},
      {"board", "play_out", "If true, the last snake plays on alone"},
      {"limits", "move_ms", "Processor time and sleep for a move (100)"},
      {"limits", "reserve_ms", "Time for each match, on which moves over move_ms draw (0)"},
      {"limits", "startup_ms", "The same until the first move (5000)"},
      {"limits", "memory_mb", "Over all of a bot's processes and scratch files (1024)"},
      {"limits", "processes", "Threads count too (64)"},
      {"limits", "build_ms", "For a bot's build (300000)"},
      {"limits", "build_memory_mb", "For a bot's build (4096)"},
      {"limits", "sandbox", "If false, bots run with your rights"},
      {"scenario", "name", "Each scenario needs one. It may also have any key of [board]"},
      {"scenario", "players", "By default as at the top"},
      {"bot", "name", "Each bot needs one"},
      {"bot", "command", "What runs it, without a shell"},
      {"bot", "builtin", "A built-in bot, in place of a command"},
      {"bot", "from", "A stored version, as NAME@VERSION, in place of a command"},
      {"bot", "dir", "Its folder, which it runs in and may read"},
      {"bot", "build", "A shell command, run once for each version on a copy of dir"},
      {"bot", "ignore", "Patterns of files in dir that are no part of it"},
      {"bot", "read", "More paths that it may read"},
      {"bot", "params", "Values that sweep and tune can vary"},
      {"bot", "env", "More variables"},
      {"bot", "keep_alive", "If true, one process plays many matches"},
      {"bot", "move_ms", "Time odds: its own limit for a move"},
      {"bot", "sees_ferret", "If true, it gets the ferret's place before each board"},
      {"bot", "ferret_algorithm", "left-wall (the default) or forgetful"},
      {"bot", "disqualified", "A reason. The bot is out of play and of every rating"},
      {"bot", "was", "Its name before, whose results it keeps"},
      {"bot", "submission", "The name that it was uploaded under, by which it is found too"},
      {"bot", "not_understood", "Why add found no command. It is unranked until it has one"},
      {"bot", "fingerprint", "By which add tells a new upload, and your edits from its own"},
      {"bot", "replaced", "By which add tells an upload that a later one has replaced"}};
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
