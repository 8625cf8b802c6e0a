#include <cmath>

#include "storage/database.hpp"

namespace snakeladder {

std::optional<ProgressRecord> Database::progress() const {
  Statement row = connection_.prepare("SELECT * FROM progress");
  if (!row.step()) {
    return std::nullopt;
  }
  return ProgressRecord{row.text(0), row.integer(1), row.real(2), row.real(3),
                        row.real(4), row.text(5),    row.text(6), row.integer(7) != 0};
}

void Database::save_progress(const ProgressRecord& progress) const {
  const auto& [command, updated_ms, rate, done, seconds_left, summary, benched, is_over] = progress;
  connection_.execute("DELETE FROM progress");
  connection_.prepare("INSERT INTO progress VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
      .run(command, updated_ms, rate, done, seconds_left, summary, benched, is_over ? 1 : 0);
}

std::vector<CurvePoint> Database::curves() const {
  std::vector<CurvePoint> points;
  for (Statement row = connection_.prepare("SELECT * FROM curves ORDER BY rowid"); row.step();) {
    points.push_back(
        {row.text(0), row.text(1), row.real(2), row.real(3), row.real(4), row.text(5)});
  }
  return points;
}

void Database::save_curves(std::span<const CurvePoint> points) const {
  connection_.execute("DELETE FROM curves");
  Statement save = connection_.prepare("INSERT INTO curves VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [chart, series, x, y, error, label] : points) {
    if (std::isfinite(y) && std::isfinite(error)) {
      save.run(chart, series, x, y, error, label);
    }
  }
}

}  // namespace snakeladder
