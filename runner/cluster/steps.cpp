#include "runner/cluster/steps.hpp"

#include "runner/base/console.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/cluster/merge.hpp"
#include "runner/match/speed.hpp"
#include "runner/tournament/run.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// Ends a merge that has found shards with too many forfeits.
struct FaultyShards : std::exception {
  explicit FaultyShards(std::vector<UnlikeForfeits> found) : shards(std::move(found)) {}

  std::vector<UnlikeForfeits> shards;
};

// Under its new name, no later merge takes the shard or removes it.
fs::path set_aside(const fs::path& shard, std::string_view prefix) {
  fs::path aside = shard.parent_path() / fmt::format("{}-{}", prefix, shard.filename().string());
  fs::rename(shard, aside);
  return aside;
}

void hold_back(UnlikeForfeits shard, const fs::path& database, const JobFolder& job) {
  std::set<std::string> hosts;
  for (const Call& call : Database::open_to_read(shard.file).calls()) {
    hosts.insert(call.host);
  }
  shard.file = set_aside(shard.file, "held-back");
  const std::string report = fmt::format(
      "warning: {0}. It was played on {1}, and is not merged.\n"
      "  To play its matches elsewhere, submit again with: -- --exclude={1}\n"
      "  To take them as they are: snakeladder merge --force {2} {3}",
      shard.describe(), joined(hosts, ","), shell_quoted(database.string()),
      shell_quoted(shard.file.string()));
  job.write_note(held_back_note, job.note(held_back_note).value_or("") + report + '\n');
  say_text(report);
}

// Merges again and again, until no shard has too many forfeits. Each shard that is held back is
// taken out of `shards`.
MergeFindings merge_sound_shards(const fs::path& database, const JobFolder& job,
                                 std::vector<fs::path>& shards) {
  // Holding shards back cannot mend a database that has too many forfeits itself.
  const auto review = [&](const MergeFindings& findings) {
    std::vector<UnlikeForfeits> faulty = findings.unlike_forfeits;
    std::erase_if(faulty, [&](const UnlikeForfeits& source) {
      return !source.has_more || source.file == database;
    });
    if (!faulty.empty()) {
      throw FaultyShards(std::move(faulty));
    }
  };
  while (!shards.empty()) {
    try {
      return merge_databases(database, shards, Lineage::output_leads, review);
    } catch (const FaultyShards& faulty) {
      for (const UnlikeForfeits& shard : faulty.shards) {
        hold_back(shard, database, job);
        std::erase(shards, shard.file);
      }
    }
  }
  return {};
}

}  // namespace

std::string progress_note(std::int64_t task) { return fmt::format("task-{}.played", task); }

void play_task(const fs::path& database, const JobFolder& job, std::int64_t task, Config config,
               const Layers& layers) {
  const Shard shard{task, job.shards()};
  if (task >= shard.count) {
    refuse("task {} is not one of the {} shards", task, shard.count);
  }
  RunLimits limits;
  if (runs_processes(config.bots)) {
    limits.speed = adapt_to_this_machine(config.match.limits, limits.workers, job.yardstick());
  }
  const BotBuilder builder(config, database, layers);
  const Database plan = Database::open_to_read(job.plan_file());
  Database played = Database::open_to_write(job.shard_file(task), Database::Journal::rollback,
                                            mode_for_readers_of(job.plan_file()));
  if (played.stages().empty()) {
    played.connection().transaction([&] {
      Editor(played).copy_catalog_from(plan);
      Editor(played).save_settings({{"sandbox", fmt::format("{}", config.match.limits.sandbox)}});
    });
  }
  std::vector<Contestant> contestants;
  for (const Entrant& entrant : plan.entrants()) {
    if (entrant.listed && !entrant.version.empty() && entrant.disqualified.empty()) {
      contestants.push_back(builder.recall(entrant.name, entrant.version));
      contestants.back().entrant = entrant.id;
      contestants.back().seed_name = entrant.seed_name;
    }
  }

  // The count goes into a note, because a reader of the shard would block its commits.
  const auto report = [&, before = played.count_matches()](std::int64_t matches) {
    try {
      job.write_note(progress_note(task), std::to_string(before + matches));
    } catch (const std::system_error&) {
      // The note only shows progress, so play goes on without it.
      return;
    }
  };
  report(0);
  play_missing({"submit", played, builder.sandbox(), TournamentSettings::of(config), limits, &plan},
               contestants, shard, report);
}

bool collect_shards(const fs::path& database, const JobFolder& job) {
  const std::vector<fs::path> files = job.shard_files();
  std::vector<RunnerLock> locks;
  std::vector<fs::path> inputs;
  for (const fs::path& file : files) {
    locks.emplace_back(file);
    // Opening it rolls back a commit that a kill cut short, which may be its very first.
    if (fs::exists(file.string() + "-journal")) {
      Database::recover(file);
    }
    if (kind_of_file(file) != FileKind::missing_or_empty) {
      inputs.push_back(file);
    }
  }
  const std::size_t played = inputs.size();
  MergeFindings findings = merge_sound_shards(database, job, inputs);
  for (const UnlikeForfeits& source : findings.unlike_forfeits) {
    say("warning: {}", source.describe());
  }
  for (const fs::path& file : inputs) {
    if (findings.disagreements.has_dropped_from(file)) {
      findings.disagreements.note_move(file, set_aside(file, "disagreeing"));
    }
  }
  findings.disagreements.warn(database);
  for (const fs::path& file : files) {
    fs::remove(file);
    fs::remove(file.string() + "-journal");
  }
  return inputs.size() == played;
}

}  // namespace snakeladder
