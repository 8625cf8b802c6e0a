#pragma once

#include "runner/match/external_bot.hpp"

namespace snakeladder {

// Trades boards for moves with all the external bots of one match, which think at the same time.
class Exchange {
 public:
  // The game may be at any tick. Its rules replace those of the settings.
  Exchange(const Game& game, const MatchSettings& settings, const WorkerContext& worker);

  void seat(Seat seat, const Contestant& contestant, std::uint64_t match_seed, Tap* tap);

  // Fills in the orders of the living external seats. Call it before every tick of the game.
  void collect(std::span<Order> orders);

  // Ends all bots, and returns a report for each seat.
  std::vector<ProcessReport> finish();

 private:
  struct SeatState {
    std::unique_ptr<ExternalBot> bot;
    std::function<std::unique_ptr<ExternalBot>(bool afresh)> start;
    bool greeted = false;
    std::optional<Restart> started_again;
    ProcessReport report;
  };

  bool is_first_tick() const { return game_.ticks() == ticks_at_start_; }
  void await_answers(Clock::time_point now);
  void dismiss(SeatSet seats);
  void send_board(Seat seat);
  SeatSet hear(bool read_pipes);
  void wait_for_news(Clock::time_point now);
  void read_errors();

  const Game& game_;
  int ticks_at_start_;
  MatchSettings settings_;
  const WorkerContext& worker_;
  Picture picture_;
  std::array<std::optional<Frame>, encoding_count> frames_;
  std::vector<SeatState> seats_;
  SeatSet playing_ = 0;
  std::sig_atomic_t rings_ = 0;  // of PipeAlarm, when errors were last read
  std::vector<pollfd> awaited_;
};

}  // namespace snakeladder
