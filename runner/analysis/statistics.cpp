#include "runner/analysis/statistics.hpp"

#include <future>

#include "runner/analysis/bracket.hpp"
#include "runner/analysis/ranker.hpp"
#include "runner/analysis/rounds.hpp"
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
void for_each_group(const Database& database, const MatchRanges& ranges, Database::Detail detail,
                    const std::string& purpose, const std::function<void(GroupRecords)>& visit) {
  constexpr std::size_t seats_in_batch = 16384;
  constexpr std::size_t replay_bytes_in_batch = 4 << 20;
  struct Batch {
    // Only the first `size` are in use. The others are kept for the memory that they hold.
    std::vector<MatchRecord> matches;
    std::size_t size = 0;
    std::size_t replay_bytes = 0;
  };
  Progress progress(purpose, database.count_matches());
  Batch filling;
  Batch visiting;
  std::future<void> visited = std::async(std::launch::deferred, [] {});
  const auto hand_over = [&] {
    visited.get();
    std::swap(filling, visiting);
    filling.size = 0;
    filling.replay_bytes = 0;
    visited = std::async(std::launch::async | std::launch::deferred, [&] {
      for (GroupRecords rest = std::span(visiting.matches).first(visiting.size); !rest.empty();) {
        const auto size =
            std::ranges::count(rest.first(std::min(rest.size(), rest[0].seats.size())),
                               rest[0].group, &MatchRecord::group);
        visit(rest.first(size));
        rest = rest.subspan(size);
      }
      // Otherwise each record would in time hold the memory of the longest replay.
      for (MatchRecord& match : std::span(visiting.matches).first(visiting.size)) {
        std::string().swap(match.replay);
      }
      progress.advance(static_cast<std::int64_t>(visiting.size));
    });
  };
  database.for_each_match_in(ranges, detail, [&](const MatchRecord& match) {
    const bool is_full = filling.size * match.seats.size() >= seats_in_batch ||
                         filling.replay_bytes >= replay_bytes_in_batch;
    if (is_full && match.group != filling.matches[filling.size - 1].group) {
      hand_over();
    }
    filling.matches.resize(std::max(filling.matches.size(), filling.size + 1));
    filling.matches[filling.size++] = match;
    filling.replay_bytes += match.replay.size();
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

std::span<const std::string_view> statistics_table_names() {
  static const std::vector<std::string_view> names{
      "ranking", "head_to_head", "surprises", "cycles",    "profiles",    "habits",
      "deaths",  "survival",     "orders",    "seats",     "fairness",    "forfeits",
      "losses",  "decided_by",   "metrics",   "scenarios", "equilibrium", "bracket",
      "boards",  "factors",      "payoffs",   "invasion",  "entries",     "rounds"};
  return names;
}

Statistics::Play::Play(const Database& database, const RankOptions& options,
                       const RankedBots& ranked, const TournamentSettings& settings,
                       std::optional<EntrantId> only, const Shortcuts& shortcuts)
    : survival(listed_among(database.entrants(), options), database.longest_match()),
      fairness(settings.scenarios),
      profiles(ranked, settings.scenarios),
      deaths(ranked, settings, only, shortcuts.known_kinds),
      decided_by(ranked, settings.rank_by),
      own_figures(ranked, settings.scenarios, shortcuts.rows_of_own_figures),
      losses(ranked),
      boards(settings.scenarios),
      entries(database) {}

Statistics::Statistics(const Results& results, const RankOptions& options,
                       const WantedTables& wanted)
    : source_(results.source),
      registry_(results.registry),
      version_in_store_(results.version_in_store),
      wanted_(wanted),
      comparisons_(results, options, wanted_) {
  const Progress progress("working out the statistics");
  results.for_each_match([&](const Results::Match& match) { comparisons_.count(match); });
  comparisons_.fit();
  results.for_each_match([&](const Results::Match& match) { comparisons_.weigh(match); });
  comparisons_.finish();
}

Statistics::Statistics(const Database& database, const RankOptions& options,
                       const Shortcuts& shortcuts)
    : Statistics(database, results_in(database, std::nullopt), options, shortcuts) {}

Statistics::Statistics(const Database& database, const Results& results, const RankOptions& options,
                       const Shortcuts& shortcuts)
    : source_(results.source),
      registry_(results.registry),
      version_in_store_(results.version_in_store),
      wanted_(shortcuts.tables),
      comparisons_(results, options, wanted_) {
  const Progress progress("working out the statistics");
  const auto only =
      shortcuts.only_bot ? std::optional(entrant_named(*shortcuts.only_bot)) : std::nullopt;
  Play& play =
      play_.emplace(database, options, ranked(), TournamentSettings::of(database), only, shortcuts);
  play.has_ladder = results.has_ladder;
  std::deque<Ranker> rankers;
  std::vector<std::optional<RankBy>> keys;
  if (wanted_.has("orders")) {
    for (const RankKey key : single_keys) {
      RankOptions by_key = options;
      by_key.scope = Intervals::Scope::ratings;
      by_key.rank_by = keys.emplace_back(RankBy{key});
      rankers.emplace_back(results, by_key);
    }
  }
  std::vector<Results::Seat> seats;
  const auto read = [&](Database::Detail detail, const std::string& purpose, auto step,
                        auto ranker_step, auto take_group) {
    for_each_group(database, results.counting.ranges, detail, purpose, [&](GroupRecords group) {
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

  const bool needs_only_places = !wanted_.has_any({"survival", "orders", "seats", "fairness"});
  read(needs_only_places ? Database::Detail::places : Database::Detail::results,
       "reading the matches", &Comparisons::count, &Ranker::count, [&](GroupRecords group) {
         if (wanted_.has("survival")) {
           play.survival.count(group);
         }
         if (wanted_.has_any({"seats", "fairness"})) {
           play.fairness.add(group);
         }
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
  std::vector<std::function<void(GroupRecords)>> takers;
  const auto feed = [&](std::initializer_list<std::string_view> tables, auto taker) {
    if (wanted_.has_any(tables)) {
      takers.emplace_back(taker);
    }
  };
  feed({"survival"}, [&](GroupRecords group) { play.survival.weigh(group); });
  feed({"profiles", "habits"}, [&](GroupRecords group) { play.profiles.add(group); });
  feed({"deaths", "forfeits"}, [&](GroupRecords group) { play.deaths.add(group, database); });
  feed({"decided_by"}, [&](GroupRecords group) { play.decided_by.add(group); });
  feed({"metrics"}, [&](GroupRecords group) { play.own_figures.add(group); });
  feed({"losses"}, [&](GroupRecords group) { play.losses.add(group); });
  feed({"boards"}, [&](GroupRecords group) { play.boards.add(group); });
  // Only a loss that still has its replay is worth listing.
  const bool needs_replays = wanted_.has_any({"deaths", "losses"});
  if (!wanted_.has("deaths")) {
    play.deaths.do_without_kinds();
  }
  read(needs_replays ? Database::Detail::replays : Database::Detail::results,
       needs_replays ? "playing the matches again" : "reading the matches again",
       &Comparisons::weigh, &Ranker::weigh, [&](GroupRecords group) {
         for (const auto& take : takers) {
           take(group);
         }
       });
  play.deaths.count_waiting(database);
  comparisons_.finish();
  for (Ranker& ranker : rankers) {
    play.by_single_keys.push_back(ranker.finish());
  }
}

EntrantId Statistics::entrant_named(const std::string& bot) const {
  return entrants_named(registry_, bot, source_, version_in_store_).front();
}

void Statistics::find_killers(const Database& database) {
  play_.value().losses.find_killers(database);
}

Table Statistics::orders(const Play& play) const {
  Table result{{{"bot"}, {"rank"}}};
  for (std::size_t bot = 0; bot < ranked().size(); ++bot) {
    result.rows.push_back({ranked()[bot].label, rank_or_missing(ranked()[bot].rank)});
  }
  for (std::size_t at = 0; at < single_keys.size(); ++at) {
    const std::string key = describe({single_keys[at]});
    result.columns.push_back({"by_" + key});
    add_estimate_columns(result.columns, key + "_elo", 0);
    for (const Standing& standing : play.by_single_keys[at].standings) {
      if (const auto bot = ranked().find(standing.entrant.id); bot && !standing.is_rated()) {
        result.rows[*bot].resize(result.columns.size());
      } else if (bot) {
        result.rows[*bot].push_back(rank_or_missing(standing.rank));
        add_estimate(result.rows[*bot], standing.estimate());
      }
    }
  }
  return result;
}

void Statistics::add_if_wanted(std::vector<NamedTable>& all, const std::string& name,
                               const std::string& caption, const std::function<Table()>& make,
                               const std::string& note) const {
  if (wanted_.has(name)) {
    all.push_back({name, caption, make(), note});
  }
}

void Statistics::add_tables_of(const Play& play, std::vector<NamedTable>& all) const {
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
  add_if_wanted(
      all, "profiles", "Profiles: means for a match", [&] { return play.profiles.outcomes(); },
      caution);
  add_if_wanted(all, "habits", "Habits: rates for each tick alive",
                [&] { return play.profiles.habits(); });
  add_if_wanted(
      all, "deaths", "Causes of death", [&] { return play.deaths.table(); }, caution);
  add_if_wanted(
      all, "survival", "Survival: the chance of being alive after a tick",
      [&] { return play.survival.table(ranked()); }, caution);
  add_if_wanted(all, "orders", "The order when places go by one key alone",
                [&] { return orders(play); });
  add_if_wanted(all, "seats", "Fairness: the score of each seat, where 0.5 is fair",
                [&] { return play.fairness.seats(); });
  add_if_wanted(all, "fairness",
                "Fairness: matches that were drawn, hit max_ticks or had a forfeit",
                [&] { return play.fairness.matches(); });
  add_if_wanted(all, "forfeits", "Forfeits", [&] { return play.deaths.forfeits(); });
  add_if_wanted(all, "losses", "Losses worth watching, with `snakeladder replay DB MATCH_ID`",
                [&] { return play.losses.table(ranking().names); });
  add_if_wanted(
      all, "decided_by",
      "Decided by: the key that set it apart from the best of the others, and how it had ended",
      [&] { return play.decided_by.table(); });
}

std::vector<NamedTable> Statistics::tables(const PayoffRows& payoff_rows,
                                           const OwnFigures::Choice& own_figures_wanted) const {
  std::vector<NamedTable> all;
  add_if_wanted(all, "ranking", "Ranking", [&] { return ranking().table(); });
  add_if_wanted(all, "surprises",
                "Pairs in which the bot does significantly better than the ratings predict",
                [&] { return head_to_head().surprises(); });
  if (wanted_.has("cycles")) {
    all.push_back({"cycles", "Rock-paper-scissors: each significantly beats the next",
                   head_to_head().cycles(), head_to_head().describe_power()});
  }
  if (play_) {
    add_tables_of(*play_, all);
    add_if_wanted(all, "metrics", "The bots' own figures, from their stat: lines",
                  [&] { return own_figures().table(own_figures_wanted); });
  }
  if (wanted_.has("scenarios")) {
    all.push_back(comparisons_.scenarios());
  }
  if (wanted_.has("equilibrium")) {
    all.push_back(comparisons_.equilibrium());
  }
  if (const auto& contest = ranking().contest; contest && !contest->bracket.empty()) {
    add_if_wanted(all, "bracket", "Bracket",
                  [&] { return bracket_table(*contest, ranking().names); });
  }
  if (play_ && wanted_.has("boards")) {
    all.push_back(play_->boards.table(comparisons_.by_scenario()));
  }
  if (play_ && wanted_.has("factors")) {
    all.push_back(comparisons_.factors().table(ranked()));
  }
  if (wanted_.has("payoffs")) {
    all.push_back(comparisons_.payoffs().table(payoff_rows));
  }
  if (wanted_.has("invasion")) {
    all.push_back(comparisons_.payoffs().invasion(payoff_rows));
  }
  if (play_ && wanted_.has("entries")) {
    all.push_back(play_->entries.table(ranking(), ranked(), head_to_head()));
  }
  if (const auto& contest = ranking().contest;
      contest && contest->sittings && wanted_.has("rounds")) {
    all.push_back({"rounds", "Rounds: each bot's table, and the points that it gained there",
                   rounds_table(*contest->sittings, ranking().names)});
  }
  return all;
}

std::vector<NamedTable> Statistics::tables_for(const std::optional<std::string>& bot,
                                               OutputFormat format) const {
  std::optional<std::size_t> subject;
  if (bot) {
    const EntrantId named = entrant_named(*bot);
    subject = ranked().find(named);
    if (const std::string& reason = registry_.entrants[index(named)].disqualified;
        !reason.empty()) {
      refuse("{} is disqualified: {}", *bot, reason);
    }
    if (!subject) {
      refuse("{} is not ranked: it has no matches, or is an earlier version, which needs --all",
             *bot);
    }
  }
  std::vector<NamedTable> all =
      tables(PayoffRows::printed_as(format, wanted_, subject),
             [&](std::size_t one, ScenarioId /*scenario*/) { return !subject || one == *subject; });
  const bool has_ranking = wanted_.has("ranking");
  if (format == OutputFormat::table && has_ranking) {
    all.front().table = ranking().table_for_people();
    for (const Standing& one : ranking().standings) {
      if (!bot && !one.entrant.disqualified.empty()) {
        all.front().note +=
            fmt::format("{} is disqualified: {}. ", one.label, one.entrant.disqualified);
      }
    }
    std::erase_if(all, [&](const NamedTable& one) {
      return (one.name == "scenarios" && !comparisons_.has_several_scenarios()) ||
             ((one.name == "payoffs" || one.name == "invasion") &&
              !comparisons_.payoffs().has_copies()) ||
             (one.name == "entries" && !wanted_.only && !play_->entries.are_for_marking()) ||
             ((one.name == "metrics" || one.name == "factors") && one.table.rows.empty());
    });
  }
  if (wanted_.has("head_to_head")) {
    all.insert(all.begin() + (has_ranking ? 1 : 0),
               NamedTable{"head_to_head",
                          subject ? "Head to head: from its best opponent to its worst"
                                  : "Head to head: the bot's score, with its 95% interval",
                          head_to_head().table(subject)});
  }
  if (!subject) {
    std::erase_if(all,
                  [&](const NamedTable& one) { return one.name == "losses" && !wanted_.only; });
    return all;
  }
  const Value label = ranked()[*subject].label;
  if (has_ranking) {
    all.front().table.rows = {all.front().table.rows[*subject]};
  }
  for (auto& [name, caption, table, note] : std::span(all).subspan(has_ranking ? 1 : 0)) {
    const bool any_column = name == "surprises" || name == "cycles" || name == "bracket";
    const std::ptrdiff_t own_column = name == "rounds" ? column_named(table, "bot") : 0;
    if (any_column || table.columns[own_column].name == "bot") {
      std::erase_if(table.rows, [&](const Row& row) {
        return any_column ? std::ranges::count(row, label) == 0 : row[own_column] != label;
      });
    }
  }
  return all;
}

}  // namespace snakeladder
