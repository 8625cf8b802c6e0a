#include "engine/state_check.hpp"

#include <set>
#include <stdexcept>
#include <string>

#include "engine/axes_board.hpp"
#include "engine/board_fields.hpp"

namespace snakeladder {
namespace {

[[noreturn]] void refuse_state(const std::string& place, const std::string& cause) {
  throw std::invalid_argument("state." + place + ": " + cause);
}

std::string not_within(std::int64_t value, std::int64_t least, std::int64_t most) {
  return std::to_string(value) + " is not from " + std::to_string(least) + " to " +
         std::to_string(most);
}

void require_within(const std::string& place, std::int64_t value, std::int64_t least,
                    std::int64_t most) {
  if (value < least || value > most) {
    refuse_state(place, not_within(value, least, most));
  }
}

std::string place_of_item(const std::string& list, std::size_t at) {
  return list + '[' + std::to_string(at) + ']';
}

// Lays a state on an empty board, piece by piece. Its rules must have been checked.
class StateChecker {
 public:
  explicit StateChecker(const State& state)
      : state_(state), geometry_(state.rules.geometry()), held_(geometry_), axes_(geometry_) {}

  void check() {
    for (Seat seat = 0; seat < state_.seats.size(); ++seat) {
      check_score(seat);
      if (state_.seats[seat].score.death == Death::none) {
        lay_body(seat);
        check_ends(seat);
      }
    }
    check_kills();
    check_apples();
    check_ferret();
    check_pending_claims();
  }

 private:
  static std::string key_of(Seat seat, const char* key) {
    return place_of_item("snakes", seat) + '.' + key;
  }

  std::string text_of(Cell cell) const {
    return '[' + std::to_string(geometry_.x(cell)) + ", " + std::to_string(geometry_.y(cell)) + ']';
  }

  bool is_on_board(Cell cell) const {
    return cell < geometry_.cell_limit() && geometry_.x(cell) < geometry_.width();
  }

  void require_on_board(const std::string& place, Cell cell) const {
    if (!is_on_board(cell)) {
      refuse_state(place, text_of(cell) + " is off the board");
    }
  }

  // Gives the cell from which the segment was entered.
  Cell behind(Segment segment) const {
    return geometry_.step(segment.cell(), opposite(segment.entered()));
  }

  void check_score(Seat seat) const {
    const Body& body = state_.seats[seat].body;
    const Score& score = state_.seats[seat].score;
    const bool is_alive = score.death == Death::none;
    if (is_alive && body.size() < min_snake_length) {
      refuse_state(key_of(seat, "body"), "a living snake has at least 3 segments");
    }
    if (is_alive && score.length != std::ssize(body)) {
      refuse_state(key_of(seat, "length"), "it is " + std::to_string(score.length) +
                                               ", but the body has " + std::to_string(body.size()) +
                                               " segments");
    }
    if (!is_alive && !body.empty()) {
      refuse_state(key_of(seat, "body"), "a dead snake has none");
    }
    if (is_alive != (score.died_at == 0)) {
      refuse_state(key_of(seat, "died_at"), "a snake has both death and died_at, or neither");
    }
    require_within(key_of(seat, "died_at"), score.died_at, 0, state_.tick);
    require_within(key_of(seat, "length"), score.length, min_snake_length, greatest_count);
    require_within(key_of(seat, "peak_length"), score.peak_length, score.length, greatest_count);
    require_within(key_of(seat, "apples"), score.apples, 0, greatest_count);
    require_within(key_of(seat, "kills"), score.kills, 0, greatest_count);
    require_within(key_of(seat, "ferret_visits"), score.ferret_visits, 0, greatest_count);
    require_within(key_of(seat, "sprints"), score.sprints, 0, greatest_count);
    require_within(key_of(seat, "crossings"), score.crossings, 0, greatest_count);
  }

  void lay_body(Seat seat) {
    const Body& body = state_.seats[seat].body;
    for (std::size_t at = 0; at < body.size(); ++at) {
      if (const std::string fault = fault_of_segment(seat, at); !fault.empty()) {
        refuse_state(place_of_item(key_of(seat, "body"), at), text_of(body[at].cell()) + fault);
      }
      axes_.add(body[at].cell(), AxesBoard::mark_of(seat) | axes_of(body, at));
      held_.set(body[at].cell());
    }
  }

  // Nothing may share a head's cell, so here the head counts as using both axes.
  static Axes axes_of(const Body& body, std::size_t at) {
    return at == 0 ? both_axes : axis(body[at].entered()) | axis(body[at - 1].entered());
  }

  // Says why a segment cannot join those that have been laid. The text is empty if it can.
  std::string fault_of_segment(Seat seat, std::size_t at) const {
    const Body& body = state_.seats[seat].body;
    const Cell cell = body[at].cell();
    if (!is_on_board(cell)) {
      return " is off the board";
    }
    if (at > 0 && cell != behind(body[at - 1])) {
      return " is not the cell from which the segment before it was entered";
    }
    if (at > 0 && body[at].entered() == opposite(body[at - 1].entered())) {
      return " is left the way that it was entered, but a snake cannot reverse";
    }
    if (held_.test(cell) && axes_.at(cell, AxesBoard::mark_of(seat)) == 0) {
      return " is held by another snake";
    }
    if ((axes_.at(cell) & axes_of(body, at)) != 0) {
      return " is held twice, but the snake does not cross itself there";
    }
    return {};
  }

  // Play never leads to these two shapes of a tail, and their pictures could be read in two ways.
  void check_ends(Seat seat) const {
    const Body& body = state_.seats[seat].body;
    if (body.back().cell() == body[1].cell()) {
      refuse_state(key_of(seat, "body"), "its tail is crossed right behind its head");
    }
    for (Seat other = 0; other < seat; ++other) {
      const Body& rival = state_.seats[other].body;
      if (!rival.empty() && behind(rival.back()) == body.back().cell() &&
          behind(body.back()) == rival.back().cell()) {
        refuse_state(key_of(seat, "tail_entered"), "this tail and that of seat " +
                                                       std::to_string(other) +
                                                       " have each come out of the other's cell");
      }
    }
    if (state_.seats[seat].command.direction != body.front().entered()) {
      refuse_state(key_of(seat, "command"), std::string("the snake is heading ") +
                                                letter({body.front().entered(), false}) +
                                                ", and its command must point that way");
    }
  }

  void check_kills() const {
    std::int64_t kills = 0;
    std::int64_t deaths = 0;
    for (const SeatState& seat : state_.seats) {
      kills += seat.score.kills;
      deaths += seat.score.death == Death::none ? 0 : 1;
    }
    if (kills > deaths) {
      refuse_state("snakes", "they have more kills than deaths");
    }
  }

  void check_apples() const {
    Bitboard apples(geometry_);
    for (std::size_t at = 0; at < state_.apples.size(); ++at) {
      const Cell cell = state_.apples[at];
      require_on_board(place_of_item("apples", at), cell);
      if (held_.test(cell) || apples.test(cell)) {
        refuse_state(
            place_of_item("apples", at),
            text_of(cell) + (held_.test(cell) ? " is held by a snake" : " is listed twice"));
      }
      apples.set(cell);
    }
  }

  void check_claim(const std::string& place, const FerretClaim& claim) const {
    require_on_board(place, claim.cell);
    if (claim.seat >= state_.seats.size()) {
      refuse_state(place, "there is no seat " + std::to_string(claim.seat));
    }
  }

  void check_ferret() const {
    const FerretState& ferret = state_.ferret;
    require_on_board("ferret.at", ferret.pose.cell);
    require_within("ferret.direction", ferret.pose.bearing, 0, std::ssize(FerretPose::compass) - 1);
    require_on_board("ferret.focus", ferret.focus);
    Bitboard owned(geometry_);
    const std::string place = "ferret.granted";
    for (const FerretClaim& claim : ferret.granted) {
      check_claim(place, claim);
      if (owned.test(claim.cell)) {
        refuse_state(place, text_of(claim.cell) + " is listed twice");
      }
      owned.set(claim.cell);
    }
    if (ferret.focus != geometry_.cell(0, 0) && !owned.test(ferret.focus)) {
      refuse_state("ferret.focus",
                   text_of(ferret.focus) + " is neither [0, 0] nor a cell that has been granted");
    }
  }

  void check_pending_claims() const {
    std::set<std::pair<int, Cell>> seen;
    const std::string place = "ferret.pending";
    for (const FerretClaim& claim : state_.ferret.pending) {
      check_claim(place, claim);
      const auto refuse_claim = [&](const std::string& fault) {
        refuse_state(place,
                     text_of(claim.cell) + " is due in tick " + std::to_string(claim.due) + fault);
      };
      if (claim.due <= state_.tick || claim.due > state_.tick + Ferret::claim_delay) {
        refuse_claim(", but a pending claim is due from tick " + std::to_string(state_.tick + 1) +
                     " to " + std::to_string(state_.tick + Ferret::claim_delay));
      }
      const bool is_new = seen.emplace(claim.due, claim.cell).second;
      if (!is_new) {
        refuse_claim(" twice");
      }
    }
  }

  const State& state_;
  Geometry geometry_;
  Bitboard held_;
  AxesBoard axes_;
};

}  // namespace

void check_rules(const Rules& rules, const std::string& prefix) {
  for_each_board_field(rules, [&]<typename Number>(const BoardField& field, Number value) {
    if constexpr (!std::is_same_v<Number, bool>) {
      if (value < field.least || value > field.most) {
        throw std::invalid_argument(prefix + field.name + ": " +
                                    not_within(value, field.least, field.most));
      }
    }
  });
}

void check_state(const State& state) {
  check_rules(state.rules, "state.rules.");
  // `simulate` plays on past max_ticks, so that is no limit here.
  require_within("tick", state.tick, 0, greatest_count);
  if (state.seats.empty() || state.seats.size() > max_seats) {
    refuse_state("snakes", "a game has 1 to 64, not " + std::to_string(state.seats.size()));
  }
  StateChecker(state).check();
}

}  // namespace snakeladder
