#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>

#include "storage/database_file.hpp"
#include "storage/records.hpp"
#include "storage/sqlite.hpp"

namespace snakeladder {

constexpr std::int64_t id_limit = std::int64_t{1} << 53U;

// One tournament's file. For one thread at a time; reader() gives another thread its own.
class Database {
 public:
  // `rollback` works across a network file system, and is used there whatever is asked.
  enum class Journal : std::uint8_t { write_ahead, rollback };

  // Sees the file as it was when opened, whatever a runner adds.
  static Database open_to_read(const fs::path& path);
  // Makes the file if there is none, and keeps other runners off it.
  static Database open_to_write(const fs::path& path, Journal journal = Journal::write_ahead);
  // Sees each commit as it lands. Must not outlive this.
  Database reader() const;

  // Undoes a commit that a kill cut short. Opening a database does so too.
  static void recover(const fs::path& path);
  // For one of very many that are open at once.
  void shrink_cache() const;

  const fs::path& path() const { return path_; }
  const SqliteConnection& connection() const { return connection_; }

  // In catalog.cpp: what is played, and by whom.
  Settings settings() const;
  void save_settings(const Settings& settings) const;
  std::vector<Entrant> entrants() const;
  std::int64_t enter(const std::string& name, const std::string& version) const;
  void list_only(std::span<const std::int64_t> entrants) const;
  std::vector<StageRecord> stages() const;
  void save_stages(std::span<const StageRecord> stages) const;
  // For a file that holds no match.
  void forget_plan() const;
  // These are for an empty file. The second copies nothing of a match but its id.
  void copy_catalog_from(const Database& other) const;
  void copy_match_ids_from(const Database& other) const;

  // In queries.cpp: what was played. Ranges are of match ids, without their end.
  std::int64_t count_matches(std::int64_t first = 0, std::int64_t end = id_limit) const;
  std::optional<std::int64_t> last_match_id() const;
  int longest_match() const;
  std::vector<std::int64_t> match_ids_from(std::int64_t first, int most) const;

  // `places` gives only each seat's entrant, place and ferret visits.
  enum class Detail : std::uint8_t { places, results, replays };
  // In the order of their ids.
  void for_each_match(Detail detail, const std::function<void(const MatchRecord&)>& visit,
                      std::int64_t first = 0, std::int64_t end = id_limit) const;
  // Throws std::invalid_argument if there is none.
  MatchRecord match(std::int64_t id) const;

  // By y * width + x.
  std::vector<std::int64_t> ferret_visits(int width, int height) const;
  std::vector<ForfeitNote> forfeit_notes() const;
  std::vector<RatingPoint> rating_history() const;

  // `reorder` sets the places of a match's seats.
  void change_places(const std::function<void(MatchRecord&)>& reorder) const;

 private:
  Database(fs::path path, RunnerLock lock, SqliteConnection connection);

  fs::path path_;
  RunnerLock lock_;  // closed after the connection: see database_file.hpp
  SqliteConnection connection_;
};

}  // namespace snakeladder
