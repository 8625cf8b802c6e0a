#pragma once

#include "engine/bots/bot.hpp"
#include "runner/base/files.hpp"
#include "runner/schedule/formats.hpp"
#include "runner/settings/bot_options.hpp"
#include "runner/settings/match_settings.hpp"
#include "storage/records.hpp"

namespace snakeladder {

constexpr std::string_view builtin_prefix = "builtin:";
// No process plays more matches at once.
constexpr int most_workers = 4096;
constexpr int day_ms = 86'400'000;
constexpr const char* default_config_name = "tournament.toml";

// A bot as the config describes it.
struct BotSpec {
  std::string name;
  std::optional<Builtin> builtin{};
  std::vector<std::string> command{};
  std::optional<fs::path> dir{};  // as typed: relative to the config's folder
  std::string build{};
  std::vector<std::string> ignore{};
  std::vector<std::string> read{};
  Algorithm algorithm = Algorithm::left_wall;
  bool sees_ferret = false;
  std::string from{};  // a stored NAME@VERSION, which replaces the fields above
  BotOptions options{};
  bool gives_keep_alive = false;  // If not, the version in `from` decides.
  bool reference = false;         // It is rated, but takes no place.
  std::string disqualified{};     // the reason
  std::string was{};              // its former name
  // `add` writes these five. `not_understood` is empty once the bot has a command.
  std::string submission{};
  bool late = false;
  std::string not_understood{};
  std::string fingerprint{};
  std::string replaced{};

  bool is_sidelined() const { return !disqualified.empty() || !not_understood.empty(); }

  bool operator==(const BotSpec&) const = default;
};

// A [[machine]] of the config. Exactly one of `ssh`, `slurm` and `command` is given.
struct MachineSpec {
  std::string name;
  std::vector<std::string> ssh{};                   // hosts
  std::optional<std::vector<std::string>> slurm{};  // options of srun
  std::vector<std::string> command{};
  std::string program{};  // empty for the one on the remote PATH
  int count = 1;
};

// After --on, this name stands for the machine that the runner is on.
constexpr std::string_view local_machine = "local";

struct Config {
  fs::path file;  // as the user named it; empty if there is none
  fs::path folder = fs::current_path();
  std::string text;

  const Format* format = &all_formats().front();
  int players = 2;
  std::int64_t rounds = 10;
  std::int64_t max_tables = 5000;
  std::int64_t seed = 1;
  bool gives_seed = false;  // If not, a command that stores matches must call settle_seed.
  RankBy rank_by{RankKey::survival, RankKey::length, RankKey::ferret_visits};
  MatchSettings match;
  std::vector<Scenario> named_scenarios;  // from its [[scenario]] tables, without ids
  bool has_design = false;                // Some [[scenario]] has a list of values.
  std::vector<MachineSpec> machines;
  std::vector<BotSpec> bots;       // those that play
  std::vector<BotSpec> sidelined;  // those that are disqualified or not understood

  // Returns the named scenarios, or else the one that the top level describes.
  std::vector<Scenario> scenarios() const;
  int most_players() const;
  // Gives the fewest bots with which its format can form a table of so many.
  int bots_needed_for(int seats) const { return format->seats_copies() ? 1 : seats; }

  std::vector<BotSpec> all_bots() const;
  // Finds any bot by its name, its former name or the name of its upload. It may return null.
  const BotSpec* find_bot(std::string_view name) const;
  fs::path default_database() const { return fs::path(file).replace_extension(".db"); }
  fs::path store() const { return folder / ".snakeladder"; }
};

// This is what a command needs of a config.
enum class Need : std::uint8_t {
  settings,          // It only lends its settings and bots, and need not fill a table itself.
  tables_of_format,  // It has enough bots for its format, which may seat copies.
  full_table,        // It has a bot for each seat.
};

// These throw std::invalid_argument with the file, the line and the cause.
Config load_config(const fs::path& file, Need need);
Config parse_config(std::string text, const fs::path& file, Need need);

// Loads the file that was named, or tournament.toml if there is one, or else the defaults.
Config load_config_or_defaults(const std::optional<std::string>& file);

// Draws a seed that nobody can foresee. It is below 2^53, so any reader of JSON keeps it whole.
std::int64_t random_seed();

// Returns an empty text if the snakes fit.
std::string why_board_is_too_small(const Rules& rules, int players);
int most_players_in(std::span<const Scenario> scenarios);

// Returns an empty text if a bot may have this name.
std::string why_name_is_bad(std::string_view name);

RankBy parse_rank_by(std::string_view keys_with_commas);
std::string describe(const RankBy& rank_by);

}  // namespace snakeladder
