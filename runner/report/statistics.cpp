#include "runner/report/statistics.hpp"

#include "runner/text/strings.hpp"

namespace snakeladder {
namespace {

void for_each_group(const Database& database, const std::function<void(GroupRecords)>& visit) {
  std::vector<MatchRecord> group;
  std::size_t size = 0;
  database.for_each_match(Database::Detail::results, [&](const MatchRecord& match) {
    if (size > 0 && match.group() != group.front().group()) {
      visit(std::span(group).first(std::exchange(size, 0)));
    }
    group.resize(std::max(group.size(), size + 1));
    group[size++] = match;
  });
  if (size > 0) {
    visit(std::span(group).first(size));
  }
}

}  // namespace

Statistics::Statistics(const Database& database, const RankOptions& options)
    : database_(database),
      options_(options),
      terms_(Terms::of(database)),
      ranking_(rank(database, options)),
      subjects_(ranking_),
      head_to_head_(subjects_),
      profiles_(subjects_, terms_.match.rules.start_length),
      fairness_(terms_.players, terms_.match.rules.max_ticks),
      losses_(subjects_),
      survival_(subjects_, database.longest_match()) {
  for_each_group(database, [&](GroupRecords group) {
    head_to_head_.add(group);
    profiles_.add(group);
    fairness_.add(group);
    losses_.add(group);
    survival_.count(group);
  });
  survival_.draw_curves();
  for_each_group(database, [&](GroupRecords group) { survival_.weigh(group); });
}

Table Statistics::orders() const {
  Table result{{{"bot"}, {"rank"}}};
  for (std::size_t bot = 0; bot < subjects_.size(); ++bot) {
    result.rows.push_back({subjects_[bot].label, subjects_[bot].rank});
  }
  for (const RankKey key :
       {RankKey::survival, RankKey::length, RankKey::kills, RankKey::ferret_visits}) {
    RankOptions options = options_;
    options.rank_by = {key};
    result.columns.push_back({"by_" + describe({key})});
    add_estimate_columns(result.columns, describe({key}) + "_elo", 0);
    for (const Standing& standing : rank(database_, options).standings) {
      if (const auto bot = subjects_.find(standing.entrant.id)) {
        result.rows[*bot].emplace_back(standing.rank);
        add_estimate(result.rows[*bot],
                     {standing.elo, standing.elo - standing.error, standing.elo + standing.error});
      }
    }
  }
  return result;
}

Table Statistics::forfeits() const {
  Table result = profiles_.deaths();
  std::erase_if(result.rows, [](const Row& row) {
    const auto death = find_keyword(std::get<std::string>(row[1]), death_names);
    return !death || !is_forfeit(static_cast<Death>(*death));
  });
  return result;
}

std::vector<NamedTable> Statistics::tables() const {
  return {
      {"ranking", "Ranking", ranking_.table()},
      {"surprises", "Pairs in which the bot does significantly better than the ratings predict",
       head_to_head_.surprises()},
      {"cycles", "Rock-paper-scissors: each significantly beats the next", head_to_head_.cycles()},
      {"profiles", "Profiles: means for a match", profiles_.outcomes()},
      {"habits", "Habits: rates for each tick alive", profiles_.habits()},
      {"deaths", "Causes of death", profiles_.deaths()},
      {"survival", "Survival: the chance of being alive after a tick", survival_.table()},
      {"orders", "The order when places go by one key alone", orders()},
      {"seats", "Fairness: the score of each seat, where 0.5 is fair", fairness_.seats()},
      {"fairness", "Fairness: matches that were drawn, hit max_ticks or had a forfeit",
       fairness_.matches()},
      {"forfeits", "Forfeits", forfeits()},
      {"losses", "Losses worth watching, with `snakeladder replay DB MATCH_ID`",
       losses_.table(database_.entrants())}};
}

std::vector<NamedTable> Statistics::tables_for(const std::optional<std::string>& bot) const {
  std::optional<std::size_t> subject;
  if (bot) {
    const auto named = entrants_named(database_.entrants(), *bot, database_.path().string());
    subject = subjects_.find(static_cast<std::int64_t>(named.front()));
    if (!subject) {
      refuse("{} is not ranked: it has no matches, or is an earlier version, which needs --all",
             *bot);
    }
  }
  std::vector<NamedTable> all = tables();
  all.insert(all.begin() + 1, {"head_to_head",
                               subject ? "Head to head: from its best opponent to its worst"
                                       : "Head to head: the bot's score, with its 95% interval",
                               head_to_head_.table(subject)});
  if (!subject) {
    all.pop_back();
    return all;
  }
  const Value label = subjects_[*subject].label;
  all.front().table.rows = {all.front().table.rows[*subject]};
  for (auto& [name, caption, table] : std::span(all).subspan(1)) {
    const bool any_column = name == "surprises" || name == "cycles";
    if (any_column || table.columns.front().name == "bot") {
      std::erase_if(table.rows, [&](const Row& row) {
        return any_column ? std::ranges::count(row, label) == 0 : row.front() != label;
      });
    }
  }
  return all;
}

}  // namespace snakeladder
