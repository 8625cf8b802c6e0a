#include "runner/report/csv_results.hpp"

#include <algorithm>
#include <unordered_map>

#include "runner/text/console.hpp"
#include "runner/text/csv.hpp"
#include "runner/text/line_reader.hpp"
#include "runner/text/strings.hpp"
#include "runner/text/unicode.hpp"
#include "storage/row_sorter.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t longest_record = std::size_t{1} << 20U;
constexpr int most_lines_above_header = 100;
constexpr std::size_t most_in_match = 1024;

enum Field : std::uint8_t { match_id, bot, place, group_id, version, tournament, ferret_visits };
constexpr std::array<std::string_view, 7> field_names{
    "match_id", "bot", "place", "group_id", "version", "tournament", "ferret_visits"};
constexpr std::size_t required_fields = 3;

class CsvReader {
 public:
  CsvReader(const fs::path& file, RowSorter& rows) : lines_(file, longest_record), rows_(rows) {}

  std::vector<Entrant> read() {
    find_header();
    for (std::string record; lines_.next(record);) {
      line_ = lines_.number();
      for (std::string more; !split_csv(record, separator_, fields_); record += '\n' + more) {
        if (!lines_.next(more) || record.size() > longest_record ||
            lines_.number() > line_ + 1000) {
          fail("a quote that opens here is never closed");
        }
      }
      // Files that were joined repeat the header, not always in the same order.
      const bool may_be_header = !parse_number(get(place));
      const bool blank = std::ranges::all_of(fields_, &std::string::empty);
      if (!blank && !(may_be_header && take_header(record))) {
        take_row();
      }
    }
    return std::move(entrants_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    refuse("{}:{}: {}", lines_.name(), line_, cause);
  }

  void find_header() {
    for (std::string record; lines_.next(record) && lines_.number() <= most_lines_above_header;) {
      line_ = lines_.number();
      if (take_header(record)) {
        return;
      }
    }
    line_ = nearly_header_.first;
    fail(
        fmt::format("no header with the columns match_id, bot and place{}", nearly_header_.second));
  }

  bool take_header(const std::string& record) {
    std::vector<std::string> names;
    for (const char separator : {',', ';', '\t', '|'}) {
      split_csv(record, separator, names);
      std::array<std::optional<std::size_t>, field_names.size()> columns;
      std::optional<std::size_t> twice;
      for (std::size_t at = 0; at < names.size(); ++at) {
        const auto field =
            find_keyword(folded(names[at]) == "matchid" ? "match_id" : names[at], field_names);
        if (field && std::exchange(columns[*field], at)) {
          twice = field;
        }
      }
      const auto required = std::span(columns).first(required_fields);
      const auto lacking = std::ranges::find(required, std::optional<std::size_t>());
      if (lacking == required.end()) {
        if (twice) {
          fail(fmt::format("the column {} is there twice", field_names[*twice]));
        }
        columns_ = columns;
        separator_ = separator;
        width_ = names.size();
        return true;
      }
      if (std::ranges::count(required, std::optional<std::size_t>()) == 1) {
        nearly_header_ = {
            line_, fmt::format("; this line lacks {}", field_names[lacking - required.begin()])};
      }
    }
    return false;
  }

  std::string_view get(Field field) const {
    const auto& column = columns_[field];
    return column && *column < fields_.size() ? std::string_view(fields_[*column]) : "";
  }

  // Spreadsheets write 2 as 2.0 or 2,0. In 1,000 the comma could be either mark.
  std::optional<double> number(Field field) const {
    std::string text(trimmed(get(field)));
    const std::size_t comma = text.find(',');
    if (comma != std::string::npos && text.size() - comma != 4) {
      text[comma] = '.';
    }
    return parse_number(text);
  }

  // Ids are text. 64 bits of a hash tell a billion of them apart.
  std::int64_t key(char kind, std::string_view id) const {
    if (const std::size_t point = id.find('.');
        point != std::string_view::npos &&
        id.find_first_not_of('0', point + 1) == std::string_view::npos) {
      id = id.substr(0, point);
    }
    return static_cast<std::int64_t>(
        std::hash<std::string>()(fmt::format("{}{}\n{}", kind, get(tournament), id)));
  }

  void take_row() {
    if (fields_.size() > width_ && !std::all_of(fields_.begin() + std::ptrdiff_t(width_),
                                                fields_.end(), std::mem_fn(&std::string::empty))) {
      fail(fmt::format("{} fields under a header of {}; text with a '{}' in it needs quotes",
                       fields_.size(), width_, separator_));
    }
    for (const Field field : {match_id, bot, place}) {
      if (trimmed(get(field)).empty()) {
        fail(fmt::format("{} is missing", field_names[field]));
      }
    }
    const auto placed = number(place);
    if (!placed || *placed < 0) {
      fail(fmt::format("the place \"{}\" is not a plain number, such as 1 for the winner",
                       get(place)));
    }
    const std::int64_t match = key('m', trimmed(get(match_id)));
    const std::string_view group = trimmed(get(group_id));
    const double visits = std::clamp(number(ferret_visits).value_or(0), 0.0, 1e9);
    rows_.add({group.empty() ? match : key('g', group), match, line_, entrant(), *placed,
               static_cast<std::int64_t>(visits)});
  }

  std::int64_t entrant() {
    const std::string_view name = without_formula_guard(get(bot));
    const std::string_view digits = without_formula_guard(get(version));
    const auto [found, is_new] =
        ids_.try_emplace(fmt::format("{}\n{}", digits, name), std::ssize(entrants_));
    if (is_new) {
      if (entrants_.size() == most_rated) {
        fail(fmt::format("more than {} bots and versions", most_rated));
      }
      const std::string& alike = spellings_.try_emplace(skeleton(name), name).first->second;
      if (alike != name) {
        say("warning: {}:{}: \"{}\" is spelled much like \"{}\"; they are rated as two bots",
            lines_.name(), line_, printable(name), printable(alike));
      }
      entrants_.push_back({found->second, std::string(name), std::string(digits), true});
    }
    return found->second;
  }

  LineReader lines_;
  RowSorter& rows_;
  std::int64_t line_ = 1;
  char separator_ = ',';
  std::size_t width_ = 0;
  std::array<std::optional<std::size_t>, field_names.size()> columns_;
  std::pair<std::int64_t, std::string> nearly_header_{1, ""};
  std::vector<std::string> fields_;
  std::unordered_map<std::string, std::int64_t> ids_;
  std::unordered_map<std::string, std::string> spellings_;
  std::vector<Entrant> entrants_;
};

void visit_matches(const RowSorter& rows, const std::string& file,
                   std::span<const Entrant> entrants, const Results::Visitor& visit) {
  std::vector<Results::Seat> seats;
  RowSorter::Row first{};
  rows.for_each([&](const RowSorter::Row& row) {
    if (!seats.empty() && row.match != first.match) {
      visit(first.group, seats);
      seats.clear();
    }
    first = seats.empty() ? row : first;
    const auto entrant = static_cast<std::size_t>(row.entrant);
    if (std::ranges::any_of(seats,
                            [&](const auto& seat) { return seat.placing.entrant == entrant; })) {
      refuse(
          "{}:{}: {} is twice in the match that starts on line {}; joined files need a "
          "tournament column that tells them apart",
          file, row.line, entrants[entrant].name, first.line);
    }
    if (seats.size() == most_in_match) {
      refuse("{}:{}: a match may have at most {} bots", file, row.line, most_in_match);
    }
    seats.push_back({{entrant, row.place}, row.ferret_visits});
  });
  if (!seats.empty()) {
    visit(first.group, seats);
  }
}

}  // namespace

Results results_in_csv(const fs::path& file) {
  const auto rows = std::make_shared<RowSorter>();
  const std::vector<Entrant> entrants = CsvReader(file, *rows).read();
  if (const auto lines = rows->sort()) {
    refuse("{}:{}: the match that starts on line {} has more than one group_id", file.string(),
           lines->second, lines->first);
  }
  return {file, entrants,
          [=](const Results::Visitor& visit) { visit_matches(*rows, file, entrants, visit); }};
}

}  // namespace snakeladder
