#include "storage/sqlite.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <stdexcept>
#include <system_error>

namespace snakeladder {
namespace {

constexpr int busy_timeout_ms = 20'000;
constexpr int short_timeout_ms = 2000;

[[noreturn]] void fail(sqlite3* connection, const char* name = nullptr) {
  const int code = sqlite3_errcode(connection);
  name = name != nullptr ? name : sqlite3_db_filename(connection, "main");
  std::string message = fmt::format("{}: {}", name != nullptr && *name != '\0' ? name : "SQLite",
                                    sqlite3_errmsg(connection));
  const int error = sqlite3_system_errno(connection);
  if (error != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN)) {
    message += fmt::format(" ({})", std::generic_category().message(error));
  }
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    throw std::invalid_argument(message);
  }
  // The statements are fixed, so these mean that a table is missing or holds what it cannot.
  if (code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH) {
    throw std::invalid_argument(message + "; the database is damaged");
  }
  if (code == SQLITE_BUSY) {
    throw DatabaseBusy(message);
  }
  if (code == SQLITE_READONLY) {
    throw DatabaseReadOnly(message);
  }
  throw std::runtime_error(message);
}

}  // namespace

Statement::Statement(sqlite3* connection, std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &statement,
                         nullptr) != SQLITE_OK) {
    fail(connection);
  }
  statement_.reset(statement);
}

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

void Statement::reset() { sqlite3_reset(statement_.get()); }

void Statement::run_with_row_of(const Statement& other) {
  reset();
  for (int column = 0; column < sqlite3_column_count(other.statement_.get()); ++column) {
    sqlite3_bind_value(statement_.get(), column + 1,
                       sqlite3_column_value(other.statement_.get(), column));
  }
  step();
}

bool Statement::step() {
  const int result = sqlite3_step(statement_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) {
    fail(sqlite3_db_handle(statement_.get()));
  }
  return result == SQLITE_ROW;
}

void Statement::bind_at(int position, std::int64_t value) {
  sqlite3_bind_int64(statement_.get(), position, value);
}

void Statement::bind_at(int position, double value) {
  sqlite3_bind_double(statement_.get(), position, value);
}

void Statement::bind_at(int position, std::string_view text) {
  sqlite3_bind_text(statement_.get(), position, text.empty() ? "" : text.data(),
                    static_cast<int>(text.size()), SQLITE_STATIC);
}

void Statement::bind_at(int position, Blob blob) {
  sqlite3_bind_blob(statement_.get(), position, blob.bytes.empty() ? "" : blob.bytes.data(),
                    static_cast<int>(blob.bytes.size()), SQLITE_STATIC);
}

void Statement::bind_null(int position) { sqlite3_bind_null(statement_.get(), position); }

bool Statement::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Statement::real(int column) const { return sqlite3_column_double(statement_.get(), column); }

std::string_view Statement::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

SqliteConnection::SqliteConnection(const std::string& name, int flags) {
  // SQLite's statistics of its memory would take a process-wide lock on every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* connection = nullptr;
  const int result =
      sqlite3_open_v2(name.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(connection);
  if (result != SQLITE_OK) {
    fail(connection, name.c_str());
  }
  install_busy_handler();
}

void SqliteConnection::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }

void SqliteConnection::execute(const char* sql) const {
  if (sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) {
    fail(handle_.get());
  }
}

void SqliteConnection::transaction(const std::function<void()>& work) const {
  execute("BEGIN IMMEDIATE");
  try {
    work();
    execute("COMMIT");
  } catch (...) {
    roll_back();
    throw;
  }
}

void SqliteConnection::on_busy(BusyHandler handler) {
  busy_handler_ = std::make_unique<BusyHandler>(std::move(handler));
  install_busy_handler();
}

void SqliteConnection::install_busy_handler() const {
  if (!busy_handler_) {
    sqlite3_busy_timeout(handle_.get(), busy_timeout_ms);
    return;
  }
  const auto call = [](void* handler, int tries) noexcept {
    return (*static_cast<BusyHandler*>(handler))(tries) ? 1 : 0;
  };
  sqlite3_busy_handler(handle_.get(), call, busy_handler_.get());
}

void SqliteConnection::drop_cache() const { sqlite3_db_release_memory(handle_.get()); }

void SqliteConnection::leave_log_when_closed() const {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void SqliteConnection::checkpoint() const { sqlite3_wal_checkpoint(handle_.get(), "main"); }

bool SqliteConnection::empty_the_log() const {
  sqlite3_busy_timeout(handle_.get(), short_timeout_ms);
  const int result = sqlite3_wal_checkpoint_v2(handle_.get(), "main", SQLITE_CHECKPOINT_TRUNCATE,
                                               nullptr, nullptr);
  install_busy_handler();
  return result == SQLITE_OK;
}

void SqliteConnection::copy_to(const SqliteConnection& copy) const {
  sqlite3_backup* backup = sqlite3_backup_init(copy.handle_.get(), "main", handle_.get(), "main");
  const int result = backup != nullptr ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
  if (sqlite3_backup_finish(backup) != SQLITE_OK || result != SQLITE_DONE) {
    fail(copy.handle_.get());
  }
}

// SQLite has already rolled back after some errors, such as a full disk.
void SqliteConnection::roll_back() const noexcept {
  sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace snakeladder
