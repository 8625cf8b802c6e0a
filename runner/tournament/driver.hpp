#pragma once

#include <set>

#include "runner/base/cores.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/tournament/graph.hpp"
#include "storage/stored_ids.hpp"
#include "storage/writer.hpp"

namespace snakeladder {

struct ChosenMachines;
class RemotePlay;

// What the command line says of one call that plays matches.
struct RunLimits {
  int workers = default_workers();
  std::optional<std::chrono::duration<double>> time;
  std::optional<std::int64_t> matches;
  double speed = 0;               // of this machine; 0 if it has not been measured
  std::vector<std::string> on{};  // the names of the machines that are to play
  std::shared_ptr<const ChosenMachines> machines{};

  // Refuses a name in `on` that the config lacks, for a command that reaches no machine.
  void require_machines_in(const Config& config) const;
  // Gets ready to reach the machines in `on`. Call it before the sandbox is entered.
  void choose_machines_of(const Config& config);
};

// Plays what a scheduler chooses, for every command that stores matches. It has all that they
// share: going on from what is stored, the limits, Ctrl-C, the graph, the writer, progress and the
// summing up.
class Driver final : private MatchFeed {
 public:
  struct Setup {
    std::string command;
    Database& database;
    const Sandbox& sandbox;
    TournamentSettings settings;
    RunLimits limits;
    const Database* elsewhere = nullptr;  // has the ids of more that need no playing

    std::vector<const Database*> databases() const {
      std::vector<const Database*> all{&database, elsewhere};
      std::erase(all, nullptr);
      return all;
    }
  };
  // Tells the scheduler of the stored matches.
  Driver(const Setup& setup, Scheduler& scheduler, std::span<const Contestant> contestants);
  ~Driver() override;

  // Returns when the scheduler is done, or a limit or an interrupt has ended play. Call it once.
  // `matches_planned`: those that are still to play, if that is known.
  void play(std::optional<std::int64_t> matches_planned = {});

  // Call this in place of play() for a scheduler that may have more to play after it has said Done.
  // Play rests for as long as `may_rest` holds, and other machines are given back meanwhile.
  // `may_rest` may use the scheduler.
  void play_and_stay(const std::function<bool()>& may_rest);

  // Call this in place of play() if the scheduler needs no more matches. It stores the curves.
  void play_nothing();

  // Any thread may call the rest, also during play.

  // These are the bots that play from now on. Earlier ones may still end their matches.
  void add_contestants(std::span<const Contestant> contestants);
  // The scheduler may be used inside `work`, and at no other time during play. `work` may use the
  // writer.
  void with_scheduler(const std::function<void()>& work);
  Writer& writer() { return writer_; }
  std::int64_t played() const { return played_; }
  // Whether the host has failed a match since this was last asked.
  bool take_host_fault() { return host_fault_.exchange(false); }

 private:
  struct Forfeits {
    std::int64_t count = 0;
    ForfeitRecord last;
    std::string trial_params;  // those of the last forfeit
    std::set<std::string> machines;
  };

  std::vector<ScheduledMatch> next_batch() override;
  void take_results(std::vector<MatchRecord> records) override;
  bool withdraw(const ScheduledMatch& match) override;
  bool should_stop() const override;
  bool may_play_here() const override;
  void play_spell();
  bool rest_while(const std::function<bool()>& may_rest);
  void finish_play();
  bool has_reached_limit() const;
  CallEnd ending() const;
  void begin_remote_play();
  std::string name_of(EntrantId entrant) const;

  struct Outlook {
    std::optional<std::int64_t> total;  // matches
    double done = 0;                    // a share
    double rate = 0;                    // matches a second
    double seconds_left = 0;            // 0 if unknown
    bool is_forecast = false;
    Scheduler::Status status;
  };
  Outlook outlook();
  std::vector<MachineState> machine_states(bool is_over) const;
  std::vector<std::string> describe_progress(bool live);
  void note_progress(CallEnd ending);
  void note_curves();
  void refresh_status();
  double seconds() const;
  void sum_up() const;

  Setup setup_;
  TournamentSettings settings_;
  std::vector<Scenario> scenarios_;
  StoredIds stored_;
  Call call_;
  Writer writer_;
  std::unique_ptr<RemotePlay> remote_;  // null unless other machines play
  std::optional<std::int64_t> matches_planned_;
  Clock::time_point start_;
  // A spell is a stretch of play without a rest. These say how the latest one began.
  Clock::time_point spell_start_;
  std::int64_t played_before_spell_ = 0;
  Duration rested_{};
  std::atomic<std::int64_t> played_ = 0;
  std::atomic<bool> decided_ = false;
  std::atomic<bool> host_fault_ = false;

  std::mutex mutex_;  // guards the members down to forfeits_
  Scheduler& scheduler_;
  MatchQueue queue_;
  std::map<EntrantId, Contestant> contestants_;  // matches in play point at them, so none goes
  Entrants current_;                             // those of the last add_contestants()
  std::int64_t scheduled_ = 0;
  bool done_ = false;
  Clock::time_point curves_due_;
  std::map<std::pair<EntrantId, Death>, Forfeits> forfeits_;

  // The status as the thread that shows progress last got it, and whether it wants a fresh one.
  std::mutex status_mutex_;
  Scheduler::Status status_;
  std::atomic<bool> status_wanted_ = false;
};

}  // namespace snakeladder
