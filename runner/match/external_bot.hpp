#pragma once

#include "runner/match/connection.hpp"
#include "runner/match/contestant.hpp"
#include "runner/match/move_timer.hpp"
#include "runner/match/pause.hpp"
#include "runner/match/resumption.hpp"

namespace snakeladder {

// Where a worker's matches run.
struct WorkerContext {
  Launcher& launcher;
  int cores = 1;             // that its bots can use
  int load = 1;              // bots in play for each core of the machine
  IdleBots* idle = nullptr;  // without these, no bot is kept
};

// What is known of a bot's process after it has ended.
struct ProcessReport {
  Duration processor_time{};
  std::string last_errors;  // kept only after a forfeit
  std::optional<Forfeit> forfeit;
  // For a kept bot, these say why it was not `ready`, and why its process had to be replaced.
  std::optional<Forfeit> unready;
  std::optional<Restart> started_again;
  std::vector<Metric> metrics;
  std::unique_ptr<BotLog> log;  // null if it wrote nothing, or no logs are kept
};

// Takes one bot process through one match, from being asked for a move to its answer or forfeit.
// The Connection has its pipes, the MoveTimer its time, and the BotProcess its other limits. A kept
// bot's process may come from the worker's idle ones, and go back to them.
class ExternalBot {
 public:
  // With `afresh`, it gets a new process even if there is an idle one.
  ExternalBot(const Contestant& contestant, std::uint32_t seed, const MatchSettings& settings,
              const WorkerContext& worker, Tap* tap, bool afresh);

  bool sees_ferret() const { return contestant_.sees_ferret; }
  // Whether its first board can be sent.
  bool awaits_first_board() const {
    return connection_.moves().encoding() && !(resumption_ && resumption_->is_settling());
  }
  // Call it as that board is sent. Returns what goes before the board's size: for a kept bot, the
  // line that begins a match.
  std::string open_match();
  // Why a process that had played before must make way for a new one, if it must.
  std::optional<Restart> restart() const {
    return resumption_ ? resumption_->restart() : std::nullopt;
  }
  Connection& connection() { return connection_; }

  // Starts the clock for this tick. The first tick that it is asked for has the time to start up.
  void ask(int tick, Clock::time_point now);
  // Whether its order for this tick is still open.
  bool thinking() const { return !forfeit_ && (!move_ || timer_.awaits_verdict()); }
  // What to wait for, as Connection::awaited gives it.
  std::array<pollfd, 3> awaited() const;
  // Takes its move if that has come. Without `read_pipe`, only what was read earlier is searched.
  void collect(bool read_pipe);
  // The order is valid once it has stopped thinking.
  Order order(Command current) const;

  // When look() or collect() has work to do, even if its pipes stay silent.
  Clock::time_point next_news() const;
  // Enforces the limits that are due. `others_are_slow` lets it be paused if it has moved.
  void look(Clock::time_point now, bool others_are_slow);
  // Whether it has used up the grace in which nothing is measured.
  bool slow() const { return timer_.is_past_grace() && thinking(); }

  // Its first move is about to be played, so it cannot be started again.
  void commit_to_process() { resumption_.reset(); }

  // Its match is over. A kept bot then thinks until it is ready; any other is being killed.
  void leave(Clock::time_point now);
  // Throws if it did not have all the files that it was promised.
  ProcessReport end();

 private:
  bool move_is_awaited() const { return thinking() && !timer_.awaits_verdict(); }
  void follow_resumption(bool may_have_news);
  void judge_missing_move();
  void judge_move();
  Clock::time_point next_look() const;
  void give_up_if(const std::optional<Forfeit>& forfeit);
  void keep_process();

  const Contestant& contestant_;
  std::string match_line_;  // empty unless it has keep_alive
  IdleBots* idle_;          // null unless it is to be kept
  std::unique_ptr<BotProcess> process_;
  Duration time_in_earlier_matches_;
  Clock::time_point began_at_ = Clock::now();
  Connection connection_;
  MoveTimer timer_;
  Pause pause_;
  std::optional<Resumption> resumption_;  // only in the first tick of a process that has played
  int first_tick_ = 0;                    // 0 until it is asked for a move
  std::optional<char> move_;
  std::optional<Forfeit> forfeit_;
  // Once its match is over, its "move" is the line `ready`. A forfeit then only ends the process.
  bool leaving_ = false;
};

}  // namespace snakeladder
