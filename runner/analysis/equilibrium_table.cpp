#include "runner/analysis/equilibrium_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runner/base/strings.hpp"
#include "runner/rating/table_equilibrium.hpp"

namespace snakeladder {
namespace {

NamedTable empty_equilibrium(const std::string& note) {
  Table table{{{"bot"}}};
  add_estimate_columns(table.columns, "share", 3);
  table.columns.push_back({"score", 3});
  add_estimate_columns(table.columns, "gain", 3);
  return {"equilibrium",
          "Equilibrium: the mixture that no bot beats, and each bot's score against it", table,
          note};
}

NamedTable no_equilibrium(const std::string& reason) {
  return empty_equilibrium("None is given. " + reason);
}

NamedTable equilibrium_table(const RankedBots& ranked, const Equilibrium& found,
                             std::vector<std::string> notes) {
  if (!found.gains.empty()) {
    const double bound = std::ranges::max(found.gains, {}, &Estimate::high).high;
    notes.insert(notes.begin(),
                 fmt::format("With 95% confidence, no bot gains over {:.3f} by leaving it.",
                             std::ceil(1000 * bound) / 1000));
  }
  if (!found.shares.empty() && std::isnan(found.shares.front().low)) {
    notes.emplace_back(
        "So many bots may have a share that the shares say little, and have no intervals.");
  }
  NamedTable result = empty_equilibrium(joined(notes, " "));
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    Row& row = result.table.rows.emplace_back(Row{ranked[bot].label});
    add_estimate(row, found.shares[bot]);
    row.emplace_back(found.scores[bot]);
    add_estimate(row, found.gains[bot]);
  }
  return result;
}

// Gives the first bot that never sat with a copy of itself. In a duel no bot needs to.
std::optional<std::size_t> bot_without_copies(std::size_t bots, std::size_t players,
                                              const TableScores::Lineups& lineups) {
  std::vector<bool> has_copies(bots, players == 2);
  for (const auto& [lineup, played] : lineups) {
    for (const auto& [bot, copies] : lineup) {
      has_copies[bot] = has_copies[bot] || copies > 1;
    }
  }
  const std::size_t first =
      std::find(has_copies.begin(), has_copies.end(), false) - has_copies.begin();
  return first < bots ? std::optional(first) : std::nullopt;
}

// Says why these matches can give no equilibrium. The text is empty if they can.
std::string obstacle_to_equilibrium(const RankedBots& ranked, const Payoffs& payoffs,
                                    std::size_t largest_table) {
  const auto lack_of_copies = [](std::size_t players, const std::string& whose) {
    return fmt::format(
        "At a table of {} a bot's score depends on all who sit there, and these matches do not "
        "show how it does among copies of {}. format = \"mixtures\" plays those tables.",
        players, whose);
  };
  if (!payoffs.has_copies() || !payoffs.scores().has_table_of_over_two()) {
    return lack_of_copies(largest_table, "one bot");
  }
  const auto& settings = payoffs.scores().settings();
  const std::size_t bots = ranked.size();
  if (bots > TableEquilibrium::most_bots || largest_table > TableEquilibrium::most_players) {
    return fmt::format(
        "There are {} bots at tables of {}, and it can be found for {} bots at tables of {}. "
        "--exclude leaves bots out.",
        with_commas(std::int64_t(bots)), largest_table, TableEquilibrium::most_bots,
        TableEquilibrium::most_players);
  }
  if (const std::size_t most = TableEquilibrium::most_pairs / (bots * bots);
      settings.size() > most) {
    return fmt::format(
        "There are {} scenarios or sizes of table, and for {} bots it can be found over {}.",
        with_commas(std::ssize(settings)), bots, with_commas(std::int64_t(most)));
  }
  for (const auto& [setting, lineups] : settings) {
    const auto [scenario, players] = setting;
    if (const auto bot = bot_without_copies(bots, players, lineups)) {
      const bool names_scenario = settings.size() > 1 && !payoffs.scenario_name(scenario).empty();
      const std::string where = names_scenario ? " in " + payoffs.scenario_name(scenario) : "";
      return lack_of_copies(players, ranked[*bot].label + where) +
             " If that is the format already, finish its run, or raise rounds or max_tables.";
    }
  }
  return "";
}

std::string describe_other_equilibria(const RankedBots& ranked,
                                      std::span<const std::vector<double>> others) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> mixtures;
  for (const std::vector<double>& shares : others.first(std::min(others.size(), most_named))) {
    std::vector<std::string> parts;
    for (std::size_t bot = 0; bot < shares.size(); ++bot) {
      if (shares[bot] >= 0.005) {
        parts.push_back(fmt::format("{:.2f} {}", shares[bot], ranked[bot].label));
      }
    }
    mixtures.push_back(joined(parts, " + "));
  }
  return fmt::format(
      "There are several equilibria, and this is the one to which an even mixture leads. Other "
      "starts led to {} more{} {}.",
      others.size(), others.size() > most_named ? ", such as" : ":", joined(mixtures, "; "));
}

// Gives an empty text if all lineups were played.
std::string describe_sample(std::size_t bots, const TableScores& scores, double most_modelled) {
  std::int64_t played = 0;
  double all = 0;
  for (const auto& [setting, lineups] : scores.settings()) {
    played += std::ranges::count_if(lineups, [](const auto& one) { return one.first.size() > 1; });
    all += count_mixed_lineups(bots, setting.second);
  }
  if (static_cast<double>(played) >= all) {
    return "";
  }
  const std::string reliance =
      most_modelled < 1e-9
          ? "No bot's score against this mixture rests on that model."
          : fmt::format("It gives at most {:.0f}% of any bot's score against this mixture.",
                        std::ceil(100 * most_modelled - 1e-6));
  return fmt::format(
      "This is an estimate from a sample, with {} of the {} lineups of unlike bots. A model of the "
      "payoffs fills in the others. {}",
      with_commas(played), all < 1e15 ? with_commas(std::int64_t(all)) : fmt::format("{:.1e}", all),
      reliance);
}

}  // namespace

NamedTable equilibrium_of_duels(const RankedBots& ranked, const HeadToHead& head_to_head) {
  std::int64_t guessed = 0;
  const auto score_of = [&](std::size_t bot, std::size_t opponent) -> UncertainScore {
    if (const auto record = head_to_head.between(bot, opponent)) {
      return uncertain_score(record->score);
    }
    ++guessed;
    const double predicted =
        expected_score((ranked[bot].elo - ranked[opponent].elo) / elo_per_strength);
    return {predicted, std::sqrt(predicted * (1 - predicted)) / 2};
  };
  const Equilibrium found = find_equilibrium(ranked.size(), score_of);
  if (std::ranges::any_of(found.scores, [](double score) { return score > 0.501; })) {
    return no_equilibrium(
        fmt::format("Only {} bots can be tried for a share, and another beats their mixture.",
                    Equilibrium::most_bots));
  }
  std::vector<std::string> notes;
  if (guessed > 0) {
    notes.emplace_back("Pairs that never met count with the score that their ratings predict.");
  }
  return equilibrium_table(ranked, found, notes);
}

NamedTable equilibrium_of_tables(const RankedBots& ranked, const Payoffs& payoffs,
                                 std::size_t largest_table, bool has_several_scenarios) {
  if (const std::string obstacle = obstacle_to_equilibrium(ranked, payoffs, largest_table);
      !obstacle.empty()) {
    return no_equilibrium(obstacle +
                          (has_several_scenarios
                               ? " --scenario takes one scenario alone, and duels need no copies."
                               : ""));
  }
  const TableScores& scores = payoffs.scores();
  const std::optional<TableEquilibrium> found = find_table_equilibrium(ranked.size(), scores);
  if (!found) {
    return no_equilibrium("The search found no mixture that passed its check.");
  }
  std::vector<std::string> notes;
  if (!found->others.empty()) {
    notes.push_back(describe_other_equilibria(ranked, found->others));
  }
  if (std::string sample = describe_sample(ranked.size(), scores, found->most_modelled);
      !sample.empty()) {
    notes.push_back(std::move(sample));
  }
  if (scores.settings().size() > 1) {
    notes.emplace_back(
        has_several_scenarios
            ? "The scenario is drawn by lot for each match; --scenario takes one alone."
            : "The size of the table is drawn by lot for each match.");
  }
  return equilibrium_table(ranked, found->shown, notes);
}

}  // namespace snakeladder
