#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <optional>
#include <span>

#include "storage/counting.hpp"
#include "storage/written_file.hpp"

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

// Opens and reads one tournament's file. An Editor and an Inserter change it.
//
// Whatever is read has been checked: ids refer to rows that are there, and figures are in their
// ranges. Damage throws std::invalid_argument, naming the table.
class Database {
 public:
  // Only `rollback` works across a network file system, so it is used there whatever is asked.
  enum class Journal : std::uint8_t { write_ahead, rollback };

  // Sees the file as it was when opened, whatever a runner adds. A file of an older format reads
  // like a new one, and stays as it is.
  static Database open_to_read(const fs::path& path);
  // Makes the file if there is none, with at most this mode. Brings it to the present format, and
  // keeps other runners off it. It waits for other programs' locks until the user interrupts it,
  // and then throws DatabaseBusy.
  static Database open_to_write(const fs::path& path, Journal journal = Journal::write_ahead,
                                fs::perms mode = fs::perms::all);
  // Opens a file of the present format as any SQLite client would, so a runner may have it too.
  static Database open_beside_runner(const fs::path& path);
  static Database open_in_memory();

  Database(Database&&) = default;
  ~Database();

  // Lets a reader do work that may take long, such as writing to a pipe, without being in a
  // runner's way. Afterwards it sees the file as it is then.
  void pause_reading(const std::function<void()>& work) const;
  // Lets a reader see the file as it is now, and returns whether anything was committed meanwhile.
  bool catch_up() const;

  // Undoes a commit that a kill cut short. Opening a database does so too.
  static void recover(const fs::path& path);
  // Lets SQLite keep less of the file in memory, for when very many databases are open at once.
  void shrink_cache() const;

  const fs::path& path() const { return path_; }
  const SqliteConnection& connection() const { return connection_; }
  // Threads that share a database hold this while they use it.
  std::mutex& mutex() const { return *mutex_; }

  // Only a database that is open to write has one.
  WrittenFile& written_file() { return *written_file_; }

  // These say what is played.
  StoredSettings settings() const;
  // Gives the distance between the first match ids of two groups that follow each other.
  int stride() const;
  std::vector<Scenario> scenarios() const;
  std::vector<StageRecord> stages() const;
  PlanLists plan_lists() const;
  // Gives the scenarios that the config had at the last `run` or `ladder`; none if that is not
  // known.
  std::vector<ScenarioId> current_scenarios() const;
  std::vector<Call> calls() const;
  std::optional<ProgressRecord> progress() const;
  std::vector<CurvePoint> curves() const;

  // These say who plays.
  Registry registry() const;
  std::vector<Entrant> entrants() const;
  // Gives them oldest first.
  std::vector<BotEvent> events() const;
  bool have_met(BotId one, BotId other) const;

  // The rest say what was played.
  std::int64_t count_matches() const;
  std::int64_t count_matches(MatchRange range) const;
  std::optional<MatchId> last_match_id() const;
  // Gives the first group id that lies past all stored groups.
  GroupId first_unused_group() const;
  bool has_played(ScenarioId scenario) const;
  int longest_match() const;
  // Gives the time at which the last match ended, in milliseconds since 1970, or 0 if not known.
  std::int64_t last_match_time() const;
  std::vector<MatchId> match_ids(MatchRange range, int most) const;

  // This says how much of a match is read. Each level has all that those before it have, except
  // that `replays` lacks the ends: in an older format, those cost a playing of the replay.
  enum class Detail : std::uint8_t {
    places,      // Each seat has only its entrant, place, ferret visits and death.
    results,     // All figures and parameters are there.
    ends,        // So is each seat's killer and algorithm.
    replays,     // So are the moves.
    everything,  // So are the forfeits' evidence and the logs.
  };
  // Matches come in the order of their ids.
  void for_each_match(Detail detail, const std::function<void(const MatchRecord&)>& visit,
                      MatchRange range = {}) const;
  void for_each_match_in(const MatchRanges& ranges, Detail detail,
                         const std::function<void(const MatchRecord&)>& visit) const;
  // Throws std::invalid_argument if there is none.
  MatchRecord match(MatchId id) const;

  // Gives each machine that has stored matches, in the order of their names.
  std::vector<MachineTotals> machines() const;
  // Gives the ferret's steps onto each cell in all matches, by y * width + x.
  std::vector<std::int64_t> ferret_visits(const Scenario& scenario) const;
  UncountedMatches uncounted_matches() const;
  std::vector<ForfeitExample> forfeit_examples() const;
  std::vector<RatingPoint> rating_history() const;

  [[noreturn]] void refuse_damaged(std::string_view part) const;

 private:
  Database(fs::path path, SqliteConnection connection);

  EntrantId checked_entrant(const Statement& row, int column, const EntrantLookup& entrants,
                            std::string_view table) const;
  EntrantLookup entrant_lookup() const;
  std::vector<ScenarioId> scenarios_listed_in(std::string_view table) const;
  std::vector<BotRecord> bots() const;
  std::vector<std::int64_t> ferret_steps_in(std::string_view table, const Scenario& scenario) const;

  fs::path path_;
  // Its descriptors are closed after the connection's: see database_file.hpp.
  std::unique_ptr<WrittenFile> written_file_;
  SqliteConnection connection_;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

}  // namespace snakeladder
