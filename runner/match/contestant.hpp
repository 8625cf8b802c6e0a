#pragma once

#include "engine/bots/bot.hpp"
#include "engine/ids.hpp"
#include "runner/match/needed_files.hpp"
#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

// One version of a bot, ready to play.
struct Contestant {
  std::string name;
  std::string version;
  std::optional<Builtin> builtin;
  Program program;  // if it is not built in
  Algorithm algorithm = Algorithm::left_wall;
  bool sees_ferret = false;
  EntrantId entrant{};  // in the database, once it has one
  std::shared_ptr<const NeededFiles> needed = nullptr;
};

struct Limits {
  int move_ms = 100;
  int startup_ms = 5000;
  int memory_mb = 1024;
  int processes = 64;
  int build_ms = 300'000;
  int build_memory_mb = 4096;
  bool sandbox = true;

  Allowance in_play() const { return {std::int64_t{memory_mb} << 20U, processes}; }
};

// The same for every match of a tournament.
struct MatchSettings {
  Rules rules;
  Limits limits;
};

// A bot's SNAKELADDER_SEED. It is below 2^31, which any language reads as an int, and it does not
// reveal the match's seed.
std::uint32_t bot_seed(std::uint64_t match_seed, Seat seat, std::string_view name);

}  // namespace snakeladder
