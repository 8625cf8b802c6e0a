#include "runner/tournament/finalists.hpp"

#include <algorithm>

#include "runner/analysis/ranking.hpp"
#include "runner/base/console.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/bot_store.hpp"
#include "runner/config/config_text.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/stored/rulings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

std::string settings_for_final(const Database& database, int finalists) {
  const TournamentSettings settings = TournamentSettings::of(database);
  std::string text = fmt::format(
      "format = \"round-robin\"  # or \"knockout\", which seeds the bots in this order\n"
      "players = {}\nrounds = 100\n{}",
      std::min(settings.players, finalists), rank_by_line(settings.rank_by));
  text += board_section(settings.match.rules) + limits_section(settings.match.limits);
  std::vector<Scenario> played = settings.scenarios;
  const std::set<ScenarioId> removed = removed_scenarios(database);
  std::erase_if(played, [&](const Scenario& one) {
    return removed.contains(one.id) || !database.has_played(one.id);
  });
  if (most_players_in(played) > finalists) {
    say("note: tables of {} become tables of {}", most_players_in(played), finalists);
  }
  for (Scenario& scenario : played) {
    scenario.players = std::min(scenario.players, finalists);
    if (played.size() > 1 || scenario.name != default_scenario) {
      text += scenario_section(scenario);
    }
  }
  return text;
}

// A team's latest upload may be too new to have a rank, or may not have built. Nobody should find
// that out only from the list of finalists.
void warn_of_missing_leaders(const Database& database, const Ranking& ranking, std::size_t count) {
  const double elo_at_cut = ranking.standings[count - 1].elo;
  const std::vector<Entrant> entrants = database.entrants();
  for (const Standing& bot : std::span(ranking.standings).subspan(count)) {
    const bool is_in_doubt = bot.provisional || !bot.is_rated() || bot.entrant.is_benched;
    if (!is_in_doubt || !bot.entrant.disqualified.empty() || !bot.old_version ||
        ranking.elos[index(*bot.old_version)] < elo_at_cut) {
      continue;
    }
    const bool cannot_play = bot.entrant.version.empty() || bot.entrant.is_benched;
    say("warning: {0} is left out, although {0}@{1} would be in the final: its latest files {2}",
        bot.label, entrants[index(*bot.old_version)].version,
        cannot_play ? "cannot play" : "have played too little");
  }
  for (const Standing& bot : std::span(ranking.standings).first(count)) {
    if (bot.entrant.is_benched) {
      say("warning: {} is in the final, although it is benched: {}", bot.label, reason_for_bench);
    }
    if (!bot.failure.empty()) {
      say("note: {}", describe_failure(bot.entrant, bot.failure));
    }
  }
}

// The first `count` bots of the ranking are in the final, and all of them are ranked.
void warn_of_doubtful_cut(const Database& database, const Ranking& ranking, std::int64_t count) {
  std::vector<std::string_view> in;
  std::vector<std::string_view> out;
  for (std::int64_t at = 0; at < std::ssize(ranking.standings); ++at) {
    const Standing& bot = ranking.standings[at];
    const bool shares_last_place = bot.rank == ranking.standings[count - 1].rank;
    if (at < count && bot.range.worst > count) {
      in.emplace_back(bot.label);
    } else if (at >= count && bot.rank > 0 && (bot.range.best <= count || shares_last_place)) {
      out.emplace_back(bot.label);
    }
  }
  if (in.empty() && out.empty()) {
    return;
  }
  const std::string names =
      in.empty() || out.empty()
          ? joined(in) + joined(out)
          : fmt::format("{:.200} (in) and {:.200} (out)", joined(in), joined(out));
  const std::int64_t enough =
      groups_to_test_a_leader *
      std::ranges::min(database.scenarios(), {}, &Scenario::players).players;
  const bool are_tested =
      std::ranges::all_of(std::span(ranking.standings).first(count),
                          [&](const Standing& bot) { return bot.matches >= enough; });
  // A ladder stops just under its bound on the doubt, and this ranking draws other random numbers.
  // So twice that bound is allowed here.
  if (are_tested && ranking.doubt <= 2 * Doubt::tolerated) {
    say("note: the cut after {} is settled only to within {} Elo; it is close for {:.420}", count,
        BestBots().within, names);
    return;
  }
  say("warning: the cut after {0} lies within the noise: {1:.420} may belong on the other side of "
      "it. `snakeladder ladder {2} --db {3} --top {0}` plays until it is settled, to within 20 Elo",
      count, names, shell_quoted(fs::proximate(config_file_of(database)).string()),
      shell_quoted(database.path().string()));
}

// A version may name paths from its config's folder, and the final has another folder.
void warn_of_relative_paths(const std::string& name, const Manifest& manifest) {
  std::vector<std::string> paths;
  std::ranges::copy_if(manifest.read, std::back_inserter(paths),
                       [](const std::string& path) { return !path.starts_with('/'); });
  for (const CommandWord& word : manifest.command) {
    if (word.base == CommandWord::Base::config_folder) {
      paths.push_back(word.path);
    }
  }
  if (!paths.empty()) {
    say("warning: {} needs {}, as seen from the new config; link or copy that there", name,
        joined(paths));
  }
}

}  // namespace

std::string config_of_finalists(const fs::path& file, std::size_t count, const fs::path& folder) {
  const Database database = Database::open_to_read(file);
  Ranking ranking = rank(database, {.claim = BestBots{count}});
  std::erase_if(ranking.standings, [](const Standing& bot) { return bot.entrant.is_reference; });
  const auto ranked =
      std::ranges::count_if(ranking.standings, [](const Standing& bot) { return bot.rank > 0; });
  if (std::int64_t(count) > ranked) {
    refuse("--top {}: {} has {}", count, file.string(), counted(ranked, "ranked bot"));
  }
  for (const std::string& note : ranking.notes) {
    say("note: {}", note);
  }
  std::string text = settings_for_final(database, static_cast<int>(count));
  const RuledRegistry league = registry_for_reading(database);
  const bool has_entries = league.has_entries();
  const BotStore old_store(Config{.folder = config_folder_of(database)}.store());
  const BotStore store(Config{.folder = folder}.store());
  for (const Standing& bot : std::span(ranking.standings).first(count)) {
    const Entrant& entrant = bot.entrant;
    if (const std::string why = why_name_is_bad(entrant.name); !why.empty()) {
      refuse("{}: {}", file.string(), why);
    }
    if (entrant.version.find_first_not_of("0123456789abcdef") != std::string::npos) {
      database.refuse_damaged("the table entrants");
    }
    store.import_version(old_store, entrant.name, entrant.version);
    warn_of_relative_paths(entrant.name, store.find(store.variant(entrant.version).build).value());
    text += fmt::format("\n[[bot]]\n{}{}", key_line("name", entrant.name),
                        key_line("from", entrant.name + '@' + entrant.version));
    // By this key the final knows that its bots are rivals' entries too.
    if (has_entries) {
      const std::vector<std::string>& uploads =
          league.registry.bots[index(entrant.bot)].upload_names;
      text += key_line("submission", uploads.empty() ? entrant.name : uploads.back());
    }
  }
  warn_of_missing_leaders(database, ranking, count);
  warn_of_doubtful_cut(database, ranking, std::int64_t(count));
  return text;
}

}  // namespace snakeladder
