#include "runner/web/report_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "engine/board_fields.hpp"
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
#include "runner/web/answer_json.hpp"
#include "runner/web/board_json.hpp"
#include "runner/web/history.hpp"
#include "runner/web/machines_json.hpp"
#include "runner/web/news_json.hpp"
#include "runner/web/page_tables.hpp"
#include "runner/web/payoffs_json.hpp"
#include "runner/web/replay_json.hpp"
#include "runner/web/table_json.hpp"

namespace snakeladder {
namespace {

// These keep the page of any tournament small enough to send.
constexpr std::size_t most_replays = 60;
constexpr std::size_t replay_bytes = 3'000'000;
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

// Each bot's most telling loss comes before anyone's second, and the best bots come first. Bots
// that forfeit rank last, so in a large field their examples come half way, or they would find no
// room.
std::vector<MatchId> matches_for_anyone(const Database& database, const Statistics& statistics) {
  std::vector<MatchId> wanted;
  std::size_t before_forfeits = 0;
  for (std::size_t nth = 0; nth < TellingLosses::most_kept; ++nth) {
    for (std::size_t bot = 0; bot < statistics.ranked().size(); ++bot) {
      if (const auto losses = statistics.losses().of(bot); nth < losses.size()) {
        wanted.push_back(losses[nth].match_id);
        before_forfeits += nth == 0 && before_forfeits < most_replays / 2 ? 1 : 0;
      }
    }
  }
  std::vector<MatchId> forfeits;
  for (const ForfeitExample& example : database.forfeit_examples()) {
    if (statistics.ranked().find(example.entrant)) {
      forfeits.push_back(example.match);
    }
  }
  wanted.insert(wanted.begin() + std::ptrdiff_t(before_forfeits), forfeits.begin(), forfeits.end());
  return wanted.empty() ? database.match_ids({}, 3) : wanted;
}

std::string forfeit_notes_json(const Database& database, const RankedBots& ranked, bool is_public) {
  const std::vector<ForfeitExample> notes = database.forfeit_examples();
  // A byte of stderr can take six in JSON.
  const std::size_t kept =
      is_public ? 0 : stderr_bytes / std::max<std::size_t>(notes.size(), 1) / 6;
  Table table{{{"bot"}, {"cause"}, {"match_id"}, {"how"}, {"stderr"}, {"seat"}}};
  for (const ForfeitExample& note : notes) {
    if (const auto bot = ranked.find(note.entrant)) {
      table.rows.push_back(
          {ranked[*bot].label, std::string(name(note.death)), number(note.match), note.detail,
           printable_lines(
               note.errors.substr(note.errors.size() - std::min(note.errors.size(), kept))),
           std::int64_t(note.seat)});
    }
  }
  return table_json(table);
}

std::string own_forfeits_json(const AuthorFacts& facts, const Author& author,
                              std::span<const Entrant> entrants) {
  Table table{{{"version"}, {"cause"}, {"match_id"}, {"how"}, {"stderr"}, {"seat"}}};
  for (const ForfeitExample& note : facts.forfeits_of(author)) {
    table.rows.push_back(
        {entrants[index(note.entrant)].version, std::string(name(note.death)), number(note.match),
         note.detail, printable_lines(author.without_paths(note.errors)), std::int64_t(note.seat)});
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

std::string date_of(const Database& database) {
  const std::int64_t ended = database.last_match_time();
  return ended > 0 ? fmt::format("played until {:.16} UTC", describe_utc_time(ended / 1000))
                   : fmt::format("written on {:.10}", describe_utc_time(std::time(nullptr)));
}

// The history has a line for each ranked bot, and then one for each of their earlier versions.
std::string history_json(const Database& database, const Statistics& statistics,
                         const RankOptions& options) {
  const RankedBots& ranked = statistics.ranked();
  std::vector<EntrantId> shown;
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    shown.push_back(ranked[bot].entrant.id);
  }
  std::vector<std::size_t> earlier_of;
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    if (const std::optional<EntrantId> old = old_version_without_row(ranked[bot])) {
      shown.push_back(*old);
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
      statistics_(database, options_,
                  {.known_kinds = known_kinds,
                   .rows_of_own_figures =
                       options_.has_authors ? std::nullopt : std::optional(most_rows_in_table)}) {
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
                    {"answer", answer_json(answer_in(database, ranking.names))},
                    {"board", board_json(ranking, database.registry(), news)},
                    {"settings", settings_json(database, settings_)},
                    {"matrix", matrix_json(statistics_)},
                    {"payoffs", payoffs_json(statistics_.payoffs())},
                    {"history", history_json(database, statistics_, options_)},
                    {"scenarios", scenarios_json(database, settings_, statistics_.counting())},
                    {"curves", curves_json(database)}};
  for (const auto& [name, caption, table, note] : tables_of_page(statistics_)) {
    shared_tables_[name] = table_json(table, note);
  }
}

std::string ReportData::for_anyone() const {
  const Audience audience = audience_of(database_, options_.is_public);
  return whole_json(
      {{"author", "null"},
       {"troubles", "[]"},
       {"forfeitNotes", forfeit_notes_json(database_, statistics_.ranked(), options_.is_public)},
       {"machines", reported_machines_json(database_, options_)},
       {"replays", options_.is_served
                       ? "[]"
                       : replays_json(matches_for_anyone(database_, statistics_), audience)}},
      audience);
}

std::string ReportData::for_author(const Author& author) {
  const Audience audience = audience_of(database_, options_.is_public, author);
  const AuthorFacts& facts =
      author_facts_ ? *author_facts_ : author_facts_.emplace(database_, statistics_);
  return whole_json(
      {{"author", json_string(author.name())},
       {"troubles", json_array(troubles_of(author, statistics_.ranking()), json_string)},
       {"forfeitNotes", own_forfeits_json(facts, author, entrants_)},
       {"machines", "[]"},
       {"replays", replays_json(facts.matches_of(author), audience)}},
      audience);
}

// Gives as many of the wanted replays as fit into a page.
std::string ReportData::replays_json(std::span<const MatchId> wanted,
                                     const Audience& audience) const {
  std::set<MatchId> tried;
  std::vector<std::string> replays;
  std::size_t room = replay_bytes;
  for (const MatchId id : wanted) {
    if (replays.size() == most_replays || tried.size() == 2 * most_replays) {
      break;
    }
    if (tried.contains(id)) {
      continue;
    }
    tried.insert(id);
    if (auto replay = replay_json(database_, settings_, entrants_, id, audience, room)) {
      room -= replay->size();
      replays.push_back(std::move(*replay));
    }
  }
  return json_list(replays);
}

std::string ReportData::whole_json(std::vector<JsonField> fields, const Audience& audience) const {
  std::vector<JsonField> tables(shared_tables_.begin(), shared_tables_.end());
  const NamedTable own_figures = own_figures_of_page(statistics_, audience);
  tables.emplace_back(own_figures.name, table_json(own_figures.table, own_figures.note));
  fields.emplace_back("tables", json_fields(tables));
  fields.insert(fields.begin(), shared_fields_.begin(), shared_fields_.end());
  return mask_.in_json(json_fields(fields));
}

std::string report_json(const Database& database, const PageOptions& options,
                        KnownKinds* known_kinds) {
  const Progress progress("making the page");
  return ReportData(database, options, known_kinds).for_anyone();
}

}  // namespace snakeladder
