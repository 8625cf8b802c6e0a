#include "runner/analysis/status.hpp"

#include <algorithm>
#include <map>

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

// A runner that is still building its bots has said nothing yet, and the record is an earlier
// one's.
const ProgressRecord* current_progress(const PlayStatus& status) {
  constexpr std::int64_t longest_silence_ms = 60'000;
  return status.is_playing && status.progress && !status.progress->is_over &&
                 milliseconds_since_1970() - status.progress->updated_ms < longest_silence_ms
             ? &*status.progress
             : nullptr;
}

double seconds_left_of(const ProgressRecord& progress) {
  return std::max(
      0.0, progress.seconds_left - double(milliseconds_since_1970() - progress.updated_ms) / 1000);
}

// A runner that is killed leaves its machines in the states that they last had.
std::vector<MachineState> present_states(const Database& database) {
  ProgressRecord progress = database.progress().value_or(ProgressRecord());
  keep_open(database.path());
  const bool was_cut_short = !progress.is_over && !has_runner(database.path());
  for (MachineState& machine : progress.machines) {
    const bool was_at_work =
        machine.state == MachineState::starting || machine.state == MachineState::playing;
    if (was_at_work && was_cut_short) {
      machine.state = MachineState::lost;
      machine.detail = "the runner was killed, or failed";
    } else if (was_at_work && progress.is_over) {
      machine.state = MachineState::finished;
    }
  }
  return progress.machines;
}

// A machine that was never reached has not said what it is, though its earlier matches may.
Row machine_row(MachineTotals machine, const MachineState& now) {
  machine.host = now.host.empty() ? machine.host : now.host;
  if (now.cores > 0) {
    machine.cores = now.cores;
    machine.slowdown = now.slowdown;
  }
  const bool is_known = machine.cores > 0 || machine.matches > 0;
  return {text_or_missing(machine.name),
          text_or_missing(machine.host),
          machine.cores > 0 ? Value(std::int64_t{machine.cores}) : Value(),
          is_known ? Value(machine.slowdown) : Value(),
          machine.matches,
          machine.forfeits,
          text_or_missing(now.state),
          text_or_missing(now.detail)};
}

}  // namespace

Table machine_table(const Database& database) {
  std::map<std::string, MachineTotals> not_yet_shown;
  for (const MachineTotals& machine : database.machines()) {
    not_yet_shown[machine.name] = machine;
  }
  Table table{{{"machine"},
               {"host"},
               {"cores"},
               {"slowdown", 2},
               {"matches"},
               {"forfeits"},
               {"state"},
               {"detail"}}};
  for (const MachineState& now : present_states(database)) {
    MachineTotals totals = not_yet_shown[now.name];
    totals.name = now.name;
    not_yet_shown.erase(now.name);
    table.rows.push_back(machine_row(totals, now));
  }
  for (const auto& [name, totals] : not_yet_shown) {
    table.rows.push_back(machine_row(totals, {}));
  }
  return table;
}

PlayStatus PlayStatus::of(const Database& database, bool is_playing) {
  PlayStatus status{is_playing, database.count_matches(), 0, database.progress()};
  for (const char* ending : {"", "-wal"}) {
    std::error_code none;
    const std::uintmax_t size =
        fs::file_size(fs::canonical(database.path(), none).concat(ending), none);
    status.bytes += none ? 0 : static_cast<std::int64_t>(size);
  }
  const Registry registry = database.registry();
  for (const Entrant& entrant : registry.entrants) {
    if (!entrant.listed || !entrant.disqualified.empty()) {
      continue;
    }
    if (entrant.is_benched) {
      status.benched.push_back(entrant.name);
    }
    if (const std::string& cause = registry.bots[index(entrant.bot)].failure.cause;
        !cause.empty()) {
      status.failures.emplace_back(entrant, cause);
    }
  }
  constexpr std::ptrdiff_t most_news = 10;
  const std::vector<News> news = news_since(database, 0);
  status.latest_news.assign(news.end() - std::min(most_news, std::ssize(news)), news.end());
  return status;
}

Table PlayStatus::table() const {
  const ProgressRecord* now = current_progress(*this);
  const bool has_end = now != nullptr && now->done > 0;
  const auto name_in_json = [](const auto& failure) { return json_string(failure.first.name); };
  return {{{"playing"},
           {"command"},
           {"matches"},
           {"bytes"},
           {"rate"},
           {"done"},
           {"seconds_left"},
           {"goal"},
           {"benched"},
           {"last_played"},
           {"resting"},
           {"build_failed"}},
          {{is_playing, progress ? Value(progress->command) : Value(), matches, bytes,
            now != nullptr ? Value(now->rate) : Value(), has_end ? Value(now->done) : Value(),
            has_end ? Value(seconds_left_of(*now)) : Value(),
            progress && !progress->summary.empty() ? Value(progress->summary) : Value(),
            JsonObject{json_array(benched, json_string)},
            progress ? Value(describe_utc_time(progress->updated_ms / 1000)) : Value(),
            now != nullptr && now->is_resting, JsonObject{json_array(failures, name_in_json)}}}};
}

std::string PlayStatus::in_words() const {
  std::string text = is_playing ? "being played" : "not being played";
  const ProgressRecord* now = current_progress(*this);
  if (now != nullptr && now->is_resting) {
    text += " by `ladder`, which has met its goal, and waits for a change";
  } else if (now != nullptr) {
    text += fmt::format(" by `{}`, at {:.{}f} matches/s\n", now->command, now->rate,
                        now->rate < 100 ? 1 : 0);
    text += now->done > 0 ? fmt::format("{:.0f}% done, about {} left", 100 * now->done,
                                        describe_duration(seconds_left_of(*now)))
                          : "no end is in sight";
  } else if (is_playing) {
    text += ", but the runner tells of no progress: it may be building its bots";
  } else if (progress) {
    text += fmt::format("; `{}` last played at {}", progress->command,
                        describe_time(progress->updated_ms / 1000));
  }
  if (now != nullptr || !benched.empty()) {
    text += "\nbenched: " + (benched.empty() ? "none" : joined(benched));
  }
  for (const auto& [entrant, cause] : failures) {
    text += '\n' + describe_failure(entrant, cause);
  }
  if (progress && !progress->summary.empty()) {
    text += '\n' + progress->summary;
  }
  text += fmt::format("\n{}, {:.1f} MiB\n", counted(matches, "match", "matches"),
                      double(bytes) / (1 << 20));
  text += latest_news.empty() ? "" : "\nthe latest events:\n";
  for (const News& news : latest_news) {
    text += news.in_words() + '\n';
  }
  return printable_lines(text);
}

}  // namespace snakeladder
