#include "runner/analysis/statistics.hpp"

#include <future>

#include "runner/analysis/bracket.hpp"
#include "runner/analysis/ranker.hpp"
#include "runner/base/parallel.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/entrant_names.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

constexpr std::array single_keys{RankKey::survival, RankKey::length, RankKey::kills,
                                 RankKey::ferret_visits};

// Reading the matches takes about as long as visiting them. So another thread visits each batch
// while this one reads the next.
void for_each_group(const Database& database, const MatchRanges& ranges, const std::string& purpose,
                    const std::function<void(GroupRecords)>& visit) {
  constexpr std::size_t seats_in_batch = 16384;
  struct Batch {
    // Only the first `size` are in use. The others are kept for the memory that they hold.
    std::vector<MatchRecord> matches;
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
  database.for_each_match_in(ranges, Database::Detail::results, [&](const MatchRecord& match) {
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

Table forfeits_among(Table deaths) {
  std::erase_if(deaths.rows, [](const Row& row) {
    const auto death = find_keyword(std::get<std::string>(row[1]), death_names);
    return !death || !is_forfeit(static_cast<Death>(*death));
  });
  return deaths;
}

}  // namespace

Statistics::Play::Play(const Database& database, const RankOptions& options,
                       const RankedBots& ranked, const TournamentSettings& settings)
    : survival(listed_among(database.entrants(), options), database.longest_match()),
      fairness(settings.scenarios),
      profiles(ranked, settings.scenarios),
      decided_by(ranked, settings.rank_by),
      own_figures(ranked, settings.scenarios),
      losses(ranked) {}

Statistics::Statistics(const Results& results, const RankOptions& options)
    : source_(results.source),
      registry_(results.registry),
      previous_in_store_(results.previous_in_store),
      comparisons_(results, options) {
  const Progress progress("working out the statistics");
  results.for_each_match([&](const Results::Match& match) { comparisons_.count(match); });
  comparisons_.fit();
  results.for_each_match([&](const Results::Match& match) { comparisons_.weigh(match); });
  comparisons_.finish();
}

Statistics::Statistics(const Database& database, const RankOptions& options)
    : Statistics(database, results_in(database, std::nullopt), options) {}

Statistics::Statistics(const Database& database, const Results& results, const RankOptions& options)
    : source_(results.source),
      registry_(results.registry),
      previous_in_store_(results.previous_in_store),
      comparisons_(results, options) {
  const Progress progress("working out the statistics");
  Play& play = play_.emplace(database, options, ranked(), TournamentSettings::of(database));
  play.has_ladder = results.has_ladder;
  std::deque<Ranker> rankers;
  std::vector<std::optional<RankBy>> keys;
  for (const RankKey key : single_keys) {
    RankOptions by_key = options;
    by_key.scope = Intervals::Scope::ratings;
    by_key.rank_by = keys.emplace_back(RankBy{key});
    rankers.emplace_back(results, by_key);
  }
  std::vector<Results::Seat> seats;
  const auto read = [&](const std::string& purpose, auto step, auto ranker_step, auto take_group) {
    for_each_group(database, results.counting.ranges, purpose, [&](GroupRecords group) {
      const bool counts = comparisons_.counts(result_of(group.front(), std::nullopt, seats));
      for (const MatchRecord& match : group) {
        (comparisons_.*step)(result_of(match, std::nullopt, seats));
        for (std::size_t key = 0; key < keys.size(); ++key) {
          (rankers[key].*ranker_step)(result_of(match, keys[key], seats));
        }
      }
      if (counts) {
        take_group(group);
      }
    });
  };

  read("reading the matches", &Comparisons::count, &Ranker::count, [&](GroupRecords group) {
    play.survival.count(group);
    play.fairness.add(group);
  });
  play.survival.draw_curves();
  for_each_in_parallel(rankers.size() + 1, [&](std::size_t way) {
    if (way == 0) {
      comparisons_.fit();
    } else {
      rankers[way - 1].fit();
    }
  });
  // The other tables need the bots' order, but not their intervals. So they are filled during the
  // reading that gives the intervals.
  read("reading the matches again", &Comparisons::weigh, &Ranker::weigh, [&](GroupRecords group) {
    play.survival.weigh(group);
    play.profiles.add(group);
    play.decided_by.add(group);
    play.own_figures.add(group);
    play.losses.add(group);
  });
  comparisons_.finish();
  for (Ranker& ranker : rankers) {
    play.by_single_keys.push_back(ranker.finish());
  }
}

void Statistics::find_killers(const Database& database) {
  play_.value().losses.find_killers(database);
}

Table Statistics::orders(const Play& play) const {
  Table result{{{"bot"}, {"rank"}}};
  for (std::size_t bot = 0; bot < ranked().size(); ++bot) {
    result.rows.push_back({ranked()[bot].label, ranked()[bot].rank});
  }
  for (std::size_t at = 0; at < single_keys.size(); ++at) {
    const std::string key = describe({single_keys[at]});
    result.columns.push_back({"by_" + key});
    add_estimate_columns(result.columns, key + "_elo", 0);
    for (const Standing& standing : play.by_single_keys[at].standings) {
      if (const auto bot = ranked().find(standing.entrant.id); bot && standing.rank == 0) {
        result.rows[*bot].resize(result.columns.size());
      } else if (bot) {
        result.rows[*bot].emplace_back(standing.rank);
        add_estimate(result.rows[*bot], standing.estimate());
      }
    }
  }
  return result;
}

std::vector<NamedTable> Statistics::tables_of(const Play& play) const {
  std::vector<std::string> cautions;
  if (play.has_ladder) {
    cautions.emplace_back(
        "In a ladder bots meet different opponents, mostly their equals, so these do not compare "
        "like with like.");
  }
  if (comparisons_.has_several_scenarios()) {
    cautions.emplace_back("These pool the matches of all scenarios; --scenario shows one.");
  }
  const std::string caution = joined(cautions, " ");
  return {
      {"profiles", "Profiles: means for a match", play.profiles.outcomes(), caution},
      {"habits", "Habits: rates for each tick alive", play.profiles.habits()},
      {"deaths", "Causes of death", play.profiles.deaths(), caution},
      {"survival", "Survival: the chance of being alive after a tick",
       play.survival.table(ranked()), caution},
      {"orders", "The order when places go by one key alone", orders(play)},
      {"seats", "Fairness: the score of each seat, where 0.5 is fair", play.fairness.seats()},
      {"fairness", "Fairness: matches that were drawn, hit max_ticks or had a forfeit",
       play.fairness.matches()},
      {"forfeits", "Forfeits", forfeits_among(play.profiles.deaths())},
      {"losses", "Losses worth watching, with `snakeladder replay DB MATCH_ID`",
       play.losses.table(ranking().names)},
      {"decided_by",
       "Decided by: the key that set it apart from the best of the others, and how it had ended",
       play.decided_by.table()},
      {"metrics", "The bots' own figures, from their stat: lines", play.own_figures.table()}};
}

std::vector<NamedTable> Statistics::tables() const {
  std::vector<NamedTable> all{
      {"ranking", "Ranking", ranking().table()},
      {"surprises", "Pairs in which the bot does significantly better than the ratings predict",
       head_to_head().surprises()},
      {"cycles", "Rock-paper-scissors: each significantly beats the next", head_to_head().cycles(),
       head_to_head().describe_power()}};
  if (play_) {
    std::ranges::move(tables_of(*play_), std::back_inserter(all));
  }
  all.push_back(comparisons_.scenarios());
  all.push_back(comparisons_.equilibrium());
  if (const auto& contest = ranking().contest; contest && !contest->bracket.empty()) {
    all.push_back({"bracket", "Bracket", bracket_table(*contest, ranking().names)});
  }
  return all;
}

std::vector<NamedTable> Statistics::tables_for(const std::optional<std::string>& bot,
                                               OutputFormat format) const {
  std::optional<std::size_t> subject;
  if (bot) {
    const auto named = entrants_named(registry_, *bot, source_, previous_in_store_);
    subject = ranked().find(named.front());
    if (const std::string& reason = registry_.entrants[index(named.front())].disqualified;
        !reason.empty()) {
      refuse("{} is disqualified: {}", *bot, reason);
    }
    if (!subject) {
      refuse("{} is not ranked: it has no matches, or is an earlier version, which needs --all",
             *bot);
    }
  }
  std::vector<NamedTable> all = tables();
  if (format == OutputFormat::table) {
    all.front().table = ranking().table_for_people();
    for (const Standing& one : ranking().standings) {
      if (!bot && !one.entrant.disqualified.empty()) {
        all.front().note +=
            fmt::format("{} is disqualified: {}. ", one.label, one.entrant.disqualified);
      }
    }
    std::erase_if(all, [&](const NamedTable& one) {
      return (one.name == "scenarios" && !comparisons_.has_several_scenarios()) ||
             (one.name == "metrics" && one.table.rows.empty());
    });
  }
  all.insert(all.begin() + 1,
             NamedTable{"head_to_head",
                        subject ? "Head to head: from its best opponent to its worst"
                                : "Head to head: the bot's score, with its 95% interval",
                        head_to_head().table(subject)});
  if (!subject) {
    std::erase_if(all, [](const NamedTable& one) { return one.name == "losses"; });
    return all;
  }
  const Value label = ranked()[*subject].label;
  all.front().table.rows = {all.front().table.rows[*subject]};
  for (auto& [name, caption, table, note] : std::span(all).subspan(1)) {
    const bool any_column = name == "surprises" || name == "cycles" || name == "bracket";
    if (any_column || table.columns.front().name == "bot") {
      std::erase_if(table.rows, [&](const Row& row) {
        return any_column ? std::ranges::count(row, label) == 0 : row.front() != label;
      });
    }
  }
  return all;
}

}  // namespace snakeladder
