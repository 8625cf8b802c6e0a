#include "runner/analysis/statistics.hpp"

#include <future>

#include "runner/analysis/ranker.hpp"
#include "runner/base/parallel.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/entrant_names.hpp"
#include "runner/tournament/settings.hpp"

namespace snakeladder {
namespace {

constexpr std::array single_keys{RankKey::survival, RankKey::length, RankKey::kills,
                                 RankKey::ferret_visits};

// Reading takes about as long as all that is done with the matches, so another thread does that,
// a batch behind.
void for_each_group(const Database& database, const std::string& purpose,
                    const std::function<void(GroupRecords)>& visit) {
  constexpr std::size_t seats_in_batch = 16384;
  struct Batch {
    std::vector<MatchRecord> matches;  // used again, and their memory with them
    std::size_t size = 0;
  };
  Progress progress(purpose, database.count_matches());
  Batch filling;
  Batch visiting;
  std::future<void> visited = std::async(std::launch::deferred, [] {});
  const auto hand_over = [&] {
    visited.get();
    std::swap(filling, visiting);
    filling.size = 0;
    visited = std::async(std::launch::async | std::launch::deferred, [&] {
      for (GroupRecords rest = std::span(visiting.matches).first(visiting.size); !rest.empty();) {
        const auto size =
            std::ranges::count(rest.first(std::min(rest.size(), rest[0].seats.size())),
                               rest[0].group, &MatchRecord::group);
        visit(rest.first(size));
        rest = rest.subspan(size);
      }
      progress.advance(static_cast<std::int64_t>(visiting.size));
    });
  };
  database.for_each_match(Database::Detail::results, [&](const MatchRecord& match) {
    if (filling.size * match.seats.size() >= seats_in_batch &&
        match.group != filling.matches[filling.size - 1].group) {
      hand_over();
    }
    filling.matches.resize(std::max(filling.matches.size(), filling.size + 1));
    filling.matches[filling.size++] = match;
  });
  hand_over();
  visited.get();
}

std::vector<bool> listed_among(std::span<const Entrant> entrants, const RankOptions& options) {
  std::vector<bool> listed;
  for (const Entrant& entrant : entrants) {
    listed.push_back(entrant.listed || options.all);
  }
  return listed;
}

}  // namespace

Statistics::Statistics(const Database& database, const RankOptions& options)
    : source_(database.path()),
      entrants_(database.entrants()),
      survival_(listed_among(entrants_, options), database.longest_match()),
      fairness_(TournamentSettings::of(database).players,
                TournamentSettings::of(database).match.rules.max_ticks),
      head_to_head_(ranked_),
      profiles_(ranked_, TournamentSettings::of(database).match.rules.start_length),
      losses_(ranked_) {
  const Progress progress("working out the statistics");
  const Results results = results_in(database, options.rank_by);
  std::vector<RankOptions> ways{options};
  for (const RankKey key : single_keys) {
    ways.push_back(options);
    ways.back().rank_by = {key};
    ways.back().scope = Intervals::Scope::ratings;
  }
  std::vector<Ranker> rankers;
  rankers.reserve(ways.size());
  for (const RankOptions& way : ways) {
    rankers.emplace_back(results, way);
  }
  std::vector<Results::Seat> seats;
  const auto tell_rankers = [&](GroupRecords group, auto step) {
    for (std::size_t way = 0; way < ways.size(); ++way) {
      for (const MatchRecord& match : group) {
        seats_of(match, ways[way].rank_by, seats);
        (rankers[way].*step)(number(match.group), seats);
      }
    }
  };

  for_each_group(database, "reading the matches", [&](GroupRecords group) {
    tell_rankers(group, &Ranker::count);
    survival_.count(group);
    fairness_.add(group);
  });
  survival_.draw_curves();
  for_each_in_parallel(rankers.size(), [&](std::size_t way) { rankers[way].fit(); });
  // The order needs no intervals, so all the rest can share the second reading with those.
  ranking_ = rankers.front().ranking();
  ranked_ = RankedBots(ranking_);
  for_each_group(database, "reading the matches again", [&](GroupRecords group) {
    tell_rankers(group, &Ranker::weigh);
    survival_.weigh(group);
    head_to_head_.add(group);
    profiles_.add(group);
    losses_.add(group);
  });
  ranking_ = rankers.front().finish();
  for (Ranker& ranker : std::span(rankers).subspan(1)) {
    by_single_keys_.push_back(ranker.finish());
  }
}

Table Statistics::orders() const {
  Table result{{{"bot"}, {"rank"}}};
  for (std::size_t bot = 0; bot < ranked_.size(); ++bot) {
    result.rows.push_back({ranked_[bot].label, ranked_[bot].rank});
  }
  for (std::size_t at = 0; at < single_keys.size(); ++at) {
    const std::string key = describe({single_keys[at]});
    result.columns.push_back({"by_" + key});
    add_estimate_columns(result.columns, key + "_elo", 0);
    for (const Standing& standing : by_single_keys_[at].standings) {
      if (const auto bot = ranked_.find(standing.entrant.id)) {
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
      {"survival", "Survival: the chance of being alive after a tick", survival_.table(ranked_)},
      {"orders", "The order when places go by one key alone", orders()},
      {"seats", "Fairness: the score of each seat, where 0.5 is fair", fairness_.seats()},
      {"fairness", "Fairness: matches that were drawn, hit max_ticks or had a forfeit",
       fairness_.matches()},
      {"forfeits", "Forfeits", forfeits()},
      {"losses", "Losses worth watching, with `snakeladder replay DB MATCH_ID`",
       losses_.table(entrants_)}};
}

std::vector<NamedTable> Statistics::tables_for(const std::optional<std::string>& bot,
                                               OutputFormat format) const {
  std::optional<std::size_t> subject;
  if (bot) {
    const auto named = entrants_named(entrants_, *bot, source_);
    subject = ranked_.find(named.front());
    if (!subject) {
      refuse("{} is not ranked: it has no matches, or is an earlier version, which needs --all",
             *bot);
    }
  }
  std::vector<NamedTable> all = tables();
  if (format == OutputFormat::table) {
    all.front().table = ranking_.table_for_people();
  }
  all.insert(all.begin() + 1,
             NamedTable{"head_to_head",
                        subject ? "Head to head: from its best opponent to its worst"
                                : "Head to head: the bot's score, with its 95% interval",
                        head_to_head_.table(subject)});
  if (!subject) {
    all.pop_back();
    return all;
  }
  const Value label = ranked_[*subject].label;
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
