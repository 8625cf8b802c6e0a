#include "runner/tournament/sitting.hpp"

#include <unistd.h>

#include "runner/process/interrupts.hpp"
#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"

namespace snakeladder {

using namespace std::chrono_literals;

bool rest(const std::stop_token& stop, Duration time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

std::string describe_forfeit(std::string_view bot, const ForfeitNote& note) {
  return fmt::format("{}: {} ({}){}", bot, name(static_cast<Death>(note.death)), note.how,
                     quoted_tail(note.errors));
}

Sitting::Sitting(const Database& database, const Sandbox& sandbox, const Terms& terms,
                 const Effort& effort)
    : database_(database),
      sandbox_(sandbox),
      terms_(terms),
      effort_(effort),
      writer_(database, terms.match.rules.width, terms.match.rules.height) {}

double Sitting::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

void Sitting::play(const Agenda& agenda) {
  finish_work_on_first_interrupt();
  start_ = Clock::now();
  const std::int64_t most =
      std::min(agenda.matches.value_or(id_limit), effort_.matches.value_or(id_limit));
  std::int64_t scheduled = 0;
  const Arrangements arrangements{
      .sandbox = sandbox_,
      .terms = terms_,
      .workers = static_cast<int>(std::clamp<std::int64_t>(most, 1, effort_.workers)),
      .schedule = [&] { return scheduled++ < most ? agenda.schedule() : std::nullopt; },
      .observe =
          [&](const MatchRecord& match) {
            agenda.observe(match);
            ++played_;
            for (const ForfeitNote& note : match.forfeits) {
              Forfeits& sum = forfeits_[{note.entrant, note.death}];
              sum = {sum.count + 1, note};
            }
          },
      .should_stop =
          [&] {
            return interrupt_arrived() || agenda.decided() ||
                   (effort_.time && seconds() >= effort_.time->count());
          }};
  {
    const std::jthread progress([&](const std::stop_token& stop) { show_progress(agenda, stop); });
    play_all(arrangements, writer_);
    writer_.finish();
  }
  abandon_if_interrupted();
  sum_up();
}

void Sitting::show_progress(const Agenda& agenda, const std::stop_token& stop) const {
  const bool live = is_terminal(STDERR_FILENO);
  bool told_of_interrupt = false;
  double next_line = 2;
  while (rest(stop, 200ms)) {
    if (interrupt_arrived() && !std::exchange(told_of_interrupt, true)) {
      say("finishing the matches in play; interrupt again to stop at once");
    }
    if (live) {
      std::vector<std::string> lines = agenda.status();
      lines.insert(lines.begin(), progress_line(agenda, true));
      show_live(std::move(lines));
    } else if (seconds() >= next_line) {
      // Ever fewer, so that a night's log stays short.
      next_line += std::clamp(seconds() / 4, 2.0, 300.0);
      const std::vector<std::string> status = agenda.status();
      say("{}{}", progress_line(agenda, false), status.size() == 1 ? ", " + status.front() : "");
    }
  }
  if (live) {
    show_live({});
  }
}

std::string Sitting::progress_line(const Agenda& agenda, bool with_bar) const {
  const std::int64_t played = played_;
  const double elapsed = seconds();
  const auto total = agenda.matches ? agenda.matches : effort_.matches;
  const double by_count = total && *total > 0 ? double(played) / double(*total) : 0;
  const double by_time = effort_.time ? elapsed / std::max(effort_.time->count(), 1e-9) : 0;
  const double done = std::min(1.0, std::max(by_count, by_time));

  std::string line;
  if (with_bar && (total || effort_.time)) {
    constexpr int width = 16;
    line =
        fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(done * width), '#'), width);
  }
  const auto matches = counted(total.value_or(played), "match", "matches");
  line += total ? fmt::format("{} of {}", trimmed(counted(played, "", " ")), matches) : matches;
  const double rate = double(played) / elapsed;
  line += fmt::format(", {:.{}f} matches/s", rate, rate < 100 ? 1 : 0);
  return done > 0 ? fmt::format("{}, {} left", line, describe_duration(elapsed / done - elapsed))
                  : line;
}

void Sitting::sum_up() {
  say("played {} in {} ({:.1f} matches/s) into {}", counted(played_, "match", "matches"),
      describe_duration(seconds()), double(played_) / seconds(), database_.path().string());
  if (forfeits_.empty()) {
    return;
  }
  say("forfeits, each with the end of the bot's stderr in the last of them:");
  std::vector<Entrant> entrants;
  writer_.transact(
      [&](const Database& held, Inserter& /*inserter*/) { entrants = held.entrants(); });
  for (const auto& [key, sum] : forfeits_) {
    say("  {} x {}", sum.count, describe_forfeit(entrants[key.first].name, sum.last));
  }
}

}  // namespace snakeladder
