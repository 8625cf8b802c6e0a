#include "runner/analysis/payoffs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr double significance_of_invasion = 0.05;

void add_sentence(std::string& note, const std::string& sentence) {
  note += (note.empty() ? "" : " ") + sentence;
}

Table table_of_scores(const char* first, const char* second) {
  Table table{{{first}, {second}}};
  add_estimate_columns(table.columns, "score", 3);
  table.columns.insert(table.columns.end(), {{"matches"}, {"groups"}});
  return table;
}

void add_score(Row& row, const LineupScore& score, std::int64_t matches) {
  add_estimate(row, score.score());
  row.insert(row.end(), {matches, score.against_rivals.groups()});
}

}  // namespace

PayoffRows PayoffRows::printed_as(OutputFormat format, const WantedTables& tables,
                                  std::optional<std::size_t> bot) {
  constexpr std::size_t most_for_people = 60;
  const bool for_people = format == OutputFormat::table;
  const bool is_cut = for_people && !tables.only;
  return {bot, is_cut ? most_for_people : std::numeric_limits<std::size_t>::max(), for_people};
}

Payoffs::Payoffs(const RankedBots& ranked, const Results& results, const WantedTables& tables)
    : ranked_(ranked),
      names_(results.scenario_names()),
      is_wanted_(tables.has_any({"payoffs", "invasion", "equilibrium"})),
      may_give_up_(tables.has("equilibrium")),
      last_seen_(results.registry.entrants.size()) {
  for (const std::string& name : results.scenarios) {
    name_of_id_.push_back(std::ranges::find(names_, name) - names_.begin());
  }
}

void Payoffs::look_for_copies(const Results::Match& match) {
  ++matches_seen_;
  for (const Results::Seat& seat : match.seats) {
    std::int64_t& last_seen = last_seen_[seat.placing.entrant];
    has_copies_ = has_copies_ || last_seen == matches_seen_;
    last_seen = matches_seen_;
  }
}

// A match with a bot that is not ranked, such as an earlier version, is no lineup of these bots.
void Payoffs::add(const Results::Match& match) {
  if (!is_wanted_ || has_given_up_ || match.seats.size() < 2) {
    return;
  }
  placings_.clear();
  for (const Results::Seat& seat : match.seats) {
    const auto bot = ranked_.find(static_cast<EntrantId>(seat.placing.entrant));
    if (!bot) {
      return;
    }
    placings_.push_back({*bot, seat.placing.place});
  }
  scores_.add(match.group, name_of_id_[match.scenario], placings_);
  if (may_give_up_ && !has_copies_ && scores_.scores() > most_scores_without_copies) {
    has_given_up_ = true;
    scores_ = {};
  }
}

double Payoffs::Entry::adjusted_chance(std::size_t tests) const {
  return std::min(1.0, score().chance_of_lead() * static_cast<double>(tests));
}

std::vector<Payoffs::Entry> Payoffs::entries() const {
  std::vector<Entry> all;
  for (const auto& [setting, lineups] : scores_.settings()) {
    for (const auto& [lineup, played] : lineups) {
      for (std::size_t member = 0; member < lineup.size(); ++member) {
        all.push_back({&setting, &lineup, &played, member});
      }
    }
  }
  return all;
}

// The bots go by name, so that the text stays the same when their ranks change.
std::string Payoffs::describe(const Lineup& lineup) const {
  Lineup by_name = lineup;
  std::ranges::sort(by_name, {},
                    [&](const auto& one) -> std::string_view { return ranked_[one.first].label; });
  std::vector<std::string> parts;
  for (const auto& [bot, copies] : by_name) {
    parts.push_back(fmt::format("{} {}", copies, ranked_[bot].label));
  }
  return joined(parts, " + ");
}

// Adds the last columns, and says what is missing. There were `all` rows before the cut.
void Payoffs::finish(NamedTable& result, const std::vector<Entry>& shown, std::size_t all,
                     const PayoffRows& wanted) const {
  if (!wanted.for_people || scores_.settings().size() > 1) {
    result.table.columns.insert(result.table.columns.end(), {{"players"}, {"scenario"}});
    for (std::size_t at = 0; at < shown.size(); ++at) {
      const auto [scenario, players] = *shown[at].setting;
      Row& row = result.table.rows[at];
      row.insert(row.end(), {std::int64_t(players), text_or_missing(names_[scenario])});
    }
  }
  if (shown.size() < all) {
    add_sentence(result.note, fmt::format("These are {} of {} rows; `stats --table {}` gives all.",
                                          with_commas(std::ssize(shown)),
                                          with_commas(std::int64_t(all)), result.name));
  }
  if (has_given_up_) {
    add_sentence(result.note,
                 fmt::format("None are given. No bot sat with a copy of itself, and the payoffs "
                             "would have over {} rows. `stats --table {}` gives them.",
                             with_commas(most_scores_without_copies), result.name));
  }
  if (scores_.matches_left_out() > 0) {
    add_sentence(
        result.note,
        fmt::format("The payoffs have room for {} rows, so {} at further lineups are left out.",
                    with_commas(TableScores::most_scores),
                    counted(scores_.matches_left_out(), "match", "matches")));
  }
}

NamedTable Payoffs::table(const PayoffRows& wanted) const {
  std::vector<Entry> shown = entries();
  std::erase_if(shown, [&](const Entry& one) { return wanted.bot && one.bot() != *wanted.bot; });
  const std::size_t all = shown.size();
  std::ranges::stable_sort(shown, {}, [](const Entry& one) { return one.lineup->size(); });
  shown.resize(std::min(all, wanted.most));
  std::ranges::stable_sort(shown, {},
                           [](const Entry& one) { return std::pair(*one.setting, one.bot()); });
  NamedTable result{"payoffs", "Payoffs: the bot's mean score against each set of opponents",
                    table_of_scores("bot", "opponents")};
  for (const Entry& one : shown) {
    Row& row = result.table.rows.emplace_back(
        Row{ranked_[one.bot()].label, describe(opponents_in(*one.lineup, one.member))});
    add_score(row, one.score(), one.played->matches);
  }
  finish(result, shown, all, wanted);
  return result;
}

// A resident holds if every other bot significantly loses among its copies, in every setting.
std::string Payoffs::describe_holders(const std::vector<Entry>& invaders) const {
  std::map<std::size_t, std::size_t> repelled;
  for (const Entry& one : invaders) {
    if (one.score().lead() < 0 && one.adjusted_chance(invaders.size()) < significance_of_invasion) {
      ++repelled[one.resident()];
    }
  }
  std::vector<std::string> holders;
  for (const auto& [resident, count] : repelled) {
    if (count == (ranked_.size() - 1) * scores_.settings().size()) {
      holders.push_back(ranked_[resident].label);
    }
  }
  return holders.empty()
             ? "No resident is shown to hold against every invader."
             : fmt::format("Every invader scores significantly under 0.5 among copies of: {}.",
                           joined(holders));
}

NamedTable Payoffs::invasion(const PayoffRows& wanted) const {
  NamedTable result{"invasion", "Invasion: one invader's score among copies of the resident",
                    table_of_scores("resident", "invader")};
  result.table.columns.insert(result.table.columns.end(), {{"p_adjusted", 4}, {"invades"}});
  std::vector<Entry> shown = entries();
  std::erase_if(shown, [](const Entry& one) {
    return !is_invasion(*one.lineup) || (*one.lineup)[one.member].second > 1;
  });
  const std::size_t tests = shown.size();
  if (has_copies_ && tests > 0) {
    result.note = "`invades` allows for the number of rows. " + describe_holders(shown);
  }
  if (!has_copies_ && scores_.has_table_of_over_two()) {
    result.note =
        "Tables of over two give no rows, since no bot sat with a copy of itself. format = "
        "\"mixtures\" plays those tables.";
  }
  std::erase_if(shown, [&](const Entry& one) {
    return wanted.bot && one.bot() != *wanted.bot && one.resident() != *wanted.bot;
  });
  const std::size_t all = shown.size();
  std::ranges::sort(shown, {}, [](const Entry& one) {
    return std::tuple(one.resident(), one.bot(), *one.setting);
  });
  shown.resize(std::min(all, wanted.most));
  for (const Entry& one : shown) {
    Row& row = result.table.rows.emplace_back(
        Row{ranked_[one.resident()].label, ranked_[one.bot()].label});
    add_score(row, one.score(), one.played->matches);
    const double chance = one.adjusted_chance(tests);
    row.insert(row.end(), {chance, one.score().lead() > 0 && chance < significance_of_invasion});
  }
  finish(result, shown, all, wanted);
  return result;
}

}  // namespace snakeladder
