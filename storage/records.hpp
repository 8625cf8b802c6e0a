#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/rules.hpp"
#include "engine/score.hpp"
#include "runner/values/forfeit.hpp"
#include "runner/values/ids.hpp"
#include "runner/values/metric.hpp"
#include "storage/registry.hpp"

namespace snakeladder {

using StoredSettings = std::map<std::string, std::string, std::less<>>;

constexpr std::size_t most_scenarios = 256;
constexpr std::string_view default_scenario = "default";

// A board and a table size. A name comes again only if it was changed before it had played.
struct Scenario {
  ScenarioId id{};
  std::string name{default_scenario};
  int players = 2;
  Rules rules;

  bool operator==(const Scenario&) const = default;
};

// A stretch of group ids that one scheduler hands out. runner/schedule/plan.hpp says how.
struct StageRecord {
  std::string kind;
  std::int64_t first_group = 0;
  std::int64_t first_round = 0;
  std::int64_t end_round = 0;
  std::vector<EntrantId> roster;
  ScenarioId scenario{};       // of a stage with pairings
  std::string state{};         // JSON: what else a scheduler's ids depend on; or empty
  std::int64_t group_ids = 0;  // how many a contest keeps for itself; it has no rounds here

  bool operator==(const StageRecord&) const = default;
};

// One call of the program that stored matches.
struct Call {
  CallId id{};
  std::int64_t started_ms = 0;  // since 1970; 0 for all that format 1 holds
  std::string command;
  std::string release;
  std::string host;
  std::string sandbox;  // "off", or the layers that it had

  bool operator==(const Call&) const = default;
};

constexpr std::string_view sandbox_off = "off";

// A snake's score, and whose it is.
struct SeatRecord : Score {
  EntrantId entrant{};
  int place = 0;
  std::int64_t cpu_us = 0;
};

struct ForfeitRecord {
  Seat seat = 0;
  Forfeit forfeit;
  std::string detail;  // the same as a sentence
  std::string errors;  // the end of the bot's stderr
};

struct MetricRecord : Metric {
  Seat seat = 0;
};

struct SeatText {
  Seat seat = 0;
  std::string text;
};

struct MatchRecord {
  MatchId id{};
  GroupId group{};
  ScenarioId scenario{};
  std::int64_t round = 0;
  Seed seed{};
  int ticks = 0;
  std::int64_t ended_ms = 0;  // since 1970; 0 for a match from format 1
  CallId call{};
  std::vector<SeatRecord> seats;
  std::vector<ForfeitRecord> forfeits;
  std::string replay;
  // The ferret's steps are given as y * width + x. They are stored only in sums, so a match that is
  // read back has none.
  std::vector<int> ferret_trail;
  std::vector<MetricRecord> metrics;
  std::vector<SeatText> logs;          // packed: see runner/match/bot_log.hpp
  std::vector<SeatText> trial_params;  // JSON, in place of the entrant's own
};

// The last of a bot's forfeits by one cause.
struct ForfeitExample {
  EntrantId entrant{};
  Death death = Death::none;
  MatchId match{};
  std::string detail;
  std::string errors;
};

// The stored matches that do not count, for the SQL views.
struct UncountedMatches {
  std::vector<MatchId> ids;  // in rising order
  // The ferret's steps in those matches, by scenario and then by y * width + x.
  std::vector<std::vector<std::int64_t>> ferret_steps;
};

// The key in the table `settings` that says by which rule those were found.
constexpr const char* counting_key = "counting";

struct RatingPoint {
  std::int64_t matches = 0;
  EntrantId entrant{};
  std::int64_t unix_time = 0;
  double elo = 0;
};

// How far a call that plays has come.
struct ProgressRecord {
  std::string command;
  std::int64_t updated_ms = 0;  // since 1970
  double rate = 0;              // matches a second
  double done = 0;              // a share; 0 if it has no end in sight
  double seconds_left = 0;      // if it has
  std::string summary{};        // such as how near its goal is
  std::string benched{};        // a name to a line
  bool is_over = false;
};

struct CurvePoint {
  std::string chart;
  std::string series;
  double x = 0;  // matches played, unless it has a label
  double y = 0;
  double error = 0;
  std::string label{};
};

}  // namespace snakeladder
