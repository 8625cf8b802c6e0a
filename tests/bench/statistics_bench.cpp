// The figures of docs/validation.md: statistics_bench [PART [WORLDS]], where a part is
// coverage, copies, hard, fields, order, goals, sprt, pools, tuning, margins, experiments, designs,
// mixtures, moves or slots. By default all of them.
#include <fmt/format.h>

#include "tests/analysis/design_simulation.hpp"
#include "tests/analysis/league_simulation.hpp"
#include "tests/rating/experiment_simulation.hpp"
#include "tests/rating/hard_fields.hpp"
#include "tests/rating/ladder_simulation.hpp"
#include "tests/rating/margin_simulation.hpp"
#include "tests/rating/mixture_simulation.hpp"
#include "tests/rating/simulation.hpp"
#include "tests/rating/tuning_simulation.hpp"
#include "tests/schedule/timed_ladder.hpp"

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

void show_moves(int worlds) {
  fmt::print("bots that --since marks as moved, after 60 earlier rounds, {} leagues\n", 5 * worlds);
  for (const int bots : {4, 12, 40}) {
    for (const int later_rounds : {3, 60, 600}) {
      const MovedShares idle = simulate_moves({bots, later_rounds}, 5 * worlds);
      const MovedShares better = simulate_moves({bots, later_rounds, 100}, 5 * worlds);
      fmt::print(
          "  {} bots, {} later rounds: unchanged {:.1f}%, edited in vain {:.1f}%, edited to gain "
          "100 Elo {:.1f}%\n",
          bots, later_rounds, 100 * idle.unchanged, 100 * idle.edited, 100 * better.edited);
    }
  }
}

void show_copies(int worlds) {
  fmt::print("coverage of 95% intervals: all tables of 4 bots with copies, {} worlds\n",
             5 * worlds);
  for (const auto& [players, rounds] :
       {std::pair(2, 10), std::pair(4, 1), std::pair(4, 10), std::pair(8, 1)}) {
    fmt::print("  {} players, {} rounds: independent {:.1f}%, dependent {:.1f}%\n", players, rounds,
               100 * coverage_with_copies(players, {}, rounds, 5 * worlds),
               100 * coverage_with_copies(players, {.repeated = 0.7}, rounds, 5 * worlds));
  }
}

void show_hard_fields(int worlds) {
  fmt::print("{:52} {:>8} {:>8} {:>8} {:>11}\n", fmt::format("{} worlds each", 5 * worlds),
             "ratings", "bounds", "ranks", "with bound");
  for (const HardField& field : hard_fields()) {
    const Coverage coverage = coverage_of(field, 5 * worlds);
    fmt::print("{:52} {:7.1f}% {:7.1f}% {:7.1f}% {:10.0f}%\n", field.name, 100 * coverage.ratings,
               100 * coverage.bounds, 100 * coverage.ranks, 100 * coverage.with_bound);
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

void show_experiments(int worlds) {
  fmt::print(
      "coverage over scenarios (players, rounds), where strengths differ by 0, 100 and 300\n");
  using Scenarios = std::vector<SimulatedScenario>;
  for (const Scenarios& scenarios :
       {Scenarios{{2, 100}, {8, 100}}, Scenarios{{2, 300}, {4, 300}, {8, 300}},
        Scenarios{{2, 10}, {8, 300}}, Scenarios{{2, 300}, {8, 5}},
        Scenarios{{2, 10}, {2, 10}, {4, 10}}}) {
    for (const auto [players, rounds] : scenarios) {
      fmt::print("  ({}, {})", players, rounds);
    }
    for (const double deviation : {0, 100, 300}) {
      fmt::print(" {:.1f}%", 100 * coverage_over_scenarios(scenarios, deviation, worlds));
    }
    fmt::print("\n");
  }
  fmt::print("coverage of a sweep's gain of 0, 80 and 400 Elo, from 12 and from 120 tables\n");
  for (const SimulatedPool& pool :
       {SimulatedPool{{0}}, SimulatedPool{{-900, -100, 300}},
        SimulatedPool{{-900, -100, 300}, 2, 0.9}, SimulatedPool{{-400, 0, 100, 600}, 4, 0.5},
        SimulatedPool{std::vector<double>(12), 8}}) {
    fmt::print("  {} opponents, {} players, shared luck {}:", pool.opponents.size(), pool.players,
               pool.shared_luck);
    for (const int tables : {12, 120}) {
      for (const double gain : {0, 80, 400}) {
        fmt::print(" {:.1f}%", 100 * pool.coverage(gain, tables, 10 * worlds));
      }
    }
    fmt::print("\n");
  }
  fmt::print(
      "coverage of the equilibrium's shares, at 100 and 2,000 matches a pair: {:.1f}%, {:.1f}%\n",
      100 * coverage_of_equilibrium(100, worlds), 100 * coverage_of_equilibrium(2000, worlds));
}

void show_designs(int worlds) {
  fmt::print("coverage (mean) of a spread of 0, 30, 100, 300 and 600 Elo, {} worlds\n", 5 * worlds);
  for (const SimulatedBoard& board :
       {SimulatedBoard{2, 2, 200}, SimulatedBoard{2, 2, 20}, SimulatedBoard{8, 2, 100},
        SimulatedBoard{8, 2, 10}, SimulatedBoard{8, 2, 100, {.repeated = 0.7}},
        SimulatedBoard{8, 2, 100, {.draws = 0.8}}, SimulatedBoard{8, 4, 50, {.repeated = 0.7}},
        SimulatedBoard{40, 2, 30}}) {
    fmt::print("  {} bots, {} players, {} rounds, repeated luck {}, draws {}:", board.bots,
               board.players, board.rounds, board.luck.repeated, board.luck.draws);
    std::string of_costs;
    for (const double deviation : {0, 30, 100, 300, 600}) {
      const SpreadRecord record = record_of_spread(board, deviation, 5 * worlds);
      fmt::print(" {:.1f}% ({:.0f})", 100 * record.coverage, record.mean);
      of_costs += fmt::format(" {:.1f}/{:.1f}%", 100 * record.of_matches, 100 * record.of_cost);
    }
    fmt::print("\n");
    if (board.players == 2 && board.luck.draws == 0) {
      fmt::print("    matches_needed/cpu_s_needed:{}\n", of_costs);
    }
  }
  fmt::print("coverage at the levels of a factor, {} worlds\n", 2 * worlds);
  for (const SimulatedFactors& factors :
       {SimulatedFactors{0, 100, 100}, SimulatedFactors{100, 100, 100},
        SimulatedFactors{100, 100, 100, false, {.repeated = 0.7}}, SimulatedFactors{100, 100, 5},
        SimulatedFactors{0, 300, 50, true}}) {
    const EffectRecord record = record_of_effects(factors, 2 * worlds);
    fmt::print(
        "  effects of {} and {} Elo, {} rounds{}, repeated luck {}: ratings {:.1f}%, effects "
        "{:.1f}%, any significant {:.1f}%\n",
        factors.of_apples, factors.of_players, factors.rounds, factors.is_uneven ? ", uneven" : "",
        factors.luck.repeated, 100 * record.ratings, 100 * record.effects,
        100 * record.any_significant);
  }
}

void show_mixtures(int worlds) {
  fmt::print("{:44} {:>7} {:>7} {:>7} {:>7} {:>9} {:>6}\n",
             fmt::format("{} worlds each", worlds / 2), "found", "payoffs", "shares", "gains",
             "true gain", "bound");
  const auto show = [&](const char* name, const CrowdGame& game, const MixtureDesign& design) {
    const MixtureRecord record = record_of_mixtures(game, design, worlds / 2);
    fmt::print("{:44} {:6.1f}% {:6.1f}% {:6.1f}% {:6.1f}% {:9.3f} {:6.3f}\n", name,
               100 * record.found.share(), 100 * record.payoffs.share(),
               100 * record.shares.share(), 100 * record.gains.share(), record.true_gain,
               record.bound);
  };
  const CrowdGame smooth{.skill = 0.3, .crowding = 1};
  const CrowdGame rough{.skill = 0.3, .crowding = 1, .cliffs = 0.7, .whims = 0.3};
  show("3 bots at 8, 100 rounds, rough", rough, {3, 8, 100});
  show("4 bots at 4, 100 rounds, smooth", smooth, {4, 4, 100});
  show("4 bots at 4, 3 rounds, smooth", smooth, {4, 4, 3});
  show("4 equal bots at 4, 30 rounds", {}, {4, 4, 30});
  show("6 bots at 6, 100 rounds of 33 tables, smooth", smooth, {6, 6, 100, 33});
  show("6 bots at 6, 100 rounds of 33 tables, rough", rough, {6, 6, 100, 33});
  show("4 bots at 6, 300 rounds of invasions, rough", rough, {4, 6, 300, 12});
  show("6 bots at 6, 6 rounds of 25 tables, rough", rough, {6, 6, 6, 25});
  for (const int rounds : {8, 30, 200}) {
    fmt::print("false invasions among 4 equal bots at 4, {} rounds: {:.1f}%\n", rounds,
               100 * share_of_false_invasions(4, 4, rounds, 5 * worlds));
  }
  for (const double spread : {0.0, 0.3}) {
    fmt::print("gains in duels, scores within {} of 0.5, 20 and 500 matches: {:.1f}%, {:.1f}%\n",
               spread, 100 * coverage_of_gains_in_duels(spread, 20, worlds),
               100 * coverage_of_gains_in_duels(spread, 500, worlds));
  }
}

void show_tuning(int worlds) {
  fmt::print("{:10} the loss left after 4,000 matches\n", "");
  for (const std::string_view name : tuning_problems) {
    const TuningRecord record = record_of_tuning(name, 4000, worlds);
    fmt::print("{:10} {:5.1f} Elo; said to matter: the first parameter {:.0f}%, any {:.0f}%\n",
               name, record.loss, 100 * record.first_mattered, 100 * record.any_mattered);
  }
  fmt::print("bowl, going on after 2,000 of 4,000 matches: {:.1f} Elo\n",
             record_of_tuning("bowl", 4000, worlds, 2000).loss);
  for (const std::int64_t values : {2, 3, 8}) {
    fmt::print(
        "the best of {} values, after 800 matches: {:.1f}% at 30 Elo a step, {:.1f}% at 100\n",
        values, 100 * record_of_small_integer(values, 30, 800, worlds).right,
        100 * record_of_small_integer(values, 100, 800, worlds).right);
  }
  for (const std::int64_t matches : {400, 40'000}) {
    fmt::print("bowl after {} matches: {:.1f} Elo\n", matches,
               record_of_tuning("bowl", matches, 1 + worlds / 10).loss);
  }
}

void show_margins(int worlds) {
  fmt::print("coverage of a gain in margin, from 12, 120 and 1,200 tables\n");
  std::vector<ShapeAndTables> all;
  for (const MarginShape& shape : margin_shapes()) {
    fmt::print("  {:40}", shape.name);
    for (const int tables : {12, 120, 1200}) {
      fmt::print(" {:5.1f}%", 100 * coverage_of_margins({{shape, tables}}, 10 * worlds));
    }
    fmt::print("\n");
    all.push_back({shape, 10 << all.size()});
  }
  fmt::print("  all as scenarios, with 10 to 160 tables: {:.1f}%\n",
             100 * coverage_of_margins(all, 10 * worlds));
  fmt::print(
      "the loss left in the bowl, the bowl with 40,000 matches, and narrow; false effects\n");
  for (const auto& [name, draw] : figure_shapes()) {
    fmt::print("  {:26} {:6.1f} {:6.1f} {:6.1f} {:5.1f}%\n", name,
               record_of_tuning("bowl", 4000, worlds, 0, draw).loss,
               record_of_tuning("bowl", 40'000, 1 + worlds / 10, 0, draw).loss,
               record_of_tuning("narrow", 4000, worlds, 0, draw).loss,
               100 * record_of_tuning("no effect", 4000, worlds, 0, draw).first_mattered);
  }
}

void show_pools(int worlds) {
  const int tests = 10 * worlds;
  const Hypotheses hypotheses;
  fmt::print("the sequential test at 0 and 20 Elo, {} tests each: false H1, false H0\n", tests);
  const std::vector<double> mixed{-700, -200, -50, 0, 100, 150, 300};
  for (const SimulatedPool& pool :
       {SimulatedPool{{}, 4}, SimulatedPool{{}, 8}, SimulatedPool{mixed, 2},
        SimulatedPool{mixed, 2, 0.8}, SimulatedPool{mixed, 4, 0.5}, SimulatedPool{mixed, 8}}) {
    fmt::print("  {} players, {} opponents, shared luck {}: {:.1f}%, {:.1f}%\n", pool.players,
               pool.opponents.size(), pool.shared_luck,
               100 * pool.share_of_h1(0, hypotheses, tests),
               100 - 100 * pool.share_of_h1(20, hypotheses, tests));
  }
}

void show_sprt(int worlds) {
  const int tests = 20 * worlds;
  fmt::print("the sequential test at 0 and 20 Elo, alpha = beta = 5%, {} tests each\n", tests);
  fmt::print("  false H1 {:.1f}%, false H0 {:.1f}%\n", 100 * share_of_h1(0, {}, tests),
             100 - 100 * share_of_h1(20, {}, tests));
}

void show_slots(int worlds) {
  SimulatedSlots slots;
  int count = 0;
  const auto begin_table = [&](const SimulatedSlots& these, int its_worlds) {
    slots = these;
    slots.measures_processor = true;
    count = its_worlds;
    fmt::print("{:44} {:>8} {:>6} {:>6} {:>6} {:>9}\n",
               fmt::format("{} slots, {}% late, {} worlds", slots.count, 100 * slots.late, count),
               "matches", "busy", "run", "ratio", "us/match");
  };
  const auto show = [&](std::string_view name,
                        const std::function<SlotUse(const SimulatedSlots&)>& play) {
    const BusyRecord record = record_of_slots(play, slots, count);
    fmt::print("  {:42} {:8.0f} {:5.1f}% {:5.1f}% {:5.1f}% {:9.1f}\n", name, record.matches,
               100 * record.busy, 100 * record.busy_in_run, 100 * record.busy / record.busy_in_run,
               record.microseconds);
  };
  const auto ladder = [](const Field& field, const Goal& goal) {
    return [=](const SimulatedSlots& these) { return TimedLadder(field, goal, these).use; };
  };
  for (const double late : {0.0, 0.001}) {
    begin_table({.count = 128, .late = late}, 1 + worlds / 20);
    show("run", std::bind_front(timed_run, 4400));
    show("ladder --top 1, 64 bots", ladder(spread_field(), {.best = BestBots{1}}));
    show("ladder --top 8, 64 bots", ladder(spread_field(), {.best = BestBots{8}}));
    show("ladder --until-error 60, 64 bots", ladder(spread_field(), {.error = 60}));
    show("sprt, hypotheses 20 Elo apart", std::bind_front(timed_sprt, 20));
    show("sweep", std::bind_front(timed_sweep, 100));
    for (const std::int64_t budget : {4400, 8800, 44'000}) {
      show(fmt::format("tune --budget {}", budget), std::bind_front(timed_tune, budget));
    }
  }
  begin_table({.count = 10'000}, 1);
  const Field large{"", spread(200, 300)};
  show("run", std::bind_front(timed_run, 200'000));
  show("ladder --top 10, 200 bots", ladder(large, {.best = BestBots{10}}));
  show("ladder --until-error 25, 200 bots", ladder(large, {.error = 25}));
  show("sprt, hypotheses 2 Elo apart", std::bind_front(timed_sprt, 2));
  show("sweep", std::bind_front(timed_sweep, 5000));
  for (const std::int64_t budget : {44'000, 700'000}) {
    show(fmt::format("tune --budget {}", budget), std::bind_front(timed_tune, budget));
  }
}

}  // namespace
}  // namespace snakeladder

int main(int count, char** words) {
  using namespace snakeladder;
  const int worlds = count > 2 ? std::stoi(words[2]) : 200;
  for (const auto& [name, show] :
       {std::pair("coverage", &show_coverage), std::pair("copies", &show_copies),
        std::pair("hard", &show_hard_fields), std::pair("fields", &show_fields),
        std::pair("order", &show_order), std::pair("goals", &show_goals),
        std::pair("sprt", &show_sprt), std::pair("pools", &show_pools),
        std::pair("tuning", &show_tuning), std::pair("margins", &show_margins),
        std::pair("experiments", &show_experiments), std::pair("designs", &show_designs),
        std::pair("mixtures", &show_mixtures), std::pair("moves", &show_moves),
        std::pair("slots", &show_slots)}) {
    if (count < 2 || std::string_view(words[1]) == name) {
      show(worlds);
    }
  }
}
