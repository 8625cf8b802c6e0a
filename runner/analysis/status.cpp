#include "runner/analysis/status.hpp"

#include <algorithm>
#include <map>

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/schedule/stages.hpp"

namespace snakeladder {
namespace {

// A runner that is still building its bots has said nothing yet, and the record is an earlier
// one's.
const ProgressRecord* current_progress(const PlayStatus& status) {
  constexpr std::int64_t longest_silence_ms = 60'000;
  return status.is_playing && status.progress && !status.progress->is_over() &&
                 milliseconds_since_1970() - status.progress->updated_ms < longest_silence_ms
             ? &*status.progress
             : nullptr;
}

double seconds_left_of(const ProgressRecord& progress) {
  return std::max(
      0.0, progress.seconds_left - double(milliseconds_since_1970() - progress.updated_ms) / 1000);
}

// The column `state` has the keyword, and the column `headline` the sentence.
struct StateOfPlay {
  std::string keyword;
  std::string headline;
};

StateOfPlay state_after(const ProgressRecord& last) {
  const auto state = [&](const char* keyword, std::string_view how) {
    return StateOfPlay{keyword, fmt::format("not being played; `{}` {}", last.command, how)};
  };
  const bool is_ladder = last.command == ladder_kind;
  switch (last.ending) {
    case CallEnd::finished: return state("finished", "has finished");
    case CallEnd::at_limit:
      return state("stopped", is_ladder ? "stopped at its limit, with its goal unmet"
                                        : "stopped at its limit, with more to play");
    case CallEnd::interrupted: return state("interrupted", "was interrupted");
    case CallEnd::not_kept: return state("ended", "has ended, but this file does not store how");
    case CallEnd::none:
    case CallEnd::failed: break;
  }
  return state("failed", "was killed, or failed");
}

StateOfPlay state_of(const PlayStatus& status) {
  if (!status.is_playing) {
    return status.progress ? state_after(*status.progress)
                           : StateOfPlay{"idle", "not being played"};
  }
  const ProgressRecord* now = current_progress(status);
  if (now == nullptr) {
    return {"starting",
            "being played, but the runner tells of no progress: it may be building its bots"};
  }
  if (now->is_resting) {
    return {"resting", "being played by `ladder`, which has met its goal, and waits for a change"};
  }
  return {"playing", fmt::format("being played by `{}`, at {:.{}f} matches/s", now->command,
                                 now->rate, now->rate < 100 ? 1 : 0)};
}

// A runner that is killed leaves its machines in the states that they last had.
std::vector<MachineState> present_states(const Database& database) {
  ProgressRecord progress = database.progress().value_or(ProgressRecord());
  keep_open(database.path());
  const bool was_cut_short = !progress.is_over() && !has_runner(database.path());
  for (MachineState& machine : progress.machines) {
    if (machine.is_at_work() && was_cut_short) {
      machine.state = MachineState::lost;
      machine.detail = "the runner was killed, or failed";
    } else if (machine.is_at_work() && progress.is_over()) {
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
  const StateOfPlay state = state_of(*this);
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
           {"build_failed"},
           {"state"},
           {"headline"}},
          {{is_playing, progress ? Value(progress->command) : Value(), matches, bytes,
            now != nullptr ? Value(now->rate) : Value(), has_end ? Value(now->done) : Value(),
            has_end ? Value(seconds_left_of(*now)) : Value(),
            progress && !progress->summary.empty() ? Value(progress->summary) : Value(),
            JsonObject{json_array(benched, json_string)},
            progress ? Value(describe_utc_time(progress->updated_ms / 1000)) : Value(),
            now != nullptr && now->is_resting, JsonObject{json_array(failures, name_in_json)},
            state.keyword, state.headline}}};
}

std::string PlayStatus::in_words() const {
  std::string text = state_of(*this).headline;
  const ProgressRecord* now = current_progress(*this);
  if (now != nullptr && !now->is_resting) {
    text += now->done > 0 ? fmt::format("\n{:.0f}% done, about {} left", 100 * now->done,
                                        describe_duration(seconds_left_of(*now)))
                          : "\nno end is in sight";
  } else if (!is_playing && progress) {
    text += fmt::format("\n`{}` last played at {}", progress->command,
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
