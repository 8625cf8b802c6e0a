#include "runner/cluster/merge.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <deque>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/cluster/compatibility.hpp"
#include "runner/cluster/merged_rulings.hpp"
#include "runner/stored/counted.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/run.hpp"
#include "storage/additions.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// Ids are taken a window at a time from all sources, so rows go in in order and memory is bounded.
constexpr std::int64_t seats_per_window = 65536;

class Merger {
 public:
  // The result must have the leader's catalog. `first_is_output`: the first source is the output.
  Merger(const std::deque<MergeSource>& sources, const MergeSource& leader, Database& result,
         bool first_is_output)
      : sources_(sources),
        settings_(leader.settings),
        result_(result),
        first_is_output_(first_is_output),
        inserter_(result),
        forfeit_rates_(leader.stages) {
    for (const MergeSource& source : sources) {
      Entrants& ids = entrant_ids_.emplace_back();
      for (const Entrant& entrant : source.registry.entrants) {
        const std::size_t at = index(entrant.id);
        const bool same = at < leader.registry.entrants.size() &&
                          leader.registry.entrants[at].name == entrant.name &&
                          leader.registry.entrants[at].version == entrant.version;
        ids.push_back(same ? entrant.id : Editor(result).enter(entrant));
      }
      calls_.push_back(source.database.calls());
    }
    entrants_ = result.entrants();
  }

  MergeFindings merge() {
    std::int64_t matches = 0;
    for (const MergeSource& source : sources_) {
      matches += source.database.count_matches();
    }
    Progress progress("merging", matches);
    std::vector<MatchId> next(sources_.size());
    for (MatchId first{}; number(first) < id_limit; first = std::ranges::min(next)) {
      const MatchId end = first + seats_per_window / settings_.players;
      std::vector<Candidate> window;
      for (std::size_t at = 0; at < sources_.size(); ++at) {
        if (next[at] < end) {
          read(at, {first, end}, window);
          const auto later = sources_[at].database.match_ids({end}, 1);
          next[at] = later.empty() ? MatchId{id_limit} : later.front();
        }
      }
      write(window);
      progress.advance(std::ssize(window));
    }
    // A later point of the rating history replaces an earlier one, and the output's are to stay.
    for (std::size_t at = sources_.size(); at-- > 0;) {
      add_sums(at);
    }
    inserter_.write_ferret_visits();
    for (const ForfeitRates::Outlier& outlier : forfeit_rates_.outliers()) {
      findings_.unlike_forfeits.emplace_back(file_of(outlier.source), outlier, entrants_);
    }
    return findings_;
  }

  std::int64_t duplicates() const { return duplicates_; }

 private:
  struct Candidate {
    std::size_t source;
    MatchRecord match;
  };

  const fs::path& file_of(std::size_t source) const { return sources_[source].database.path(); }
  bool is_output(std::size_t source) const { return first_is_output_ && source == 0; }

  void read(std::size_t source, MatchRange range, std::vector<Candidate>& window) const {
    const auto take = [&](const MatchRecord& stored) {
      MatchRecord& match = window.emplace_back(Candidate{source, stored}).match;
      for (SeatRecord& seat : match.seats) {
        seat.entrant = entrant_ids_[source][index(seat.entrant)];
      }
      if (sources_[source].settings.rank_by != settings_.rank_by) {
        set_places(match, settings_.rank_by);
      }
    };
    sources_[source].database.for_each_match(Database::Detail::everything, take, range);
  }

  // Of a match that was played twice, the output's is kept. Otherwise it is the same one in
  // whatever order the sources come.
  void write(std::vector<Candidate>& window) {
    std::ranges::sort(window, {}, [&](const Candidate& one) {
      const MatchRecord& match = one.match;
      return std::tuple(match.id, !is_output(one.source), std::string_view(match.replay),
                        match.ended_ms, match.seats[0].cpu_us);
    });
    std::size_t kept = 0;
    for (std::size_t at = 0; at < window.size(); ++at) {
      auto& [source, match] = window[at];
      if (at == 0 || window[kept].match.id != match.id) {
        kept = at;
        match.call = call_in_result(source, match.call);
        inserter_.add(match);
        forfeit_rates_.add(source, match);
        continue;
      }
      drop(window[at], window[kept]);
      // A copy of the same play is no further evidence, and a match that the output holds is not
      // being taken. Which duplicates count must not depend on how they ended.
      const bool is_same_play = window[at - 1].match.ended_ms == match.ended_ms;
      if (!is_output(window[kept].source) && !is_same_play) {
        forfeit_rates_.add(source, match);
      }
    }
  }

  void drop(const Candidate& duplicate, const Candidate& kept) {
    const MatchRecord& match = duplicate.match;
    if (kept.match.seed != match.seed ||
        !std::ranges::equal(kept.match.seats, match.seats, {}, &SeatRecord::entrant,
                            &SeatRecord::entrant)) {
      refuse("the id {} stands for different matches in the inputs, as it does in two ladders",
             number(match.id));
    }
    ++duplicates_;
    if (Disagreements::differ(kept.match, match)) {
      findings_.disagreements.add({file_of(kept.source), kept.match},
                                  {file_of(duplicate.source), match}, entrants_);
    }
    try {
      settings_.play_out(match,
                         [&](int cell) { inserter_.add_ferret_visits(match.scenario, cell, -1); });
    } catch (const std::invalid_argument&) {
      sources_[duplicate.source].database.refuse_damaged(fmt::format("match {}", number(match.id)));
    }
  }

  CallId call_in_result(std::size_t source, CallId id) {
    const auto [known, is_new] = call_ids_.try_emplace({source, id});
    if (is_new) {
      const auto call = std::ranges::find(calls_[source], id, &Call::id);
      if (call == calls_[source].end()) {
        sources_[source].database.refuse_damaged("the table calls");
      }
      known->second = Editor(result_).add_call(*call);
    }
    return known->second;
  }

  void add_sums(std::size_t source) {
    const Database& database = sources_[source].database;
    // A file without matches may have scenarios that the result lacks.
    if (!database.last_match_id()) {
      return;
    }
    for (const Scenario& scenario : database.scenarios()) {
      const auto visits = database.ferret_visits(scenario);
      for (int cell = 0; cell < std::ssize(visits); ++cell) {
        inserter_.add_ferret_visits(scenario.id, cell, visits[cell]);
      }
    }
    for (RatingPoint& point : database.rating_history()) {
      point.entrant = entrant_ids_[source][index(point.entrant)];
      inserter_.add(point);
    }
  }

  const std::deque<MergeSource>& sources_;
  TournamentSettings settings_;
  Database& result_;
  bool first_is_output_;
  Inserter inserter_;
  ForfeitRates forfeit_rates_;
  MergeFindings findings_;
  std::vector<Entrant> entrants_;      // of the result
  std::vector<Entrants> entrant_ids_;  // in the result, by source
  std::vector<std::vector<Call>> calls_;
  std::map<std::pair<std::size_t, CallId>, CallId> call_ids_;
  std::int64_t duplicates_ = 0;
};

std::string describe_missing(const Database& database) {
  if (const std::unique_ptr<Contest> contest = current_contest(database)) {
    const std::int64_t missing = count_missing(contest->setup(), database);
    return missing <= 0
               ? fmt::format("the {} is complete", contest->setup().format->name)
               : fmt::format("{} of the {} still missing; `run` plays them",
                             counted(missing, "match", "matches"), contest->setup().format->name);
  }
  const std::optional<Plan> plan = stored_plan(database);
  if (!plan) {
    return "it has no plan that could be missing anything";
  }
  const std::int64_t missing = count_missing(*plan, {}, {&database});
  if (missing == 0) {
    return "the plan is complete";
  }
  constexpr std::int64_t most_looked_at = 100'000;
  constexpr std::size_t most_named = 12;
  const std::int64_t shards = parse_integer(database.settings()["shards"]).value_or(1);
  std::set<std::int64_t> short_shards;
  std::optional<std::int64_t> first_round;
  StoredIds stored({&database});
  Plan::Cursor cursor;
  for (std::int64_t seen = 0; seen < std::min(missing, most_looked_at);) {
    const auto table = plan->next(cursor, {});
    if (!table) {
      break;
    }
    for (int rotation = 0; rotation < std::ssize(table->seats); ++rotation) {
      if (!stored.has(first_match_of(table->id, plan->numbering().stride) + rotation)) {
        ++seen;
        first_round = first_round.value_or(table->round);
        short_shards.insert(table->number % std::max<std::int64_t>(shards, 1));
      }
    }
  }
  std::vector<std::string> names;
  for (const std::int64_t shard : short_shards) {
    if (names.size() < most_named) {
      names.push_back(fmt::format("{}/{}", shard, shards));
    }
  }
  const bool more = short_shards.size() > most_named || missing > most_looked_at;
  return fmt::format(
      "{} of the plan's {} still missing, from round {} on{}; `run` or `submit` plays them",
      counted(missing, "match", "matches"), plan->wanted_matches({}), first_round.value_or(0),
      shards > 1 ? fmt::format(", in shard {}{}", joined(names), more ? " and perhaps others" : "")
                 : "");
}

// Shards may have been brought from where their config is to where it is not.
fs::path config_of_result(const fs::path& target, const MergeSource& source) {
  const fs::path stored = config_file_of(source.database);
  const fs::path beside = target.parent_path() / stored.filename();
  std::error_code none;
  return !fs::is_regular_file(stored, none) && fs::is_regular_file(beside, none) ? beside : stored;
}

// The right to write the output. If there was no such file, an empty one carries the lock, and is
// removed again unless the result has taken its place.
class OutputLock {
 public:
  OutputLock(const fs::path& output, fs::perms mode)
      : was_missing_(!fs::exists(output)),
        lock_(output, mode, RunnerLock::Holder::merge),
        file_(FileIdentity::of(fs::canonical(output)).value()) {}
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock() {
    std::error_code ignored;
    if (was_missing_ && !file_.is_gone() && fs::file_size(file_.path, ignored) == 0) {
      fs::remove(file_.path, ignored);
    }
  }

  // The output's path, with any links resolved.
  const fs::path& target() const { return file_.path; }

 private:
  bool was_missing_;
  RunnerLock lock_;
  FileIdentity file_;
};

// A new file's first commit may have been cut short, and undoing it leaves the file empty.
bool holds_tournament(const fs::path& file) {
  if (kind_of_file(file) == FileKind::tournament && fs::exists(file.string() + "-journal")) {
    Database::recover(file);
  }
  return kind_of_file(file) != FileKind::missing_or_empty;
}

[[noreturn]] void refuse_open_output(const fs::path& output) {
  throw std::runtime_error(
      fmt::format("{} is open in another program; close it and merge again", output.string()));
}

}  // namespace

MergeFindings merge_databases(const fs::path& output, std::span<const fs::path> inputs,
                              Lineage lineage, const MergeReview& review) {
  if (!fs::is_directory(fs::absolute(output).parent_path())) {
    refuse("{}: its folder does not exist", output.string());
  }
  if (kind_of_file(output) != FileKind::missing_or_empty) {
    require_tournament(output);
  }
  // The inputs hold the seed, so a new file is open to no more users than they are.
  fs::perms mode = fs::perms::all;
  for (const fs::path& input : inputs) {
    require_tournament(input);
    mode &= mode_for_readers_of(input);
  }
  const OutputLock lock(output, mode);
  const fs::path& target = lock.target();
  // Only under the lock is it sure that no other command is about to make the output.
  const bool output_exists = holds_tournament(target);
  std::vector<fs::path> files;
  if (output_exists) {
    files.push_back(output);
    say("{} exists, so the rest is added to it", output.string());
  }
  for (const fs::path& input : inputs) {
    if (std::ranges::none_of(files,
                             [&](const fs::path& file) { return fs::equivalent(file, input); })) {
      files.push_back(input);
    }
  }
  std::deque<MergeSource> sources(files.begin(), files.end());
  const MergeSource& leader =
      lineage == Lineage::output_leads
          ? sources.front()
          : *std::ranges::max_element(sources, {}, [](const MergeSource& source) {
              return std::pair(source.plan_length(), source.former_names());
            });
  agree_on_names(sources, leader);
  for (const MergeSource& source : sources) {
    require_compatible(source, leader, lineage);
    // Damage is best told of in the file that has it.
    stored_plan(source.database);
    counting_of(source.database, source.registry.entrants);
  }

  const TemporaryFolder workspace(target.parent_path(), ".snakeladder-merge-");
  const fs::path draft = workspace.path() / "merged.db";
  std::string summary;
  MergeFindings findings;
  {
    Database result = Database::open_to_write(draft, Database::Journal::rollback, mode);
    std::int64_t duplicates = 0;
    result.connection().transaction([&] {
      Editor(result).copy_catalog_from(leader.database);
      save_agreed_names(leader, result);
      Merger merger(sources, leader, result, output_exists);
      findings = merger.merge();
      duplicates = merger.duplicates();
      if (review) {
        review(findings);
      }
      save_disqualifications(sources, result);
      store_counting(result);
      const fs::path config = config_of_result(target, output_exists ? sources.front() : leader);
      Editor(result).save_settings(
          {{"config_folder", config.parent_path().lexically_relative(target.parent_path())},
           {"config_name", config.filename()}});
      if (output_exists) {
        copy_additions(sources.front().database, result);
      }
    });
    summary = fmt::format(
        "{} holds {}{}; {}", output.string(), counted(result.count_matches(), "match", "matches"),
        duplicates > 0 ? fmt::format(" ({} dropped)", counted(duplicates, "duplicate")) : "",
        describe_missing(result));
  }
  // An edit that another program saved meanwhile is not in the result.
  if (output_exists && sources.front().database.catch_up()) {
    refuse_open_output(output);
  }
  sources.clear();
  // SQLite would apply the old file's log to the new one.
  for (const char* ending : companion_endings) {
    if (const fs::path companion = target.string() + ending; !output_exists) {
      fs::remove(companion);
    } else if (fs::exists(companion)) {
      refuse_open_output(output);
    }
  }
  copy_mode_and_owner(target, draft);
  if (!output_exists) {
    fs::permissions(draft, fs::status(draft).permissions() & mode);
  }
  fs::rename(draft, target);
  // Slurm's merge goes on to remove the shards, which a power cut must not get ahead of.
  fsync(Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).get());
  say_text(summary);
  return findings;
}

}  // namespace snakeladder
