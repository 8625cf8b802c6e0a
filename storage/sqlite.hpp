#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runner/values/ids.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace snakeladder {

// These are thin owners of SQLite's handles. A damaged or foreign file throws
// std::invalid_argument, and any other failure std::runtime_error; both name the file.

struct Blob {
  std::string_view bytes;
};

// Another connection held a lock for as long as this one would wait.
struct DatabaseBusy : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The connection could open the file, or its -wal or -shm file, only for reading.
struct DatabaseReadOnly : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Statement {
 public:
  Statement(sqlite3* connection, std::string_view sql);

  // Starts the statement afresh with these values. Text and blobs are not copied, so they must last
  // until the last step.
  template <typename... Values>
  Statement& bind(const Values&... values) {
    reset();
    [[maybe_unused]] int position = 0;
    (bind_at(++position, values), ...);
    return *this;
  }

  template <typename... Values>
  void run(const Values&... values) {
    bind(values...);
    while (step()) {
    }
  }

  // Runs it with the values of the row at which the other statement stands.
  void run_with_row_of(const Statement& other);

  // Goes to the next row, and returns whether there is one.
  bool step();

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  int small(int column) const { return static_cast<int>(integer(column)); }
  template <Id Type>
  Type id(int column) const {
    return Type{integer(column)};
  }
  double real(int column) const;
  // Gives the bytes of a text or a blob, which are valid until the next step.
  std::string_view bytes(int column) const;
  std::string text(int column) const { return std::string(bytes(column)); }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  void reset();
  void bind_at(int position, std::int64_t value);
  void bind_at(int position, int value) { bind_at(position, std::int64_t{value}); }
  void bind_at(int position, Id auto id) { bind_at(position, number(id)); }
  void bind_at(int position, double value);
  void bind_at(int position, std::string_view text);
  void bind_at(int position, Blob blob);
  void bind_null(int position);
  template <typename Integer>
  void bind_at(int position, const std::optional<Integer>& value) {
    if (value) {
      bind_at(position, static_cast<std::int64_t>(*value));
    } else {
      bind_null(position);
    }
  }

  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
};

// Only one thread at a time may use a connection.
class SqliteConnection {
 public:
  SqliteConnection(const std::string& name, int flags);

  void execute(const char* sql) const;
  Statement prepare(std::string_view sql) const { return {handle_.get(), sql}; }

  // Gives the first column of the first row, or 0 if there is no row.
  template <typename... Values>
  std::int64_t integer(std::string_view sql, const Values&... values) const {
    Statement query = prepare(sql);
    return query.bind(values...).step() ? query.integer(0) : 0;
  }

  // Takes the write lock at once, and rolls back if the work throws.
  void transaction(const std::function<void()>& work) const;

  // Without a handler, the connection waits up to 20 seconds for another connection's lock. A
  // handler is told how often the lock has been tried before, and returns whether to try again.
  using BusyHandler = std::function<bool(int tries)>;
  void on_busy(BusyHandler handler);

  // Makes the next query read the file again.
  void drop_cache() const;
  // Without this, the last connection to close moves the log into the file, and removes it.
  void leave_log_when_closed() const;
  // Moves as much of the write-ahead log into the file as readers and the disk allow.
  void checkpoint() const;
  // Moves all of the write-ahead log into the file. Returns false if a reader is in the way.
  bool empty_the_log() const;
  // Copies the database as this connection sees it, into an empty file.
  void copy_to(const SqliteConnection& copy) const;

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
  };

  void install_busy_handler() const;
  void roll_back() const noexcept;

  std::unique_ptr<BusyHandler> busy_handler_;
  std::unique_ptr<sqlite3, Close> handle_;
};

}  // namespace snakeladder
