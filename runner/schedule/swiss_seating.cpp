#include "runner/schedule/swiss_seating.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "runner/schedule/maximum_matching.hpp"

namespace snakeladder {
namespace {

using Bots = std::vector<std::size_t>;

constexpr std::size_t most_bots_to_look_ahead = 32;
constexpr std::int64_t most_search_steps = 2'000'000;

Bots without(Bots bots, std::size_t bot) {
  std::erase(bots, bot);
  return bots;
}

class Seating {
 public:
  Seating(const Bots& order, std::size_t players, SwissHistory history)
      : order_(order), players_(players), history_(std::move(history)) {
    for (const std::size_t bot : order_) {
      for (std::size_t other = 0; other < bot && fewest_meetings_ > 0; ++other) {
        fewest_meetings_ = std::min<int>(fewest_meetings_, history_.meetings(bot, other));
      }
    }
  }

  Bots seat() {
    const bool looks_ahead = players_ == 2 && order_.size() <= most_bots_to_look_ahead;
    std::optional<Bots> seated =
        looks_ahead ? search(rounds_until_all_have_met() - 1) : std::nullopt;
    if (!seated) {
      seated = search(0);
    }
    if (seated) {
      return *seated;
    }
    return players_ == 2 ? duels_with_fewest_rematches() : tables_with_few_rematches();
  }

 private:
  bool is_new(std::size_t bot, std::size_t other) {
    return history_.meetings(bot, other) == fewest_meetings_;
  }

  int rounds_until_all_have_met() {
    const auto unmet = std::ranges::count_if(order_, [&](std::size_t bot) {
      return bot != order_.front() && is_new(bot, order_.front());
    });
    const bool awaits_bye =
        order_.size() % 2 == 1 && history_.byes[order_.front()] == std::ranges::min(history_.byes);
    return std::max(1, static_cast<int>(unmet) + (awaits_bye ? 1 : 0));
  }

  // Gives the bots that play under each way to give byes, the fairest way first. Only duels have a
  // choice.
  std::vector<Bots> ways_to_give_byes() const {
    Bots in_turn(order_.rbegin(), order_.rend());
    std::ranges::stable_sort(in_turn, {}, [&](std::size_t bot) { return history_.byes[bot]; });
    if (players_ > 2 || order_.size() % 2 == 0) {
      return {std::accumulate(in_turn.begin(),
                              in_turn.begin() + std::ptrdiff_t(order_.size() % players_), order_,
                              without)};
    }
    std::vector<Bots> ways;
    for (const std::size_t bot : in_turn) {
      if (history_.byes[bot] == history_.byes[in_turn.front()]) {
        ways.push_back(without(order_, bot));
      }
    }
    return ways;
  }

  // Adds a round of duels to the history if `times` is 1, and takes it back if it is -1.
  void record(const Bots& seated, int times) {
    std::ranges::for_each(history_.byes, [&](int& byes) { byes += times; });
    for (std::size_t at = 0; at < seated.size(); ++at) {
      history_.byes[seated[at]] -= times;
      history_.meetings(seated[at], seated[at ^ 1U]) += times;
    }
  }

  // Looks for a round without a rematch, after which `later_rounds` more can do without one.
  std::optional<Bots> search(int later_rounds) {
    steps_left_ = most_search_steps;
    Bots seated;
    const bool found = search_round(later_rounds, seated);
    return found ? std::optional(seated) : std::nullopt;
  }

  bool search_round(int later_rounds, Bots& seated) {
    const auto can_go_on = [&] {
      if (later_rounds == 0) {
        return true;
      }
      Bots next;
      record(seated, 1);
      const bool found = search_round(later_rounds - 1, next);
      record(seated, -1);
      return found;
    };
    return std::ranges::any_of(ways_to_give_byes(), [&](const Bots& way) {
      seated = way;
      return fill_seat(seated, 0, 0, can_go_on);
    });
  }

  // Fills the seats from `seat` on by backtracking, until `accept` takes a whole round. The bots
  // that are not yet seated keep their order, and those before `first` are no candidates for this
  // seat.
  bool fill_seat(Bots& bots, std::size_t seat, std::size_t first,
                 const std::function<bool()>& accept) {
    if (seat == bots.size()) {
      return accept();
    }
    if (seat % players_ == 0) {
      return fill_seat(bots, seat + 1, seat + 1, accept);
    }
    const auto table = std::span(bots).subspan(seat - seat % players_, seat % players_);
    const auto here = bots.begin() + std::ptrdiff_t(seat);
    for (std::size_t at = first; at < bots.size(); ++at) {
      --steps_left_;
      if (steps_left_ <= 0) {
        return false;
      }
      const auto candidate = bots.begin() + std::ptrdiff_t(at);
      if (std::ranges::all_of(table, [&](std::size_t bot) { return is_new(bot, *candidate); })) {
        std::rotate(here, candidate, candidate + 1);
        const bool is_filled = fill_seat(bots, seat + 1, at + 1, accept);
        if (is_filled) {
          return true;
        }
        std::rotate(here, here + 1, candidate + 1);
      }
    }
    return false;
  }

  std::size_t most_new_duels(const Bots& bots) {
    // By Dirac's theorem, all can be paired if each is new to half of them.
    return bots.size() >= 2 * most_opponents_ + 2
               ? bots.size() / 2
               : most_pairs(bots.size(), [&](std::size_t one, std::size_t other) {
                   return is_new(bots[one], bots[other]);
                 });
  }

  // Each bot in turn takes the nearest new opponent that leaves the most new duels for the rest.
  Bots duels_with_fewest_rematches() {
    for (const std::size_t bot : order_) {
      most_opponents_ = std::max<std::size_t>(
          most_opponents_,
          std::ranges::count_if(order_, [&](std::size_t other) { return !is_new(bot, other); }));
    }
    Bots rest;
    std::size_t duels = 0;
    for (Bots& way : ways_to_give_byes()) {
      if (rest.empty() || (2 * duels < rest.size() && most_new_duels(way) > duels)) {
        rest = std::move(way);
        duels = most_new_duels(rest);
      }
    }
    Bots seated;
    Bots left_over;
    while (!rest.empty()) {
      const std::size_t bot = rest.front();
      rest.erase(rest.begin());
      const auto opponent = std::ranges::find_if(rest, [&](std::size_t other) {
        return is_new(bot, other) && most_new_duels(without(rest, other)) + 1 == duels;
      });
      if (opponent == rest.end()) {
        left_over.push_back(bot);
        continue;
      }
      seated.insert(seated.end(), {bot, *opponent});
      rest.erase(opponent);
      --duels;
    }
    seated.insert(seated.end(), left_over.begin(), left_over.end());
    return seated;
  }

  // Counts how often the bot has met the others at the table of `seat`.
  int meetings_at(const Bots& seated, std::size_t seat, std::size_t bot) {
    int sum = 0;
    const std::size_t first = seat - seat % players_;
    for (std::size_t at = first; at < first + players_; ++at) {
      sum += at != seat ? history_.meetings(bot, seated[at]) : 0;
    }
    return sum;
  }

  // Swaps bots of different tables, near ones first, for as long as that saves a rematch.
  Bots tables_with_few_rematches() {
    Bots seated = ways_to_give_byes().front();
    const std::size_t reach = std::min(seated.size(), 16 * players_);
    bool swapped = true;
    while (swapped) {
      swapped = false;
      for (std::size_t apart = 1; apart < reach; ++apart) {
        for (std::size_t one = 0, other = apart; other < seated.size(); ++one, ++other) {
          if (one / players_ != other / players_ &&
              meetings_at(seated, one, seated[other]) + meetings_at(seated, other, seated[one]) <
                  meetings_at(seated, one, seated[one]) +
                      meetings_at(seated, other, seated[other])) {
            std::swap(seated[one], seated[other]);
            swapped = true;
          }
        }
      }
    }
    return seated;
  }

  const Bots& order_;
  std::size_t players_;
  SwissHistory history_;
  int fewest_meetings_ = std::numeric_limits<int>::max();
  std::size_t most_opponents_ = 0;
  std::int64_t steps_left_ = 0;
};

}  // namespace

std::vector<std::size_t> seat_swiss_round(const std::vector<std::size_t>& order, int players,
                                          SwissHistory history) {
  return Seating(order, players, std::move(history)).seat();
}

}  // namespace snakeladder
