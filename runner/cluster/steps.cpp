#include "runner/cluster/steps.hpp"

#include "runner/cluster/merge.hpp"
#include "runner/text/strings.hpp"
#include "runner/tournament/tournament.hpp"

namespace snakeladder {

std::string progress_note(std::int64_t task) { return fmt::format("task-{}.played", task); }

void play_task(const fs::path& database, const JobFolder& job, std::int64_t task) {
  const Config config = job.config();
  const Shard shard{task, job.shards()};
  if (task >= shard.count) {
    refuse("task {} is not one of the {} shards", task, shard.count);
  }
  const Workshop workshop(config, database, runs_processes(config.bots));
  const Database plan = Database::open_to_read(job.plan_file());
  Entered entered{Database::open_to_write(job.shard_file(task), Database::Journal::rollback)};
  if (entered.database.stages().empty()) {
    entered.database.connection().transaction([&] { entered.database.copy_catalog_from(plan); });
  }
  for (const Entrant& entrant : plan.entrants()) {
    if (entrant.listed && !entrant.version.empty()) {
      entered.contestants.push_back(workshop.recall(entrant.name, entrant.version));
      entered.contestants.back().entrant = entrant.id;
    }
  }

  // A small file, because counting in the shard from another machine would block its commits.
  std::atomic<std::int64_t> played = entered.database.count_matches();
  const std::jthread reporting([&](const std::stop_token& stop) {
    for (bool more = true; more;) {
      more = rest(stop, std::chrono::seconds(2));
      try {
        job.write_note(progress_note(task), std::to_string(played));
      } catch (const std::system_error&) {
        return;
      }
    }
  });
  play_missing(entered, workshop.sandbox(), Terms::of(config), shard, {},
               {.elsewhere = &plan, .observe = [&](const MatchRecord&) { ++played; }});
}

void collect_shards(const fs::path& database, const JobFolder& job) {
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
  if (!inputs.empty()) {
    merge_databases(database, inputs, Lineage::output_leads);
  }
  for (const fs::path& file : files) {
    fs::remove(file);
    fs::remove(file.string() + "-journal");
  }
}

}  // namespace snakeladder
