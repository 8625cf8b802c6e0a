#include "runner/analysis/factor_ranking.hpp"

#include <fmt/format.h>

#include "runner/analysis/look_back.hpp"
#include "runner/analysis/scenario_differences.hpp"
#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"

namespace snakeladder {

FactorRanking::FactorRanking(const Results& results, const RankOptions& options,
                             const Factor& factor)
    : ratings_(results, options, {&factor, 1}) {
  Ranker overall(results, options);
  Progress progress("ranking", 2 * results.matches);
  results.for_each_match([&](const Results::Match& match) {
    overall.count(match);
    if (overall.counts(match)) {
      ratings_.count(match);
    }
    progress.advance();
  });
  overall.fit();
  overall_ = overall.ranking();
  ratings_.fit(overall_);
  results.for_each_match([&](const Results::Match& match) {
    if (overall.counts(match)) {
      ratings_.weigh(match);
    }
    progress.advance();
  });
  ratings_.finish();
}

void FactorRanking::look_back(const Database& database, RankOptions options,
                              std::int64_t until_ms) {
  FactorRatings::Levels& levels = ratings_.each().front();
  for (std::size_t level = 0; level < levels.rankings.size(); ++level) {
    options.scenarios = {.is_exact = true};
    for (const Balance::Member& member : levels.balance.members) {
      if (member.level == level) {
        options.scenarios.words.push_back(member.scenario->name);
      }
    }
    snakeladder::look_back(levels.rankings[level], database, options, until_ms);
  }
}

// Each row of each ranking gains its level and its effect.
Table FactorRanking::one_table(const Table& effects) const {
  const FactorRatings::Levels& levels = ratings_.each().front();
  const std::ptrdiff_t first_added = column_named(effects, "effect");
  std::map<std::pair<Value, Value>, const Row*> effect_of;  // by bot and level
  for (const Row& row : effects.rows) {
    effect_of[{row[0], row[1]}] = &row;
  }
  Table all =
      Ranking{.looks_back = !levels.rankings.empty() && levels.rankings[0].looks_back}.table();
  all.columns.push_back({std::string(levels.factor.name)});
  all.columns.insert(all.columns.end(), effects.columns.begin() + first_added,
                     effects.columns.end());
  for (std::size_t level = 0; level < levels.rankings.size(); ++level) {
    const Ranking& ranking = levels.rankings[level];
    Table table = ranking.table();
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
      Row& row = all.rows.emplace_back(std::move(table.rows[at]));
      row.push_back(levels.value_of(level));
      const Value label = overall_.names[index(ranking.standings[at].entrant.id)];
      if (const auto found = effect_of.find({label, row.back()}); found != effect_of.end()) {
        row.insert(row.end(), found->second->begin() + first_added, found->second->end());
      }
      row.resize(all.columns.size());
    }
  }
  return all;
}

void FactorRanking::print(OutputFormat format) const {
  const FactorRatings::Levels& levels = ratings_.each().front();
  const Factor& factor = levels.factor;
  for (const std::string& note : overall_.notes) {
    say("note: {}", note);
  }
  for (const std::string& caution : cautions_about(factor, levels.balance)) {
    say("note: {}", caution);
  }
  if (levels.rankings.size() == 1) {
    say("note: every match had {}, so there is no effect to show; a list in a [[scenario]] varies "
        "it",
        factor.describe(levels.balance.levels.front()));
  }
  const std::string zero = levels.rankings.size() > 1 ? note_on_zero(levels.rankings.front()) : "";
  if (!zero.empty()) {
    say("note on the effects: {}", zero);
  }
  std::vector<NamedTable> tables;
  for (std::size_t level = 0; level < levels.rankings.size(); ++level) {
    const std::string name = factor.describe(levels.balance.levels[level]);
    for (const std::string& note : levels.rankings[level].notes) {
      if (std::ranges::count(overall_.notes, note) == 0) {
        say("note on {}: {}", name, note);
      }
    }
    tables.push_back({name, name, levels.rankings[level].table_for_people()});
  }
  Table effects = levels.effects(RankedBots(overall_));
  if (format != OutputFormat::table || tables.empty()) {
    print_table(one_table(effects), format);
    return;
  }
  if (tables.size() > 1) {
    effects.columns[column_named(effects, "level")].name = factor.name;
    tables.push_back({"effects",
                      fmt::format("Effects of {}: the rating at a level, less the bot's mean at "
                                  "the others",
                                  factor.name),
                      effects});
  }
  print_tables(tables, format);
}

}  // namespace snakeladder
