#include "runner/web/board_json.hpp"

#include "runner/analysis/verdict.hpp"
#include "runner/base/strings.hpp"
#include "runner/web/table_json.hpp"

namespace snakeladder {
namespace {

// Gives pairs of a former name and the present one, so that older links still find their bots.
std::string renames_json(const Ranking& ranking, const Registry& registry) {
  std::vector<std::string> pairs;
  for (const Standing& bot : ranking.standings) {
    for (const std::string& former : registry.bots[index(bot.entrant.bot)].former_names) {
      pairs.push_back(json_list({json_string(former), json_string(bot.entrant.name)}));
    }
  }
  return json_list(pairs);
}

}  // namespace

std::optional<EntrantId> old_version_without_row(const Standing& bot) {
  return bot.label == bot.entrant.name ? bot.old_version : std::nullopt;
}

std::string board_json(const Ranking& ranking, const Registry& registry, const std::string& news) {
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
  table.columns.insert(table.columns.end(), {{"label"}, {"age"}, {"old_version"}, {"edit"}});
  for (std::size_t at = 0; at < table.rows.size(); ++at) {
    const Standing& bot = ranking.standings[at];
    const std::optional<EntrantId> old = old_version_without_row(bot);
    const bool has_versions = old || bot.label != bot.entrant.name;
    const char* age = newest[bot.entrant.name] == &bot.entrant ? "new" : "old";
    std::string edit = verdict_on_edit(bot);
    replace_everywhere(edit, "+-", "±");
    Row& row = table.rows[at];
    row.insert(row.end(), {bot.label, text_or_missing(has_versions ? age : ""),
                           old ? Value(registry.entrants[index(*old)].version) : Value(),
                           text_or_missing(edit)});
  }
  return json_fields({{"matches", std::to_string(ranking.matches)},
                      {"verdict", json_string(verdict_of(ranking))},
                      {"notes", json_array(ranking.notes, json_string)},
                      {"news", news},
                      {"renames", renames_json(ranking, registry)},
                      {"ranking", table_json(table)}});
}

}  // namespace snakeladder
