#include "runner/base/files.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/versions.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/stored/settings.hpp"
#include "runner/tournament/locked_settings.hpp"
#include "storage/old_replays.hpp"

namespace snakeladder {
namespace {

class Prune final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.integer("--keep", "How many versions of each bot stay: those that played last (3)",
                       keep_, 0, 1'000'000);
    parameters.add(
        "--replays", "TIME", "Also drop the replays and logs of matches older than this, as in 30d",
        [this](const std::string& given) { replays_before_ms_ = parse_past_time(given); });
    parameters.input("--db", "FILE", "The database, if it is not the config's own", database_);
    parameters.flag("--dry-run", "Say what would go, and remove nothing", dry_run_);
    parameters.input("--config", "FILE", "The store lies beside it", config_);
    declare_table_output(parameters, format_);
  }

  int run() override {
    const Config config = load_tournament(config_, Need::settings);
    const BotStore store(config.store());
    const fs::path database = database_.value_or(config.default_database());
    if (replays_before_ms_ || database_) {
      require_tournament(database);
    }
    std::set<std::string> needed;
    add_named_by(config, store, needed);
    // A bot whose files are broken plays on with the version that the database lists.
    if (kind_of_file(database) == FileKind::tournament) {
      add_awaited_by(database, needed);
    }
    // Other configs of the folder share the store, and so do jobs that wait for a cluster.
    for (const fs::path& entry : entries_of(config.folder)) {
      if (entry.extension() == ".toml") {
        add_named_by_other(entry, store, needed);
      }
    }
    for (const fs::path& folder : store.jobs_folders()) {
      for (const fs::path& job : entries_of(folder)) {
        add_awaited_by(job / job_plan_name, needed);
      }
    }
    const auto [versions, bytes] = store.prune(keep_, needed, dry_run_);
    const OldReplays replays =
        replays_before_ms_ ? prune_replays(database, *replays_before_ms_) : OldReplays();
    if (format_ == OutputFormat::table) {
      print_text(fmt::format("{} {} and {:.1f} MiB{}{}\n", dry_run_ ? "would remove" : "removed",
                             counted(std::ssize(versions), "version"), double(bytes) / (1 << 20),
                             versions.empty() ? "" : ": ", joined(versions)));
      if (replays_before_ms_) {
        print_text(fmt::format(
            "{} the replays and logs of {}, which leaves {:.1f} MiB of {} for later ones\n",
            dry_run_ ? "would drop" : "dropped", counted(replays.matches, "match", "matches"),
            double(replays.bytes) / (1 << 20), database.filename().string()));
      }
    } else {
      print_table({{{"versions"}, {"bytes"}, {"replays"}, {"replay_bytes"}},
                   {{std::ssize(versions), bytes, replays.matches, replays.bytes}}},
                  format_);
    }
    return status_yes;
  }

 private:
  OldReplays prune_replays(const fs::path& file, std::int64_t before_ms) const {
    const Progress progress("dropping old replays");
    const OldReplays old = count_old_replays(Database::open_to_read(file), before_ms);
    if (dry_run_ || (old.matches == 0 && has_older_format(file))) {
      return old;
    }
    // The migration of an older file needs the replays, so it comes first.
    Database database = has_older_format(file)
                            ? Database::open_to_write(file, uses_write_ahead_log(file)
                                                                ? Database::Journal::write_ahead
                                                                : Database::Journal::rollback)
                            : Database::open_beside_runner(file);
    drop_old_replays(database, before_ms);
    return old;
  }

  static void add_named_by(const Config& config, const BotStore& store,
                           std::set<std::string>& needed) {
    const TournamentPaths paths(config, config.default_database());
    const VersionFinder finder(store, paths);
    for (const BotSpec& spec : config.all_bots()) {
      if (const std::string version = finder.current_if_whole(spec); !version.empty()) {
        needed.insert({version, spec.from.empty() ? version : finder.stored(spec.from)});
      } else if (!spec.from.empty()) {
        // While a bot's own files are missing, either of its last two could be its @prev.
        std::vector<std::string> history = finder.history(spec.from);
        std::erase(history, BotStore::gap);
        needed.insert(history.end() - std::min<std::ptrdiff_t>(2, std::ssize(history)),
                      history.end());
      }
    }
  }

  static void add_named_by_other(const fs::path& file, const BotStore& store,
                                 std::set<std::string>& needed) {
    try {
      add_named_by(load_config(file, Need::settings), store, needed);
    } catch (const std::invalid_argument& fault) {
      // A TOML file without bots belongs to some other program.
      if (mentions(folded(read_if_present(file.c_str()).value_or("")), {"[[bot]]"})) {
        refuse("{}; it may need stored versions, so nothing is removed", fault.what());
      }
    }
  }

  static void add_awaited_by(const fs::path& plan, std::set<std::string>& needed) {
    if (!fs::exists(plan)) {
      return;
    }
    for (const Entrant& entrant : Database::open_to_read(plan).entrants()) {
      if (entrant.listed && !entrant.version.empty()) {
        needed.insert(entrant.version);
      }
    }
  }

  std::size_t keep_ = 3;
  bool dry_run_ = false;
  std::optional<std::int64_t> replays_before_ms_;
  std::optional<std::string> config_;
  std::optional<std::string> database_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> prune_command() { return std::make_unique<Prune>(); }

}  // namespace snakeladder
