#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/bitboard.hpp"
#include "engine/ring.hpp"

namespace snakeladder {

// Where the ferret is and which way it last went: all that a bot may know of it.
struct FerretPose {
  struct Offset {
    int dx, dy;  // dy = 1 is up the screen
  };
  static constexpr std::array<Offset, 8> compass{
      {{-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}}};

  // Each bearing of the compass is a horizontal step of Geometry followed by a vertical one.
  static constexpr auto ways = [] {
    std::array<std::array<std::uint8_t, 2>, 8> table{};
    for (std::size_t at = 0; at < compass.size(); ++at) {
      table[at][0] = std::array{index(Direction::left), Geometry::stay,
                                index(Direction::right)}[compass[at].dx + 1];
      table[at][1] = std::array{index(Direction::down), Geometry::stay,
                                index(Direction::up)}[compass[at].dy + 1];
    }
    return table;
  }();

  Cell cell = 0;
  unsigned bearing = 0;  // an index into compass

  // Steps to the first neighbour that no snake holds. Returns false if there is none.
  bool advance(Algorithm algorithm, const Geometry& geometry, const Bitboard& occupied) {
    // It came from the bearing four places on, and left-wall tries the one after that first.
    const unsigned first = algorithm == Algorithm::left_wall ? bearing + 5 : 0;
    for (unsigned tried = first; tried != first + 8; ++tried) {
      const auto [across, along] = ways[tried % 8];
      const Cell next = geometry.step(geometry.step(cell, across), along);
      if (!occupied.test(next)) {
        *this = {next, tried % 8};
        return true;
      }
    }
    return false;
  }

  bool operator==(const FerretPose&) const = default;
};

struct FerretClaim {
  Cell cell = 0;
  Seat seat = 0;
  Algorithm algorithm = Algorithm::left_wall;
  int due = 0;  // This is the tick in which it will be granted, or 0 once it has been.

  bool operator==(const FerretClaim&) const = default;
};

struct FerretState {
  FerretPose pose{};
  Cell focus = 0;
  // These are the claims in force, one for each owned cell. Cell (0, 0) has left-wall until it is
  // owned, and is not listed.
  std::vector<FerretClaim> granted{};
  std::vector<FerretClaim> pending{};  // These are due in the next Ferret::claim_delay ticks.

  bool operator==(const FerretState&) const = default;
};

// The ferret, and the claims on cells that steer it.
class Ferret {
 public:
  static constexpr int claim_delay = 11;

  // Both take the number of ticks that have been played.
  Ferret(const Geometry& geometry, Seat seats, const FerretState& state, int tick);
  FerretState state(int tick) const;

  const FerretPose& pose() const { return pose_; }
  Cell focus() const { return focus_; }
  // The ferret moves by the algorithm of its focus, which is the last claimed cell that it visited.
  Algorithm algorithm() const { return algorithm_of(deeds_[focus_]); }
  // Whether the last tick took it anywhere.
  bool stepped() const { return stepped_; }
  std::optional<Seat> owner(Cell cell) const {
    return deeds_[cell] >= first_owned ? std::optional<Seat>(seat_of(deeds_[cell])) : std::nullopt;
  }

  // There is always room for one claim of each seat in each tick. Call this before filing more.
  void make_room(std::size_t claims, Seat seats) {
    claims_.make_room(granted_, filed_, claims + (claim_delay + 1) * seats);
  }

  void claim(Cell cell, Seat seat, Algorithm algorithm) {
    claims_[filed_++] = cell << 8U | deed_of(seat, algorithm);
  }

  // Closes this tick's claims, grants those that are due, and moves. If a seat's cell became the
  // focus, the result holds that seat. Otherwise it is empty.
  SeatSet take_turn(int tick, const Geometry& geometry, const Bitboard& occupied) {
    const auto now = static_cast<unsigned>(tick);
    filed_by_tick_[now % history] = filed_;
    const std::uint32_t due = filed_by_tick_[(now + history - claim_delay) % history];
    for (std::uint32_t at = std::exchange(granted_, due); at != due; ++at) {
      deeds_[claims_[at] >> 8U] = static_cast<Deed>(claims_[at]);
    }
    stepped_ = pose_.advance(algorithm(), geometry, occupied);
    if (!stepped_ || deeds_[pose_.cell] == no_deed || pose_.cell == focus_) {
      return 0;
    }
    focus_ = pose_.cell;
    const std::optional<Seat> visited = owner(focus_);
    return visited ? seat_bit(*visited) : 0;
  }

 private:
  // A deed records a granted claim on a cell. Its low bit is the algorithm. The rest is 1 for no
  // owner, or else the owner's seat plus 2. It is an enum because the compiler must assume that a
  // write of a plain byte changes anything.
  enum Deed : std::uint8_t { no_deed = 0, unowned_origin = 2, first_owned = 4 };
  // This is a power of two above claim_delay, so that a tick's place in filed_by_tick_ is a mask
  // away.
  static constexpr unsigned history = 16;

  static Deed deed_of(Seat seat, Algorithm algorithm) {
    return static_cast<Deed>(first_owned + seat * 2 + static_cast<unsigned>(algorithm));
  }
  static Seat seat_of(Deed deed) { return (deed - first_owned) / 2; }
  static Algorithm algorithm_of(Deed deed) { return static_cast<Algorithm>(deed & 1U); }

  SmallVector<Deed, small_board_cells> deeds_;
  // Each claim has its Deed in the low byte, and its cell above that. The oldest comes first.
  Ring claims_;
  // These count the claims so far, and so are the two ends of the ring.
  std::uint32_t filed_ = 0;
  std::uint32_t granted_ = 0;
  std::array<std::uint32_t, history> filed_by_tick_{};
  FerretPose pose_;
  Cell focus_ = 0;
  bool stepped_ = false;
};

}  // namespace snakeladder
