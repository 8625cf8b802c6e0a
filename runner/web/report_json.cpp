#include "runner/web/report_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "engine/board_fields.hpp"
#include "runner/analysis/conclusion.hpp"
#include "runner/analysis/look_back.hpp"
#include "runner/analysis/statistics.hpp"
#include "runner/analysis/status.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/stored/counted.hpp"
#include "runner/stored/entrant_names.hpp"
#include "runner/stored/settings.hpp"
#include "runner/web/history.hpp"
#include "runner/web/machines_json.hpp"
#include "runner/web/news_json.hpp"
#include "runner/web/payoffs_json.hpp"
#include "runner/web/replay_json.hpp"
#include "runner/web/table_json.hpp"

namespace snakeladder {
namespace {

// These keep the page of any tournament small enough to send.
constexpr std::size_t most_in_matrix = 300;
constexpr std::size_t most_replays = 60;
constexpr std::size_t replay_bytes = 3'000'000;
constexpr std::size_t most_surprises = 200;
constexpr std::size_t most_ratings_in_parts = 10'000;  // by scenario, and by factor
constexpr std::size_t most_ferret_cells = std::size_t{1} << 20U;
constexpr std::size_t stderr_bytes = 500'000;

// Each pair that has met gives seven numbers: the better ranked bot, the other, their matches, the
// score, the two ends of its interval, and the predicted score. Scores are in thousandths.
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

// Each bot's most telling loss comes before anyone's second, and the best bots come first.
std::vector<MatchId> matches_for_anyone(const Database& database, const Statistics& statistics) {
  std::vector<MatchId> wanted;
  for (std::size_t nth = 0; nth < TellingLosses::most_kept; ++nth) {
    for (std::size_t bot = 0; bot < statistics.ranked().size(); ++bot) {
      if (const auto losses = statistics.losses().of(bot); nth < losses.size()) {
        wanted.push_back(losses[nth].match_id);
      }
    }
  }
  return wanted.empty() ? database.match_ids({}, 3) : wanted;
}

std::string forfeit_notes_json(const Database& database, const RankedBots& ranked, bool is_public) {
  const std::vector<ForfeitExample> notes = database.forfeit_examples();
  // A byte of stderr can take six in JSON.
  const std::size_t kept =
      is_public ? 0 : stderr_bytes / std::max<std::size_t>(notes.size(), 1) / 6;
  Table table{{{"bot"}, {"cause"}, {"match_id"}, {"how"}, {"stderr"}}};
  for (const ForfeitExample& note : notes) {
    if (const auto bot = ranked.find(note.entrant)) {
      table.rows.push_back(
          {ranked[*bot].label, std::string(name(note.death)), number(note.match), note.detail,
           printable_lines(
               note.errors.substr(note.errors.size() - std::min(note.errors.size(), kept)))});
    }
  }
  return table_json(table);
}

std::string own_forfeits_json(const AuthorFacts& facts, const Author& author,
                              std::span<const Entrant> entrants) {
  Table table{{{"version"}, {"cause"}, {"match_id"}, {"how"}, {"stderr"}}};
  for (const ForfeitExample& note : facts.forfeits_of(author)) {
    table.rows.push_back({entrants[index(note.entrant)].version, std::string(name(note.death)),
                          number(note.match), note.detail,
                          printable_lines(author.without_paths(note.errors))});
  }
  return table_json(table);
}

std::string settings_json(const Database& database, const TournamentSettings& settings) {
  StoredSettings shown = settings.locked();
  // Whoever knows the seed can foresee the matches that are still to come.
  shown.erase("seed");
  // These are given with each scenario.
  shown.erase("players");
  const Rules any_rules;
  for_each_board_field(any_rules,
                       [&](const BoardField& field, auto /*value*/) { shown.erase(field.name); });
  for (const auto& [key, value] : database.settings()) {
    if (key == "format" || key == "rounds" || key == "rank_by" || key == "sandbox") {
      shown[key] = value;
    }
  }
  return json_array(shown, [](const auto& entry) {
    return json_list({json_string(entry.first), json_string(entry.second)});
  });
}

// Describes each scenario that has been played, with the ferret's steps on each of its cells.
std::string scenarios_json(const Database& database, const TournamentSettings& settings,
                           const Counting& counting) {
  const std::vector<std::vector<std::int64_t>> steps = counted_ferret_steps(database, counting);
  std::vector<std::string> scenarios;
  std::size_t cells = 0;
  for (const Scenario& scenario : settings.scenarios) {
    if (counting.leaves_out(scenario.id) || !database.has_played(scenario.id)) {
      continue;
    }
    cells += steps[index(scenario.id)].size();
    std::vector<JsonField> fields{
        {"name", json_string(scenario.name)},
        {"players", std::to_string(scenario.players)},
        {"visits", cells <= most_ferret_cells ? json_integers(steps[index(scenario.id)]) : "[]"}};
    for_each_board_field(scenario.rules, [&](const BoardField& field, auto value) {
      fields.emplace_back(field.name, fmt::format("{}", value));
    });
    scenarios.push_back(json_fields(fields));
  }
  return json_list(scenarios);
}

// The table must give its bots as numbers. Returns a sentence that tells of the cut, if any.
std::string keep_best_bots(Table& table, std::size_t bots) {
  if (table.rows.size() <= most_ratings_in_parts) {
    return "";
  }
  const auto kept = std::int64_t(most_ratings_in_parts * bots / table.rows.size());
  std::erase_if(table.rows, [&](const Row& row) { return std::get<std::int64_t>(row[0]) >= kept; });
  return fmt::format("The page has room for the best {}; `stats` gives all. ",
                     counted(kept, "bot"));
}

// Where a bot has copies, the link to a loss must say which of them is meant.
void add_seats_to_losses(Table& losses, const Statistics& statistics) {
  losses.columns.push_back({"seat"});
  auto row = losses.rows.begin();
  for (std::size_t bot = 0; bot < statistics.ranked().size(); ++bot) {
    for (const TellingLosses::Loss& loss : statistics.losses().of(bot)) {
      row->push_back(statistics.payoffs().has_copies() ? Value(std::int64_t(loss.seat)) : Value());
      ++row;
    }
  }
}

// Names can be long, so the page's tables give each bot as its number.
std::vector<NamedTable> tables_of_page(const Statistics& statistics) {
  std::map<std::string, std::int64_t> numbers;
  for (std::size_t bot = 0; bot < statistics.ranked().size(); ++bot) {
    numbers[statistics.ranked()[bot].label] = static_cast<std::int64_t>(bot);
  }
  std::vector<NamedTable> tables = statistics.tables();
  // The ranking is sent with the leaderboard, and the payoffs have a form of their own. The
  // entries are for the organiser alone.
  std::erase_if(tables, [](const NamedTable& one) {
    return one.name == "ranking" || one.name == "payoffs" || one.name == "entries";
  });
  for (auto& [name, caption, table, note] : tables) {
    // Without copies, this would only repeat the head-to-head scores.
    if (name == "invasion" && !statistics.payoffs().has_copies()) {
      table.rows.clear();
    }
    if (name == "losses") {
      add_seats_to_losses(table, statistics);
    }
    if (name == "surprises") {
      table.rows.resize(std::min(table.rows.size(), most_surprises));
    }
    // In a large field, the page keeps only the commonest kinds of each bot's matches.
    if (name == "decided_by" && numbers.size() > most_in_matrix) {
      std::erase_if(table.rows, [](const Row& row) { return std::get<double>(row.back()) < 0.1; });
    }
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const std::string& title = table.columns[column].name;
      if (title == "bot" || title == "resident" || title == "invader") {
        for (Row& row : table.rows) {
          row[column] = numbers.at(std::get<std::string>(row[column]));
        }
      }
    }
    // The page explains the scenarios in its own words.
    if (name == "scenarios" || name == "factors") {
      note = keep_best_bots(table, numbers.size()) +
             (name == "factors" ? note : statistics.note_on_zero_of_scenarios());
    }
  }
  return tables;
}

std::string date_of(const Database& database) {
  const std::int64_t ended = database.last_match_time();
  return ended > 0 ? fmt::format("played until {:.16} UTC", describe_utc_time(ended / 1000))
                   : fmt::format("written on {:.10}", describe_utc_time(std::time(nullptr)));
}

// Gives, for each standing, the version that played before it. That is null if there is none, or if
// it has a standing of its own.
std::vector<const Entrant*> earlier_versions(const Ranking& ranking,
                                             std::span<const Entrant> entrants) {
  std::map<std::string_view, const Entrant*> latest;
  for (const Entrant& entrant : entrants) {
    const Entrant*& known = latest[entrant.name];
    if (!entrant.listed && ranking.played[index(entrant.id)] > 0 &&
        (known == nullptr || known->listed_order <= entrant.listed_order)) {
      known = &entrant;
    }
  }
  std::vector<const Entrant*> earlier;
  for (const Standing& bot : ranking.standings) {
    earlier.push_back(bot.entrant.listed && bot.label == bot.entrant.name ? latest[bot.entrant.name]
                                                                          : nullptr);
  }
  return earlier;
}

// The history has a line for each ranked bot, and then one for each of their earlier versions.
std::string history_json(const Database& database, const Statistics& statistics,
                         std::span<const Entrant> entrants, const RankOptions& options) {
  const RankedBots& ranked = statistics.ranked();
  std::vector<EntrantId> shown;
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    shown.push_back(ranked[bot].entrant.id);
  }
  const std::vector<const Entrant*> earlier = earlier_versions(statistics.ranking(), entrants);
  std::vector<std::size_t> earlier_of;
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    if (earlier[bot] != nullptr) {
      shown.push_back(earlier[bot]->id);
      earlier_of.push_back(bot);
    }
  }
  const History history = rating_history(database, statistics.ranking(), shown, options);
  const auto rounded = [](double elo) { return json_text(std::round(10 * elo) / 10); };
  return json_fields({{"matches", json_integers(history.matches)},
                      {"earlierOf", json_integers(earlier_of)},
                      {"elos", json_array(history.elos, [&](const auto& elos) {
                         return json_array(elos, rounded);
                       })}});
}

std::string curves_json(const Database& database) {
  Table table{{{"chart"}, {"series"}, {"x"}, {"y", -1}, {"error"}, {"label"}}};
  for (const auto& [chart, series, x, y, error, label] : database.curves()) {
    table.rows.push_back({chart, series, x, y, error, label});
  }
  return table_json(table);
}

// A report of one machine does not name it. A served page gets its machines with the status.
std::string reported_machines_json(const Database& database, const PageOptions& options) {
  const auto has_played = [](const MachineTotals& machine) { return machine.matches > 0; };
  if (options.is_served || std::ranges::count_if(database.machines(), has_played) < 2) {
    return "[]";
  }
  return machines_json(machine_table(database), options.is_public);
}

std::vector<std::string> troubles_of(const Author& author, const Ranking& ranking) {
  std::vector<std::string> troubles;
  for (const Standing& bot : ranking.standings) {
    if (author.owns(bot.entrant) && !bot.failure.empty()) {
      troubles.push_back(author.without_paths(describe_failure(bot.entrant, bot.failure)));
    }
    if (author.owns(bot.entrant) && bot.status() == name(EventKind::benched)) {
      troubles.push_back(
          fmt::format("{} is benched until it changes: {}", bot.label, reason_for_bench));
    }
  }
  return troubles;
}

}  // namespace

ReportData::ReportData(const Database& database, PageOptions options, KnownKinds* known_kinds)
    : database_(database),
      options_(std::move(options)),
      settings_(TournamentSettings::of(database)),
      entrants_(database.entrants()),
      mask_(options_.is_public ? FolderMask(entrants_) : FolderMask()),
      statistics_(database, options_, {.known_kinds = known_kinds}) {
  const Progress progress("making the page");
  statistics_.find_killers(database);
  Ranking ranking = statistics_.ranking();
  if (options_.since_ms) {
    look_back(ranking, database, options_, *options_.since_ms);
  }
  const std::string news =
      news_json(database, statistics_.counting(), options_.since_ms, options_.is_public);
  shared_fields_ = {{"title", json_string(options_.title_for(database.path()))},
                    {"date", json_string(date_of(database))},
                    {"database", json_string(shell_quoted(database.path().filename().string()))},
                    {"isPublic", json_text(options_.is_public)},
                    {"conclusion", json_array(conclusion_of(database), json_string)},
                    {"board", board_json(ranking, entrants_, news)},
                    {"settings", settings_json(database, settings_)},
                    {"matrix", matrix_json(statistics_)},
                    {"payoffs", payoffs_json(statistics_.payoffs())},
                    {"history", history_json(database, statistics_, entrants_, options_)},
                    {"scenarios", scenarios_json(database, settings_, statistics_.counting())},
                    {"curves", curves_json(database)}};
  for (auto& [name, caption, table, note] : tables_of_page(statistics_)) {
    if (name == "metrics") {
      metrics_ = std::move(table);
    } else {
      shared_tables_[name] = table_json(table, note);
    }
  }
}

std::string ReportData::for_anyone() const {
  return whole_json(
      {{"author", "null"},
       {"troubles", "[]"},
       {"forfeitNotes", forfeit_notes_json(database_, statistics_.ranked(), options_.is_public)},
       {"machines", reported_machines_json(database_, options_)},
       {"replays", options_.is_served
                       ? "[]"
                       : replays_json(matches_for_anyone(database_, statistics_), std::nullopt)}},
      metrics_);
}

std::string ReportData::for_author(const Author& author) {
  const AuthorFacts& facts =
      author_facts_ ? *author_facts_ : author_facts_.emplace(database_, statistics_);
  return whole_json(
      {{"author", json_string(author.name())},
       {"troubles", json_array(troubles_of(author, statistics_.ranking()), json_string)},
       {"forfeitNotes", own_forfeits_json(facts, author, entrants_)},
       {"machines", "[]"},
       {"replays", replays_json(facts.matches_of(author), author)}},
      facts.own_rows(metrics_, author));
}

// Gives as many of the wanted replays as fit into a page.
std::string ReportData::replays_json(std::span<const MatchId> wanted,
                                     const std::optional<Author>& author) const {
  std::set<MatchId> tried;
  std::vector<std::string> replays;
  ReplayOptions options{replay_bytes, !options_.is_public || author, author};
  for (const MatchId id : wanted) {
    if (replays.size() == most_replays || tried.size() == 2 * most_replays) {
      break;
    }
    if (tried.contains(id)) {
      continue;
    }
    tried.insert(id);
    if (auto replay = replay_json(database_, settings_, entrants_, id, options)) {
      options.most_bytes -= replay->size();
      replays.push_back(std::move(*replay));
    }
  }
  return json_list(replays);
}

std::string ReportData::whole_json(std::vector<JsonField> fields, const Table& metrics) const {
  std::vector<JsonField> tables(shared_tables_.begin(), shared_tables_.end());
  tables.emplace_back("metrics", table_json(metrics));
  fields.emplace_back("tables", json_fields(tables));
  fields.insert(fields.begin(), shared_fields_.begin(), shared_fields_.end());
  return mask_.in_json(json_fields(fields));
}

std::string report_json(const Database& database, const PageOptions& options,
                        KnownKinds* known_kinds) {
  const Progress progress("making the page");
  return ReportData(database, options, known_kinds).for_anyone();
}

std::string board_json(const Ranking& ranking, std::span<const Entrant> entrants,
                       const std::string& news) {
  const std::vector<const Entrant*> earlier = earlier_versions(ranking, entrants);
  std::map<std::string_view, const Entrant*> newest;
  for (const Standing& bot : ranking.standings) {
    const Entrant*& known = newest[bot.entrant.name];
    if (known == nullptr || recency_of(*known) < recency_of(bot.entrant)) {
      known = &bot.entrant;
    }
  }
  Table table = ranking.table();
  // This column may quote a build's log.
  if (ranking.looks_back) {
    erase_column(table, "events");
  }
  table.columns.insert(table.columns.end(),
                       {{"label"}, {"age"}, {"old_version"}, {"old_elo"}, {"old_matches"}});
  for (std::size_t at = 0; at < table.rows.size(); ++at) {
    const Standing& bot = ranking.standings[at];
    const Entrant* old = earlier[at];
    const bool has_versions = old != nullptr || bot.label != bot.entrant.name;
    const char* age = newest[bot.entrant.name] == &bot.entrant ? "new" : "old";
    Row& row = table.rows[at];
    row.insert(row.end(), {bot.label, text_or_missing(has_versions ? age : "")});
    if (old != nullptr) {
      row.insert(row.end(),
                 {old->version, ranking.elos[index(old->id)], ranking.played[index(old->id)]});
    }
    row.resize(table.columns.size());
  }
  return json_fields({{"matches", std::to_string(ranking.matches)},
                      {"notes", json_array(ranking.notes, json_string)},
                      {"news", news},
                      {"ranking", table_json(table)}});
}

}  // namespace snakeladder
