#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace snakeladder {

// A cell's bit index in a Bitboard. Geometry converts from and to (x, y).
using Cell = std::uint32_t;
using Seat = std::size_t;
// A set of seats has one bit for each.
using SeatSet = std::uint64_t;

constexpr Seat max_seats = 64;

constexpr SeatSet seat_bit(Seat seat) { return SeatSet{1} << seat; }

// Removes the lowest seat from a set that is not empty, and returns it.
constexpr Seat pop_seat(SeatSet& seats) {
  const auto seat = static_cast<unsigned>(std::countr_zero(seats));
  seats &= seats - 1;
  return seat;
}

// The directions go clockwise on the screen.
enum class Direction : std::uint8_t { right, down, left, up };

constexpr std::array<Direction, 4> all_directions{Direction::right, Direction::down,
                                                  Direction::left, Direction::up};

constexpr unsigned index(Direction direction) { return static_cast<unsigned>(direction); }

constexpr Direction turned(Direction direction, unsigned clockwise_quarters) {
  return static_cast<Direction>((index(direction) + clockwise_quarters) & 3U);
}

constexpr Direction opposite(Direction direction) { return turned(direction, 2); }

// A straight segment uses one axis of its cell. A corner or a crossing uses both.
using Axes = unsigned;
constexpr Axes both_axes = 3;

constexpr Axes axis(Direction direction) { return (index(direction) & 1U) + 1; }

struct Command {
  Direction direction = Direction::right;
  bool sprint = false;

  bool operator==(const Command&) const = default;
};

constexpr std::string_view command_letters = "rdluRDLU";

constexpr char letter(Command command) {
  return command_letters[index(command.direction) + (command.sprint ? 4 : 0)];
}

constexpr bool is_move_letter(char move) {
  const int lower = move | 0x20;
  return lower == 'r' || lower == 'd' || lower == 'l' || lower == 'u';
}

// A move of the protocol is a letter, or `.` to go on as before.
constexpr bool is_move(char byte) { return is_move_letter(byte) || byte == '.'; }

// The command in force after a move of the protocol. Reversing is the same as `.`.
constexpr Command command_after(Command current, char move) {
  Command asked;
  switch (move | 0x20) {
    case 'r': asked.direction = Direction::right; break;
    case 'd': asked.direction = Direction::down; break;
    case 'l': asked.direction = Direction::left; break;
    case 'u': asked.direction = Direction::up; break;
    default: return current;
  }
  asked.sprint = move < 'a';
  return asked.direction == opposite(current.direction) ? current : asked;
}

enum class Algorithm : std::uint8_t { left_wall, forgetful };

constexpr std::array<std::string_view, 2> algorithm_names{"left-wall", "forgetful"};

// The numbers are stored in databases and replays: append only.
enum class Death : std::uint8_t {
  none,
  self,
  collision,
  head_on,
  exit,
  crash,
  timeout,
  memory,
  output
};

constexpr std::array<std::string_view, 9> death_names{
    "", "self", "collision", "head-on", "exit", "crash", "timeout", "memory", "output"};

constexpr std::string_view name(Death death) { return death_names[static_cast<unsigned>(death)]; }
constexpr bool is_forfeit(Death death) { return death >= Death::exit; }

// What one seat does in one tick. The command never points backwards: see command_after.
struct alignas(4) Order {
  Command command;
  Algorithm algorithm = Algorithm::left_wall;
  Death forfeit = Death::none;
};

}  // namespace snakeladder
