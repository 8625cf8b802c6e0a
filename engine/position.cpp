#include "engine/position.hpp"

#include <numeric>
#include <optional>
#include <stdexcept>

#include "engine/bitboard.hpp"

namespace snakeladder {
namespace {

constexpr int free_cells_ahead = 2;
constexpr int tries_per_snake = 200;

Body straight_body(const Geometry& geometry, Cell head, Direction heading, int length) {
  Body body;
  body.reserve(length);
  for (Cell at = head; std::ssize(body) < length; at = geometry.step(at, opposite(heading))) {
    body.emplace_back(at, heading);
  }
  return body;
}

// Keeps snakes from touching, even at a corner, and off the cells ahead of each other.
class Ground {
 public:
  explicit Ground(const Geometry& geometry)
      : geometry_(geometry), bodies_(geometry), reserved_(geometry) {}

  bool try_place(const Body& body) {
    const Direction heading = body.front().entered();
    const Cell first_ahead = geometry_.step(body.front().cell(), heading);
    const Cell second_ahead = geometry_.step(first_ahead, heading);
    const auto is_reserved = [&](Segment segment) { return reserved_.test(segment.cell()); };
    if (bodies_.test(first_ahead) || bodies_.test(second_ahead) ||
        std::ranges::any_of(body, is_reserved)) {
      return false;
    }
    reserved_.set(second_ahead);
    for (const Segment segment : body) {
      bodies_.set(segment.cell());
      for (const Direction side : all_directions) {
        const Cell beside = geometry_.step(segment.cell(), side);
        reserved_.set(beside);
        reserved_.set(geometry_.step(beside, turned(side, 1)));
      }
    }
    return true;
  }

 private:
  Geometry geometry_;
  Bitboard bodies_;
  Bitboard reserved_;
};

// Places the snakes at random. It gives up if the board is too crowded for that.
std::optional<std::vector<Body>> scattered(const Rules& rules, Seat players, Random& random) {
  const Geometry geometry = rules.geometry();
  Ground ground(geometry);
  std::vector<Body> bodies;
  for (int tries = 0; bodies.size() < players; ++tries) {
    if (tries == tries_per_snake * static_cast<int>(players)) {
      return std::nullopt;
    }
    const Cell head = geometry.numbered(static_cast<int>(random.below(geometry.area())));
    const Direction heading = all_directions[random.below(4)];
    const int side = axis(heading) == axis(Direction::right) ? rules.width : rules.height;
    if (rules.start_length + free_cells_ahead <= side) {
      Body body = straight_body(geometry, head, heading, rules.start_length);
      if (ground.try_place(body)) {
        bodies.push_back(std::move(body));
      }
    }
  }
  return bodies;
}

// Counts the snakes that fit one behind another on every second row or column.
int lane_capacity(const Rules& rules, int along, int across) {
  return along / (rules.start_length + free_cells_ahead) * (across / 2);
}

// Places the snakes on random spots of those lanes, which works up to start_capacity.
std::vector<Body> in_lanes(const Rules& rules, Seat players, Random& random) {
  const Geometry geometry = rules.geometry();
  const int in_rows = lane_capacity(rules, rules.width, rules.height);
  const bool rows = in_rows == start_capacity(rules);
  const int pitch = rules.start_length + free_cells_ahead;
  const int per_lane = (rows ? rules.width : rules.height) / pitch;
  std::vector<int> spots(start_capacity(rules));
  std::iota(spots.begin(), spots.end(), 0);
  random.shuffle<int>(spots);

  std::vector<Body> bodies;
  for (Seat seat = 0; seat < players; ++seat) {
    const int along = spots[seat] % per_lane * pitch + rules.start_length - 1;
    const int across = spots[seat] / per_lane * 2;
    const Cell head = rows ? geometry.cell(along, across) : geometry.cell(across, along);
    bodies.push_back(straight_body(geometry, head, rows ? Direction::right : Direction::down,
                                   rules.start_length));
  }
  return bodies;
}

}  // namespace

int start_capacity(const Rules& rules) {
  return std::max(lane_capacity(rules, rules.width, rules.height),
                  lane_capacity(rules, rules.height, rules.width));
}

Position start_position(const Rules& rules, Seat players, Random& random) {
  if (static_cast<int>(players) > start_capacity(rules)) {
    throw std::invalid_argument("the board is too small for its snakes");
  }
  auto bodies = scattered(rules, players, random);
  return {rules.geometry(), bodies ? std::move(*bodies) : in_lanes(rules, players, random), {}};
}

}  // namespace snakeladder
