#include "runner/analysis/forfeit_watch.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "engine/random.hpp"

namespace snakeladder {
namespace {

struct WatchedMachine {
  int slots = 1;
  double pace = 1;  // how long a full match takes
  double joins_at = 0;
  double leaves_at = 1e9;
  double fault = 0;  // the chance that the machine itself makes a bot forfeit
  double faulty_from = 0;
};

// Machines take matches from one queue, whose tables and forfeits change as those of a ladder do.
struct WatchedPlay {
  std::vector<WatchedMachine> machines;
  int bots = 2;
  int matches = 1000;
  int groups_in_a_row = 1;  // of one table
  double rate = 0;          // of the bots' own forfeits, at most
  int faulty_bots = 1;

  struct Finding {
    ForfeitOutlier outlier;
    int after_matches;
  };

  std::vector<Finding> run(std::uint64_t seed) const {
    Random random(seed);
    struct Slot {
      std::size_t machine;
      std::optional<MatchRecord> match;
    };
    std::multimap<double, Slot> ends;
    for (std::size_t machine = 0; machine < machines.size(); ++machine) {
      for (int slot = 0; slot < machines[machine].slots; ++slot) {
        ends.emplace(machines[machine].joins_at, Slot{machine, {}});
      }
    }
    ForfeitWatch watch;
    std::set<MatchId> in_play{MatchId{id_limit}};
    std::vector<Finding> findings;
    for (int next = 0, ended = 0; !ends.empty();) {
      auto node = ends.extract(ends.begin());
      const double now = node.key();
      auto& [source, match] = node.mapped();
      if (match) {
        ++ended;
        in_play.erase(match->id);
        watch.add(source, *match);
        for (const auto& outlier : watch.outliers(*in_play.begin())) {
          findings.push_back({outlier, ended});
        }
      }
      const WatchedMachine& machine = machines[source];
      if (next < matches && now < machine.leaves_at) {
        match = play(next++, seed, now >= machine.faulty_from ? machine.fault : 0, random);
        in_play.insert(match->id);
        const bool is_cut_short =
            is_forfeit(match->seats[0].death) || is_forfeit(match->seats[1].death);
        node.key() += machine.pace * (is_cut_short ? 0.02 : 1) * (0.5 + share(random.next()));
        ends.insert(std::move(node));
      }
    }
    return findings;
  }

  static double share(std::uint64_t bits) { return double(bits) * 0x1p-64; }

  MatchRecord play(int id, std::uint64_t seed, double fault, Random& random) const {
    const int group = id / 2;
    // As play goes on, it narrows down to the first few bots, and the bots' own faults wane.
    const double left = 1 - double(id) / matches;
    const auto field = static_cast<std::uint32_t>(2 + (bots - 1) * left * 0.999);
    Random pairing(scramble(seed) + scramble(group / groups_in_a_row));
    std::array<std::uint32_t, 2> table{pairing.below(field)};
    table[1] = (table[0] + 1 + pairing.below(field - 1)) % field;
    // Both matches of a group, and both bots in them, share their luck.
    const double luck = share(Random(scramble(seed + 1) ^ scramble(group)).next());
    MatchRecord match{.id = MatchId{id}, .group = GroupId{group}};
    for (int seat = 0; seat < 2; ++seat) {
      const std::uint32_t bot = table[(seat + id) % 2];
      const std::uint32_t rival = table[(seat + id + 1) % 2];
      const double against_rival = share(Random(seed + 1000 * bot + rival).next());
      const bool is_late = luck < rate * against_rival * (left > 0.6 ? 1 : 0.1) ||
                           (int(bot) < faulty_bots && share(random.next()) < fault);
      match.seats.push_back({{.death = is_late ? Death::timeout : Death::none}, EntrantId{bot}});
    }
    return match;
  }
};

// FORFEIT_WATCH_RUNS asks for more runs than the quick test makes.
TEST(ForfeitWatch, EqualMachinesAreNotSetAsideHoweverTheyComeAndGo) {
  const char* asked = std::getenv("FORFEIT_WATCH_RUNS");
  const int runs = asked != nullptr ? std::atoi(asked) : 60;
  int false_alarms = 0;
  for (int run = 0; run < runs; ++run) {
    Random random(run);
    const auto pick = [&](auto... values) {
      return std::array{values...}[random.below(sizeof...(values))];
    };
    WatchedPlay play{{{.slots = pick(1, 2, 8)}},
                     pick(2, 3, 10, 40),
                     2000,
                     pick(1, 1, 5, 25),
                     pick(0.05, 0.5, 2.0)};
    for (int more = pick(1, 1, 2, 7); more > 0; --more) {
      const double joins_at = pick(0.0, 5.0, 50.0);
      play.machines.push_back(
          {pick(1, 4, 32, 128), pick(0.3, 1.0, 3.0), joins_at, joins_at + pick(3.0, 30.0, 1e9)});
    }
    false_alarms += play.run(run).empty() ? 0 : 1;
  }
  EXPECT_EQ(false_alarms, 0);
}

// A quick forfeit frees its slot for the next match, so the results steer who plays what.
TEST(ForfeitWatch, NoBiasBuildsUpInLongPlayOnFewSlots) {
  for (const int bots : {2, 10}) {
    EXPECT_TRUE((WatchedPlay{{{}, {.pace = 0.3}}, bots, 40'000, 1, 1.0}.run(3).empty()));
  }
}

TEST(ForfeitWatch, AMachineOnWhichABotAlwaysForfeitsIsFoundSoonAndOnce) {
  for (int seed = 0; seed < 20; ++seed) {
    const auto findings =
        WatchedPlay{{{.slots = 2}, {.slots = 2, .pace = 20, .fault = 1}}}.run(seed);
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].outlier.source, 1U);
    EXPECT_LT(findings[0].after_matches, 80);
    const ForfeitOutlier& outlier = findings[0].outlier;
    EXPECT_EQ(outlier.describe([](EntrantId id) { return "bot" + std::to_string(index(id)); }),
              fmt::format("bot0 forfeited by timeout in {0} of {0} compared matches there, and in "
                          "0 of {1} elsewhere",
                          outlier.own.played, outlier.others.played));
  }
}

std::set<std::size_t> sources_found_in(const WatchedPlay& play) {
  std::set<std::size_t> sources;
  for (const auto& finding : play.run(1)) {
    sources.insert(finding.outlier.source);
  }
  return sources;
}

TEST(ForfeitWatch, EveryFaultyMachineIsFoundAmongBotsThatAlsoForfeitByThemselves) {
  WatchedPlay play{std::vector<WatchedMachine>(6, {.slots = 4}), 5, 8000, 1, 0.1};
  play.machines[1].fault = 0.9;
  play.machines[4].fault = 0.3;
  EXPECT_EQ(sources_found_in(play), (std::set<std::size_t>{1, 4}));
}

TEST(ForfeitWatch, AMachineThatTurnsBadLateIsFound) {
  const WatchedPlay play{{{}, {.fault = 1, .faulty_from = 2000}}, 2, 8000, 1, 0.1};
  EXPECT_EQ(sources_found_in(play), std::set<std::size_t>{1});
}

TEST(ForfeitWatch, ForfeitsThatAreSpreadOverManyBotsAreFound) {
  const WatchedPlay play{
      .machines = {{}, {}, {.fault = 0.2}}, .bots = 300, .matches = 3000, .faulty_bots = 300};
  const auto findings = play.run(1);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(std::pair(findings[0].outlier.source, findings[0].outlier.entrant),
            std::pair(std::size_t{2}, std::optional<EntrantId>()));
}

TEST(ForfeitWatch, ASlightGapPassesHoweverSureItIs) {
  EXPECT_TRUE(sources_found_in({{{}, {.fault = 0.008}}, 2, 20'000}).empty());
}

}  // namespace
}  // namespace snakeladder
