#include "storage/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <thread>

#include "storage/read_access.hpp"
#include "storage/schema.hpp"
#include "storage/waiting.hpp"

namespace snakeladder {
namespace {

LockWait wait_for_other_program(const fs::path& path) {
  return LockWait(
      fmt::format("another program is reading or editing {}; this command goes on when that one "
                  "has finished, or has saved or dropped its edit",
                  path.string()));
}

// To give up the write-ahead log, a connection must be the only one. Even an idle one is in the
// way.
LockWait wait_for_others_to_close(const fs::path& path) {
  return LockWait(
      fmt::format("another program has {} open; this command goes on when that one has closed it",
                  path.string()));
}

SqliteConnection connect_to_write(const fs::path& path) {
  // The name is absolute, so that SQLite cannot take it for a URI or for ":memory:".
  SqliteConnection connection(fs::absolute(path), SQLITE_OPEN_READWRITE);
  connection.on_busy([path, wait = wait_for_other_program(path)](int tries) mutable {
    if (tries == 0) {
      wait = wait_for_other_program(path);
    }
    return wait.pause();
  });
  return connection;
}

// SQLite does not wait for the lock that a change of journal needs.
void change_journal(const SqliteConnection& connection, LockWait wait, const char* sql) {
  for (;;) {
    try {
      return connection.execute(sql);
    } catch (const DatabaseBusy&) {
      if (!wait.pause()) {
        throw;
      }
    }
  }
}

// Once another process holds the lock, a reader would take these machines for that one's.
void forget_killed_runners_machines(const SqliteConnection& connection) {
  const std::string at_work =
      "FROM machine_states WHERE state IN ('starting', 'playing') "
      "AND NOT (SELECT is_over FROM progress)";
  if (connection.integer("SELECT 1 " + at_work) != 0) {
    connection.prepare("DELETE " + at_work).run();
  }
}

SqliteConnection prepare_to_write(const fs::path& path, bool wants_log) {
  SqliteConnection connection = connect_to_write(path);
  refuse_newer_format(path, connection.integer("PRAGMA user_version"));
  require_free_names(connection, path);
  // A new file gets its schema before it gets a log, so that its header says from the start whose
  // file it is. If the creation is killed, SQLite rolls it back to an empty file.
  migrate(connection);
  if (!wants_log) {
    // When SQLite spills its cache into the file, it shuts readers out, and waits for them, in the
    // middle of a transaction. Only a merge changes so many pages that it spills. The figure must
    // not be a multiple of 256, which SQLite takes to mean never.
    change_journal(connection, wait_for_others_to_close(path),
                   "PRAGMA journal_mode = DELETE; PRAGMA cache_spill = 8000");
  } else {
    // A power cut can then lose the last commits, but cannot damage the file.
    change_journal(connection, wait_for_other_program(path),
                   "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                   "PRAGMA journal_size_limit = 67108864");
    // This makes the log, and shows that it can be written.
    connection.execute("BEGIN IMMEDIATE; ROLLBACK");
  }
  forget_killed_runners_machines(connection);
  return connection;
}

// When root reads a database, SQLite makes the -wal and -shm files first, and gives them to the
// database's owner a moment later. A connection that opens them in between can never write.
SqliteConnection prepare_when_writable(const fs::path& path, bool wants_log) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  for (;;) {
    try {
      return prepare_to_write(path, wants_log);
    } catch (const DatabaseReadOnly& why) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw std::runtime_error(fmt::format(
            "{}; you must be able to write its folder, and any -wal or -shm file beside it",
            why.what()));
      }
    }
    std::this_thread::sleep_for(20ms);
  }
}

}  // namespace

Database::Database(fs::path path, SqliteConnection connection)
    : path_(std::move(path)), connection_(std::move(connection)) {}

// Closing the connection would move the log into whatever file is there.
Database::~Database() {
  if (written_file_) {
    written_file_->drop_log_if_overwritten(connection_);
  }
}

Database Database::open_in_memory() {
  SqliteConnection connection(":memory:", SQLITE_OPEN_READWRITE);
  migrate(connection);
  return {{}, std::move(connection)};
}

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
  return {path, std::move(connection)};
}

Database Database::open_to_write(const fs::path& path, Journal journal, fs::perms mode) {
  if (kind_of_file(path) != FileKind::missing_or_empty) {
    require_tournament(path);
  } else if (const fs::path folder = fs::absolute(path).parent_path(); !fs::is_directory(folder)) {
    throw std::invalid_argument(
        fmt::format("{}: the folder {} does not exist", path.string(), folder.string()));
  }
  RunnerLock lock(path, mode);
  const bool wants_log = journal == Journal::write_ahead && !is_on_network_file_system(path);
  Database database(path, prepare_when_writable(path, wants_log));
  database.written_file_ = std::make_unique<WrittenFile>(path, std::move(lock), wants_log);
  return database;
}

Database Database::open_beside_runner(const fs::path& path) {
  require_tournament(path);
  SqliteConnection connection = connect_to_write(path);
  refuse_newer_format(path, connection.integer("PRAGMA user_version"));
  return {path, std::move(connection)};
}

void Database::pause_reading(const std::function<void()>& work) const {
  connection_.execute("COMMIT");
  work();
  connection_.execute("BEGIN");
}

bool Database::catch_up() const {
  const std::int64_t before = connection_.integer("PRAGMA data_version");
  pause_reading([] {});
  return connection_.integer("PRAGMA data_version") != before;
}

void Database::recover(const fs::path& path) { connect_to_read(path); }

void Database::shrink_cache() const { connection_.execute("PRAGMA cache_size = -128"); }

void Database::refuse_damaged(std::string_view part) const {
  throw std::invalid_argument(fmt::format("{}: {} is damaged", path_.string(), part));
}

}  // namespace snakeladder
