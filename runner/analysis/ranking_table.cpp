// How a ranking is shown: its columns, for programs and for people.
#include "runner/analysis/bracket.hpp"
#include "runner/analysis/ranking.hpp"
#include "runner/analysis/rounds.hpp"
#include "runner/analysis/verdict.hpp"
#include "runner/base/console.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t terminal_width = 100;

JsonObject events_of(const Standing& bot, std::span<const News> all) {
  std::vector<std::string> own;
  for (const News& news : all) {
    if (news.bot == bot.entrant.bot) {
      own.push_back(news.as_json());
    }
  }
  return {json_list(own)};
}

Row row_of(const Standing& bot, const Ranking& ranking,
           const std::optional<std::string>& scenario) {
  const auto if_rated = [&](double value) { return bot.is_rated() ? Value(value) : Value(); };
  Row row{rank_or_missing(bot.rank),
          bot.entrant.name,
          text_or_missing(bot.entrant.version),
          if_rated(bot.elo),
          if_rated(bot.error),
          bot.matches,
          bot.wins,
          bot.draws,
          bot.ferret_visits,
          rank_or_missing(bot.range.best),
          rank_or_missing(bot.range.worst),
          bot.lead ? Value(bot.lead->elo) : Value(),
          bot.lead ? Value(bot.lead->error) : Value(),
          bot.provisional,
          text_or_missing(bot.entrant.disqualified)};
  if (bot.place) {
    row.insert(row.end(), bot.place->cells.begin(), bot.place->cells.end());
  } else if (ranking.contest) {
    row.resize(row.size() + ranking.contest->format->columns.size());
  }
  if (ranking.looks_back) {
    row.push_back(bot.before ? rank_or_missing(bot.before->rank) : Value());
    row.push_back(bot.before ? Value(bot.before->elo) : Value());
  }
  if (scenario) {
    row.emplace_back(*scenario);
  }
  row.push_back(text_or_missing(name(bot.bound)));
  row.push_back(bot.lead ? text_or_missing(name(bot.lead->bound)) : Value());
  row.push_back(ranking.knows_forfeits ? Value(bot.forfeits) : Value());
  row.push_back(text_or_missing(bot.status()));
  row.emplace_back(bot.entrant.is_reference);
  if (ranking.looks_back) {
    const bool has_change = bot.before && bot.is_rated();
    row.push_back(has_change ? Value(bot.elo - bot.before->elo) : Value());
    row.push_back(has_change ? Value(bot.before->change_error) : Value());
    row.emplace_back(has_change && bot.before->has_moved);
    row.emplace_back(events_of(bot, ranking.news));
  }
  return row;
}

// A bound is rounded outwards, so that it claims no more than is known.
std::string bound_text(Bound bound, double elo, double error) {
  return bound == Bound::lower ? fmt::format(">{}", std::llround(std::floor(elo - error)))
                               : fmt::format("<{}", std::llround(std::ceil(elo + error)));
}

std::string lead_text(const Standing::Lead& lead) {
  return lead.bound == Bound::none ? fmt::format("{}+-{:.0f}", std::llround(lead.elo), lead.error)
                                   : bound_text(lead.bound, lead.elo, lead.error);
}

std::string name_with_remark(const Standing& bot) {
  if (!bot.entrant.disqualified.empty()) {
    return bot.entrant.name + " (disqualified)";
  }
  std::vector<std::string_view> remarks;
  if (bot.entrant.is_reference) {
    remarks.emplace_back("reference");
  }
  if (!bot.is_rated()) {
    remarks.emplace_back("unranked");
  } else if (bot.provisional) {
    remarks.emplace_back("provisional");
  }
  if (!bot.status().empty()) {
    remarks.push_back(bot.status());
  }
  return bot.entrant.name + (remarks.empty() ? "" : " (" + joined(remarks) + ")");
}

// Puts the named columns straight after the bot's name.
void bring_forward(Table& table, std::span<const Column> columns) {
  const std::ptrdiff_t after_name = column_named(table, "bot") + 1;
  const std::ptrdiff_t first = column_named(table, columns.front().name);
  const auto rotate = [&](auto& cells) {
    std::rotate(cells.begin() + after_name, cells.begin() + first,
                cells.begin() + first + std::ssize(columns));
  };
  rotate(table.columns);
  std::ranges::for_each(table.rows, rotate);
}

bool is_too_wide(const Table& table) {
  return std::ranges::any_of(aligned_lines(table), [](const std::string& line) {
    return display_width(line) > terminal_width;
  });
}

// A table for people has remarks and signs that need explaining. CSV and JSON have columns for
// them.
void explain_remarks(const Ranking& ranking) {
  const auto first_that = [&](auto is_meant) {
    const auto found = std::ranges::find_if(
        ranking.standings, [&](const Standing& bot) { return bot.is_rated() && is_meant(bot); });
    return found != ranking.standings.end() ? &*found : nullptr;
  };
  if (const Standing* bot = first_that([](const Standing& one) { return one.provisional; })) {
    say("note: provisional bots, such as {}, have played too little to be placed, and come last",
        bot->label);
  }
  if (const Standing* bot =
          first_that([](const Standing& one) { return one.bound != Bound::none; })) {
    say("note: a bot or set of bots that won or lost everything has only a bound: {} is {} Elo",
        bot->label, bound_text(bot->bound, bot->elo, bot->error));
  }
}

// CSV and JSON give each bot's events in its row.
void tell_of_bots_without_rows(const Ranking& ranking) {
  std::set<BotId> with_rows;
  for (const Standing& bot : ranking.standings) {
    with_rows.insert(bot.entrant.bot);
  }
  for (const News& news : ranking.news) {
    if (!with_rows.contains(news.bot)) {
      say("note: {}", news.in_words());
    }
  }
}

// Breaks a sentence at its spaces, so that it fits a terminal as the table does.
std::vector<std::string> wrapped_lines(std::string_view sentence) {
  const std::string shown = printable(sentence);
  std::vector<std::string> lines;
  for (const std::string_view word : split(shown, ' ')) {
    if (lines.empty() || display_width(lines.back()) + 1 + display_width(word) > terminal_width) {
      lines.emplace_back(word);
    } else {
      lines.back().append(" ").append(word);
    }
  }
  return lines;
}

// In a long season nearly every bot has been edited, so only the newest versions get a line.
std::vector<std::string> lines_on_edits(const Ranking& ranking) {
  constexpr std::size_t most_edits = 10;
  std::vector<const Standing*> edited;
  for (const Standing& bot : ranking.standings) {
    if (bot.lead_over_old) {
      edited.push_back(&bot);
    }
  }
  std::ranges::sort(edited, std::greater(), [](const Standing* bot) { return bot->entrant.id; });
  std::vector<std::string> lines;
  for (const Standing* bot : std::span(edited).first(std::min(edited.size(), most_edits))) {
    std::ranges::move(wrapped_lines(bot->label + " was edited; " + verdict_on_edit(*bot)),
                      std::back_inserter(lines));
  }
  if (edited.size() > most_edits) {
    lines.push_back(fmt::format("the page of `snakeladder report` tells of {}",
                                counted(std::int64_t(edited.size() - most_edits), "earlier edit")));
  }
  return lines;
}

}  // namespace

Table Ranking::table(const std::optional<std::string>& scenario) const {
  Table result;
  for (const char* name :
       {"rank", "bot", "version", "elo", "error", "matches", "wins", "draws", "ferret_visits",
        "rank_low", "rank_high", "lead", "lead_error", "provisional", "disqualified"}) {
    result.columns.push_back({name});
  }
  if (contest) {
    std::ranges::copy(contest->format->columns, std::back_inserter(result.columns));
  }
  if (looks_back) {
    result.columns.insert(result.columns.end(), {{"rank_before"}, {"elo_before"}});
  }
  if (scenario) {
    result.columns.push_back({"scenario"});
  }
  result.columns.insert(result.columns.end(),
                        {{"bound"}, {"lead_bound"}, {"forfeits"}, {"status"}, {"reference"}});
  if (looks_back) {
    result.columns.insert(result.columns.end(),
                          {{"change"}, {"change_error"}, {"moved"}, {"events"}});
  }
  for (const Standing& bot : standings) {
    result.rows.push_back(row_of(bot, *this, scenario));
  }
  return result;
}

Table Ranking::table_for_people() const {
  Table result = table();
  for (const char* merged : {"rank_high", "lead_error", "provisional", "disqualified", "bound",
                             "lead_bound", "status", "reference"}) {
    erase_column(result, merged);
  }
  if (std::ranges::count(standings, 0, &Standing::forfeits) == std::ssize(standings)) {
    erase_column(result, "forfeits");
  }
  result.columns[column_named(result, "rank_low")].name = "ranks";
  result.columns[column_named(result, "error")].holds_numbers = true;
  for (std::size_t at = 0; at < standings.size(); ++at) {
    const Standing& bot = standings[at];
    const auto cell = [&](std::string_view column) -> Value& {
      return result.rows[at][column_named(result, column)];
    };
    cell("bot") = name_with_remark(bot);
    if (bot.bound != Bound::none) {
      cell("error") = bound_text(bot.bound, bot.elo, bot.error);
    }
    if (const auto [best, worst] = bot.range; bot.rank > 0) {
      cell("ranks") = best == worst ? std::to_string(best) : fmt::format("{}-{}", best, worst);
    }
    // A provisional bot comes last whatever its rating, so a lead over it would only puzzle.
    const auto next = std::find_if(standings.begin() + std::ptrdiff_t(at) + 1, standings.end(),
                                   [](const Standing& other) { return other.rank > 0; });
    const bool shows_lead = bot.lead && (bot.provisional || !next->provisional);
    cell("lead") = shows_lead ? Value(lead_text(*bot.lead)) : Value();
    if (looks_back && bot.before && bot.is_rated()) {
      const double change = bot.elo - bot.before->elo;
      cell("change") = fmt::format("{:+}+-{:.0f}", std::llround(change), bot.before->change_error);
      cell("moved") = bot.before->has_moved ? Value(change > 0 ? "up" : "down") : Value();
    } else if (looks_back) {
      cell("moved") = Value();
    }
  }
  if (looks_back) {
    for (const char* merged : {"elo_before", "change_error", "events"}) {
      erase_column(result, merged);
    }
  }

  if (contest) {
    // The columns that decide a contest come first. The ranges and leads would be those of the
    // ratings, which do not decide it.
    bring_forward(result, contest->format->columns);
    erase_column(result, "ranks");
    erase_column(result, "lead");
  }
  for (const char* least_telling :
       {"ferret_visits", "draws", "wins", contest ? "version" : "lead"}) {
    if (is_too_wide(result)) {
      erase_column(result, least_telling);
    }
  }
  return result;
}

std::vector<std::string> Ranking::lines_below_table() const {
  std::vector<std::string> lines;
  for (const Standing& bot : standings) {
    if (!bot.entrant.disqualified.empty()) {
      lines.push_back(
          printable(fmt::format("{} is disqualified: {}", bot.label, bot.entrant.disqualified)));
      continue;
    }
    if (bot.status() == name(EventKind::benched)) {
      lines.push_back(printable(fmt::format("{} is benched: {}", bot.label, reason_for_bench)));
    }
    if (!bot.failure.empty()) {
      lines.push_back(describe_failure(bot.entrant, bot.failure));
    }
  }
  std::ranges::move(lines_on_edits(*this), std::back_inserter(lines));
  if (!news.empty()) {
    lines.emplace_back();
    std::ranges::transform(news, std::back_inserter(lines), &News::in_words);
  }
  if (contest && !contest->bracket.empty()) {
    lines.emplace_back();
    std::ranges::copy(draw_bracket(*contest, names), std::back_inserter(lines));
  }
  if (contest && contest->sittings && !contest->sittings->empty()) {
    lines.emplace_back();
    std::ranges::move(draw_rounds(*contest->sittings, names), std::back_inserter(lines));
  }
  return lines;
}

void print_ranking(const Ranking& ranking, OutputFormat format) {
  for (const std::string& note : ranking.notes) {
    say("note: {}", note);
  }
  if (format != OutputFormat::table) {
    tell_of_bots_without_rows(ranking);
    print_table(ranking.table(), format);
    return;
  }
  explain_remarks(ranking);
  print_table(ranking.table_for_people(), format);
  for (const std::string& line : ranking.lines_below_table()) {
    print_text(line + '\n');
  }
  if (const std::string verdict = verdict_of(ranking); !verdict.empty()) {
    print_text(fmt::format("\n{}\n", joined(wrapped_lines(verdict), "\n")));
  }
}

void print_rankings(std::span<const std::string> scenarios, std::span<const Ranking> rankings,
                    OutputFormat format) {
  Table all = Ranking{.looks_back = !rankings.empty() && rankings[0].looks_back}.table("");
  std::vector<NamedTable> each;
  for (std::size_t at = 0; at < rankings.size(); ++at) {
    if (rankings[at].matches == 0) {
      continue;
    }
    for (const std::string& note : rankings[at].notes) {
      say("note on {}: {}", scenarios[at], note);
    }
    each.push_back({scenarios[at], "scenario " + scenarios[at], rankings[at].table_for_people()});
    std::ranges::copy(rankings[at].table(scenarios[at]).rows, std::back_inserter(all.rows));
  }
  if (format == OutputFormat::table && !each.empty()) {
    print_tables(each, format);
  } else {
    print_table(all, format);
  }
}

}  // namespace snakeladder
