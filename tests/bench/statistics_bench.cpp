// The simulated figures of docs/ratings.md: statistics_bench [PART [WORLDS]], where a part is
// coverage, fields, order, goals or sprt. By default all of them.
#include <fmt/format.h>

#include "tests/rating/ladder_simulation.hpp"
#include "tests/rating/simulation.hpp"

namespace snakeladder {
namespace {

void show_coverage(int worlds) {
  fmt::print("coverage of 95% intervals: 16 bots, 100 random rounds, {} worlds\n", 2 * worlds);
  for (const std::size_t players : {2, 4, 8}) {
    const auto coverage = [&](const Luck& luck) {
      return 100 * mean_coverage(players, luck, 100, 2 * worlds);
    };
    fmt::print("  {} players: independent {:.1f}%, dependent {:.1f}%, seat effect {:.1f}%\n",
               players, coverage({}), coverage({.repeated = 0.7}), coverage({.seat_elo = 50}));
  }
}

void show_fields(int worlds) {
  fmt::print("{:38} {:>7} {:>17} {:>6} {:>14} {:>6} {:>6} {:>6}\n", "round robin / ladder",
             "matches", "error in Elo", "ratio", "coverage", "leads", "ranks", "share");
  for (const Field& field : all_fields()) {
    const int count = field.matches < 100'000 ? worlds : std::max(1, worlds / 40);
    const Accuracy even = accuracy_of<RoundRobin>(field, count);
    const Accuracy ladder = accuracy_of<Matchmaker>(field, count);
    fmt::print("{:38} {:7} {:9.1f} /{:6.1f} {:6.2f} {:7.1f} /{:5.1f} {:6.1f} {:6.1f} {:6.2f}\n",
               field.name, field.matches, even.error, ladder.error, ladder.error / even.error,
               100 * even.coverage, 100 * ladder.coverage, 100 * ladder.lead_coverage,
               100 * ladder.rank_coverage, ladder.largest_share);
  }
}

void show_order(int worlds) {
  const std::int64_t even = matches_to_order<RoundRobin>(worlds);
  const std::int64_t ladder = matches_to_order<Matchmaker>(worlds);
  fmt::print("matches until Kendall's tau is 0.95: round robin {}, ladder {}: {}%\n", even, ladder,
             100 * ladder / even);
}

void show_goals(int worlds) {
  const auto show = [&](const char* name, const Field& field, const Goal& goal) {
    const GoalRecord record = record_of_goal(field, goal, worlds);
    fmt::print("{} on {}: median {} matches, right {:.1f}%, forecast at half way {:.2f}\n", name,
               field.name, record.median_matches, 100 * record.right, record.median_forecast);
  };
  show("--top 1", spread_field(), {.best = BestBots{1}});
  show("--top 8", spread_field(), {.best = BestBots{8}});
  show("--until-error 60", spread_field(), {.error = 60});
  for (const Field& field : {Field{"20 bots, deviation 30", spread(20, 30)},
                             Field{"32 bots at tables of 4", spread(32, 300), 0, 4},
                             Field{"24 bots, 80% draws", spread(24, 200), 0, 2, {.draws = 0.8}},
                             Field{"24 bots, all luck repeated", spread(24, 200), 0, 2, {1}}}) {
    show("--top 3", field, {.best = BestBots{3}});
  }
}

void show_sprt(int worlds) {
  const int tests = 20 * worlds;
  fmt::print("the sequential test at 0 and 20 Elo, alpha = beta = 5%, {} tests each\n", tests);
  fmt::print("  false H1 {:.1f}%, false H0 {:.1f}%\n", 100 * share_of_h1(0, {}, tests),
             100 - 100 * share_of_h1(20, {}, tests));
}

}  // namespace
}  // namespace snakeladder

int main(int count, char** words) {
  using namespace snakeladder;
  const int worlds = count > 2 ? std::stoi(words[2]) : 200;
  for (const auto& [name, show] :
       {std::pair("coverage", &show_coverage), std::pair("fields", &show_fields),
        std::pair("order", &show_order), std::pair("goals", &show_goals),
        std::pair("sprt", &show_sprt)}) {
    if (count < 2 || std::string_view(words[1]) == name) {
      show(worlds);
    }
  }
}
