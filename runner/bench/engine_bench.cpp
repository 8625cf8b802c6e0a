#include "runner/bench/engine_bench.hpp"

#include <fmt/format.h>

#include "engine/flood.hpp"
#include "engine/frame.hpp"
#include "engine/replay.hpp"
#include "runner/base/hash.hpp"
#include "runner/match/match.hpp"
#include "runner/schedule/scheduler.hpp"

namespace snakeladder {
namespace {

constexpr int repeats = 5;

MatchResult play_builtins(const Rules& rules, std::span<const Builtin> kinds, std::uint64_t seed,
                          const std::function<void(const Game&)>& watch) {
  std::vector<Contestant> bots(kinds.size());
  std::vector<const Contestant*> seats;
  for (Contestant& bot : bots) {
    bot = {.name = "bot",
           .builtin = kinds[seats.size()],
           .algorithm = static_cast<Algorithm>(seats.size() % 2)};
    seats.push_back(&bot);
  }
  const Sandbox unused({}, {});
  Launcher launcher(unused, Purpose::play);
  return play_match(seats, seed, {rules}, {launcher}, {watch});
}

template <typename Work>
double seconds_of(Work work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// scripts/instructions.sh counts what runs inside this function.
[[gnu::noinline]] void play_recorded_orders(Game& game, std::span<const Order> orders) {
  for (; !orders.empty(); orders = orders.subspan(game.seats())) {
    game.tick(orders.first(game.seats()));
  }
}

// Searches cell by cell. Its queue and its byte for each cell are allocated beforehand.
class BreadthFirstSearch {
 public:
  explicit BreadthFirstSearch(const Geometry& geometry)
      : geometry_(geometry), seen_(geometry.cell_limit()), queue_(geometry.area()) {}

  int fill(const Bitboard& blocked, Cell start) {
    std::ranges::fill(seen_, 0);
    seen_[start] = 1;
    queue_[0] = start;
    int found = 1;
    for (int next = 0; next < found; ++next) {
      for (const Direction way : all_directions) {
        const Cell cell = geometry_.step(queue_[next], way);
        if (seen_[cell] == 0 && !blocked.test(cell)) {
          seen_[cell] = 1;
          queue_[found++] = cell;
        }
      }
    }
    return found;
  }

 private:
  Geometry geometry_;
  std::vector<std::uint8_t> seen_;
  std::vector<Cell> queue_;
};

}  // namespace

EngineSpeed time_engine(int side, int matches) {
  constexpr std::array kinds{Builtin::random, Builtin::random, Builtin::random, Builtin::random};
  const Rules rules{.width = side, .height = side};
  EngineSpeed speed;
  double seconds = 0;
  for (int seed = 0; seed < matches; ++seed) {
    const std::string replay = play_builtins(rules, kinds, seed, {}).replay;
    std::vector<Order> orders;
    Playback playback(rules, kinds.size(), seed, replay);
    for (SeatSet alive = playback.game().alive(); playback.advance();
         alive = playback.game().alive()) {
      speed.snake_moves += std::popcount(alive);
      orders.insert(orders.end(), playback.orders().begin(), playback.orders().end());
    }
    Game game = Game::start(rules, kinds.size(), seed);
    seconds += seconds_of([&] { play_recorded_orders(game, orders); });
  }
  speed.nanoseconds_each = 1e9 * seconds / static_cast<double>(speed.snake_moves);
  return speed;
}

double time_copy_and_step() {
  constexpr std::array kinds{Builtin::flood, Builtin::flood};
  constexpr int matches = 20;
  constexpr int copies_of_each = 200;
  double seconds = 0;
  std::int64_t steps = 0;
  for (int seed = 0; seed < matches; ++seed) {
    const std::string replay = play_builtins({}, kinds, seed, {}).replay;
    Playback playback({}, kinds.size(), seed, replay);
    for (Game game = playback.game(); playback.advance(); game = playback.game()) {
      const std::string moves{letter(playback.orders()[0].command),
                              letter(playback.orders()[1].command)};
      seconds += seconds_of([&] {
        for (int copies = 0; copies < copies_of_each; ++copies) {
          Game copy = game;
          copy.step(moves);
          steps += copy.ticks() - game.ticks();
        }
      });
    }
  }
  return 1e9 * seconds / static_cast<double>(steps);
}

FloodSpeed time_flood(int side) {
  constexpr std::array kinds{Builtin::flood, Builtin::flood, Builtin::flood, Builtin::flood};
  const Rules rules{.width = side, .height = side};
  const std::size_t wanted = 4'000'000 / std::size_t(side * side);
  std::vector<std::pair<Bitboard, Cell>> positions;
  for (std::uint64_t seed = 0; positions.size() < wanted; ++seed) {
    play_builtins(rules, kinds, seed, [&](const Game& game) {
      if (game.ticks() % 16 == 0 && game.alive() != 0) {
        positions.emplace_back(game.occupied(),
                               game.player(std::countr_zero(game.alive())).snake.head());
      }
    });
  }
  const auto rate = [&](auto&& filler, std::int64_t& cells) {
    double least = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < repeats; ++repeat) {
      least = std::min(least, seconds_of([&] {
                         for (const auto& [blocked, start] : positions) {
                           cells += filler.fill(blocked, start);
                         }
                       }));
    }
    return static_cast<double>(positions.size()) / least;
  };
  std::array<std::int64_t, 2> cells{};
  const FloodSpeed speed{rate(Flood(rules.geometry()), cells[0]),
                         rate(BreadthFirstSearch(rules.geometry()), cells[1])};
  if (cells[0] != cells[1]) {
    throw std::logic_error("the flood fill and the search disagree");
  }
  return speed;
}

std::string behaviour_signature() {
  const std::array<Rules, 4> boards{
      {{},
       {.width = 12, .height = 9, .apples = 30, .play_out = true},
       {.width = 70, .height = 20, .start_length = 9, .max_ticks = 300},
       {.width = 7, .height = 10, .apples = 70}}};
  // The bots before `search` are the ones that every release has, so signatures can be compared.
  constexpr auto signed_bots = static_cast<std::size_t>(Builtin::search);
  std::string record;
  for (int number = 0; number < 120; ++number) {
    std::vector<Builtin> kinds(1 + number % 5);
    for (std::size_t seat = 0; seat < kinds.size(); ++seat) {
      kinds[seat] = static_cast<Builtin>((number / 5 + seat) % signed_bots);
    }
    const std::int64_t seed =
        snakeladder::number(group_seed(1, "run", {}, number, std::array{EntrantId{0}, EntrantId{1}},
                                       std::array{Entrant{.name = "a"}, Entrant{.name = "b"}}));
    const MatchResult result =
        play_builtins(boards[number % boards.size()], kinds, seed, [&](const Game& game) {
          for (const std::string& row :
               game.ticks() % 50 == 0 ? draw_rows(game, 0) : std::vector<std::string>()) {
            record += row;
          }
        });
    record += result.replay;
    for (const Score& score : result.scores) {
      record += fmt::format("{} {} {} {} {} {} {} {} {};", score.length, score.peak_length,
                            score.apples, score.kills, score.ferret_visits, score.sprints,
                            score.crossings, score.died_at, name(score.death));
    }
    for (const int cell : result.ferret_trail) {
      record += fmt::format("{} ", cell);
    }
  }
  return hash_of_text(record).substr(0, 16);
}

}  // namespace snakeladder
