#include "storage/old_replays.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace snakeladder {

OldReplays count_old_replays(const Database& database, std::int64_t before_ms) {
  Statement row = database.connection().prepare(R"(
    WITH old_logs AS (SELECT log FROM logs JOIN matches m ON m.id = match_id
                      GROUP BY log HAVING max(ended_ms) < ?1)
    SELECT count(*), total(length(moves)) +
           (SELECT total(length(text)) FROM old_logs JOIN texts ON texts.id = log)
    FROM replays JOIN matches m ON m.id = match_id WHERE ended_ms < ?1)");
  row.bind(before_ms).step();
  return {row.integer(0), row.integer(1)};
}

void drop_old_replays(Database& database, std::int64_t before_ms) {
  constexpr int stretch = 20'000;
  const SqliteConnection& connection = database.connection();
  // SQLite has no queue for its lock, so a runner gets it only if it is left free for a while.
  const auto commit_and_give_way = [&](const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    connection.transaction(work);
    std::this_thread::sleep_for(std::chrono::steady_clock::now() - start);
  };
  for (auto ids = database.match_ids({}, stretch); !ids.empty();
       ids = database.match_ids({ids.back() + 1}, stretch)) {
    commit_and_give_way([&] {
      for (const char* table : {"replays", "logs"}) {
        connection
            .prepare(fmt::format("DELETE FROM {} WHERE match_id IN (SELECT id FROM matches "
                                 "WHERE id BETWEEN ? AND ? AND ended_ms < ?)",
                                 table))
            .run(ids.front(), ids.back(), before_ms);
      }
    });
  }
  // Equal logs are stored once, so a text can go only when no match refers to it. Only logs are
  // blobs.
  for (std::int64_t dropped = stretch; dropped == stretch;) {
    commit_and_give_way([&] {
      connection
          .prepare(
              "DELETE FROM texts WHERE id IN (SELECT id FROM texts WHERE typeof(text) = 'blob' "
              "AND id NOT IN (SELECT log FROM logs) LIMIT ?)")
          .run(stretch);
      dropped = connection.integer("SELECT changes()");
    });
  }
}

}  // namespace snakeladder
