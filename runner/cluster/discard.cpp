#include "runner/cluster/discard.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/cluster/missing_matches.hpp"
#include "runner/stored/counted.hpp"
#include "runner/stored/settings.hpp"
#include "storage/inserter.hpp"

namespace snakeladder {
namespace {

using CallsById = std::map<CallId, std::shared_ptr<const Call>>;

// A machine that never played, or whose matches are discarded already, is known all the same.
CallsById calls_of_machine(const Database& database, const std::string& name) {
  const auto is_meant = [&](const std::string& machine) {
    return !machine.empty() && (machine == name || machine.starts_with(name + '/'));
  };
  CallsById calls;
  std::set<std::string> known;
  for (const Call& call : database.calls()) {
    known.insert(call.machine_name());
    if (is_meant(call.machine_name())) {
      calls[call.id] = std::make_shared<Call>(call);
    }
  }
  const ProgressRecord progress = database.progress().value_or(ProgressRecord());
  for (const MachineState& machine : progress.machines) {
    known.insert(machine.name);
  }
  known.erase("");
  if (std::ranges::none_of(known, is_meant)) {
    refuse("{} knows no machine \"{}\"; it knows {}", database.path().string(), name,
           known.empty() ? "none" : joined(known));
  }
  return calls;
}

// The pairings of `run`'s other formats, of a test and of a sweep are fixed in advance. A test's
// verdict and a sweep's figures are worked out afresh from whatever is stored.
void require_no_dependent_play(const Database& database, const CallsById& calls,
                               const std::string& name) {
  const auto refuse_because = [&](const std::string& cause) {
    refuse(
        "the matches of {} cannot be discarded from {}: {}. Nothing is changed; to do without "
        "them, play into a new file with --db",
        name, database.path().string(), cause);
  };
  std::int64_t first_discarded_ms = std::numeric_limits<std::int64_t>::max();
  std::int64_t last_of_ladder_ms = -1;
  const std::vector<StageRecord> stages = database.stages();
  for (std::size_t at = 0; at < stages.size(); ++at) {
    const StageRecord& stage = stages[at];
    std::optional<std::int64_t> first_discarded_round;
    const auto check = [&](const MatchRecord& match) {
      if (calls.contains(match.call)) {
        first_discarded_ms = std::min(first_discarded_ms, match.ended_ms);
        first_discarded_round = first_discarded_round.value_or(match.round);
      }
      if (stage.kind == ladder_kind) {
        last_of_ladder_ms = std::max(last_of_ladder_ms, match.ended_ms);
      }
      if (!first_discarded_round) {
        return;
      }
      if (stage.kind == tune_kind) {
        refuse_because("`tune` chose its later values by their results");
      }
      // A contest's ids rise with its rounds, so its earlier rounds have been read by now.
      if (is_contest(stage) && match.round > *first_discarded_round) {
        refuse_because(fmt::format("round {} of the {} was paired by their results in round {}",
                                   match.round + 1, stage.kind, *first_discarded_round + 1));
      }
    };
    database.for_each_match(Database::Detail::places, check,
                            match_ids_of_stage(stages, at, database.stride()));
  }
  if (last_of_ladder_ms >= first_discarded_ms) {
    refuse_because("the ladder chose its later pairings by their results");
  }
}

// Gives no call if the machine has no stored matches.
CallsById calls_to_discard(const Database& database, const std::string& name) {
  CallsById calls = calls_of_machine(database, name);
  require_no_dependent_play(database, calls, name);
  const auto is_among_calls = [&](const MachineTotals& machine) {
    return std::ranges::any_of(
        calls, [&](const auto& call) { return call.second->machine_name() == machine.name; });
  };
  return std::ranges::any_of(database.machines(), is_among_calls) ? calls : CallsById();
}

struct CopiedMatches {
  std::vector<MatchId> ids;
  std::vector<std::vector<std::int64_t>> ferret_steps;  // by scenario and cell
};

CopiedMatches copy_matches_of(const CallsById& calls, const Database& from, Database& empty) {
  const TournamentSettings settings = TournamentSettings::of(from);
  Editor(empty).copy_catalog_from(from);
  Editor(empty).save_curves({});
  Inserter inserter(empty);
  CopiedMatches copied;
  Progress progress("moving the matches", from.count_matches());
  from.for_each_match(Database::Detail::everything, [&](const MatchRecord& stored) {
    if (const auto call = calls.find(stored.call); call != calls.end()) {
      MatchRecord match = stored;
      match.played_in = call->second;
      if (!is_pruned(stored)) {
        played_out(from, settings, stored, [&](int cell) { match.ferret_trail.push_back(cell); });
      }
      inserter.add(match);
      copied.ids.push_back(match.id);
    }
    progress.advance();
  });
  inserter.write_sums();
  store_counting(empty);
  for (const Scenario& scenario : settings.scenarios) {
    copied.ferret_steps.push_back(empty.ferret_visits(scenario));
  }
  return copied;
}

// The file gets its name only when it is whole, and is open to those who may open the database.
CopiedMatches write_discarded(const CallsById& calls, const Database& database,
                              const fs::path& file) {
  const TemporaryFolder workspace(file.parent_path(), ".snakeladder-discard-");
  const fs::path draft = workspace.path() / "discarded.db";
  CopiedMatches copied;
  {
    Database empty = Database::open_to_write(draft, Database::Journal::rollback);
    empty.connection().transaction([&] { copied = copy_matches_of(calls, database, empty); });
  }
  copy_mode_and_owner(database.path(), draft);
  // The matches are about to be removed from the database, which a power cut must not get ahead of.
  rename_durably(draft, file);
  return copied;
}

// An earlier file is never added to, since it may hold other results under the same ids.
fs::path file_for_discarded(const fs::path& database, const std::string& name) {
  constexpr std::size_t longest_name = 64;
  std::string word = name.substr(0, longest_name);
  std::replace_if(
      word.begin(), word.end(), [](unsigned char byte) { return std::isalnum(byte) == 0; }, '-');
  return free_name_near(fs::canonical(database), "discarded-" + word);
}

// The stored charts and the summary of a test or a sweep were made with the discarded matches.
void forget_conclusions(Database& database) {
  Editor(database).save_curves({});
  if (std::optional<ProgressRecord> progress = database.progress()) {
    progress->summary.clear();
    Editor(database).save_progress(*progress);
  }
}

std::string how_to_play_again(const Database& database) {
  const std::vector<StageRecord> stages = database.stages();
  const std::string kind = stages.empty() ? "" : stages.back().kind;
  return kind == sprt_kind || kind == sweep_kind
             ? fmt::format("the same `{}` command plays them again", kind)
             : describe_missing(database);
}

}  // namespace

void discard_machine(const fs::path& file, const std::string& name) {
  require_tournament(file);
  if (has_runner(file)) {
    throw std::runtime_error(fmt::format(
        "{} is locked: a runner is using it. Stop that first, and then discard", file.string()));
  }
  // Opening to write migrates an older file, which a call that changes nothing must not do.
  if (calls_to_discard(Database::open_to_read(file), name).empty()) {
    say("nothing to discard: {} holds no match of {}", file.string(), name);
    return;
  }
  Database database =
      Database::open_to_write(file, uses_write_ahead_log(file) ? Database::Journal::write_ahead
                                                               : Database::Journal::rollback);
  const fs::path discarded = file_for_discarded(file, name);
  CopiedMatches moved;
  database.connection().transaction([&] {
    // The file was not locked during the first look, so it may have changed.
    const CallsById calls = calls_to_discard(database, name);
    if (calls.empty()) {
      refuse("another command has just taken the matches of {} out of {}", name, file.string());
    }
    moved = write_discarded(calls, database, discarded);
    Editor(database).remove_matches(moved.ids, moved.ferret_steps);
    store_counting(database);
    forget_conclusions(database);
  });
  const std::string shown = fs::proximate(discarded).string();
  say("moved {} of {} into {}; {}", counted(std::ssize(moved.ids), "match", "matches"), name, shown,
      how_to_play_again(database));
  say("to take them back: snakeladder merge --force {} {}", shell_quoted(file.string()),
      shell_quoted(shown));
}

}  // namespace snakeladder
