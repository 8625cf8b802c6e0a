#include "engine/board_parser.hpp"

#include <optional>
#include <stdexcept>

#include "engine/axes_board.hpp"
#include "engine/bitboard.hpp"
#include "engine/glyph.hpp"

namespace snakeladder {
namespace {

[[noreturn]] void refuse_at(std::size_t x, std::size_t y, std::string_view why) {
  throw std::invalid_argument("board cell (" + std::to_string(x) + ", " + std::to_string(y) +
                              "): " + std::string(why));
}

std::vector<Glyph> decode_row(std::string_view row, std::size_t y) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(row[at]); };
  std::vector<Glyph> glyphs;
  for (std::size_t at = 0; at < row.size() && glyphs.size() <= max_side; ++at) {
    unsigned character = byte(at);
    // In UTF-8, every box-drawing character is 0xe2 and two continuation bytes.
    if (character == 0xe2 && at + 2 < row.size() && byte(at + 1) >> 6U == 2 &&
        byte(at + 2) >> 6U == 2) {
      character = 0x2000U | (byte(at + 1) & 0x3fU) << 6U | (byte(at + 2) & 0x3fU);
      at += 2;
    }
    const std::size_t glyph = unicode_glyphs.find(static_cast<char16_t>(character));
    if (glyph == std::u16string_view::npos) {
      refuse_at(glyphs.size(), y, "not one of the board's unicode characters");
    }
    glyphs.push_back(static_cast<Glyph>(glyph));
  }
  return glyphs;
}

// Follows each snake from its head to its tail, and refuses whatever is left over.
class Tracer {
 public:
  Tracer(const Geometry& geometry, std::vector<std::vector<Glyph>> rows)
      : geometry_(geometry), rows_(std::move(rows)), used_(geometry), earlier_snakes_(geometry) {}

  Position position() {
    Position position{geometry_, {}, {}};
    std::vector<Cell> heads;
    int own_heads = 0;
    for (int number = 0; number < geometry_.area(); ++number) {
      const Cell cell = geometry_.numbered(number);
      if (at(cell) == Glyph::apple) {
        position.apples.push_back(cell);
      } else if (is_head(at(cell))) {
        const bool own = at(cell) == Glyph::own_head;
        heads.insert(own ? heads.begin() : heads.end(), cell);
        own_heads += own ? 1 : 0;
        if (own_heads > 1 || heads.size() > max_seats) {
          refuse(cell, own_heads > 1 ? "a second `0` head" : "more than 64 snakes");
        }
      }
    }
    if (own_heads == 0) {
      throw std::invalid_argument("the board has no `0` head");
    }
    for (const Cell head : heads) {
      position.snakes.push_back(trace(head));
    }
    refuse_strays();
    return position;
  }

 private:
  Glyph at(Cell cell) const { return rows_[geometry_.y(cell)][geometry_.x(cell)]; }

  [[noreturn]] void refuse(Cell cell, std::string_view why) const {
    refuse_at(geometry_.x(cell), geometry_.y(cell), why);
  }

  // Tells whether the neighbour in this direction has a pipe that points back at `from`.
  bool joins(Cell from, Direction way) const {
    return (sides(at(geometry_.step(from, way))) & side(opposite(way))) != 0;
  }

  Direction way_to_neck(Cell head) const {
    std::optional<Direction> found;
    for (const Direction way : all_directions) {
      if (joins(head, way) && is_neck(at(geometry_.step(head, way)))) {
        if (found) {
          refuse(head, "a head with two necks");
        }
        found = way;
      }
    }
    if (!found) {
      refuse(head, "a head without a neck");
    }
    return *found;
  }

  Body trace(Cell head) {
    Direction way = way_to_neck(head);
    Body body{Segment(head, opposite(way))};
    for (Cell cell = head; joins(cell, way);) {
      cell = geometry_.step(cell, way);
      const Sides onward = sides(at(cell)) & ~side(opposite(way));
      const Direction out =
          (onward & side(way)) != 0 ? way : all_directions[std::countr_zero(onward)];
      const Axes axes = axis(way) | axis(out);
      if ((used_.at(cell) & axes) != 0 || earlier_snakes_.test(cell)) {
        refuse(cell, "snakes overlap");
      }
      if (body.size() > 1 && is_neck(at(cell)) && cell != body[1].cell()) {
        refuse(cell, "a neck that is not behind its head");
      }
      used_.add(cell, axes);
      way = out;
      body.emplace_back(cell, opposite(way));
    }
    if (body.size() < min_snake_length) {
      refuse(head, "a snake of fewer than 3 segments");
    }
    if (body.back().cell() == body[1].cell()) {
      refuse(body[1].cell(), "a neck that crosses its tail");
    }
    for (const Segment segment : body) {
      earlier_snakes_.set(segment.cell());
    }
    return body;
  }

  void refuse_strays() const {
    for (int number = 0; number < geometry_.area(); ++number) {
      const Cell cell = geometry_.numbered(number);
      const Sides connected = sides(at(cell));
      if (connected != 0 && used_.at(cell) == 0) {
        refuse(cell, "a stray segment that belongs to no snake");
      }
      if (connected == all_sides && used_.at(cell) != both_axes) {
        refuse(cell, "a crossing that its snake passes only once");
      }
    }
  }

  Geometry geometry_;
  std::vector<std::vector<Glyph>> rows_;
  AxesBoard used_;
  Bitboard earlier_snakes_;
};

}  // namespace

Position parse_board(std::span<const std::string> rows) {
  const auto allowed = [] { return std::to_string(min_side) + " to " + std::to_string(max_side); };
  if (rows.size() < min_side || rows.size() > max_side) {
    throw std::invalid_argument("the board has " + std::to_string(rows.size()) +
                                " rows; it needs " + allowed());
  }
  std::vector<std::vector<Glyph>> glyphs;
  for (const std::string& row : rows) {
    glyphs.push_back(decode_row(row, glyphs.size()));
    const std::size_t width = glyphs.back().size();
    if (width < min_side || width > max_side) {
      throw std::invalid_argument("board row " + std::to_string(glyphs.size() - 1) + " needs " +
                                  allowed() + " cells");
    }
    if (width != glyphs.front().size()) {
      throw std::invalid_argument("ragged rows: row " + std::to_string(glyphs.size() - 1) +
                                  " has " + std::to_string(width) + " cells, row 0 has " +
                                  std::to_string(glyphs.front().size()));
    }
  }
  const Geometry geometry(static_cast<int>(glyphs.front().size()), static_cast<int>(rows.size()));
  return Tracer(geometry, std::move(glyphs)).position();
}

}  // namespace snakeladder
