#include "runner/analysis/csv_results.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "runner/analysis/csv_layout.hpp"
#include "runner/analysis/csv_values.hpp"
#include "runner/base/console.hpp"
#include "runner/base/csv.hpp"
#include "runner/base/line_reader.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "storage/row_sorter.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t longest_record = std::size_t{1} << 20U;
constexpr int most_lines_above_header = 100;
constexpr std::size_t most_in_match = 1024;

class CsvReader {
 public:
  using enum CsvField;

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
      const bool blank = std::ranges::all_of(fields_, &std::string::empty);
      if (!blank && !(may_be_header() && take_header(record))) {
        take_row();
      }
    }
    if (unplayed_ > 0) {
      say("note: {}: left out {} without a result, the first on line {}", lines_.name(),
          counted(unplayed_, "game"), first_unplayed_);
    }
    // The column may mean something else in a file that `export` did not write.
    if (has_too_many_scenarios_) {
      say("note: {}: the column scenario has over {} values, and is ignored", lines_.name(),
          most_scenarios);
      scenarios_ = {std::string(default_scenario)};
    } else if (scenarios_.size() > 1 && !layout_.column(version)) {
      say("note: {}: each of its {} scenarios counts equally; to count each match equally, rename "
          "that column",
          lines_.name(), scenarios_.size());
    }
    return std::move(entrants_);
  }

  const std::vector<std::string>& scenarios() const { return scenarios_; }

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
    fail(fmt::format(
        "no header with the columns match_id, bot and place, nor with two names and their outcome, "
        "such as white, black and result, or home, away, home_score and away_score{}",
        nearly_header_.second));
  }

  bool may_be_header() const {
    if (layout_.kind == CsvLayout::Kind::row_for_each_bot) {
      return !parse_place(get(place));
    }
    const auto is_own_title = [&](CsvField field) {
      return layout_.column(field) &&
             std::ranges::count(fields_, bare_word(layout_.name_of(field)), bare_word) != 0;
    };
    return std::ranges::any_of(std::array{first_name, result, winner, first_score}, is_own_title);
  }

  bool take_header(const std::string& record) {
    std::vector<std::string> names;
    for (const char separator : {',', ';', '\t', '|'}) {
      split_csv(record, separator, names);
      CsvLayout layout = CsvLayout::of(names);
      if (layout.kind != CsvLayout::Kind::none) {
        if (!layout.ambiguity.empty()) {
          fail(layout.ambiguity);
        }
        layout_ = std::move(layout);
        separator_ = separator;
        return true;
      }
      if (!layout.lack.empty() && nearly_header_.second.empty()) {
        nearly_header_ = {line_, "; this line lacks " + layout.lack};
      }
    }
    return false;
  }

  std::string_view get(CsvField field) const {
    const auto column = layout_.column(field);
    return column && *column < fields_.size() ? std::string_view(fields_[*column]) : "";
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
    const std::size_t width = layout_.names.size();
    if (fields_.size() > width && !std::all_of(fields_.begin() + std::ptrdiff_t(width),
                                               fields_.end(), std::mem_fn(&std::string::empty))) {
      fail(fmt::format("{} fields under a header of {}; text with a '{}' in it needs quotes",
                       fields_.size(), width, separator_));
    }
    layout_.kind == CsvLayout::Kind::row_for_each_bot ? take_bot() : take_game();
  }

  void require(std::initializer_list<CsvField> fields) const {
    for (const CsvField field : fields) {
      if (trimmed(get(field)).empty()) {
        fail(fmt::format("{} is missing", folded(layout_.name_of(field))));
      }
    }
  }

  void add(std::int64_t match, CsvField name, double placed, double visits) {
    const std::string_view group = trimmed(get(group_id));
    rows_.add({group.empty() ? match : key('g', group), match, line_, entrant(name), placed,
               static_cast<std::int64_t>(visits), scenario_number()});
  }

  void take_bot() {
    require({match_id, bot, place});
    const auto placed = parse_place(get(place));
    if (!placed) {
      fail(fmt::format(
          "the place \"{}\" is neither a number, such as 1 for the winner, nor DNF or DQ",
          get(place)));
    }
    add(key('m', trimmed(get(match_id))), bot, *placed,
        std::clamp(parse_csv_number(get(ferret_visits)).value_or(0), 0.0, 1e9));
  }

  void take_game() {
    const std::optional<double> score = is_bye() ? std::nullopt : score_of_first();
    if (!score) {
      first_unplayed_ = unplayed_++ == 0 ? line_ : first_unplayed_;
      return;
    }
    const std::int64_t match = key('l', std::to_string(line_));
    add(match, first_name, 1 - *score, 0);
    add(match, second_name, *score, 0);
  }

  bool is_bye() const {
    return std::ranges::any_of(std::array{first_name, second_name, result},
                               [&](CsvField field) { return folded(get(field)) == "bye"; }) ||
           trimmed(get(first_name)) == "-" || trimmed(get(second_name)) == "-";
  }

  // Nothing for a game that was not played.
  std::optional<double> score_of_first() const {
    require({first_name, second_name});
    if (get(first_name) == get(second_name)) {
      fail(fmt::format("{} is on both sides", get(first_name)));
    }
    if (layout_.sides[0] == "winner") {
      if (means_called_off(get(result))) {
        return std::nullopt;
      }
      const auto points = parse_points(get(first_score));
      const bool drawn =
          (points && points == parse_points(get(second_score))) || parse_result(get(result)) == 0.5;
      return drawn ? 0.5 : 1;
    }
    // Beside a winner, a score may be written with the winner's part first, or lack a tie-break.
    if (!means_unplayed(get(winner)) || side_named_in(winner)) {
      return score_by_result(winner);
    }
    if (!layout_.column(first_score)) {
      return score_by_result(layout_.column(result) ? result : winner);
    }
    if (means_unplayed(get(first_score)) && means_unplayed(get(second_score))) {
      return std::nullopt;
    }
    const auto points_in = [&](CsvField field) {
      const auto points = parse_points(get(field));
      if (!points) {
        fail(fmt::format("{} is \"{}\", which is no number", layout_.name_of(field), get(field)));
      }
      return *points;
    };
    const double points = points_in(first_score);
    return score_against(points_in(second_score), points);
  }

  std::optional<int> side_named_in(CsvField field) const {
    const std::string_view text = get(field);
    const std::optional<int> side = layout_.side_that_won(text);
    if (text != get(first_name) && text != get(second_name)) {
      const bool is_first = folded(text) == folded(get(first_name));
      const bool is_second = folded(text) == folded(get(second_name));
      return side || is_first == is_second ? side : std::optional(is_first ? 0 : 1);
    }
    const int named = text == get(first_name) ? 0 : 1;
    if (field == result && side && side != named) {
      fail(fmt::format("{} is \"{}\", which could be a name or the other side; give two scores",
                       layout_.name_of(field), text));
    }
    return named;
  }

  std::optional<double> score_by_result(CsvField field) const {
    if (const auto side = side_named_in(field)) {
      return 1 - *side;
    }
    const std::string_view text = get(field);
    const auto score = parse_result(text);
    // An empty winner could as well be a draw.
    if (!score && field == winner) {
      fail(fmt::format("{} is \"{}\"; it needs {}, {} or draw", layout_.name_of(field), text,
                       get(first_name), get(second_name)));
    }
    if (!score && !means_unplayed(text)) {
      fail(fmt::format(
          "{} is \"{}\"; it needs two scores such as 1-0, 2-1 or 1/2-1/2, the winner's name, or "
          "draw. If a spreadsheet has made a date of it, format the column as text",
          layout_.name_of(field), text));
    }
    return score;
  }

  std::int64_t scenario_number() {
    std::string_view name = without_formula_guard(get(scenario));
    name = name.empty() ? default_scenario : name;
    const std::size_t number = std::ranges::find(scenarios_, name) - scenarios_.begin();
    if (number == most_scenarios) {
      has_too_many_scenarios_ = true;
      return 0;
    }
    if (number == scenarios_.size()) {
      scenarios_.emplace_back(name);
    }
    return static_cast<std::int64_t>(number);
  }

  std::int64_t entrant(CsvField field) {
    const std::string_view name = without_formula_guard(get(field));
    const std::string_view digits = without_formula_guard(get(version));
    const auto [found, is_new] =
        ids_.try_emplace(fmt::format("{}\n{}", digits, name), std::ssize(entrants_));
    if (is_new) {
      if (entrants_.size() == most_entrants) {
        fail(fmt::format("more than {} bots and versions", most_entrants));
      }
      const std::string& alike = spellings_.try_emplace(skeleton(name), name).first->second;
      if (alike != name) {
        say("warning: {}:{}: \"{}\" is spelled much like \"{}\"; they are rated as two bots",
            lines_.name(), line_, printable(name), printable(alike));
      }
      entrants_.push_back({EntrantId{found->second}, std::string(name), std::string(digits), true});
    }
    return found->second;
  }

  LineReader lines_;
  RowSorter& rows_;
  std::int64_t line_ = 1;
  char separator_ = ',';
  CsvLayout layout_;
  std::int64_t unplayed_ = 0;
  std::int64_t first_unplayed_ = 0;
  std::pair<std::int64_t, std::string> nearly_header_{1, ""};
  std::vector<std::string> fields_;
  std::unordered_map<std::string, std::int64_t> ids_;
  std::unordered_map<std::string, std::string> spellings_;
  std::vector<Entrant> entrants_;
  std::vector<std::string> scenarios_;
  bool has_too_many_scenarios_ = false;
};

void visit_matches(const RowSorter& rows, const std::string& file,
                   std::span<const Entrant> entrants, bool has_scenarios,
                   const Results::Visitor& visit) {
  std::vector<Results::Seat> seats;
  RowSorter::Row first{};
  const auto visit_match = [&] {
    visit({first.group, has_scenarios ? static_cast<std::size_t>(first.scenario) : 0, seats});
  };
  rows.for_each([&](const RowSorter::Row& row) {
    if (!seats.empty() && row.match != first.match) {
      visit_match();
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
    visit_match();
  }
}

}  // namespace

Results results_in_csv(const fs::path& file) {
  const Progress progress("reading " + file.string());
  const auto rows = std::make_shared<RowSorter>();
  CsvReader reader(file, *rows);
  const std::vector<Entrant> entrants = reader.read();
  if (const auto lines = rows->sort()) {
    refuse("{}:{}: the match that starts on line {} has more than one group_id", file.string(),
           lines->second, lines->first);
  }
  const bool has_scenarios = reader.scenarios().size() > 1;
  return {file,
          entrants,
          [=](const Results::Visitor& visit) {
            visit_matches(*rows, file, entrants, has_scenarios, visit);
          },
          0,
          {},
          reader.scenarios()};
}

}  // namespace snakeladder
