#include "runner/cluster/merge.hpp"

#include <deque>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/cluster/compatibility.hpp"
#include "runner/cluster/merged_rulings.hpp"
#include "runner/tournament/run.hpp"

namespace snakeladder {
namespace {

// Ids are taken a window at a time from all sources, so rows go in in order and memory is bounded.
constexpr std::int64_t seats_per_window = 65536;

class Merger {
 public:
  // The result must have the leader's catalog. `first_is_output`: the first source is the output.
  Merger(const std::deque<MergeSource>& sources, const MergeSource& leader, const Database& result,
         bool first_is_output)
      : sources_(sources),
        settings_(leader.settings),
        result_(result),
        first_is_output_(first_is_output),
        inserter_(result) {
    for (const MergeSource& source : sources) {
      Entrants& ids = entrant_ids_.emplace_back();
      for (const Entrant& entrant : source.entrants) {
        const std::size_t at = index(entrant.id);
        const bool same = at < leader.entrants.size() && leader.entrants[at].name == entrant.name &&
                          leader.entrants[at].version == entrant.version;
        ids.push_back(same ? entrant.id : result.enter(entrant));
      }
      calls_.push_back(source.database.calls());
    }
  }

  // Returns how many matches were there more than once.
  std::int64_t merge() {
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
    return duplicates_;
  }

 private:
  struct Candidate {
    std::size_t source;
    MatchRecord match;
  };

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
      return std::tuple(match.id, !first_is_output_ || one.source != 0,
                        std::string_view(match.replay), match.ended_ms, match.seats[0].cpu_us);
    });
    const MatchRecord* kept = nullptr;
    for (auto& [source, match] : window) {
      if (kept == nullptr || kept->id != match.id) {
        match.call = call_in_result(source, match.call);
        inserter_.add(*(kept = &match));
        continue;
      }
      if (kept->seed != match.seed ||
          !std::ranges::equal(kept->seats, match.seats, {}, &SeatRecord::entrant,
                              &SeatRecord::entrant)) {
        refuse("the id {} stands for different matches in the inputs, as it does in two ladders",
               number(match.id));
      }
      ++duplicates_;
      const ScenarioId scenario = match.scenario;
      try {
        settings_.play_out(match,
                           [&](int cell) { inserter_.add_ferret_visits(scenario, cell, -1); });
      } catch (const std::invalid_argument&) {
        sources_[source].database.refuse_damaged(fmt::format("match {}", number(match.id)));
      }
    }
  }

  CallId call_in_result(std::size_t source, CallId id) {
    const auto [known, is_new] = call_ids_.try_emplace({source, id});
    if (is_new) {
      const auto call = std::ranges::find(calls_[source], id, &Call::id);
      if (call == calls_[source].end()) {
        sources_[source].database.refuse_damaged("the table calls");
      }
      known->second = result_.add_call(*call);
    }
    return known->second;
  }

  void add_sums(std::size_t source) {
    const Database& database = sources_[source].database;
    for (const Scenario& scenario :
         database.last_match_id() ? database.scenarios() : std::vector<Scenario>()) {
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
  const Database& result_;
  bool first_is_output_;
  Inserter inserter_;
  std::vector<Entrants> entrant_ids_;  // in the result, by source
  std::vector<std::vector<Call>> calls_;
  std::map<std::pair<std::size_t, CallId>, CallId> call_ids_;
  std::int64_t duplicates_ = 0;
};

std::string describe_missing(const Database& database) {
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

}  // namespace

void merge_databases(const fs::path& output, std::span<const fs::path> inputs, Lineage lineage) {
  const fs::path target = fs::weakly_canonical(fs::absolute(output));
  if (!fs::is_directory(target.parent_path())) {
    refuse("{}: its folder does not exist", output.string());
  }
  std::vector<fs::path> files;
  const bool output_exists = kind_of_file(output) != FileKind::missing_or_empty;
  if (output_exists) {
    require_tournament(files.emplace_back(output));
    say("{} exists, so the rest is added to it", output.string());
  }
  for (const fs::path& input : inputs) {
    require_tournament(input);
    if (std::ranges::none_of(files,
                             [&](const fs::path& file) { return fs::equivalent(file, input); })) {
      files.push_back(input);
    }
  }
  const RunnerLock lock = output_exists ? RunnerLock(output) : RunnerLock();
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
  }

  const TemporaryFolder workspace(target.parent_path(), ".snakeladder-merge-");
  const fs::path draft = workspace.path() / "merged.db";
  std::string summary;
  {
    // The inputs hold the seed, so a new file is open to no more users than they are.
    fs::perms mode = fs::perms::all;
    for (const fs::path& file : files) {
      mode &= mode_for_readers_of(file);
    }
    const Database result = Database::open_to_write(draft, Database::Journal::rollback, mode);
    std::int64_t duplicates = 0;
    result.connection().transaction([&] {
      result.copy_catalog_from(leader.database);
      save_agreed_names(sources, leader, result);
      duplicates = Merger(sources, leader, result, output_exists).merge();
      save_disqualifications(sources, result);
      const fs::path config = config_of_result(target, output_exists ? sources.front() : leader);
      result.save_settings(
          {{"config_folder", config.parent_path().lexically_relative(target.parent_path())},
           {"config_name", config.filename()}});
      if (output_exists) {
        result.copy_additions_from(sources.front().database);
      }
    });
    summary = fmt::format(
        "{} holds {}{}; {}", output.string(), counted(result.count_matches(), "match", "matches"),
        duplicates > 0 ? fmt::format(" ({} dropped)", counted(duplicates, "duplicate")) : "",
        describe_missing(result));
  }
  sources.clear();
  // SQLite would apply the old file's log to the new one.
  for (const char* ending : companion_endings) {
    if (const fs::path companion = target.string() + ending; !output_exists) {
      fs::remove(companion);
    } else if (fs::exists(companion)) {
      throw std::runtime_error(
          fmt::format("{} is open in another program; close it and merge again", output.string()));
    }
  }
  copy_mode_and_owner(target, draft);
  fs::rename(draft, target);
  say_text(summary);
}

}  // namespace snakeladder
