#pragma once

#include "engine/bots/bot.hpp"
#include "engine/ids.hpp"
#include "runner/base/params.hpp"
#include "runner/match/needed_files.hpp"
#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

// How a bot's files are run. These are part of its version, but not of its build.
struct BotOptions {
  Params params;  // of a built-in bot, only those that were given
  std::map<std::string, std::string> env;
  bool keep_alive = false;
  std::optional<int> move_ms{};  // in place of the tournament's
  std::string read_hash{};       // of what its `read` paths hold; empty if it has none

  bool operator==(const BotOptions&) const = default;
};

// One version of a bot, ready to play.
struct Contestant {
  std::string name;
  std::string version;
  std::optional<Builtin> builtin;
  Program program;  // if it is not built in. Its arguments still hold {NAME} for parameters
  Algorithm algorithm = Algorithm::left_wall;
  bool sees_ferret = false;
  EntrantId entrant{};  // in the database, once it has one
  std::shared_ptr<const NeededFiles> needed = nullptr;
  std::string build{};  // the version of its files alone
  BotOptions options{};
  FloodSettings flood{};           // from its parameters
  std::string seed_name{};         // the name that its seeds are made from; empty for `name`
  std::string previous_version{};  // what NAME@prev means for it; empty if nothing

  const std::string& name_for_seeds() const { return seed_name.empty() ? name : seed_name; }
  // With a built-in bot's usual values.
  Params all_params() const;
  // Throws std::invalid_argument if a built-in bot cannot take them. Leaves the version as it is.
  void change_params(const Params& changes);
  // Its SNAKELADDER_SEED. That is below 2^31, which any language reads as an int, and it does not
  // reveal the match's seed.
  std::uint32_t own_seed(std::uint64_t match_seed, Seat seat) const;
};

struct Limits {
  int move_ms = 100;
  int reserve_ms = 0;  // for each match; moves over move_ms draw on it
  int startup_ms = 5000;
  int memory_mb = 1024;
  int processes = 64;
  int build_ms = 300'000;
  int build_memory_mb = 4096;
  bool sandbox = true;

  Allowance in_play() const { return {std::int64_t{memory_mb} << 20U, processes}; }
};

// Whose stderr is stored with the match.
enum class KeepLogs : std::uint8_t { none, forfeits, losses, all };
constexpr std::array<std::string_view, 4> keep_logs_names{"none", "forfeits", "losses", "all"};

// The same for every match of a scenario.
struct MatchSettings {
  Rules rules;
  Limits limits;
  KeepLogs keep_logs = KeepLogs::forfeits;
};

// Starts its process, with its parameters and variables. Throws as Launcher::start does.
std::unique_ptr<Child> start_bot(const Contestant& bot, std::uint32_t seed,
                                 const MatchSettings& settings, Launcher& launcher);

}  // namespace snakeladder
