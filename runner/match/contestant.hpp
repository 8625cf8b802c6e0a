#pragma once

#include "engine/bots/bot.hpp"
#include "runner/match/needed_files.hpp"
#include "runner/sandbox/launcher.hpp"
#include "runner/settings/bot_options.hpp"
#include "runner/settings/match_settings.hpp"
#include "runner/values/ids.hpp"

namespace snakeladder {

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
  std::shared_ptr<const BuiltinSettings> builtin_settings{};  // null for the usual ones
  std::string seed_name{};         // the name that its seeds are made from; empty for `name`
  std::string previous_version{};  // what NAME@prev means for it; empty if nothing
  // Its build lies in this store, and its `read` paths start from this folder.
  fs::path store{};
  fs::path config_folder{};

  const std::string& name_for_seeds() const { return seed_name.empty() ? name : seed_name; }
  // Gives the time that it has for a move on this machine.
  int move_ms(const Limits& limits) const {
    return limits.scaled(options.move_ms.value_or(limits.move_ms));
  }
  // Such a bot's moves take nanoseconds, so the runner's own work must be spread over many of them.
  bool is_instant() const { return builtin && builtin != Builtin::search; }
  bool has_read_files() const { return needed && needed->require_read_files; }
  // For a built-in bot, this includes the usual values of those that were not given.
  Params all_params() const;
  // Throws std::invalid_argument if a built-in bot cannot take them. Leaves the version as it is.
  void change_params(const Params& changes);
  // Its SNAKELADDER_SEED. That is below 2^31, which any language reads as an int, and it does not
  // reveal the match's seed.
  std::uint32_t own_seed(std::uint64_t match_seed, Seat seat) const;
};

inline Allowance allowance_in_play(const Limits& limits) {
  return {std::int64_t{limits.memory_mb} << 20U, limits.processes};
}

// Starts its process, with its parameters and variables. Throws as Launcher::start does.
std::unique_ptr<Child> start_bot(const Contestant& bot, std::uint32_t seed,
                                 const MatchSettings& settings, Launcher& launcher);

}  // namespace snakeladder
