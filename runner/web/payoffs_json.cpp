#include "runner/web/payoffs_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// A score takes about 25 bytes.
constexpr std::size_t most_payoffs_on_page = 20'000;

struct LineupInSetting {
  const TableScores::Setting* setting;
  const Lineup* lineup;
  const PlayedLineup* played;
};

// Those of the fewest bots come first, since the chart needs them. Among those the best bots lead.
// A table of one bot alone is left out, since its score is known.
std::vector<LineupInSetting> lineups_by_interest(const TableScores& scores) {
  std::vector<LineupInSetting> all;
  for (const auto& [setting, lineups] : scores.settings()) {
    for (const auto& [lineup, played] : lineups) {
      if (lineup.size() > 1) {
        all.push_back({&setting, &lineup, &played});
      }
    }
  }
  std::ranges::stable_sort(all, {}, [](const LineupInSetting& one) {
    return std::pair(one.lineup->size(), one.lineup->back().first);
  });
  return all;
}

std::string lineup_json(const Lineup& lineup, const PlayedLineup& played) {
  const auto thousandths = [](double share) { return std::int64_t(std::llrint(1000 * share)); };
  std::vector<std::string> parts{std::to_string(played.matches)};
  for (std::size_t member = 0; member < lineup.size(); ++member) {
    const auto [bot, copies] = lineup[member];
    const auto [score, low, high] = played.members[member].score();
    parts.push_back(
        json_integers(std::vector{std::int64_t(bot), std::int64_t(copies), thousandths(score),
                                  thousandths(low), thousandths(high)}));
  }
  return json_list(parts);
}

}  // namespace

std::string payoffs_json(const Payoffs& payoffs) {
  std::map<TableScores::Setting, std::vector<std::string>> by_setting;
  std::size_t shown = 0;
  std::string note;
  // Without copies, these would only repeat the head-to-head scores.
  const std::vector<LineupInSetting> lineups =
      payoffs.has_copies() ? lineups_by_interest(payoffs.scores()) : std::vector<LineupInSetting>();
  for (const auto& [setting, lineup, played] : lineups) {
    if (shown + lineup->size() > most_payoffs_on_page) {
      note = fmt::format(
          "The page has {} of {} payoffs: those at the tables of the fewest and the best bots. "
          "`stats --table payoffs --format csv` gives all.",
          with_commas(std::int64_t(shown)), with_commas(std::int64_t(payoffs.scores().scores())));
      break;
    }
    shown += lineup->size();
    by_setting[*setting].push_back(lineup_json(*lineup, *played));
  }
  const auto setting_json = [&](const auto& entry) {
    const auto [scenario, players] = entry.first;
    return json_fields({{"scenario", json_string(payoffs.scenario_name(scenario))},
                        {"players", std::to_string(players)},
                        {"lineups", json_list(entry.second)}});
  };
  return json_fields(
      {{"note", json_string(note)}, {"settings", json_array(by_setting, setting_json)}});
}

}  // namespace snakeladder
