#include "runner/web/news_json.hpp"

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {

std::string news_json(const Database& database, const Counting& counting,
                      std::optional<std::int64_t> since_ms, bool is_public) {
  const std::size_t most_events = since_ms ? 1000 : 20;
  std::vector<News> all = news_since(database, since_ms.value_or(0));
  // A bot that is excluded is nowhere on the page, but a disqualified one is.
  const std::vector<Entrant> entrants = database.entrants();
  std::erase_if(all, [&](const News& news) {
    return counting.leaves_out(news.entrant) && entrants[index(news.entrant)].disqualified.empty();
  });
  if (!since_ms && std::ranges::count(all, EventKind::joined, &News::kind) == std::ssize(all)) {
    all.clear();
  }
  std::string note =
      since_ms ? fmt::format("Since {:.16} UTC.", describe_utc_time(*since_ms / 1000)) : "";
  if (all.size() > most_events) {
    note += fmt::format(" The latest {} of {}.", most_events, counted(std::ssize(all), "event"));
  }
  std::ranges::reverse(all);
  all.resize(std::min(all.size(), most_events));
  for (News& news : all) {
    if (news.kind == EventKind::build_failed) {
      news.detail = is_public ? "" : gist_of_failure(news.detail);
    }
  }
  return json_fields({{"note", json_string(trimmed(note))},
                      {"events", json_array(all, std::mem_fn(&News::as_json))}});
}

}  // namespace snakeladder
