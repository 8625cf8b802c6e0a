#pragma once

#include "runner/process/cores.hpp"
#include "runner/tournament/graph.hpp"

namespace snakeladder {

// What the command line says of one call that plays matches.
struct Effort {
  int workers = default_workers();
  std::optional<std::chrono::duration<double>> time;
  std::optional<std::int64_t> matches;
};

// One call's playing, with what run, ladder and sprt share: the limits, Ctrl-C, progress, the
// writer, and the summing up.
class Sitting {
 public:
  Sitting(const Database& database, const Sandbox& sandbox, const Terms& terms,
          const Effort& effort);

  struct Agenda {
    std::function<std::optional<Fixture>()> schedule;
    std::function<void(const MatchRecord&)> observe = [](const MatchRecord&) {};
    std::function<bool()> decided = [] { return false; };
    // Shown under the progress on a terminal. In a log, only a status of one line is.
    std::function<std::vector<std::string>()> status = [] { return std::vector<std::string>(); };
    std::optional<std::int64_t> matches;  // in the schedule, if known
  };
  void play(const Agenda& agenda);

  // For writing other things while matches are played.
  Writer& writer() { return writer_; }

 private:
  struct Forfeits {
    std::int64_t count = 0;
    ForfeitNote last;
  };

  void show_progress(const Agenda& agenda, const std::stop_token& stop) const;
  std::string progress_line(const Agenda& agenda, bool with_bar) const;
  double seconds() const;
  void sum_up();

  const Database& database_;
  const Sandbox& sandbox_;
  Terms terms_;
  Effort effort_;
  Writer writer_;
  Clock::time_point start_;
  std::atomic<std::int64_t> played_ = 0;
  std::map<std::pair<std::int64_t, int>, Forfeits> forfeits_;
};

// Sleeps, but not past a request to stop. Returns whether to go on.
bool rest(const std::stop_token& stop, Duration time);

std::string describe_forfeit(std::string_view bot, const ForfeitNote& note);

}  // namespace snakeladder
