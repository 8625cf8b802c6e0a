#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "runner/bots/inventory.hpp"
#include "runner/bots/variant.hpp"

namespace snakeladder {

// Says where in git a version was last found.
struct GitOrigin {
  std::string commit;
  std::string ref;  // as it was typed
};
// The keys are versions.
using GitOrigins = std::map<std::string, GitOrigin>;

// Holds frozen, built copies of bots, and the order in which each name has used them. Several
// runners may share one.
//
// - versions/BUILD/ is a frozen copy, with its manifest and a list for each state of its `read`
//   files. Its folder `originals` has the files that the build changed, as they were before.
// - variants/VERSION holds the options and the build of a version that has options.
// - shared/HASH is one more link to a file of a bot's builds, by which the next build finds it.
// - history/HASH lists a name's versions. HASH.name holds the name. If its bot was renamed,
//   HASH.later holds the latest name. HASH.git lists the versions that were taken from git, which
//   are no part of the history.
// - hashes/HASH holds the hashes of the files under one `read` path, by their stamps.
// - uploads/ belongs to UploadRecords.
// - seed holds the seed of the configs that give none.
// - jobs/HASH holds the path of a folder with jobs that were submitted to a cluster.
// - tests/HASH holds the path of a database that `sprt` was given with --db.
class BotStore {
 public:
  // The bots of a `sealed` store run confined, so a copy that has changed has been damaged.
  explicit BotStore(fs::path root, bool sealed = true) : root_(std::move(root)), sealed_(sealed) {}

  const fs::path& root() const { return root_; }
  // Makes the store's folders, if they are missing.
  void make() const;

  // The first call draws the seed, and all later calls of any process get the same one.
  std::int64_t seed() const;
  fs::path seed_file() const { return root_ / "seed"; }

  // Gives the folder of a build's frozen copy.
  fs::path folder_of(const std::string& build) const { return root_ / "versions" / build; }

  // Copies and builds the bot's present files, unless that has been done. Throws BrokenBot.
  // `stand_in` is that of an Inventory.
  using Builder = std::function<void(const Manifest&, const fs::path& folder)>;
  Manifest freeze(const BotSpec& spec, const TournamentPaths& paths, const Builder& build,
                  const fs::path& stand_in = {}) const;
  // Stores and builds files that come from elsewhere. `fill` writes them into an empty folder, and
  // returns whether they are the manifest's. This returns whether the build is now in the store.
  using Fill = std::function<bool(const fs::path& folder)>;
  bool add_build(const std::string& name, const Manifest& manifest, const Fill& fill,
                 const Builder& build) const;
  // Gives the path of one of a manifest's files as it was before the build.
  fs::path original_file(const std::string& build, const std::string& key) const;

  // Gives a build files of its own in place of shared ones. A bot without a sandbox could write to
  // its files, and so to those of other builds.
  void unshare_if_unsealed(const std::string& build) const;
  // Lists what a frozen copy held when it had been built.
  NeededFiles files_of(const std::string& build) const;

  // Gives a build's manifest, if the build is here, whole and built.
  std::optional<Manifest> find(const std::string& build) const;

  // Notes which build and options make the bot's version.
  void save_variant(const Contestant& bot) const;
  // A version that was never saved as a variant is a build without options.
  Variant variant(const std::string& version) const;
  // Notes what the `read` paths of a version hold, so that a later change can be named.
  void save_read_list(const Variant& variant, const FileList& files) const;
  std::optional<FileList> read_list(const Variant& variant) const;
  // Says how these `read` files differ from the version's, such as "model/weights changed".
  std::string read_difference(const Variant& earlier, const FileList& later) const;
  // These spare reading the files under a `read` path again. They map stamps to hashes.
  FileList known_hashes(const std::string& read_path) const;
  void save_known_hashes(const std::string& read_path, const FileList& hashes) const;

  // Says how two versions differ, as in "bot.py changed". Gives nothing unless both are here.
  std::optional<std::string> difference(const std::string& earlier, const std::string& later) const;
  // Gives the time at which a version was stored, if it is here.
  std::optional<fs::file_time_type> first_seen(const std::string& version) const;

  // Lists the versions that have played under a name, the latest last.
  std::vector<std::string> history(const std::string& name) const;
  // This word stands in a history where versions were pruned after one that was kept.
  static constexpr std::string_view gap = "pruned";
  std::vector<std::string> history_with_gaps(const std::string& name) const;
  // Makes the version the latest in the name's history.
  void record(const std::string& name, const std::string& version) const;
  // Gives a renamed bot the versions of all its names, and notes which names those were.
  void take_over_history(const std::string& name, std::span<const std::string> versions,
                         std::span<const std::string> former_names) const;
  // Gives the latest name of the bot that gave up this one.
  std::optional<std::string> later_name(const std::string& name) const;
  // Gives the name's history without the versions that a renamed bot has taken along.
  std::vector<std::string> history_left_behind(const std::string& name) const;
  // Makes a name that was given up fit for another bot. The renamed bot alone keeps its versions.
  void free_name(const std::string& name) const;
  // Gives a bot for each history. One whose name another has since taken over is not listed.
  std::vector<BotRecord> known_bots() const;
  // Copies a version from another store, and records it.
  void import_version(const BotStore& other, const std::string& name,
                      const std::string& version) const;
  // Gives the names that have a history. Release 1.0 did not note names, so its own are missing.
  std::vector<std::string> names() const;

  // Notes that a bot's version was taken from git. That does not change what NAME@prev means.
  void record_git_origin(const std::string& name, const std::string& version,
                         const GitOrigin& origin) const;
  GitOrigins git_origins(const std::string& name) const;

  // Notes the database of a sequential test, wherever it lies.
  void note_test(const fs::path& database) const;
  // Gives the tests' databases that are still there: the store's own, and those that were noted.
  std::set<fs::path> test_databases() const;

  // Notes a folder of submitted jobs, so that whoever prunes can find what they need.
  void note_jobs_folder(const fs::path& folder) const;
  std::vector<fs::path> jobs_folders() const;

  // Keeps prune() off a build, for as long as this object lives or until it is let go.
  void hold(const std::string& build) const;
  void let_go_of_all_but(const std::set<std::string>& builds) const;

  struct Pruned {
    std::vector<std::string> versions;
    std::int64_t bytes = 0;
  };
  // Removes all but the last few versions of each history, the `needed` ones, and those that a
  // runner holds. A version that was only ever taken from git is in no history, and can be taken
  // from there again.
  Pruned prune(std::size_t keep, const std::set<std::string>& needed, bool only_count) const;

 private:
  // The manifest is written last, so it also says that the copy is whole and built.
  static constexpr const char* manifest_name = "manifest.json";

  enum class Sharing : std::uint8_t { exclusive, shared };
  // The lock is held until the descriptor is closed.
  Descriptor wait_for_lock(const std::string& name, Sharing sharing = Sharing::exclusive) const;

  bool is_held_by_a_runner(const std::string& build) const;

  void share_files(const fs::path& folder, const std::string& name) const;
  bool is_intact(const std::string& build) const;
  fs::path read_list_file(const Variant& variant) const;
  // Gives the versions of all bots that were ever taken from git.
  std::vector<std::string> versions_from_git() const;
  fs::path history_file(const std::string& name) const;
  // This takes a history's file, since prune() meets histories whose names are unknown.
  std::vector<std::string> left_behind(fs::path history_file,
                                       std::vector<std::string> versions) const;
  // The caller holds the lock on the histories.
  void write_history(const std::string& name, std::span<const std::string> versions) const;

  fs::path root_;
  bool sealed_;
  mutable std::mutex mutex_;
  mutable Descriptor holds_;  // It has a lock on one byte for each held build.
  mutable std::set<std::string> held_builds_;
};

}  // namespace snakeladder
