#include "runner/analysis/ranking.hpp"

#include <deque>

#include "runner/analysis/bracket.hpp"
#include "runner/analysis/ranker.hpp"
#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t terminal_width = 100;

}  // namespace

std::vector<Ranking> rank_each(const Results& results, std::span<const RankOptions> ways) {
  std::deque<Ranker> rankers;
  for (const RankOptions& options : ways) {
    rankers.emplace_back(results, options);
  }
  Progress progress("ranking", 2 * results.matches);
  const auto tell_all = [&](void (Ranker::*step)(const Results::Match&)) {
    results.for_each_match([&](const Results::Match& match) {
      std::ranges::for_each(rankers, [&](Ranker& ranker) { (ranker.*step)(match); });
      progress.advance();
    });
  };
  tell_all(&Ranker::count);
  std::ranges::for_each(rankers, &Ranker::fit);
  const bool with_errors = std::ranges::any_of(ways, &RankOptions::with_errors);
  if (with_errors) {
    tell_all(&Ranker::weigh);
  }
  std::vector<Ranking> rankings(ways.size());
  std::ranges::transform(rankers, rankings.begin(), [&](Ranker& ranker) {
    return with_errors ? ranker.finish() : ranker.ranking();
  });
  return rankings;
}

Ranking rank(const Results& results, const RankOptions& options) {
  return std::move(rank_each(results, {&options, 1}).front());
}

Ranking rank(const Database& database, const RankOptions& options) {
  return rank(results_in(database, options.rank_by), options);
}

Ranking rank_by_name(const Results& results, RankOptions options) {
  options.with_errors = false;
  options.by_name = true;
  return rank(results, options);
}

void look_back(Ranking& ranking, const Database& database, const RankOptions& options,
               std::int64_t until_ms) {
  ranking.looks_back = true;
  const std::string when = describe_time(until_ms / 1000);
  Ranking earlier;
  try {
    earlier = rank_by_name(results_in(database, options.rank_by, until_ms), options);
  } catch (const std::invalid_argument& why_not) {
    ranking.notes.push_back(fmt::format("there is no ranking for {}: {}", when, why_not.what()));
    return;
  }
  if (earlier.matches == 0) {
    ranking.notes.push_back(fmt::format("no match had been played by {}", when));
  }
  if (std::ranges::count(database.calls(), 0, &Call::started_ms) != 0) {
    ranking.notes.emplace_back("matches from release 1.0 have no time, and count as earlier");
  }
  compare_with(ranking, earlier);
}

void compare_with(Ranking& ranking, const Ranking& earlier) {
  std::map<EntrantId, const Standing*> by_id;
  std::map<std::string_view, const Standing*> by_name;
  for (const Standing& bot : earlier.standings) {
    if (bot.rank > 0) {
      by_id[bot.entrant.id] = &bot;
      if (bot.entrant.listed) {
        by_name[bot.entrant.name] = &bot;
      }
    }
  }
  for (Standing& bot : ranking.standings) {
    const Standing* then = by_id[bot.entrant.id];
    then = then == nullptr && bot.entrant.listed ? by_name[bot.entrant.name] : then;
    bot.before =
        then != nullptr ? std::optional(Standing::Earlier{then->rank, then->elo}) : std::nullopt;
  }
}

Table Ranking::table() const {
  Table result{{{"rank"},
                {"bot"},
                {"version"},
                {"elo"},
                {"error"},
                {"matches"},
                {"wins"},
                {"draws"},
                {"ferret_visits"},
                {"rank_low"},
                {"rank_high"},
                {"lead"},
                {"lead_error"},
                {"provisional"},
                {"disqualified"}}};
  if (contest && contest->format == Format::swiss) {
    result.columns.insert(result.columns.end(), {{"points", 2}, {"tiebreak", 2}});
  } else if (contest) {
    result.columns.push_back({"reached"});
  }
  if (looks_back) {
    result.columns.insert(result.columns.end(), {{"rank_before"}, {"elo_before"}});
  }
  for (const Standing& bot : standings) {
    const auto if_ranked = [&](auto value) { return bot.rank > 0 ? Value(value) : Value(); };
    Row& row = result.rows.emplace_back(Row{
        if_ranked(bot.rank), bot.entrant.name,
        bot.entrant.version.empty() ? Value() : bot.entrant.version, if_ranked(bot.elo),
        if_ranked(bot.error), bot.matches, bot.wins, bot.draws, bot.ferret_visits,
        if_ranked(bot.range.best), if_ranked(bot.range.worst),
        bot.lead ? Value(bot.lead->elo) : Value(), bot.lead ? Value(bot.lead->error) : Value(),
        bot.provisional, bot.entrant.disqualified.empty() ? Value() : bot.entrant.disqualified});
    if (contest && contest->format == Format::swiss) {
      row.push_back(bot.place ? Value(bot.place->points) : Value());
      row.push_back(bot.place ? Value(bot.place->tiebreak) : Value());
    } else if (contest) {
      row.push_back(bot.place ? Value(bot.place->reached) : Value());
    }
    if (looks_back) {
      row.push_back(bot.before ? Value(bot.before->rank) : Value());
      row.push_back(bot.before ? Value(bot.before->elo) : Value());
    }
  }
  return result;
}

Table Ranking::table_for_people() const {
  Table result = table();
  for (const char* merged : {"rank_high", "lead_error", "provisional", "disqualified"}) {
    erase_column(result, merged);
  }
  const std::ptrdiff_t ranks = column_named(result, "rank_low");
  result.columns[ranks].name = "ranks";
  for (std::size_t at = 0; at < standings.size(); ++at) {
    const Standing& bot = standings[at];
    Row& row = result.rows[at];
    const auto [best, worst] = bot.range;
    if (!bot.entrant.disqualified.empty()) {
      row[column_named(result, "bot")] = bot.entrant.name + " (disqualified)";
    } else if (bot.rank == 0 || bot.provisional) {
      row[column_named(result, "bot")] =
          bot.entrant.name + (bot.rank == 0 ? " (unranked)" : " (provisional)");
    }
    if (bot.rank > 0) {
      row[ranks] = best == worst ? std::to_string(best) : fmt::format("{}-{}", best, worst);
    }
    // A provisional bot comes last whatever its rating, so a lead over it would only puzzle.
    const bool shows_lead = bot.lead && (bot.provisional || !standings[at + 1].provisional);
    row[column_named(result, "lead")] =
        shows_lead ? Value(fmt::format("{}+-{:.0f}", std::llround(bot.lead->elo), bot.lead->error))
                   : Value();
  }

  const auto is_too_wide = [&] {
    return std::ranges::any_of(aligned_lines(result), [](const std::string& line) {
      return display_width(line) > terminal_width;
    });
  };
  if (contest) {
    // What decides comes first. The ranges and leads are those of the ratings.
    const std::ptrdiff_t first = column_named(result, "ferret_visits") + 3;
    const std::ptrdiff_t end = first + (contest->format == Format::swiss ? 2 : 1);
    const auto bring_forward = [&](auto& cells) {
      std::rotate(cells.begin() + 2, cells.begin() + first, cells.begin() + end);
    };
    bring_forward(result.columns);
    std::ranges::for_each(result.rows, bring_forward);
    erase_column(result, "ranks");
    erase_column(result, "lead");
  }
  for (const char* least_telling :
       {"ferret_visits", "draws", "wins", contest ? "version" : "lead"}) {
    if (is_too_wide()) {
      erase_column(result, least_telling);
    }
  }
  return result;
}

void print_ranking(const Ranking& ranking, OutputFormat format) {
  for (const std::string& note : ranking.notes) {
    say("note: {}", note);
  }
  if (const auto first = std::ranges::find_if(
          ranking.standings, [](const Standing& bot) { return bot.rank > 0 && bot.provisional; });
      first != ranking.standings.end() && format == OutputFormat::table) {
    say("note: provisional bots, such as {}, have played too little to be placed, and come last",
        first->label);
  }
  print_table(format == OutputFormat::table ? ranking.table_for_people() : ranking.table(), format);
  if (format == OutputFormat::table) {
    for (const std::string& line : ranking.lines_below_table()) {
      print_text(line + '\n');
    }
  }
}

std::vector<std::string> Ranking::lines_below_table() const {
  std::vector<std::string> lines;
  for (const Standing& bot : standings) {
    if (!bot.entrant.disqualified.empty()) {
      lines.push_back(
          printable(fmt::format("{} is disqualified: {}", bot.label, bot.entrant.disqualified)));
    }
  }
  if (contest && !contest->bracket.empty()) {
    lines.emplace_back();
    std::ranges::copy(draw_bracket(*contest, names), std::back_inserter(lines));
  }
  return lines;
}

void print_rankings(std::span<const std::string> scenarios, std::span<const Ranking> rankings,
                    OutputFormat format) {
  Table all = Ranking{.looks_back = !rankings.empty() && rankings[0].looks_back}.table();
  all.columns.push_back({"scenario"});
  std::vector<NamedTable> each;
  for (std::size_t at = 0; at < rankings.size(); ++at) {
    if (rankings[at].matches == 0) {
      continue;
    }
    for (const std::string& note : rankings[at].notes) {
      say("note on {}: {}", scenarios[at], note);
    }
    each.push_back({scenarios[at], "scenario " + scenarios[at], rankings[at].table_for_people()});
    for (Row& row : rankings[at].table().rows) {
      all.rows.emplace_back(std::move(row)).emplace_back(scenarios[at]);
    }
  }
  format == OutputFormat::table && !each.empty() ? print_tables(each, format)
                                                 : print_table(all, format);
}

}  // namespace snakeladder
