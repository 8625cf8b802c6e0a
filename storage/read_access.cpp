#include "storage/read_access.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cstdlib>

namespace snakeladder {
namespace {

bool holds_anything(const fs::path& file) {
  std::error_code missing;
  const std::uintmax_t bytes = fs::file_size(file, missing);
  return !missing && bytes > 0;
}

std::string uri_of(const fs::path& path) {
  std::string uri = "file:";
  for (const char byte : path.native()) {
    uri += byte == '/' ? "/" : fmt::format("%{:02x}", static_cast<unsigned char>(byte));
  }
  return uri;
}

// With the right to write, this undoes a killed commit, and the last reader removes the log.
SqliteConnection connect_in_place(const fs::path& file) {
  SqliteConnection connection(file, SQLITE_OPEN_READWRITE);
  connection.integer("PRAGMA user_version");
  return connection;
}

// The index of a log lies in the -shm file, where all who use the database share it. This keeps
// the index in memory and takes no lock, which is sound while nobody writes.
SqliteConnection connect_without_index_file(const fs::path& file) {
  constexpr int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;
  const std::string log = file.string() + "-wal";
  if (!holds_anything(log)) {
    return {uri_of(file) + "?immutable=1", flags};
  }
  if (access(log.c_str(), R_OK) != 0) {
    throw std::runtime_error(
        fmt::format("{} holds the last matches of {}, and you may not read it; ask its owner for "
                    "the right to",
                    log, file.string()));
  }
  SqliteConnection connection(uri_of(file) + "?vfs=unix-none", flags);
  connection.leave_log_when_closed();
  connection.execute("PRAGMA locking_mode = EXCLUSIVE");
  return connection;
}

// The copy has no name by the time that it is read, so it goes with the connection.
SqliteConnection connect_to_mended_copy(const fs::path& file) {
  std::string folder = fs::temp_directory_path() / "snakeladder-read-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + folder);
  }
  const auto remove_folder = [](const std::string* name) {
    std::error_code ignored;
    fs::remove_all(*name, ignored);
  };
  const std::unique_ptr<const std::string, decltype(remove_folder)> removal(&folder, remove_folder);
  const std::string copy = folder + "/copy.db";
  // The journal goes first, since it also mends a file that its owner has begun to mend meanwhile.
  for (const char* ending : {"-journal", ""}) {
    std::error_code error;
    fs::copy_file(file.string() + ending, copy + ending, error);
    if (error) {
      throw std::system_error(error, fmt::format("cannot copy {}{} to {}", file.string(), ending,
                                                 fs::path(folder).parent_path().string()));
    }
    fs::permissions(copy + ending, fs::perms::owner_read | fs::perms::owner_write);
  }
  return connect_in_place(copy);
}

SqliteConnection connect_despite_journal(const fs::path& file) {
  try {
    return connect_to_mended_copy(file);
  } catch (const std::runtime_error& why) {
    throw std::runtime_error(fmt::format(
        "{0} has an unfinished commit, because its writer was killed, and {0}-journal must undo "
        "it. That cannot be done in place, nor in a copy ({1}). Have someone who may write the "
        "file and its folder run `snakeladder status` on it, or set TMPDIR to a folder with room",
        file.string(), why.what()));
  }
}

}  // namespace

SqliteConnection connect_to_read(const fs::path& path) {
  const fs::path file = fs::canonical(path);
  const std::string name = file.string();
  const bool has_journal = holds_anything(name + "-journal");
  const bool has_log = !has_journal && uses_write_ahead_log(file);
  const bool may_write =
      access(file.parent_path().c_str(), W_OK) == 0 && access(file.c_str(), W_OK) == 0;
  // A reader who may not write must make no -wal or -shm file. It would stay behind, and shut the
  // database's owner out.
  if (has_log && !may_write && !(fs::exists(name + "-wal") && fs::exists(name + "-shm"))) {
    return connect_without_index_file(file);
  }
  try {
    return connect_in_place(file);
  } catch (const DatabaseBusy&) {
    throw;
  } catch (const std::runtime_error& why) {
    if (has_runner(file)) {
      throw std::runtime_error(fmt::format(
          "{}; while a runner has it open, you must be able to read its -wal, -shm or -journal "
          "file too",
          why.what()));
    }
    if (has_journal) {
      return connect_despite_journal(file);
    }
    if (has_log) {
      return connect_without_index_file(file);
    }
    throw;
  }
}

}  // namespace snakeladder
