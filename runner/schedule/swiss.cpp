// In a Swiss, each round seats bots with like points together, and avoids rematches.
#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "runner/schedule/contest.hpp"
#include "runner/schedule/swiss_seating.hpp"

namespace snakeladder {
namespace {

class Swiss final : public Contest {
 public:
  explicit Swiss(const ContestSetup& setup)
      : Contest(setup, {setup.rounds, std::ssize(setup.roster) / setup.players(),
                        std::ssize(setup.scenarios)}),
        point_(2 * groups_at_table() * setup.players() * (setup.players() - 1)) {
    for (const EntrantId entrant : setup.roster) {
      numbers_.emplace(entrant, numbers_.size());
    }
  }

  std::vector<Entrants> tables_of(std::int64_t round) const override {
    const std::vector<Record> records = records_after(round);
    SwissHistory history(records.size());
    for (std::size_t bot = 0; bot < records.size(); ++bot) {
      history.byes[bot] = records[bot].byes;
      for (const std::size_t opponent : records[bot].opponents) {
        ++history.meetings(bot, opponent);
      }
    }
    std::vector<std::size_t> order(records.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t bot) {
      return std::pair(records[bot].points, records[bot].tiebreak);
    });
    std::vector<Entrants> tables;
    for (const std::size_t bot : seat_swiss_round(order, setup().players(), std::move(history))) {
      if (tables.empty() || std::ssize(tables.back()) == setup().players()) {
        tables.emplace_back();
      }
      tables.back().push_back(setup().roster[bot]);
    }
    return tables;
  }

  ContestStandings standings() const override {
    ContestStandings all = empty_standings();
    const std::vector<Record> records = records_after(rounds());
    all.sittings = sittings();
    for (std::size_t bot = 0; bot < records.size(); ++bot) {
      const double points = double(records[bot].points) / double(point_);
      const double tiebreak =
          double(records[bot].tiebreak) / double(point_ * (setup().players() - 1));
      all.places[setup().roster[bot]] = {points, tiebreak, {points, tiebreak}};
    }
    return all;
  }

 private:
  // Points are counted as whole half points, so that equal scores compare as equal.
  struct Record {
    std::int64_t points = 0;
    std::int64_t tiebreak = 0;
    int byes = 0;
    std::vector<std::size_t> opponents;
  };

  std::int64_t tables_played_in(std::int64_t /*round*/) const override {
    return std::ssize(setup().roster) / setup().players();
  }

  // Many may sit out at larger tables, where a whole point is rarely won.
  std::int64_t for_bye() const { return setup().players() == 2 ? point_ : point_ / 2; }

  // A bye counts only once its round has ended, as it does in the standings.
  std::vector<ContestStandings::Sitting> sittings() const {
    std::vector<ContestStandings::Sitting> all;
    for (std::int64_t round = 0; round < rounds(); ++round) {
      std::set<EntrantId> seated;
      for (std::int64_t table = 0; table < tables_played_in(round); ++table) {
        if (const TableResult* result = result_at(round, table)) {
          all.push_back({round, table});
          for (const auto& [bot, tally] : *result) {
            all.back().points.emplace_back(bot, double(tally.half_points) / double(point_));
            seated.insert(bot);
          }
        }
      }
      if (!has_ended(round)) {
        break;
      }
      for (const EntrantId bot : setup().roster) {
        if (!seated.contains(bot)) {
          all.push_back({round, std::nullopt, {{bot, double(for_bye()) / double(point_)}}});
        }
      }
    }
    return all;
  }

  void count_table(const TableResult& result, std::vector<Record>& records,
                   std::vector<bool>& has_played) const {
    std::vector<std::size_t> seated;
    for (const auto& [entrant, tally] : result) {
      if (const auto bot = numbers_.find(entrant); bot != numbers_.end()) {
        seated.push_back(bot->second);
        records[bot->second].points += tally.half_points;
      }
    }
    for (const std::size_t bot : seated) {
      has_played[bot] = true;
      std::ranges::remove_copy(seated, std::back_inserter(records[bot].opponents), bot);
    }
  }

  std::vector<Record> records_after(std::int64_t rounds_played) const {
    std::vector<Record> records(numbers_.size());
    for (std::int64_t round = 0; round < rounds_played; ++round) {
      std::vector<bool> has_played(records.size());
      for (std::int64_t table = 0; table < tables_played_in(round); ++table) {
        if (const TableResult* result = result_at(round, table)) {
          count_table(*result, records, has_played);
        }
      }
      if (!has_ended(round)) {
        break;
      }
      for (std::size_t bot = 0; bot < records.size(); ++bot) {
        if (!has_played[bot]) {
          ++records[bot].byes;
          records[bot].points += for_bye();
        }
      }
    }
    // The tie-break sums the opponents' points. A bye counts as a table of bots like oneself.
    for (Record& record : records) {
      record.tiebreak = record.points * record.byes * (setup().players() - 1);
      for (const std::size_t opponent : record.opponents) {
        record.tiebreak += records[opponent].points;
      }
    }
    return records;
  }

  std::int64_t point_;  // the half points of a bot that wins all of a round
  std::map<EntrantId, std::size_t> numbers_;
};

std::unique_ptr<Contest> make_swiss(const ContestSetup& setup) {
  return std::make_unique<Swiss>(setup);
}

std::string why_not_one_size(std::span<const Scenario> scenarios) {
  const int players = scenarios.front().players;
  const bool fits = players >= 2 && std::ranges::count(scenarios, players, &Scenario::players) ==
                                        std::ssize(scenarios);
  return fits ? "" : "a Swiss needs tables of one size, with at least 2 players";
}

}  // namespace

Format swiss_format() {
  return {.name = "swiss",
          .seeding = Format::Seeding::by_lot,
          .most_rounds = 1000,
          .why_not_playable = why_not_one_size,
          .make_contest = make_swiss,
          .columns = {{"points", 2}, {"tiebreak", 2}}};
}

}  // namespace snakeladder
