#pragma once

#include <span>
#include <variant>

#include "runner/base/params.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// Some bots, one seed, and a match for each rotation of the seats.
struct Group {
  GroupId id{};
  ScenarioId scenario{};
  std::int64_t round = 0;
  Seed seed{};
  std::vector<EntrantId> seats;  // in its first match
  // Empty, or by seat: values that take the place of the entrants' own in this group.
  std::vector<Params> trial_params{};

  bool operator==(const Group&) const = default;
};

struct GroupResult {
  const Group& group;
  // In the order of their ids. Fewer than the seats only if the rest will not be played. They have
  // no replays, and those from the database only what Database::Detail::places gives.
  std::span<const MatchRecord> matches;
  // From an earlier call, and not a group that this scheduler gave or agreed to finish.
  bool is_earlier = false;
};

// Nothing can be chosen until another result is in.
struct Wait {};
struct Done {};

// Says what to play. It has no thread, SQL or process, so a test can drive it with made-up
// results. One thread at a time calls it. MatchQueue does what all schedulers have in common.
class Scheduler {
 public:
  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  virtual ~Scheduler() = default;

  // A group may have been played before, in whole or in part: only the rest is played then. Wait
  // needs a group in play, and Done is final.
  virtual std::variant<Group, Wait, Done> next() = 0;

  // If so, on_result first gets all stored groups, in the order of their ids.
  virtual bool needs_results() const { return true; }
  virtual void on_result(const GroupResult& result) = 0;
  // Asked instead of a stored group that was cut short. If so, it is played before any other,
  // with the trial parameters that the scheduler puts in.
  virtual bool wants_finished(Group& /*group*/) { return true; }
  // Asked of a group in play when the host has failed one of its matches. If not, that match is
  // left out, so the group's result may have no match at all.
  virtual bool still_wants(const Group& /*group*/) const { return true; }

  // Whether matches that were handed out but not yet started are of no more use.
  virtual bool is_decided() const { return false; }
  // How many matches may be chosen at once, without a result in between.
  virtual std::int64_t most_at_once() const { return id_limit; }

  struct Status {
    std::string summary;
    std::vector<std::string> details;    // shown only on a terminal
    std::optional<double> matches_left;  // a forecast
    std::vector<std::string> benched{};
  };
  virtual Status status() const { return {}; }
  // Its course from the start, for the page. It may take as long as reading all results.
  virtual std::vector<CurvePoint> curves() const { return {}; }
};

// The mean score of one bot of a group against another.
double score_in(const GroupResult& result, EntrantId bot, EntrantId opponent);

// Gives each entrant the name that its seeds are made from.
std::vector<Entrant> under_seed_names(std::vector<Entrant> entrants);

// Of the group that these names play in this round. `command` is such as "run" or "ladder". It is
// below 2^49, so that a spreadsheet, which keeps 15 digits, shows it whole.
Seed group_seed(std::int64_t tournament_seed, std::string_view command, const Scenario& scenario,
                std::int64_t round, std::span<const EntrantId> seats,
                std::span<const Entrant> entrants);

}  // namespace snakeladder
