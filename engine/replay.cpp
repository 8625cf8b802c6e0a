#include "engine/replay.hpp"

#include <stdexcept>

namespace snakeladder {
namespace {

constexpr char format_byte = 1;

// A symbol is a turn in clockwise quarters. No snake turns by two quarters, so that symbol is free
// to announce one of the codes below.
constexpr unsigned escape = 2;
constexpr unsigned toggle_sprint = 0;
constexpr unsigned toggle_algorithm = 1;
constexpr unsigned forfeit = 2;  // The Death follows, in two symbols.

}  // namespace

ReplayWriter::ReplayWriter() {
  bytes_.reserve(512);
  bytes_ += format_byte;
}

void ReplayWriter::record_unusual(const Player& player, const Order& order) {
  const auto put_escaped = [&](unsigned symbol) {
    put(escape);
    put(symbol);
  };
  if (order.forfeit != Death::none) {
    put_escaped(forfeit);
    put(static_cast<unsigned>(order.forfeit) & 3U);
    put(static_cast<unsigned>(order.forfeit) >> 2U);
    return;
  }
  if (order.command.sprint != player.command.sprint) {
    put_escaped(toggle_sprint);
  }
  if (order.algorithm != player.algorithm) {
    put_escaped(toggle_algorithm);
  }
}

void ReplayWriter::flush() {
  static_assert(std::endian::native == std::endian::little);
  const auto bytes = std::bit_cast<std::array<char, sizeof pending_>>(pending_);
  bytes_.append(bytes.data(), (pending_bits_ + 7) / 8);
  pending_ = 0;
  pending_bits_ = 0;
}

std::string ReplayWriter::finish() && {
  flush();
  return std::move(bytes_);
}

Playback::Playback(const Rules& rules, Seat players, std::uint64_t seed, std::string_view replay)
    : game_(Game::start(rules, players, seed)), orders_(players) {
  if (replay.empty() || replay.front() != format_byte) {
    throw std::invalid_argument("the replay has an unknown format");
  }
  symbols_ = replay.substr(1);
}

bool Playback::advance() {
  if (game_.over()) {
    if ((taken_ + 3) / 4 != symbols_.size()) {
      throw std::invalid_argument("the replay goes on after the match has ended");
    }
    return false;
  }
  for (SeatSet rest = game_.alive(); rest != 0;) {
    const Seat seat = pop_seat(rest);
    orders_[seat] = read_order(game_.player(seat));
  }
  game_.tick(orders_);
  return true;
}

unsigned Playback::take() {
  if (taken_ / 4 >= symbols_.size()) {
    throw std::invalid_argument("the replay ends before the match does");
  }
  const unsigned byte = static_cast<unsigned char>(symbols_[taken_ / 4]);
  return (byte >> (taken_++ % 4 * 2)) & 3U;
}

Order Playback::read_order(const Player& player) {
  Order order{player.command, player.algorithm};
  for (;;) {
    const unsigned symbol = take();
    if (symbol != escape) {
      order.command.direction = turned(order.command.direction, symbol);
      return order;
    }
    switch (take()) {
      case toggle_sprint: order.command.sprint = !order.command.sprint; break;
      case toggle_algorithm:
        order.algorithm = static_cast<Algorithm>(static_cast<unsigned>(order.algorithm) ^ 1U);
        break;
      case forfeit: {
        const unsigned low = take();
        const unsigned cause = low | take() << 2U;
        order.forfeit = static_cast<Death>(cause);
        if (cause >= death_names.size() || !is_forfeit(order.forfeit)) {
          throw std::invalid_argument("the replay holds an unknown cause of forfeit");
        }
        return order;
      }
      default: throw std::invalid_argument("the replay holds an unknown symbol");
    }
  }
}

}  // namespace snakeladder
