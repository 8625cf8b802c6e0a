#include "storage/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "storage/schema.hpp"

namespace snakeladder {
namespace {

// Absolute, so that SQLite takes no name for a URI or for ":memory:".
std::string plain_name(const fs::path& path) { return fs::absolute(path).string(); }

// A write-ahead file needs companions even to be read. Where they cannot be made, or could
// not be removed again, and there are none, no runner is writing, so the file can be read as it
// lies.
SqliteConnection connect_to_read(const fs::path& path) {
  const std::string name = plain_name(path);
  const fs::path real = fs::canonical(path);
  if ((access(real.parent_path().c_str(), W_OK) == 0 && access(real.c_str(), W_OK) == 0) ||
      fs::exists(real.string() + "-wal") || fs::exists(real.string() + "-journal") ||
      !uses_write_ahead_log(real)) {
    // With the right to write, the last reader removes the companions and mends a killed commit.
    return {name, SQLITE_OPEN_READWRITE};
  }
  std::string uri = "file:";
  for (const char byte : name) {
    uri += byte == '/' ? "/" : fmt::format("%{:02x}", static_cast<unsigned char>(byte));
  }
  return {uri + "?immutable=1", SQLITE_OPEN_READONLY | SQLITE_OPEN_URI};
}

}  // namespace

Database::Database(fs::path path, RunnerLock lock, SqliteConnection connection)
    : path_(std::move(path)), lock_(std::move(lock)), connection_(std::move(connection)) {}

Database Database::open_to_read(const fs::path& path) {
  require_tournament(path);
  SqliteConnection connection = connect_to_read(path);
  connection.execute("PRAGMA temp_store = MEMORY; BEGIN");
  const std::int64_t version = connection.integer("PRAGMA user_version");
  refuse_newer_format(path, version);
  if (version == 0) {
    throw std::invalid_argument(fmt::format("{}: the file is empty", path.string()));
  }
  present_as_current(connection, version);
  connection.execute("PRAGMA query_only = ON");
  return {path, {}, std::move(connection)};
}

Database Database::open_to_write(const fs::path& path, Journal journal, fs::perms mode) {
  if (kind_of_file(path) != FileKind::missing_or_empty) {
    require_tournament(path);
  } else if (const fs::path folder = fs::absolute(path).parent_path(); !fs::is_directory(folder)) {
    throw std::invalid_argument(
        fmt::format("{}: the folder {} does not exist", path.string(), folder.string()));
  }
  RunnerLock lock(path, mode);
  SqliteConnection connection(plain_name(path), SQLITE_OPEN_READWRITE);
  refuse_newer_format(path, connection.integer("PRAGMA user_version"));
  require_free_names(connection, path);
  // A new file gets its schema before its log, so the first page, which is written first, says
  // whose file it is. SQLite rolls a killed creation back to an empty file.
  migrate(connection);
  if (journal == Journal::rollback || is_on_network_file_system(path)) {
    // Spilling would shut readers out, and wait for them, in the middle of a batch, so only a merge
    // gets this far. SQLite takes a multiple of 256 to mean never.
    connection.execute("PRAGMA journal_mode = DELETE; PRAGMA cache_spill = 8000");
  } else {
    // A power cut can then lose the last commits, but cannot damage the file.
    connection.execute(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "PRAGMA journal_size_limit = 67108864");
  }
  Database database(path, std::move(lock), std::move(connection));
  // The first read makes the log.
  database.last_match_id();
  for (const char* ending : {"", "-wal", "-shm"}) {
    if (const auto file = FileIdentity::of(fs::canonical(path).string() + ending)) {
      database.files_.push_back(*file);
    }
  }
  return database;
}

void Database::pause_reading(const std::function<void()>& work) const {
  connection_.execute("COMMIT");
  work();
  connection_.execute("BEGIN");
}

void Database::recover(const fs::path& path) {
  connect_to_read(path).integer("PRAGMA user_version");
}

void Database::shrink_cache() const { connection_.execute("PRAGMA cache_size = -128"); }

void Database::refuse_damaged(std::string_view part) const {
  throw std::invalid_argument(fmt::format("{}: {} is damaged", path_.string(), part));
}

}  // namespace snakeladder
