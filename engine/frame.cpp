#include "engine/frame.hpp"

namespace snakeladder {
namespace {

// In UTF-8, a box-drawing character takes this many bytes more than an ASCII one.
constexpr int wide_extra = 2;

constexpr bool is_utf16(Encoding encoding) {
  return encoding == Encoding::utf16le || encoding == Encoding::utf16be;
}

struct Encoded {
  std::array<char, 3> bytes;
  std::uint8_t size;
};

constexpr Encoded encode(char16_t character, Encoding encoding) {
  const auto low = static_cast<char>(character & 0xffU);
  const auto high = static_cast<char>(character >> 8U);
  if (is_utf16(encoding)) {
    return encoding == Encoding::utf16le ? Encoded{{low, high}, 2} : Encoded{{high, low}, 2};
  }
  if (character < 0x80) {
    return {{low}, 1};
  }
  // Every box-drawing character takes three bytes.
  return {{static_cast<char>(0xe0U | character >> 12U),
           static_cast<char>(0x80U | (character >> 6U & 0x3fU)),
           static_cast<char>(0x80U | (character & 0x3fU))},
          3};
}

constexpr auto encoded_glyphs = [] {
  std::array<std::array<Encoded, ascii_glyphs.size()>, encoding_count> table{};
  for (std::size_t row = 0; row < encoding_count; ++row) {
    const auto encoding = static_cast<Encoding>(row);
    for (std::size_t glyph = 0; glyph < ascii_glyphs.size(); ++glyph) {
      const auto ascii = static_cast<char16_t>(ascii_glyphs[glyph]);
      table[row][glyph] =
          encode(encoding == Encoding::ascii ? ascii : unicode_glyphs[glyph], encoding);
    }
  }
  return table;
}();

}  // namespace

std::string encode_ascii(std::string_view text, Encoding encoding) {
  std::string bytes;
  for (const char character : text) {
    const Encoded encoded = encode(static_cast<char16_t>(character), encoding);
    bytes.append(encoded.bytes.data(), encoded.size);
  }
  return bytes;
}

Frame::Frame(const Geometry& geometry, const Picture& picture, Encoding encoding)
    : geometry_(geometry), encoding_(encoding), unit_(is_utf16(encoding) ? 2 : 1), wide_(geometry) {
  const std::string row = encode_ascii(std::string(geometry.width(), '.') + '\n', encoding);
  bytes_.reserve(3 * std::size_t(geometry.area() + geometry.height() + 1));
  row_starts_.reserve(geometry.height());
  for (int y = 0; y < geometry.height(); ++y) {
    row_starts_.push_back(static_cast<int>(bytes_.size()));
    bytes_ += row;
  }
  bytes_ += encode_ascii("\n", encoding);
  for (int y = 0; y < geometry.height(); ++y) {
    for (Cell cell = geometry.cell(0, y); cell < geometry.cell(geometry.width(), y); ++cell) {
      if (picture.at(cell) != Glyph::empty) {
        put(cell, picture.at(cell));
      }
    }
  }
}

void Frame::update(const Picture& picture) {
  seen_from_outside();
  for (const Cell cell : picture.painted()) {
    put(cell, picture.at(cell));
  }
}

std::string_view Frame::seen_from(Cell head) {
  seen_from_outside();
  put(head, Glyph::own_head);
  own_head_ = head;
  return bytes_;
}

std::string_view Frame::seen_from_outside() {
  if (own_head_) {
    put(*own_head_, Glyph::head);
    own_head_.reset();
  }
  return bytes_;
}

std::size_t Frame::offset_of(Cell cell) const {
  const int y = geometry_.y(cell);
  std::size_t offset = row_starts_[y] + geometry_.x(cell) * unit_;
  if (encoding_ == Encoding::utf8) {
    const auto words = wide_.words();
    int wide_before = std::popcount(words[cell / 64] & ((Word{1} << (cell % 64)) - 1));
    for (std::size_t word = geometry_.cell(0, y) / 64; word < cell / 64; ++word) {
      wide_before += std::popcount(words[word]);
    }
    offset += std::size_t(wide_before) * wide_extra;
  }
  return offset;
}

void Frame::put(Cell cell, Glyph glyph) {
  const Encoded& encoded = encoded_glyphs[static_cast<std::size_t>(encoding_)][index(glyph)];
  const std::size_t offset = offset_of(cell);
  const bool wide = encoded.size == 3;
  if (wide != wide_.test(cell)) {
    if (wide) {
      bytes_.insert(offset, wide_extra, ' ');
      wide_.set(cell);
    } else {
      bytes_.erase(offset, wide_extra);
      wide_.clear(cell);
    }
    const int shift = wide ? wide_extra : -wide_extra;
    for (int& start : std::span(row_starts_).subspan(geometry_.y(cell) + 1)) {
      start += shift;
    }
  }
  for (std::size_t at = 0; at < encoded.size; ++at) {
    bytes_[offset + at] = encoded.bytes[at];
  }
}

std::vector<std::string> draw_rows(const Game& game, Seat viewer) {
  Frame frame(game.geometry(), Picture(game), Encoding::utf8);
  std::string_view text = game.is_alive(viewer) ? frame.seen_from(game.player(viewer).snake.head())
                                                : frame.seen_from_outside();
  std::vector<std::string> rows;
  while (text.size() > 1) {
    rows.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(rows.back().size() + 1);
  }
  return rows;
}

}  // namespace snakeladder
