#include "runner/web/page.hpp"

#include <ctime>
#include <set>

#include "runner/analysis/statistics.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/embedded/files.hpp"
#include "runner/tournament/settings.hpp"
#include "runner/web/history.hpp"
#include "runner/web/json_builder.hpp"
#include "runner/web/replay_json.hpp"

namespace snakeladder {
namespace {

// These keep the page of any tournament small enough to send.
constexpr std::size_t most_in_matrix = 300;
constexpr std::size_t most_replays = 60;
constexpr std::size_t replay_bytes = 3'000'000;
constexpr std::size_t most_surprises = 200;
constexpr std::size_t error_bytes = 500'000;

std::string part(std::string_view name) {
  return std::string(embedded_file(fmt::format("runner/web/page/{}", name)));
}

std::string assemble(std::initializer_list<std::string_view> scripts, bool with_charts,
                     const std::string& data) {
  std::string code;
  for (const std::string_view script : scripts) {
    code += part(script);
  }
  std::string library;
  if (with_charts) {
    library = embedded_file("chart.js");
    library = fmt::format("/*\n{}*/\n{}", embedded_file("chart-licence"),
                          library.substr(0, library.rfind("//# sourceMappingURL")));
  }
  std::string page = part("page.html");
  const std::array<std::pair<std::string_view, std::string>, 4> fillings{
      {{"/*code*/", code},
       {"/*library*/", library},
       {"\"/*data*/\"", data},
       {"/*style*/", part("page.css")}}};
  // From the end of the template to its start, so that no filling is searched.
  std::size_t end = page.size();
  for (const auto& [placeholder, filling] : fillings) {
    end = page.rfind(placeholder, end);
    page.replace(end, placeholder.size(), filling);
  }
  return page;
}

// For each pair, the better ranked first: both, matches, then score, its interval and what the
// ratings predict, in thousandths.
std::string matrix_json(const Statistics& statistics) {
  const std::size_t size = std::min(statistics.ranked().size(), most_in_matrix);
  std::vector<std::int64_t> numbers;
  for (std::size_t bot = 0; bot < size; ++bot) {
    for (std::size_t opponent = bot + 1; opponent < size; ++opponent) {
      if (const auto record = statistics.head_to_head().between(bot, opponent)) {
        numbers.insert(numbers.end(), {std::int64_t(bot), std::int64_t(opponent), record->matches});
        for (const double share :
             {record->score.value, record->score.low, record->score.high, record->expected}) {
          numbers.push_back(std::llrint(1000 * share));
        }
      }
    }
  }
  return json_fields({{"size", std::to_string(size)}, {"pairs", json_integers(numbers)}});
}

// Each bot's most telling loss before anyone's second, the best bots first.
std::string replays_json(const Database& database, const Statistics& statistics,
                         const TournamentSettings& settings) {
  std::vector<MatchId> wanted;
  for (std::size_t nth = 0; nth < 3; ++nth) {
    for (std::size_t bot = 0; bot < statistics.ranked().size(); ++bot) {
      if (const auto losses = statistics.losses().of(bot); nth < losses.size()) {
        wanted.push_back(losses[nth].match_id);
      }
    }
  }
  if (wanted.empty()) {
    wanted = database.match_ids({}, 3);
  }
  const std::vector<Entrant> entrants = database.entrants();
  std::set<MatchId> tried;
  std::vector<std::string> replays;
  std::size_t bytes = 0;
  for (const MatchId id : wanted) {
    if (tried.size() < most_replays && tried.insert(id).second) {
      if (std::string replay = replay_json(playable_match(database, id), settings, entrants);
          bytes + replay.size() <= replay_bytes) {
        bytes += replays.emplace_back(std::move(replay)).size();
      }
    }
  }
  return json_list(replays);
}

std::string notes_json(const Database& database, const RankedBots& ranked, bool is_public) {
  const std::vector<ForfeitExample> notes = database.forfeit_examples();
  const std::size_t each = is_public ? 0 : error_bytes / std::max<std::size_t>(notes.size(), 1) / 6;
  Table table{{{"bot"}, {"cause"}, {"match_id"}, {"how"}, {"stderr"}}};
  for (const ForfeitExample& note : notes) {
    if (const auto bot = ranked.find(note.entrant)) {
      table.rows.push_back(
          {ranked[*bot].label, std::string(name(note.death)), number(note.match), note.detail,
           printable_lines(
               note.errors.substr(note.errors.size() - std::min(note.errors.size(), each)))});
    }
  }
  return json_table(table);
}

std::string settings_json(const Database& database, const TournamentSettings& settings) {
  StoredSettings shown = settings.locked();
  // Whoever knows the seed can foresee the matches that are still to come.
  shown.erase("seed");
  // These are given with each scenario.
  for (const char* key :
       {"players", "width", "height", "apples", "start_length", "max_ticks", "play_out"}) {
    shown.erase(key);
  }
  for (const auto& [key, value] : database.settings()) {
    if (key == "format" || key == "rounds" || key == "rank_by" || key == "sandbox") {
      shown[key] = value;
    }
  }
  return json_array(shown, [](const auto& entry) {
    return json_list({json_text(entry.first), json_text(entry.second)});
  });
}

// Those that have played, with the ferret's steps on each cell.
std::string scenarios_json(const Database& database, const TournamentSettings& settings,
                           const std::optional<std::string>& only) {
  std::vector<std::string> scenarios;
  for (const Scenario& scenario : settings.scenarios) {
    if (scenario.name != only.value_or(scenario.name) || !database.has_played(scenario.id)) {
      continue;
    }
    const Rules& rules = scenario.rules;
    scenarios.push_back(json_fields({{"name", json_text(scenario.name)},
                                     {"players", std::to_string(scenario.players)},
                                     {"width", std::to_string(rules.width)},
                                     {"height", std::to_string(rules.height)},
                                     {"apples", std::to_string(rules.apples)},
                                     {"start_length", std::to_string(rules.start_length)},
                                     {"max_ticks", std::to_string(rules.max_ticks)},
                                     {"play_out", json_text(rules.play_out)},
                                     {"visits", json_integers(database.ferret_visits(scenario))}}));
  }
  return json_list(scenarios);
}

// Names can be long, so the page's tables give each bot as its number.
std::string tables_json(const Statistics& statistics) {
  std::map<Value, std::int64_t> numbers;
  for (std::size_t bot = 0; bot < statistics.ranked().size(); ++bot) {
    numbers[statistics.ranked()[bot].label] = static_cast<std::int64_t>(bot);
  }
  std::vector<std::string> fields;
  for (auto& [name, caption, table, note] : statistics.tables()) {
    if (name == "surprises") {
      table.rows.resize(std::min(table.rows.size(), most_surprises));
    }
    // Only the largest kinds of each bot's matches, in a large field.
    if (name == "decided_by" && numbers.size() > most_in_matrix) {
      std::erase_if(table.rows, [](const Row& row) { return std::get<double>(row.back()) < 0.1; });
    }
    if (table.columns.front().name == "bot") {
      for (Row& row : table.rows) {
        row.front() = numbers.at(row.front());
      }
    }
    fields.push_back(fmt::format("\"{}\":{}", name, json_table(table, note)));
  }
  return "{" + joined(fields, ",") + "}";
}

std::string date_of(const Database& database) {
  const std::int64_t ended = database.last_match_time();
  return ended > 0 ? fmt::format("played until {:.16} UTC", describe_utc_time(ended / 1000))
                   : fmt::format("written on {:.10}", describe_utc_time(std::time(nullptr)));
}

// A bot that was given as a command is named by it, with all its paths.
std::string without_folders(std::string data, std::span<const Entrant> entrants) {
  for (const Entrant& entrant : entrants) {
    for (const std::string_view word : split(entrant.name, ' ')) {
      const std::size_t first = word.find('/');
      if (first == std::string_view::npos ||
          (first > 0 && !mentions("=.~'\"", {word.substr(first - 1, 1)}))) {
        continue;
      }
      const std::string quoted =
          json_text(std::string(word.substr(first, word.rfind('/') + 1 - first)));
      const std::string folder = quoted.substr(1, quoted.size() - 2);
      for (std::size_t at = 0;
           folder.size() > 1 && (at = data.find(folder, at)) != std::string::npos;) {
        data.erase(at, folder.size());
      }
    }
  }
  return data;
}

}  // namespace

std::string report_page(const Database& database, const PageOptions& options) {
  const TournamentSettings settings = TournamentSettings::of(database);
  const Progress progress("making the page");
  const Statistics statistics(database, options);
  const Ranking& ranking = statistics.ranking();
  const History history = rating_history(database, ranking, statistics.ranked(), options);
  const auto rounded = [](double elo) { return json_text(std::round(10 * elo) / 10); };
  const std::string data = json_fields(
      {{"title", json_text(options.title.value_or(database.path().stem().string()))},
       {"date", json_text(date_of(database))},
       {"matches", std::to_string(ranking.matches)},
       {"labels",
        json_array(ranking.standings, [](const Standing& bot) { return json_text(bot.label); })},
       {"notes",
        json_array(ranking.notes, [](const std::string& note) { return json_text(note); })},
       {"settings", settings_json(database, settings)},
       {"tables", tables_json(statistics)},
       {"forfeitNotes", notes_json(database, statistics.ranked(), options.is_public)},
       {"matrix", matrix_json(statistics)},
       {"history", json_fields({{"matches", json_integers(history.matches)},
                                {"elos", json_array(history.elos,
                                                    [&](const auto& elos) {
                                                      return json_array(elos, rounded);
                                                    })}})},
       {"scenarios", scenarios_json(database, settings, options.scenario)},
       {"replays", replays_json(database, statistics, settings)}});
  return assemble(
      {"dom.js", "colours.js", "scene.js", "viewer.js", "tables.js", "leaderboard.js", "charts.js",
       "heatmaps.js", "bot_section.js", "experiments.js", "contest.js", "report.js"},
      true, options.is_public ? without_folders(data, database.entrants()) : data);
}

std::string replay_page(const Database& database, MatchId match_id) {
  return assemble({"dom.js", "colours.js", "scene.js", "viewer.js", "replay.js"}, false,
                  replay_json(playable_match(database, match_id), TournamentSettings::of(database),
                              database.entrants()));
}

}  // namespace snakeladder
