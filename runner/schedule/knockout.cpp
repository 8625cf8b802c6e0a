#include <fmt/format.h>

#include <array>
#include <bit>
#include <tuple>
#include <utility>

#include "runner/schedule/contest.hpp"

namespace snakeladder {
namespace {

class Knockout final : public Contest {
 public:
  explicit Knockout(const ContestSetup& setup)
      : Contest(setup, {std::int64_t(std::bit_width(setup.roster.size() - 1)),
                        std::int64_t(std::bit_ceil(setup.roster.size()) / 2),
                        setup.rounds * std::ssize(setup.scenarios)}) {}

  std::vector<Entrants> tables_of(std::int64_t round) const override {
    std::vector<Entrants> tables;
    const ContestStandings so_far = standings();
    for (const ContestStandings::Pairing& pairing : so_far.bracket) {
      if (const auto& [one, other] = pairing.sides; pairing.round == round) {
        tables.push_back(one && other ? Entrants{*one, *other} : Entrants());
      }
    }
    return tables;
  }

  ContestStandings standings() const override {
    ContestStandings all = empty_standings();
    std::vector<Side> sides = first_sides();
    for (std::int64_t round = 0; round <= rounds(); ++round) {
      for (const Side& side : sides) {
        if (side) {
          all.places[setup().roster[*side]] = {double(round), 0, name_of(round)};
        }
      }
      std::vector<Side> winners;
      for (std::size_t at = 0; at + 1 < sides.size(); at += 2) {
        winners.push_back(
            decide(all.bracket.emplace_back(ContestStandings::Pairing{round, name_of(round)}),
                   {sides[at], sides[at + 1]}, result_at(round, std::int64_t(at / 2))));
      }
      sides = std::move(winners);
    }
    return all;
  }

 private:
  using Side = std::optional<std::size_t>;  // a seed, from 0

  std::int64_t tables_played_in(std::int64_t round) const override {
    const std::int64_t places = std::int64_t{1} << (rounds() - 1 - round);
    return round == 0 ? std::ssize(setup().roster) - places : places;
  }

  std::string name_of(std::int64_t round) const {
    constexpr std::array last{"champion", "final", "semi-final", "quarter-final"};
    const std::int64_t left = rounds() - round;
    return left < std::ssize(last) ? last[left] : fmt::format("round of {}", 1 << left);
  }

  // 1-8, 4-5, 2-7, 3-6: the best seeds meet last, and get the byes.
  std::vector<Side> first_sides() const {
    std::vector<std::size_t> seeds{0};
    while (seeds.size() < setup().roster.size()) {
      const std::size_t last = 2 * seeds.size() - 1;
      for (const std::size_t seed : std::exchange(seeds, {})) {
        seeds.insert(seeds.end(), {seed, last - seed});
      }
    }
    std::vector<Side> sides(seeds.size());
    for (std::size_t at = 0; at < seeds.size(); ++at) {
      sides[at] = seeds[at] < setup().roster.size() ? Side(seeds[at]) : std::nullopt;
    }
    return sides;
  }

  // Fills in the pairing, and returns its winner if it has one.
  Side decide(ContestStandings::Pairing& pairing, std::array<Side, 2> sides,
              const TableResult* result) const {
    const auto entrant = [&](Side side) {
      return side ? std::optional(setup().roster[*side]) : std::nullopt;
    };
    const auto [first, second] = sides;
    pairing.sides = {entrant(first), entrant(second)};
    if (pairing.round == 0 && !second) {
      pairing.winner = entrant(first);
      pairing.decided_by = "bye";
      return first;
    }
    if (!first || !second || result == nullptr) {
      return std::nullopt;
    }
    const auto tally_of = [&](std::size_t seed) {
      const auto found = result->find(setup().roster[seed]);
      return found != result->end() ? found->second : Tally();
    };
    const Tally one = tally_of(*first);
    const Tally other = tally_of(*second);
    const bool first_wins = std::tuple(other.half_points, one.forfeits, *first) <
                            std::tuple(one.half_points, other.forfeits, *second);
    pairing.scores = {double(one.half_points) / 2, double(other.half_points) / 2};
    pairing.winner = entrant(first_wins ? first : second);
    pairing.decided_by = one.forfeits != other.forfeits ? "forfeits" : "seed";
    pairing.decided_by = one.half_points != other.half_points ? "score" : pairing.decided_by;
    return first_wins ? first : second;
  }
};

}  // namespace

std::unique_ptr<Contest> make_knockout(const ContestSetup& setup) {
  return std::make_unique<Knockout>(setup);
}

}  // namespace snakeladder
