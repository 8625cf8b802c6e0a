#include "runner/csv/advice.hpp"

#include <functional>
#include <set>

#include "runner/base/csv.hpp"
#include "runner/base/strings.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

// The start of a file, split into a likely header and the rows below it.
struct CsvSample {
  std::int64_t line = 1;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

// The header is the first line that is mostly filled, and as wide as most lines are.
CsvSample sample_of(std::span<const std::string> lines) {
  CsvSample best;
  for (const char separator : csv_separators) {
    std::map<std::size_t, CsvSample> by_width;
    std::vector<std::string> fields;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      const bool is_whole = split_csv(lines[at], separator, fields);
      const auto filled = std::ssize(fields) - std::ranges::count(fields, "");
      if (!is_whole || filled < 2 || 2 * filled <= std::ssize(fields)) {
        continue;
      }
      if (CsvSample& sample = by_width[fields.size()]; sample.header.empty()) {
        sample = {static_cast<std::int64_t>(at) + 1, fields, {}};
      } else if (fields != sample.header) {
        sample.rows.push_back(fields);
      }
    }
    for (const auto& [width, sample] : by_width) {
      if (std::pair(sample.rows.size(), width) > std::pair(best.rows.size(), best.header.size())) {
        best = sample;
      }
    }
  }
  return best;
}

// Guesses the roles of a sample's columns from their values.
class RoleGuesser {
 public:
  using enum CsvRole;

  RoleGuesser(const CsvSample& sample, const CsvLayout& layout)
      : rows_(sample.rows), layout_(layout), unused_(layout.spare()) {
    constexpr std::size_t most_columns = 100;
    unused_.resize(std::min(unused_.size(), most_columns));
  }

  CsvRemedies guess() {
    if (rows_.empty()) {
      return {};
    }
    if (layout_.has(a) && layout_.has(b)) {
      return guess_outcome(layout_.column(a).value(), layout_.column(b).value());
    }
    if (layout_.has(bot) && layout_.has(match)) {
      return guess_places(layout_.column(match).value(), layout_.column(bot).value());
    }
    // What the header seemed to say may belong to either kind of file.
    for (const CsvRole role : {match, bot, place}) {
      if (const auto column = layout_.column(role)) {
        unused_.insert(std::ranges::lower_bound(unused_, *column), *column);
      }
    }
    const CsvColumns names = columns_where(is_name);
    if (const auto opponents = find_opponents(names)) {
      return guess_outcome(opponents->first, opponents->second);
    }
    for (const std::size_t id : unused_) {
      for (const std::size_t name : names) {
        if (is_id_of_matches(id, name)) {
          return guess_places(id, name);
        }
      }
    }
    return names.size() < 2 ? CsvRemedies() : guess_outcome(names[0], names[1]);
  }

 private:
  static bool is_name(const std::string& text) {
    const bool has_letter = std::ranges::any_of(
        text, [](unsigned char byte) { return std::isalpha(byte) != 0 || byte >= 0x80; });
    const bool is_date = text.size() > 7 && text[4] == '-' && text[7] == '-';
    return has_letter && !is_date && !parse_points(text) && !parse_point_pair(text);
  }

  static bool is_result(const std::string& text) {
    const double points = parse_points(text).value_or(-1);
    return parse_point_pair(text) || parse_result_word(text) || parse_yes_or_no(text) ||
           points == 0.5;
  }

  // Lists the unused columns that have values, all of which pass the test.
  CsvColumns columns_where(const std::function<bool(const std::string&)>& passes) const {
    CsvColumns found = unused_;
    std::erase_if(found, [&](std::size_t column) {
      const auto is_missing = [&](const auto& row) { return means_unplayed(row[column]); };
      const auto fits = [&](const auto& row) { return is_missing(row) || passes(row[column]); };
      return std::ranges::all_of(rows_, is_missing) || !std::ranges::all_of(rows_, fits);
    });
    return found;
  }

  std::set<std::string_view> values_in(std::size_t column) const {
    std::set<std::string_view> values;
    for (const auto& row : rows_) {
      values.insert(row[column]);
    }
    return values;
  }

  // The columns of two opponents share many names, but seldom in one row.
  std::optional<std::pair<std::size_t, std::size_t>> find_opponents(const CsvColumns& names) const {
    std::optional<std::pair<std::size_t, std::size_t>> best;
    std::int64_t most_shared = 0;
    for (std::size_t at = 0; at < names.size(); ++at) {
      const auto known = values_in(names[at]);
      for (const std::size_t other : std::span(names).subspan(at + 1)) {
        const auto shared = std::ranges::count_if(
            values_in(other), [&](std::string_view name) { return known.contains(name); });
        const auto alike = std::ranges::count_if(
            rows_, [&](const auto& row) { return row[names[at]] == row[other]; });
        if (shared > most_shared && 4 * alike <= std::ssize(rows_)) {
          best = {names[at], other};
          most_shared = shared;
        }
      }
    }
    return best;
  }

  // A match has several rows, and no name twice.
  bool is_id_of_matches(std::size_t id, std::size_t name) const {
    std::set<std::pair<std::string_view, std::string_view>> seats;
    for (const auto& row : rows_) {
      seats.emplace(row[id], row[name]);
    }
    return seats.size() == rows_.size() && 2 * values_in(id).size() <= rows_.size() + 1;
  }

  void use(std::size_t one, std::size_t other) {
    std::erase(unused_, one);
    std::erase(unused_, other);
  }

  CsvRemedies guess_places(std::size_t id, std::size_t name) {
    use(id, name);
    std::erase_if(unused_,
                  [&](std::size_t column) { return layout_.words[column].ends_with("id"); });
    const CsvRoles known{{match, layout_.reference_to(id)}, {bot, layout_.reference_to(name)}};
    CsvRemedies remedies;
    const auto offer = [&](CsvRole role, std::size_t column, std::string_view meaning) {
      remedies.push_back({fmt::format("{} {}", layout_.names[column], meaning), known});
      remedies.back().roles[role] = layout_.reference_to(column);
    };
    const auto is_score = [](const std::string& text) {
      return parse_points(text) || parse_result_word(text);
    };
    CsvColumns places =
        columns_where([](const auto& text) { return parse_place(text).has_value(); });
    CsvColumns scores = columns_where(is_score);
    // Places start at 1 and go no higher than there are names.
    const auto is_like_places = [&](std::size_t column) {
      const auto values = values_in(column);
      return values.contains("1") && !values.contains("0") && values.size() > 1 &&
             values.size() <= values_in(name).size() + 1;
    };
    if (const auto found = std::ranges::find_if(places, is_like_places); found != places.end()) {
      offer(place, *found, "is the place");
      std::erase(scores, *found);
      places.clear();
    }
    if (!scores.empty()) {
      offer(score, scores.back(), "is higher for the winner");
    }
    if (!places.empty()) {
      offer(place, places.back(), "is lower for the winner");
    }
    return remedies;
  }

  CsvRemedies guess_outcome(std::size_t first, std::size_t second) {
    use(first, second);
    const CsvRoles known{{a, layout_.reference_to(first)}, {b, layout_.reference_to(second)}};
    const std::string& header_a = layout_.names[first];
    CsvRemedies remedies;
    const auto offer = [&](std::string condition, const std::map<CsvRole, std::size_t>& roles) {
      remedies.push_back({std::move(condition), known});
      for (const auto& [role, column] : roles) {
        remedies.back().roles[role] = layout_.reference_to(column);
      }
    };
    for (const std::size_t column : unused_) {
      const auto names_a_side = [&](const auto& row) {
        return is_one_of(row[column], {row[first], row[second], header_a, layout_.names[second]});
      };
      if (2 * std::ranges::count_if(rows_, names_a_side) >= std::ssize(rows_)) {
        offer(layout_.names[column] + " is the winner", {{winner, column}});
      }
    }
    // An id or a date is likelier to stand before the names than a score is.
    CsvColumns numbers =
        columns_where([](const auto& text) { return parse_points(text).has_value(); });
    std::erase_if(numbers, [&](std::size_t column) { return column < std::min(first, second); });
    for (const std::size_t column : columns_where(is_result)) {
      const bool is_score = numbers.size() >= 2 && std::ranges::count(numbers, column) != 0;
      if (!is_score && !layout_.words[column].empty() && !layout_.words[column].ends_with("id")) {
        offer(fmt::format("{} is the result of {}", layout_.names[column], header_a),
              {{result, column}});
      }
    }
    if (numbers.size() >= 2 && !may_count_games(layout_.words[numbers[0]]) &&
        !may_count_games(layout_.words[numbers[1]])) {
      const std::string both = layout_.names[numbers[0]] + " and " + layout_.names[numbers[1]];
      if (mentions(layout_.words[numbers[0]], {"place", "rank", "pos", "time"})) {
        offer("the lower of " + both + " wins", {{score_a, numbers[1]}, {score_b, numbers[0]}});
      }
      offer(both + " are one game's scores", {{score_a, numbers[0]}, {score_b, numbers[1]}});
      std::map<CsvRole, std::size_t> totals{{wins_a, numbers[0]}, {wins_b, numbers[1]}};
      std::string condition = both + " count each side's wins";
      if (numbers.size() == 3) {
        totals[draws] = numbers[2];
        condition += fmt::format(", and {} the draws", layout_.names[numbers[2]]);
      }
      offer(condition, totals);
    }
    if (remedies.empty() && !layout_.has(a)) {
      offer(fmt::format("{} beat {}", header_a, layout_.names[second]), {{winner, first}});
    }
    return remedies;
  }

  const std::vector<std::vector<std::string>>& rows_;
  const CsvLayout& layout_;
  CsvColumns unused_;
};

}  // namespace

CsvAdvice advice_on(std::span<const std::string> first_lines, const CsvOptions& options) {
  const CsvSample sample = sample_of(first_lines);
  const CsvLayout layout = CsvLayout::of(sample.header, options);
  const std::string no_header =
      "no header with the columns match_id, bot and place, nor with two names and their outcome, "
      "such as white, black and result";
  const auto is_value = [](const std::string& text) {
    return parse_csv_number(text) || parse_point_pair(text);
  };
  if (sample.header.empty() || std::ranges::any_of(sample.header, is_value)) {
    return {sample.line, no_header + "; put such a line above the results", {}};
  }
  if (layout.lacks_given_column) {
    return {sample.line,
            fmt::format("the header lacks {}; it has {}", layout.lack, joined(sample.header)),
            {}};
  }
  CsvAdvice advice{sample.line, layout.lack.empty() ? no_header : "the header lacks " + layout.lack,
                   RoleGuesser(sample, layout).guess()};
  if (advice.remedies.empty()) {
    advice.cause += "; name the columns with --columns ROLE=HEADER,...";
  }
  return advice;
}

}  // namespace snakeladder
