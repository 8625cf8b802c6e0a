#include "runner/cluster/merge.hpp"

#include <deque>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"
#include "runner/cluster/merged_matches.hpp"
#include "runner/cluster/merged_rulings.hpp"
#include "runner/cluster/missing_matches.hpp"
#include "runner/stored/counted.hpp"
#include "runner/tournament/run.hpp"
#include "storage/additions.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// Holds the right to write the output. If there was no such file, an empty one carries the lock,
// and is removed again unless the result has taken its place.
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

  // Gives the output's path, with any links resolved.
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

// The leader is the source whose ids and settings the result takes. The longest plan holds all the
// others. Among equal plans, the source that knows of most renames is the newest.
const MergeSource& leader_of(const std::deque<MergeSource>& sources, Lineage lineage) {
  if (lineage == Lineage::output_leads) {
    return sources.front();
  }
  return *std::ranges::max_element(sources, {}, [](const MergeSource& source) {
    return std::pair(source.plan_length(), source.former_names());
  });
}

// A shard may come from another machine, where its config lay at another path. A config of the same
// name beside the output then stands in for it.
void save_config_path(const MergeSource& source, const fs::path& target, Database& result) {
  const fs::path stored = config_file_of(source.database);
  const fs::path beside = target.parent_path() / stored.filename();
  std::error_code none;
  const fs::path& config =
      !fs::is_regular_file(stored, none) && fs::is_regular_file(beside, none) ? beside : stored;
  Editor(result).save_settings(
      {{"config_folder", config.parent_path().lexically_relative(target.parent_path())},
       {"config_name", config.filename()}});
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
  const MergeSource& leader = leader_of(sources, lineage);
  agree_on_names(sources, leader);
  for (const MergeSource& source : sources) {
    require_compatible(source, leader, lineage);
    // These two throw if the source is damaged. Later on, the error would name the result instead.
    stored_plan(source.database);
    counting_of(source.database, source.registry.entrants);
  }

  const TemporaryFolder workspace(target.parent_path(), ".snakeladder-merge-");
  const fs::path draft = workspace.path() / "merged.db";
  std::string summary;
  MergeFindings findings;
  {
    Database result = Database::open_to_write(draft, Database::Journal::rollback, mode);
    result.connection().transaction([&] {
      Editor(result).copy_catalog_from(leader.database);
      save_agreed_names(leader, result);
      findings = merge_matches(sources, leader, result, output_exists);
      if (review) {
        review(findings);
      }
      save_disqualifications(sources, result);
      store_counting(result);
      save_config_path(output_exists ? sources.front() : leader, target, result);
      if (output_exists) {
        copy_additions(sources.front().database, result);
      }
    });
    const std::int64_t duplicates = findings.duplicates;
    summary = fmt::format(
        "{} holds {}{}; {}", output.string(), counted(result.count_matches(), "match", "matches"),
        duplicates > 0 ? fmt::format(" ({} dropped)", counted(duplicates, "duplicate")) : "",
        describe_missing(result));
  }
  // An edit that another program saved meanwhile is not in the result.
  const bool was_edited = output_exists && sources.front().database.catch_up();
  if (was_edited) {
    refuse_open_output(output);
  }
  sources.clear();
  // No log or journal may stay, since SQLite would apply it to the new file. Beside a database, one
  // means that a program has that open. Without a database, it is a leftover.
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
  // The caller may remove the inputs next, so the rename must be on the disk first.
  rename_durably(draft, target);
  say_text(summary);
  return findings;
}

}  // namespace snakeladder
