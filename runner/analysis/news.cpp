#include "runner/analysis/news.hpp"

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {

std::string News::as_json() const {
  return json_fields({{"time", json_string(describe_utc_time(time_ms / 1000))},
                      {"bot", json_string(bot_name)},
                      {"version", json_text(text_or_missing(version))},
                      {"event", json_string(name(kind))},
                      {"detail", json_text(text_or_missing(detail))}});
}

std::string News::in_words() const {
  const std::string gist = kind == EventKind::build_failed ? gist_of_failure(detail) : detail;
  return printable(fmt::format("{}  {}: {}{}{}", describe_time(time_ms / 1000), bot_name,
                               name(kind), gist.empty() ? "" : ", ", gist));
}

std::vector<News> news_since(const Database& database, std::int64_t since_ms) {
  const std::vector<Entrant> entrants = database.entrants();
  std::vector<News> news;
  for (const BotEvent& event : database.events()) {
    if (event.time_ms > since_ms) {
      const Entrant& entrant = entrants[index(event.entrant)];
      news.push_back({event, entrant.bot, entrant.name});
    }
  }
  return news;
}

std::string gist_of_failure(std::string_view cause) {
  const std::string_view line = cause.substr(0, cause.find('\n'));
  return std::string(line.substr(0, line.rfind("; the log is ")));
}

std::string describe_failure(const Entrant& listed, std::string_view cause) {
  const std::string outcome =
      listed.version.empty() ? "" : fmt::format(" as it is, so {} plays on", listed.version);
  return printable(
      fmt::format("{} cannot play{}: {}", listed.name, outcome, gist_of_failure(cause)));
}

}  // namespace snakeladder
