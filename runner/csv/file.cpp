#include "runner/csv/file.hpp"

#include <strings.h>

#include "runner/base/console.hpp"
#include "runner/base/csv.hpp"
#include "runner/base/unicode.hpp"
#include "runner/csv/advice.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t longest_record = std::size_t{1} << 20U;
constexpr std::size_t most_lines_above_header = 100;
constexpr std::int64_t most_lines_in_record = 1000;
constexpr std::size_t most_header_columns = 10000;

}  // namespace

CsvFile::CsvFile(const fs::path& path, CsvOptions options)
    : options_(std::move(options)), lines_(path, longest_record, options_.encoding) {
  std::vector<std::string> first_lines;
  for (std::string record; first_lines.size() < most_lines_above_header && lines_.next(record);) {
    line_ = lines_.number();
    next_layout_ = layout_in(record);
    if (next_layout_) {
      return;
    }
    first_lines.push_back(record);
  }
  const CsvAdvice advice = advice_on(first_lines, options_);
  fail_at(advice.line, advice.cause, advice.remedies);
}

bool CsvFile::next_header() {
  if (!next_layout_) {
    return false;
  }
  layout_ = std::move(*next_layout_);
  next_layout_.reset();
  return true;
}

// Gives nothing unless one of the separators makes a header of the record.
std::optional<CsvLayout> CsvFile::layout_in(const std::string& record) const {
  std::vector<std::string> names;
  for (const char separator : csv_separators) {
    split_csv(record, separator, names);
    if (names.size() < 2 || names.size() > most_header_columns) {
      continue;
    }
    CsvLayout layout = CsvLayout::of(names, options_);
    if (layout.kind == CsvLayout::Kind::none) {
      continue;
    }
    if (!layout.doubt.empty()) {
      fail(layout.doubt, layout.remedies);
    }
    layout.separator = separator;
    return layout;
  }
  return std::nullopt;
}

// This quick test spares most rows the search for a header. A further header need not have the same
// order, words or separator as the present one.
bool CsvFile::may_be_header() const {
  using enum CsvRole;
  if (layout_.kind == CsvLayout::Kind::row_for_each_bot) {
    const std::string_view outcome = cell(layout_.has(place) ? place : score);
    return !parse_place(outcome) && !parse_points(outcome) && !parse_result_word(outcome);
  }
  const auto shows_header_of = [&](CsvRole role) {
    return layout_.has(role) && std::ranges::any_of(fields_, [&](const std::string& field) {
             return strcasecmp(field.c_str(), layout_.name_of(role).c_str()) == 0;
           });
  };
  return fields_.size() == 1 || (shows_header_of(a) && shows_header_of(b)) ||
         std::ranges::any_of(std::array{result, winner, score_a, wins_a}, shows_header_of);
}

bool CsvFile::read_record(std::string& record) {
  if (!lines_.next(record)) {
    return false;
  }
  line_ = lines_.number();
  while (!split_csv(record, layout_.separator, fields_)) {
    std::string more;
    const bool has_more = lines_.next(more);
    if (!has_more || record.size() > longest_record ||
        lines_.number() > line_ + most_lines_in_record) {
      fail("a quote that opens here is never closed");
    }
    record += '\n' + more;
  }
  return true;
}

bool CsvFile::next_row() {
  for (std::string record; read_record(record);) {
    if (std::ranges::all_of(fields_, &std::string::empty) || fields_ == layout_.names) {
      continue;
    }
    if (may_be_header()) {
      next_layout_ = layout_in(record);
    }
    if (next_layout_) {
      return false;
    }
    const std::size_t width = std::min(layout_.names.size(), fields_.size());
    if (!std::ranges::all_of(std::span(fields_).subspan(width), &std::string::empty)) {
      fail(fmt::format("{} fields under a header of {}; text with a '{}' in it needs quotes",
                       fields_.size(), width, layout_.separator));
    }
    return true;
  }
  return false;
}

std::string_view CsvFile::cell(std::size_t column) const {
  return column < fields_.size() ? std::string_view(fields_[column]) : "";
}

std::string_view CsvFile::cell(CsvRole role) const {
  return cell(layout_.column(role).value_or(no_csv_column));
}

std::string_view CsvFile::id(CsvRole role) const {
  const std::string_view text = trimmed(cell(role));
  const std::size_t point = text.find('.');
  const bool is_whole = point != std::string_view::npos &&
                        text.find_first_not_of('0', point + 1) == std::string_view::npos;
  return is_whole ? text.substr(0, point) : text;
}

std::int64_t CsvFile::key_of_cells(const CsvColumns& columns) const {
  std::int64_t key = 0;
  for (const std::size_t column : columns) {
    key = csv_key(key, cell(column));
  }
  return key;
}

std::string CsvFile::quote(std::size_t column) const {
  constexpr std::size_t widest = 100;
  return fmt::format("{} is \"{}\"", layout_.names[column], cut_to_width(cell(column), widest));
}

void CsvFile::require(std::initializer_list<CsvRole> roles) const {
  for (const CsvRole role : roles) {
    if (trimmed(cell(role)).empty()) {
      fail(fmt::format("{} is missing", folded(layout_.name_of(role))));
    }
  }
}

void CsvFile::fail(std::string_view cause, const CsvRemedies& remedies) const {
  fail_at(line_, cause, remedies);
}

void CsvFile::fail_at(std::int64_t line, std::string_view cause,
                      const CsvRemedies& remedies) const {
  refuse("{}:{}: {}{}", name(), line, printable(cause), options_.describe(remedies));
}

void LeftOutRows::add(std::int64_t line) {
  first_line_ = count_ == 0 ? line : std::min(first_line_, line);
  ++count_;
}

void LeftOutRows::tell(const CsvFile& file, std::string_view one, std::string_view several,
                       std::string_view why) const {
  if (count_ > 0) {
    say("note: {}: left out {} {}, the first on line {}", file.name(),
        counted(count_, one, several), why, first_line_);
  }
}

}  // namespace snakeladder
