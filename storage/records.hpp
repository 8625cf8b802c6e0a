#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/rules.hpp"
#include "engine/score.hpp"
#include "runner/values/forfeit.hpp"
#include "runner/values/ids.hpp"
#include "runner/values/metric.hpp"
#include "runner/values/seat_end.hpp"
#include "storage/bot_event.hpp"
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

// The lists that the last `run` asked for, which may be less than the stored stages hold.
struct PlanLists {
  std::vector<EntrantId> roster;  // empty for a contest, whose stage has it
  std::vector<ScenarioId> scenarios;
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

// One machine's part in one call of the program that stored matches.
struct Call {
  CallId id{};
  std::int64_t started_ms = 0;  // since 1970; 0 for all that format 1 holds
  std::string command;
  std::string release;
  std::string host;
  std::string sandbox;    // "off", or the layers that it had
  std::string machine{};  // such as lab/lab1; empty for the host's name
  int cores = 0;          // 0 if not known
  double speed = 0;       // 0 if not measured
  double slowdown = 1;    // the factor by which its time limits were stretched

  // Format 1 kept no host, so this is empty for its matches.
  const std::string& machine_name() const { return machine.empty() ? host : machine; }

  bool operator==(const Call&) const = default;
};

constexpr std::string_view sandbox_off = "off";

// A snake's score, and whose it is.
struct SeatRecord : Score {
  EntrantId entrant{};
  int place = 0;
  std::int64_t cpu_us = 0;
  SeatEnd end{};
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
  CallId call{};              // of a match that was read
  std::vector<SeatRecord> seats;
  std::vector<ForfeitRecord> forfeits;
  std::string replay;
  // The ferret's steps are given as y * width + x. They are stored only in sums, so a match that is
  // read back has none.
  std::vector<int> ferret_trail;
  std::vector<MetricRecord> metrics;
  std::vector<SeatText> logs;          // packed: see runner/match/bot_log.hpp
  std::vector<SeatText> trial_params;  // JSON, in place of the entrant's own
  // This says where a match that is to be stored was played. All matches of one call and machine
  // share one object. A Writer takes null for its own call, and an Inserter for `call`.
  std::shared_ptr<const Call> played_in{};
};

// This holds for a match that was read with its replay, and has lost that to `prune --replays`.
inline bool is_pruned(const MatchRecord& match) { return match.replay.empty(); }

inline bool has_forfeit(const MatchRecord& match) {
  return std::ranges::any_of(match.seats, is_forfeit, &SeatRecord::death);
}

// The last of a bot's forfeits by one cause.
struct ForfeitExample {
  EntrantId entrant{};
  Death death = Death::none;
  MatchId match{};
  std::string detail;
  std::string errors;
  Seat seat = 0;
};

// The stored matches that do not count, for the SQL views.
struct UncountedMatches {
  std::vector<MatchId> ids;  // in rising order
  // The ferret's steps in those matches, by scenario and then by y * width + x.
  std::vector<std::vector<std::int64_t>> ferret_steps;
};

// This key of the table `settings` says by which rule the uncounted matches were found.
constexpr const char* counting_key = "counting";
// This key counts the times that matches were removed. Whoever keeps matches in memory must read
// them again when it changes.
constexpr const char* removals_key = "removals";

// One entrant's rating at one point of a ladder's history.
struct RatingPoint {
  std::int64_t matches = 0;
  EntrantId entrant{};
  std::int64_t unix_time = 0;
  double elo = 0;
};

// What the stored matches say of one machine: a row of the view `machines`. The host, the cores
// and the slowdown are those of its latest call.
struct MachineTotals {
  std::string name;
  std::string host;
  int cores = 0;
  double slowdown = 1;
  std::int64_t matches = 0;
  std::int64_t forfeits = 0;
};

// How one machine of a call that plays is doing.
struct MachineState {
  // These words are stored, and shown to users.
  static constexpr const char* starting = "starting";
  static constexpr const char* playing = "playing";
  static constexpr const char* lost = "lost";
  static constexpr const char* set_aside = "set aside";
  static constexpr const char* finished = "finished";

  std::string name;
  std::string host{};
  int cores = 0;
  double slowdown = 1;
  std::string state{};   // one of the words above
  std::string detail{};  // the cause of that state
  std::int64_t matches = 0;

  bool is_at_work() const { return state == starting || state == playing; }
  bool operator==(const MachineState&) const = default;
};

// How a call that played came to its end. The column `is_over` holds these numbers, so they must
// never change.
enum class CallEnd : std::uint8_t {
  none,      // It still plays, or it was killed.
  not_kept,  // Format 2 knew only that a call was over.
  finished,
  at_limit,  // --for or --matches ended it before its plan or its goal did.
  interrupted,
  failed,
};

// How far a call that plays has come.
struct ProgressRecord {
  std::string command;
  std::int64_t updated_ms = 0;  // since 1970
  double rate = 0;              // matches a second
  double done = 0;              // a share; 0 if no end is in sight
  double seconds_left = 0;      // if an end is in sight
  std::string summary{};        // such as how near its goal is
  CallEnd ending = CallEnd::none;
  std::vector<MachineState> machines{};
  bool is_resting = false;  // A ladder has met its goal, and waits for a change.

  bool is_over() const { return ending != CallEnd::none; }
};

// One point of a chart that shows the course of a test, a sweep or a tuning run.
struct CurvePoint {
  std::string chart;
  std::string series;
  double x = 0;  // matches played, unless it has a label
  double y = 0;
  double error = 0;
  std::string label{};
};

}  // namespace snakeladder
