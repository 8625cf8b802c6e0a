#include "runner/cluster/merge.hpp"

#include <deque>
#include <set>

#include "runner/cluster/compatibility.hpp"
#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"
#include "runner/tournament/tournament.hpp"

namespace snakeladder {
namespace {

// Ids are taken a window at a time from all sources, so rows go in in order and memory is bounded.
constexpr std::int64_t seats_per_window = 65536;

class Merger {
 public:
  Merger(const std::deque<MergeSource>& sources, const MergeSource& leader, const Database& result)
      : sources_(sources),
        terms_(leader.terms),
        inserter_(result, terms_.match.rules.width, terms_.match.rules.height) {
    result.copy_catalog_from(leader.database);
    for (const MergeSource& source : sources) {
      std::vector<std::int64_t>& ids = entrant_ids_.emplace_back();
      for (const Entrant& entrant : source.entrants) {
        const bool same = entrant.id < std::ssize(leader.entrants) &&
                          leader.entrants[entrant.id].name == entrant.name &&
                          leader.entrants[entrant.id].version == entrant.version;
        ids.push_back(same ? entrant.id : result.enter(entrant.name, entrant.version));
      }
    }
  }

  // Returns how many matches were there more than once.
  std::int64_t merge() {
    std::vector<std::int64_t> next(sources_.size());
    for (std::int64_t first = 0; first < id_limit; first = std::ranges::min(next)) {
      const std::int64_t end = first + seats_per_window / terms_.players;
      std::vector<MatchRecord> window;
      for (std::size_t at = 0; at < sources_.size(); ++at) {
        if (next[at] < end) {
          read(at, first, end, window);
          const auto later = sources_[at].database.match_ids_from(end, 1);
          next[at] = later.empty() ? id_limit : later.front();
        }
      }
      write(window);
    }
    for (std::size_t at = 0; at < sources_.size(); ++at) {
      add_sums(at);
    }
    inserter_.write_ferret_visits();
    return duplicates_;
  }

 private:
  void read(std::size_t source, std::int64_t first, std::int64_t end,
            std::vector<MatchRecord>& window) const {
    sources_[source].database.for_each_match(
        Database::Detail::replays,
        [&](const MatchRecord& match) {
          for (SeatRecord& seat : window.emplace_back(match).seats) {
            seat.entrant = entrant_ids_[source][seat.entrant];
          }
          if (sources_[source].terms.rank_by != terms_.rank_by) {
            set_places(window.back(), terms_.rank_by);
          }
        },
        first, end);
  }

  // Of a match that was played twice, the same one is kept in whatever order the sources come.
  void write(std::vector<MatchRecord>& window) {
    std::ranges::sort(window, [](const MatchRecord& left, const MatchRecord& right) {
      return std::tie(left.id, left.replay, left.seats) <
             std::tie(right.id, right.replay, right.seats);
    });
    const MatchRecord* kept = nullptr;
    for (const MatchRecord& match : window) {
      if (kept == nullptr || kept->id != match.id) {
        inserter_.add(*(kept = &match));
        continue;
      }
      if (kept->seed != match.seed ||
          !std::ranges::equal(kept->seats, match.seats, {}, &SeatRecord::entrant,
                              &SeatRecord::entrant)) {
        refuse("the id {} stands for different matches in the inputs, as it does in two ladders",
               match.id);
      }
      ++duplicates_;
      terms_.play_out(match, [&](int cell) { inserter_.add_ferret_visits(cell, -1); });
    }
  }

  void add_sums(std::size_t source) {
    const Database& database = sources_[source].database;
    const auto visits = database.ferret_visits(terms_.match.rules.width, terms_.match.rules.height);
    for (int cell = 0; cell < std::ssize(visits); ++cell) {
      inserter_.add_ferret_visits(cell, visits[cell]);
    }
    for (ForfeitNote& note : database.forfeit_notes()) {
      note.entrant = entrant_ids_[source].at(note.entrant);
      inserter_.add(note);
    }
    for (RatingPoint& point : database.rating_history()) {
      point.entrant = entrant_ids_[source].at(point.entrant);
      inserter_.add(point);
    }
  }

  const std::deque<MergeSource>& sources_;
  Terms terms_;
  Inserter inserter_;
  std::vector<std::vector<std::int64_t>> entrant_ids_;  // in the result, by source
  std::int64_t duplicates_ = 0;
};

std::string describe_missing(const Database& database) {
  const std::optional<Plan> plan = stored_plan(database);
  if (!plan) {
    return "it has no plan that could be missing anything";
  }
  const std::array sources{&database};
  const std::int64_t missing = count_missing(*plan, {}, PlayedMatches(sources));
  if (missing == 0) {
    return "the plan is complete";
  }
  constexpr std::int64_t most_looked_at = 100'000;
  constexpr std::size_t most_named = 12;
  const std::int64_t shards = parse_integer(database.settings()["shards"]).value_or(1);
  std::set<std::int64_t> short_shards;
  std::optional<std::int64_t> first_round;
  MissingMatches matches(*plan, {}, PlayedMatches(sources));
  for (std::int64_t seen = 0; seen < most_looked_at && matches.next(); ++seen) {
    first_round = first_round.value_or(matches.group().round);
    short_shards.insert(matches.group().id % std::max<std::int64_t>(shards, 1));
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
          : *std::ranges::max_element(sources, {}, &MergeSource::plan_length);
  for (const MergeSource& source : sources) {
    require_compatible(source, leader, lineage);
  }

  const TemporaryFolder workspace(target.parent_path(), ".snakeladder-merge-");
  const fs::path draft = workspace.path() / "merged.db";
  std::string summary;
  {
    const Database result = Database::open_to_write(draft, Database::Journal::rollback);
    std::int64_t duplicates = 0;
    result.connection().transaction([&] {
      duplicates = Merger(sources, leader, result).merge();
      result.save_settings(
          {{"config_folder",
            config_folder_of(leader.database).lexically_relative(target.parent_path())}});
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
  fs::rename(draft, target);
  say_text(summary);
}

}  // namespace snakeladder
