#include "storage/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "storage/schema.hpp"

namespace snakeladder {
namespace {

// Absolute, so that SQLite takes no name for a URI or for ":memory:".
std::string plain_name(const fs::path& path) { return fs::absolute(path).string(); }

// A write-ahead file needs companions even to be read. Where they cannot be made and there are
// none, no runner is writing, so the file can be read as it lies.
SqliteConnection connect_to_read(const fs::path& path) {
  const std::string name = plain_name(path);
  if (access(fs::canonical(path).parent_path().c_str(), W_OK) == 0 || fs::exists(name + "-wal") ||
      fs::exists(name + "-journal")) {
    // With the right to write, the last reader removes the companions and mends a killed commit.
    SqliteConnection connection(name, SQLITE_OPEN_READWRITE);
    connection.execute("PRAGMA query_only = ON");
    return connection;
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
  connection.execute("BEGIN");
  const std::int64_t version = connection.integer("PRAGMA user_version");
  refuse_newer_format(path, version);
  if (version == 0) {
    throw std::invalid_argument(fmt::format("{}: the file is empty", path.string()));
  }
  return {path, {}, std::move(connection)};
}

Database Database::open_to_write(const fs::path& path, Journal journal) {
  if (kind_of_file(path) != FileKind::missing_or_empty) {
    require_tournament(path);
  } else if (const fs::path folder = fs::absolute(path).parent_path(); !fs::is_directory(folder)) {
    throw std::invalid_argument(
        fmt::format("{}: the folder {} does not exist", path.string(), folder.string()));
  }
  RunnerLock lock(path);
  SqliteConnection connection(plain_name(path), SQLITE_OPEN_READWRITE);
  refuse_newer_format(path, connection.integer("PRAGMA user_version"));
  // A new file gets its schema before its log, so the first page, which is written first, says
  // whose file it is. SQLite rolls a killed creation back to an empty file.
  migrate(connection);
  if (journal == Journal::rollback || is_on_network_file_system(path)) {
    connection.execute("PRAGMA journal_mode = DELETE");
  } else {
    // A power cut can then lose the last commits, but cannot damage the file.
    connection.execute(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "PRAGMA journal_size_limit = 67108864");
  }
  return {path, std::move(lock), std::move(connection)};
}

void Database::recover(const fs::path& path) {
  connect_to_read(path).integer("PRAGMA user_version");
}

void Database::shrink_cache() const { connection_.execute("PRAGMA cache_size = -128"); }

Database Database::reader() const { return {path_, {}, connect_to_read(path_)}; }

}  // namespace snakeladder
