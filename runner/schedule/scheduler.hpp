#pragma once

#include <span>
#include <variant>

#include "runner/base/params.hpp"
#include "runner/schedule/group_seed.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// Some bots, one seed, and a match for each rotation of the seats.
struct Group {
  GroupId id{};
  ScenarioId scenario{};
  std::int64_t round = 0;
  Seed seed{};
  std::vector<EntrantId> seats;  // in its first match
  // If this is not empty, each seat plays with these values in place of its entrant's own.
  std::vector<Params> trial_params{};

  bool operator==(const Group&) const = default;
};

struct GroupResult {
  const Group& group;
  // These are in the order of their ids. There are fewer than seats only if the rest will not be
  // played. They have no replays. Stored ones have only what Database::Detail::places gives, unless
  // the scheduler needs_figures().
  std::span<const MatchRecord> matches;
  // Such a group was stored by an earlier call. This scheduler neither gave it nor agreed to finish
  // it.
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

  // If this is true, on_result first gets all stored groups, in the order of their ids.
  virtual bool needs_results() const { return true; }
  // If this is true, stored matches come with each snake's whole score. They are slower to read.
  virtual bool needs_figures() const { return false; }
  virtual void on_result(const GroupResult& result) = 0;
  // This is asked about each stored group that was cut short. If the answer is yes, the rest of the
  // group is played before any other, with the trial parameters that the scheduler puts in.
  virtual bool wants_finished(Group& /*group*/) { return true; }
  // This is asked about a group in play when the host has failed one of its matches. If the answer
  // is no, that match is left out, so the group's result may have no match at all.
  virtual bool still_wants(const Group& /*group*/) const { return true; }

  // Once this is true, matches that were handed out but not yet started are of no more use.
  virtual bool is_decided() const { return false; }
  // One worker is given at most this many matches in a batch. It does not limit the matches in
  // play.
  virtual std::int64_t most_at_once() const { return id_limit; }

  struct Status {
    std::string summary;
    std::vector<std::string> details;    // shown only on a terminal
    std::optional<double> matches_left;  // a forecast
  };
  virtual Status status() const { return {}; }
  // Gives the course of play from its start, for the page. That may take as long as reading all
  // results.
  virtual std::vector<CurvePoint> curves() const { return {}; }
};

// Gives the mean score of one bot of a group against another.
double score_in(const GroupResult& result, EntrantId bot, EntrantId opponent);

}  // namespace snakeladder
