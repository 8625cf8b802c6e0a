#include "runner/csv/mirrors.hpp"

#include <algorithm>

namespace snakeladder {

void MirrorWatch::add(const Row& row) {
  Pair& pair = pairs_.try_emplace(row.pair, Pair{row}).first->second;
  ++pair.rows;
  ++rows_;
  const auto hash = static_cast<std::uint64_t>(row.content);
  pair.balance += row.is_from_second ? -hash : hash;
  if (row.is_from_second != pair.first.is_from_second && pair.first_line_from_other_side == 0) {
    pair.first_line_from_other_side = row.line;
  }
  has_viewpoints_ = has_viewpoints_ || row.is_viewpoint;
  has_telling_rows_ = has_telling_rows_ || row.is_detailed || row.content != pair.first.content;

  if (row.content == previous_.content && row.is_from_second != previous_.is_from_second) {
    adjacent_.line = adjacent_.rows == 0 ? row.line : adjacent_.line;
    adjacent_.rows += 2;
    previous_ = {};
  } else {
    previous_ = row;
  }
}

MirrorWatch::Finding MirrorWatch::finding() const {
  Finding balanced{.fits_swapped_seats = !has_viewpoints_ && !has_telling_rows_};
  std::int64_t from_both_sides = 0;
  for (const auto& [number, pair] : pairs_) {
    const std::int64_t line = pair.first_line_from_other_side;
    from_both_sides += line != 0 ? pair.rows : 0;
    if (line != 0 && pair.balance == 0) {
      balanced.line = balanced.rows == 0 ? line : std::min(balanced.line, line);
      balanced.rows += pair.rows;
    }
  }
  const auto is_nearly_all = [&](std::int64_t rows) { return 20 * rows >= 19 * rows_; };
  // Players' own lists, once joined, have a game twice only if both of its players kept a list.
  const bool is_most_of_lists =
      5 * balanced.rows > 4 * from_both_sides || 3 * balanced.rows > 2 * rows_;
  if (has_viewpoints_ ? is_most_of_lists : is_nearly_all(balanced.rows)) {
    return balanced;
  }
  // One missing row unbalances its pair, but leaves the other rows beside their mirror images.
  if (is_nearly_all(adjacent_.rows)) {
    return {adjacent_.rows, balanced.fits_swapped_seats, adjacent_.line};
  }
  return {};
}

}  // namespace snakeladder
