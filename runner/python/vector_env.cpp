#include "runner/python/vector_env.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t most_env_bytes = 4096 * mebibyte;

// Estimates the memory of the games at their start, and of one array of views.
std::size_t bytes_needed(const EnvSettings& settings) {
  // A game has three bitboards, and a byte for each cell's axes and for its claim.
  const std::size_t board = 3 * settings.rules.geometry().cell_limit();
  const std::size_t seat = sizeof(Player) + settings.view * settings.view;
  return settings.games *
         (sizeof(Game) + board + settings.rules.apples * sizeof(Cell) +
          Canvas::bytes_for(settings.rules, settings.view) + settings.players * seat);
}

Random seeds_of_game(std::uint64_t seed, std::size_t number) {
  return Random(scramble(scramble(seed) + number));
}

// Holds the order for each standing command and action. A policy's actions are hard to predict, so
// a table is faster than the branches of command_after.
constexpr auto orders_after = [] {
  std::array<std::array<Order, command_letters.size()>, command_letters.size()> table{};
  for (std::size_t standing = 0; standing < table.size(); ++standing) {
    for (std::size_t action = 0; action < table.size(); ++action) {
      table[standing][action].command =
          command_after({all_directions[standing % 4], standing >= 4}, command_letters[action]);
    }
  }
  return table;
}();

const Order& order_for(Command standing, std::uint8_t action) {
  return orders_after[index(standing.direction) + 4 * static_cast<int>(standing.sprint)][action];
}

}  // namespace

VectorEnv::VectorEnv(EnvSettings settings, std::uint64_t seed)
    : settings_(std::move(settings)), first_seed_(seed) {
  if (const std::size_t bytes = bytes_needed(settings_); bytes > most_env_bytes) {
    refuse("{} with these views and this board would need {} MiB; the limit is {}",
           counted(static_cast<std::int64_t>(settings_.games), "game"),
           with_commas(static_cast<std::int64_t>(bytes / mebibyte)),
           with_commas(most_env_bytes / mebibyte));
  }
  tables_.reserve(settings_.games);
  // Copies of one canvas share a part of their memory. Any game of this kind will do for it.
  const Canvas canvas(Game::start(settings_.rules, settings_.players, seed), settings_.view);
  for (std::size_t number = 0; number < settings_.games; ++number) {
    Random seeds = seeds_of_game(seed, number);
    const Game game = Game::start(settings_.rules, settings_.players, seeds.next());
    tables_.push_back({seeds, game, canvas});
    tables_.back().canvas.repaint(game);
  }
  if (settings_.threads > 1) {
    // TBB would print a warning if it were asked for more threads than there are cores.
    arena_.emplace(std::min(settings_.threads, tbb::info::default_concurrency()));
  }
}

template <typename Change>
void VectorEnv::change_tables(std::uint8_t* views, Change change) {
  using Range = tbb::blocked_range<std::size_t>;
  const std::size_t table_bytes = settings_.players * settings_.view * settings_.view;
  const auto visit_range = [&](const Range& range) {
    for (std::size_t number = range.begin(); number != range.end(); ++number) {
      EnvTable& table = tables_[number];
      change(table, number);
      table.canvas.write_views(table.game, 0, settings_.players, views + number * table_bytes);
    }
  };
  const Range all(0, tables_.size());
  if (arena_) {
    // This partitioner gives a thread the same games each time, so they stay in its cache.
    arena_->execute([&] { tbb::parallel_for(all, visit_range, tbb::static_partitioner()); });
  } else {
    visit_range(all);
  }
}

void VectorEnv::reset(std::optional<std::uint64_t> seed, std::uint8_t* views) {
  const std::optional<std::uint64_t> new_seed = seed ? seed : first_seed_;
  first_seed_.reset();
  change_tables(views, [&](EnvTable& table, std::size_t number) {
    if (new_seed) {
      table.seeds = seeds_of_game(*new_seed, number);
    }
    restart(table);
  });
}

void VectorEnv::step(const std::uint8_t* actions, std::uint8_t* views, float* rewards, bool* done) {
  first_seed_.reset();
  const Seat players = settings_.players;
  std::fill_n(rewards, tables_.size() * players, 0.0F);
  change_tables(views, [&](EnvTable& table, std::size_t number) {
    if (!table.game.over()) {
      play_tick(table, actions + number * players, rewards + number * players);
      table.canvas.update(table.game);
    }
    done[number] = table.game.over();
    if (done[number] && settings_.restarts) {
      restart(table);
    }
  });
}

void VectorEnv::write_alive(bool* alive) const {
  for (const EnvTable& table : tables_) {
    for (Seat seat = 0; seat < settings_.players; ++seat) {
      *alive++ = table.game.is_alive(seat);
    }
  }
}

void VectorEnv::restart(EnvTable& table) const {
  table.game = Game::start(settings_.rules, settings_.players, table.seeds.next());
  table.canvas.repaint(table.game);
}

inline void VectorEnv::play_tick(EnvTable& table, const std::uint8_t* actions,
                                 float* rewards) const {
  Game& game = table.game;
  const RewardWeights& weights = settings_.rewards;
  const SeatSet movers = game.alive();
  const bool pays_for_scores = weights.apples != 0 || weights.length != 0 || weights.kills != 0 ||
                               weights.ferret_visits != 0;
  const SeatSet paid = pays_for_scores ? movers : 0;
  std::array<double, max_seats> worth_before;
  for (SeatSet rest = paid; rest != 0;) {
    const Seat seat = pop_seat(rest);
    worth_before[seat] = worth(game.player(seat).score);
  }

  const std::span orders(table.orders.data(), settings_.players);
  for (Seat seat = 0; seat < orders.size(); ++seat) {
    orders[seat] = order_for(game.player(seat).command, actions[seat]);
  }
  game.tick(orders);

  for (SeatSet rest = paid; rest != 0;) {
    const Seat seat = pop_seat(rest);
    rewards[seat] = static_cast<float>(worth(game.player(seat).score) - worth_before[seat]);
  }
  if (const SeatSet finished = game.over() ? movers : movers & ~game.alive(); finished != 0) {
    pay_outcomes(game, finished, rewards);
  }
}

void VectorEnv::pay_outcomes(const Game& game, SeatSet finished, float* rewards) const {
  const std::vector<Score> scores = game.scores();
  std::array<int, max_seats> places;
  for (Seat seat = 0; seat < scores.size(); ++seat) {
    places[seat] = place_of(seat, scores, settings_.rank_by);
  }
  const auto rivals = static_cast<double>(scores.size() - 1);
  while (finished != 0) {
    const Seat seat = pop_seat(finished);
    const int place = places[seat];
    const auto behind = std::count_if(places.begin(), places.begin() + scores.size(),
                                      [&](int other) { return other > place; });
    const double died = game.is_alive(seat) ? 0 : 1;
    // A snake that plays alone has lost if it dies.
    const double outcome = rivals > 0 ? static_cast<double>(behind - (place - 1)) / rivals : -died;
    rewards[seat] +=
        static_cast<float>(settings_.rewards.outcome * outcome + settings_.rewards.death * died);
  }
}

double VectorEnv::worth(const Score& score) const {
  const RewardWeights& weights = settings_.rewards;
  return weights.apples * score.apples + weights.length * score.length +
         weights.kills * score.kills + weights.ferret_visits * score.ferret_visits;
}

}  // namespace snakeladder
