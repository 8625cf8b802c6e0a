#include "runner/match/lost_files.hpp"

#include <fmt/format.h>

namespace snakeladder {
namespace {

[[noreturn]] void blame_host_for(const Contestant& bot, const std::string& lost) {
  throw std::system_error(
      ENOENT, std::generic_category(),
      fmt::format("{} cannot play without {}, which has gone or changed", bot.name, lost));
}

bool has_ended_by_itself(const Forfeit& forfeit) {
  return forfeit.death() == Death::exit || forfeit.death() == Death::crash;
}

// Only an exit's or a crash's figure is the same each time. The others are measurements.
std::size_t symptom_of(const Failure& failure) {
  const Forfeit& forfeit = failure.forfeit;
  return std::hash<std::string>()(fmt::format("{} {} {} {}", fmt::underlying(forfeit.reason),
                                              has_ended_by_itself(forfeit) ? forfeit.figure : 0,
                                              failure.tick, failure.last_errors));
}

// A changed runtime may lack something that a bot needs only now and then, so any later exit or
// crash stops the run. This must not throw std::system_error, which has a match played again: the
// bot's own failures would then be played again for the rest of the run.
void require_unchanged(const RuntimeFiles& runtime, const Contestant& bot, const Failure& failure) {
  constexpr int loader_failed = 127;
  const Forfeit& forfeit = failure.forfeit;
  std::optional<fs::path> changed = runtime.changed_since(runtime.noted_at(), symptom_of(failure));
  if (!changed && forfeit.reason == ForfeitReason::exited && forfeit.figure == loader_failed &&
      shared_libraries_changed_since(runtime.noted_at())) {
    changed = "a shared library of the system";
  }
  if (changed) {
    throw std::runtime_error(
        fmt::format("{0} failed after {1} had changed or gone, so that match does not count. Once "
                    "`snakeladder check {0}` passes, the same command goes on",
                    bot.name, changed->string()));
  }
}

void require_working_runtime(const Contestant& bot, const BotProcess& process,
                             const std::optional<Failure>& failure) {
  const RuntimeFiles& runtime = *bot.program.runtime;
  if (!failure) {
    return runtime.note_that_it_worked(process.started_at);
  }
  if (has_ended_by_itself(failure->forfeit)) {
    return require_unchanged(runtime, bot, *failure);
  }
  // A forfeit on time, memory or output is the bot's own again, once it has played a whole match on
  // the changed runtime.
  const RuntimeFiles::Time since = std::min(process.started_at, runtime.last_worked_at());
  if (const auto changed = runtime.changed_since(since, symptom_of(*failure))) {
    blame_host_for(bot, *changed);
  }
}

}  // namespace

std::uint64_t require_roots(const Contestant& bot) {
  const NeededFiles::Roots roots = bot.needed ? bot.needed->look_at_roots() : NeededFiles::Roots();
  if (roots.missing) {
    blame_host_for(bot, *roots.missing);
  }
  return roots.identity + (bot.has_read_files() ? bot.needed->require_read_files() : 0);
}

void require_files_after_match(const Contestant& bot, const BotProcess& process,
                               const std::optional<Failure>& failure) {
  // A file that was changed and put back may still have shaped the match. A `read` file can do so
  // in any match, and another file only by being out of reach, which ends in a forfeit.
  const bool was_replaced = require_roots(bot) != process.roots_identity;
  if (was_replaced && bot.has_read_files()) {
    blame_host_for(bot, "one of its files");
  }
  if (bot.program.runtime) {
    require_working_runtime(bot, process, failure);
  }
  if (!failure) {
    return;
  }
  if (was_replaced) {
    blame_host_for(bot, "one of its files");
  }
  if (const auto lost = bot.needed ? bot.needed->damaged_file() : std::nullopt) {
    blame_host_for(bot, *lost);
  }
}

}  // namespace snakeladder
