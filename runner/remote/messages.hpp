// What the runner and a worker say to each other. docs/architecture.md shows the order.
#pragma once

#include <variant>

#include "engine/bots/bot.hpp"
#include "runner/settings/bot_options.hpp"
#include "runner/settings/match_settings.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// Either side sends this when it has had nothing else to say for a while.
struct Pulse {};

// The runner's first message holds for all matches. It never holds the tournament's seed.
struct Terms {
  MatchSettings match;
  RankBy rank_by;
  std::vector<Scenario> scenarios;
  double yardstick = 1;  // the speed of the machine that the time limits are meant for
  // A worker may share the runner's file system, so it must close the same places to its bots.
  std::string folder;
  std::vector<std::string> own_files;
  std::vector<std::string> bot_dirs;
};

// The worker has its sandbox, and has measured its speed.
struct Hello {
  std::string host;
  int cores = 1;  // those that it will use
  int slots = 1;
  double speed = 1;
  double slowdown = 1;
  std::string sandbox;
};

// The worker cannot take part, and starting it again would not help.
struct Refusal {
  std::string cause;
};

// The runner asks the worker to get a version of a bot ready. Offers are numbered from 0.
struct Offer {
  int number = 0;
  std::string name;
  std::string manifest;
  std::string read_list;
  BotOptions options;
};

// The worker asks for the files of an offer that it lacks, from a place in the manifest's list
// or in that of the `read` files.
struct Want {
  int offer = 0;
  bool of_read_list = false;
  int first_file = 0;  // among the files that travel
  std::int64_t offset = 0;
};

struct FilePiece {
  std::string bytes;
  bool ends_file = false;
  bool is_executable = false;
  std::int64_t modified_ns = 0;  // since 1970
};

// This answers a Want with the next few MiB.
struct Files {
  int offer = 0;
  std::vector<FilePiece> pieces;
};

// The worker has built an offer, and tried it.
struct Ready {
  int offer = 0;
  std::string failure;  // empty if the bot passed its audition
};

// The runner introduces a bot that orders will name.
struct Entry {
  EntrantId entrant{};
  std::string name;
  std::string seed_name;
  std::string version;
  std::optional<Builtin> builtin;
  int offer = 0;  // of a bot that is not built in
  Algorithm algorithm = Algorithm::left_wall;
  BotOptions options;
};

struct SeatOrder {
  EntrantId entrant{};
  Params trial_params;
};

struct MatchOrder {
  Rules rules;
  Seed seed{};
  std::vector<SeatOrder> seats;
};

// The runner lends the worker some matches, for one slot to play in a row.
struct Lease {
  std::int64_t number = 0;
  std::vector<MatchOrder> matches;
};

// This ends a lease. The records are of its first matches. The runner labels them itself.
struct LeaseResults {
  std::int64_t lease = 0;
  std::vector<MatchRecord> records;
};

// The worker is to start no more matches, and to return its leases.
struct Stop {};

using Message = std::variant<Pulse, Terms, Hello, Refusal, Offer, Want, Files, Ready, Entry, Lease,
                             LeaseResults, Stop>;

// A worker's output begins with this and its release, on one line. That never changes, so any two
// releases can tell that they differ.
constexpr std::string_view greeting_start = "snakeladder worker ";

constexpr std::size_t most_message_bytes = std::size_t{64} << 20U;

struct MalformedMessage : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// Appends a message with its frame. Throws MalformedMessage if it is too large.
void append_message(std::string& bytes, Message message);

// Removes the first message from `bytes`, if all of it is there. Throws MalformedMessage.
std::optional<Message> take_message(std::string_view& bytes);

}  // namespace snakeladder
