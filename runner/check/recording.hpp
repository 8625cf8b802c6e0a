#pragma once

#include "runner/match/match.hpp"

namespace snakeladder {

// Seats a bot opposite a built-in one, or alone if the board has room for only one snake.
inline std::vector<const Contestant*> table_to_try(const Contestant& bot, const Rules& rules) {
  static const Contestant opponent{.name = "flood", .builtin = Builtin::flood};
  std::vector<const Contestant*> seats{&bot, &opponent};
  seats.resize(std::min(2, start_capacity(rules)));
  return seats;
}

// Keeps what a bot wrote in one match, how long it took, and how it ended.
struct Recording final : Tap {
  static constexpr std::size_t bytes_kept = 65536;

  void heard(Stream stream, std::string_view bytes, int tick) override {
    if (stream == Stream::output && output.size() < bytes_kept) {
      std::ranges::remove_copy(bytes, std::back_inserter(output), '\0');
      const std::string_view moves =
          std::string_view(output).substr(std::min(output.find('\n'), output.size()));
      moved_early = moved_early || std::ranges::count_if(moves, is_move) > tick;
    } else if (stream == Stream::errors && errors.size() < bytes_kept) {
      errors += bytes;
    }
  }

  bool wants_times() const override { return true; }
  void moved(int /*tick*/, Duration charged) override {
    milliseconds.push_back(std::chrono::duration<double, std::milli>(charged).count());
  }

  Forfeit forfeit() const { return report.forfeit.value_or(Forfeit()); }

  std::string output;  // NUL bytes are left out.
  std::string errors;
  std::vector<double> milliseconds;  // Each move has one. The first includes the start-up.
  bool moved_early = false;
  Score score;
  ProcessReport report;
};

}  // namespace snakeladder
