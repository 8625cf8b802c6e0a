#include "runner/csv/mirrors.hpp"

#include <algorithm>

namespace snakeladder {

void MirrorWatch::add(const Row& row) {
  Pair& pair = pairs_[std::uint32_t{std::min(row.a, row.b)} << 16U | std::max(row.a, row.b)];
  if (pair.rows == 0) {
    pair.first_content = row.content;
    pair.first_a = row.a;
  }
  ++pair.rows;
  ++rows_;
  const auto hash = static_cast<std::uint64_t>(row.content);
  pair.balance += row.a == pair.first_a ? hash : -hash;
  if (row.a != pair.first_a && pair.first_line_from_other_side == 0) {
    pair.first_line_from_other_side = row.line;
  }
  has_viewpoints_ = has_viewpoints_ || row.sides == CsvSides::Kind::viewpoint;
  has_telling_rows_ = has_telling_rows_ || row.is_detailed || row.content != pair.first_content;

  if (row.a == unmatched_.b && row.b == unmatched_.a && row.content == unmatched_.content) {
    first_mirroring_line_ = mirrored_neighbours_ == 0 ? row.line : first_mirroring_line_;
    mirrored_neighbours_ += 2;
    unmatched_ = {};
  } else {
    unmatched_ = row;
  }
}

MirrorWatch::Finding MirrorWatch::finding() const {
  Finding finding{.fits_swapped_seats = !has_viewpoints_ && !has_telling_rows_};
  std::int64_t from_both_sides = 0;
  for (const auto& [names, pair] : pairs_) {
    const std::int64_t line = pair.first_line_from_other_side;
    from_both_sides += line != 0 ? pair.rows : 0;
    if (line != 0 && pair.balance == 0) {
      finding.line = finding.rows == 0 ? line : std::min(finding.line, line);
      finding.rows += pair.rows;
    }
  }
  // Players' own lists, once joined, have a game twice only if both of its players kept a list.
  const bool pairs_are_mirrored =
      has_viewpoints_ ? 5 * finding.rows > 4 * from_both_sides || 3 * finding.rows > 2 * rows_
                      : 20 * finding.rows >= 19 * rows_;
  if (pairs_are_mirrored) {
    return finding;
  }
  // One missing row unbalances its pair, but leaves the other rows beside their mirror images.
  if (20 * mirrored_neighbours_ >= 19 * rows_) {
    return {mirrored_neighbours_, finding.fits_swapped_seats, first_mirroring_line_};
  }
  return {};
}

}  // namespace snakeladder
