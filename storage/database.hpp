#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <optional>
#include <span>

#include "storage/counting.hpp"
#include "storage/file_watch.hpp"
#include "storage/sqlite.hpp"

namespace snakeladder {

// Checks a stored reference to an entrant, and follows Entrant::same_as.
struct EntrantLookup {
  std::int64_t count = 0;
  std::map<EntrantId, EntrantId> same_as{};

  std::optional<EntrantId> find(EntrantId stored) const {
    const auto earlier = same_as.find(stored);
    const EntrantId id = earlier != same_as.end() ? earlier->second : stored;
    return number(id) >= 0 && number(id) < count ? std::optional(id) : std::nullopt;
  }
};

// One tournament's file. Whatever is read from it has been checked: ids refer to rows that are
// there, and figures are in their ranges. Damage throws std::invalid_argument, naming the table.
class Database {
 public:
  // `rollback` works across a network file system, and is used there whatever is asked.
  enum class Journal : std::uint8_t { write_ahead, rollback };

  // Sees the file as it was when opened, whatever a runner adds. A file of an older format reads
  // like a new one, and stays as it is.
  static Database open_to_read(const fs::path& path);
  // Makes the file if there is none, with at most this mode. Brings it to the present format, and
  // keeps other runners off it. It waits for other programs' locks until the user interrupts it,
  // and then throws DatabaseBusy.
  static Database open_to_write(const fs::path& path, Journal journal = Journal::write_ahead,
                                fs::perms mode = fs::perms::all);
  static Database open_in_memory();

  Database(Database&&) = default;
  ~Database();

  // For a reader: does work that may take long, such as writing to a pipe, without being in a
  // runner's way. Afterwards it sees the file as it is then.
  void pause_reading(const std::function<void()>& work) const;
  // For a reader: sees the file as it is now, and returns whether anything was committed meanwhile.
  bool catch_up() const;

  // Undoes a commit that a kill cut short. Opening a database does so too.
  static void recover(const fs::path& path);
  // For one of very many that are open at once.
  void shrink_cache() const;

  const fs::path& path() const { return path_; }
  const SqliteConnection& connection() const { return connection_; }
  // Threads that share a database hold this while they use it.
  std::mutex& mutex() const { return *mutex_; }

  // In rescue.cpp, for a database that is open to write.
  // Whether the file or its log has been renamed, replaced or removed since it was opened.
  bool has_moved() const;
  // Puts all that was committed into a file that can be opened, and says where. Write no more then.
  std::string rescue() const;
  // Makes an empty database beside this one's path, for matches that cannot be stored here.
  Database open_rescue_file() const;
  // Whether another program has written over a file that has a log. If so the log is dropped, since
  // it would damage that program's file.
  bool drop_log_if_overwritten() const;
  // Moves the log into the file, unless the file has been overwritten.
  void checkpoint() const;
  bool has_log() const { return watch_ != nullptr; }
  std::int64_t pages_in_log() const;
  std::int64_t log_bytes() const;

  // In catalog.cpp: what is played.
  StoredSettings settings() const;
  void save_settings(const StoredSettings& settings) const;
  // See first_match_of.
  int stride() const;
  std::vector<Scenario> scenarios() const;
  void save_scenarios(std::span<const Scenario> scenarios) const;
  std::vector<StageRecord> stages() const;
  void save_stages(std::span<const StageRecord> stages) const;
  std::vector<Call> calls() const;
  // Ignores the call's own id. One that is there already is not added again.
  CallId add_call(const Call& call) const;
  // For a file that holds no match.
  void forget_plan() const;
  // These are for an empty file. The second copies nothing of a match but its id.
  void copy_catalog_from(const Database& other) const;
  void copy_match_ids_from(const Database& other) const;

  // In additions.cpp: the tables, views, indexes and triggers that a user has added.
  void copy_additions_from(const Database& other) const;

  // In registry.cpp: who is who.
  Registry registry() const;
  std::vector<Entrant> entrants() const;
  void save_registry(const Registry& registry) const;
  // Finds it by its bot's name and its version, or adds it, unlisted. Throws std::invalid_argument
  // if it would be one more than most_entrants.
  EntrantId enter(const Entrant& entrant) const;
  // Call it for a bot's new current entrant, before that is listed.
  void save_previous_version(EntrantId current, const std::string& previous) const;
  void list_only(std::span<const EntrantId> entrants) const;
  bool have_met(EntrantId one, EntrantId other) const;

  // In progress.cpp. Saving replaces what was there.

  std::optional<ProgressRecord> progress() const;
  void save_progress(const ProgressRecord& progress) const;
  std::vector<CurvePoint> curves() const;
  void save_curves(std::span<const CurvePoint> points) const;

  // In queries.cpp: what was played.
  std::int64_t count_matches() const;
  std::int64_t count_matches(MatchRange range) const;
  std::optional<MatchId> last_match_id() const;
  // The first that lies past all stored groups.
  GroupId first_unused_group() const;
  bool has_played(ScenarioId scenario) const;
  int longest_match() const;
  // When the last match ended, in milliseconds since 1970; 0 if that is not known.
  std::int64_t last_match_time() const;
  std::vector<MatchId> match_ids(MatchRange range, int most) const;

  // Each has more than the last. `places`: of each seat only its entrant, place, ferret visits and
  // death. `results`: all figures and parameters. `everything`: the forfeits' evidence and the
  // logs.
  enum class Detail : std::uint8_t { places, results, replays, everything };
  // In the order of their ids.
  void for_each_match(Detail detail, const std::function<void(const MatchRecord&)>& visit,
                      MatchRange range = {}) const;
  void for_each_match_in(const MatchRanges& ranges, Detail detail,
                         const std::function<void(const MatchRecord&)>& visit) const;
  // Throws std::invalid_argument if there is none.
  MatchRecord match(MatchId id) const;

  // These are the steps in all matches, by y * width + x.
  std::vector<std::int64_t> ferret_visits(const Scenario& scenario) const;
  UncountedMatches uncounted_matches() const;
  void save_uncounted_matches(const UncountedMatches& uncounted) const;
  std::vector<ForfeitExample> forfeit_examples() const;
  std::vector<RatingPoint> rating_history() const;

  // `reorder` sets the places of a match's seats.
  void change_places(const std::function<void(MatchRecord&)>& reorder) const;

  [[noreturn]] void refuse_damaged(std::string_view part) const;

 private:
  Database(fs::path path, RunnerLock lock, SqliteConnection connection);

  EntrantId checked_entrant(const Statement& row, int column, const EntrantLookup& entrants,
                            std::string_view table) const;
  EntrantLookup entrant_lookup() const;
  std::vector<BotRecord> bots() const;
  std::vector<std::int64_t> ferret_steps_in(std::string_view table, const Scenario& scenario) const;
  void insert(const Entrant& entrant, std::int64_t first_seen_ms) const;
  void remove_companions() const;

  fs::path path_;
  // These two are closed after the connection: see database_file.hpp.
  RunnerLock lock_;
  std::unique_ptr<FileWatch> watch_;
  SqliteConnection connection_;
  std::vector<FileIdentity> files_;  // the file and its log, as they were opened to write
  mutable bool is_overwritten_ = false;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

}  // namespace snakeladder
