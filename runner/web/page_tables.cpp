#include "runner/web/page_tables.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_surprises = 200;
// One version of a bot has a row for each of four outcomes, so all of its figures fit.
constexpr std::size_t most_figures_of_author = 4 * most_metric_names * most_scenarios;

// The table must give its bots as numbers. Returns a sentence that tells of the cut, if any.
std::string keep_best_bots(Table& table, std::size_t bots) {
  if (table.rows.size() <= most_rows_in_table) {
    return "";
  }
  const auto kept = std::int64_t(most_rows_in_table * bots / table.rows.size());
  const std::ptrdiff_t column = column_named(table, "bot");
  std::erase_if(table.rows,
                [&](const Row& row) { return std::get<std::int64_t>(row[column]) >= kept; });
  return fmt::format("The page has room for the best {}; `stats` gives all. ",
                     counted(kept, "bot"));
}

// Where a bot has copies, the link to a loss must say which of them is meant.
void add_seats_to_losses(Table& losses, const Statistics& statistics) {
  losses.columns.push_back({"seat"});
  auto row = losses.rows.begin();
  for (std::size_t bot = 0; bot < statistics.ranked().size(); ++bot) {
    for (const TellingLosses::Loss& loss : statistics.losses().of(bot)) {
      row->push_back(statistics.payoffs().has_copies() ? Value(std::int64_t(loss.seat)) : Value());
      ++row;
    }
  }
}

using BotNumbers = std::map<std::string, std::int64_t>;

BotNumbers numbers_of(const RankedBots& ranked) {
  BotNumbers numbers;
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    numbers[ranked[bot].label] = static_cast<std::int64_t>(bot);
  }
  return numbers;
}

void number_bots(Table& table, const BotNumbers& numbers) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const std::string& title = table.columns[column].name;
    if (title == "bot" || title == "resident" || title == "invader") {
      for (Row& row : table.rows) {
        row[column] = numbers.at(std::get<std::string>(row[column]));
      }
    }
  }
}

// A contest's bot may since have been disqualified or excluded, and then has no number. Returns a
// sentence that tells of it, if any.
std::string keep_ranked_bots(Table& table, const BotNumbers& numbers) {
  const std::ptrdiff_t column = column_named(table, "bot");
  const std::size_t dropped = std::erase_if(table.rows, [&](const Row& row) {
    return !numbers.contains(std::get<std::string>(row[column]));
  });
  return dropped > 0 ? "Bots that are not ranked appear only as opponents. " : "";
}

// `rows` has the number of rows under each key. Gives the first key that does not fit, if any. The
// lowest key is always given room.
std::optional<std::size_t> first_without_room(const std::map<std::size_t, std::size_t>& rows,
                                              std::size_t room) {
  std::size_t sum = 0;
  for (const auto& [key, count] : rows) {
    if (sum > 0 && sum + count > room) {
      return key;
    }
    sum += count;
  }
  return std::nullopt;
}

}  // namespace

// Scenarios give way before bots do, so that as many bots as possible have some figures.
NamedTable own_figures_of_page(const Statistics& statistics, const Audience& audience) {
  const std::optional<Author>& author = audience.author;
  const std::size_t room = author ? most_figures_of_author : most_rows_in_table;
  OwnFigures::RowCounts kept = statistics.own_figures().row_counts();
  std::erase_if(kept, [&](const auto& part) {
    return !audience.sees_figures ||
           (author && !author->owns(statistics.ranked()[part.first.first].entrant));
  });
  std::vector<std::string> limits;
  const auto cut_by = [&](auto key_of, std::string_view order, std::string_view noun) {
    std::map<std::size_t, std::size_t> rows;
    for (const auto& [part, count] : kept) {
      rows[key_of(part)] += count;
    }
    if (const std::optional<std::size_t> end = first_without_room(rows, room)) {
      std::erase_if(kept, [&](const auto& part) { return key_of(part.first) >= *end; });
      limits.push_back(fmt::format("the {} {} of {}", order,
                                   std::distance(rows.begin(), rows.find(*end)),
                                   counted(std::ssize(rows), noun)));
    }
  };
  cut_by([](const auto& part) { return index(part.second); }, "first", "scenario");
  cut_by([](const auto& part) { return part.first; }, "best", "bot");

  NamedTable figures{
      .name = "metrics",
      .table = statistics.own_figures().table([&](std::size_t bot, ScenarioId scenario) {
        return kept.contains({bot, scenario});
      })};
  number_bots(figures.table, numbers_of(statistics.ranked()));
  if (!limits.empty()) {
    figures.note = fmt::format("The page has room for the figures of {}; `stats` gives all.",
                               joined(limits, ", and "));
  }
  return figures;
}

std::vector<NamedTable> tables_of_page(const Statistics& statistics) {
  const BotNumbers numbers = numbers_of(statistics.ranked());
  std::vector<NamedTable> tables =
      statistics.tables({}, [](std::size_t /*bot*/, ScenarioId /*scenario*/) { return false; });
  // The ranking is sent with the leaderboard, and the payoffs have a form of their own. The
  // entries are for the organiser alone.
  std::erase_if(tables, [](const NamedTable& one) {
    return one.name == "ranking" || one.name == "payoffs" || one.name == "entries" ||
           one.name == "metrics";
  });
  for (auto& [name, caption, table, note] : tables) {
    // Without copies, this would only repeat the head-to-head scores.
    if (name == "invasion" && !statistics.payoffs().has_copies()) {
      table.rows.clear();
    }
    if (name == "losses") {
      add_seats_to_losses(table, statistics);
    }
    if (name == "surprises") {
      table.rows.resize(std::min(table.rows.size(), most_surprises));
    }
    // In a large field, the page keeps only the commonest kinds of each bot's matches.
    if (name == "decided_by" && numbers.size() > most_in_matrix) {
      std::erase_if(table.rows, [](const Row& row) { return std::get<double>(row.back()) < 0.1; });
    }
    if (name == "rounds") {
      note = keep_ranked_bots(table, numbers);
    }
    number_bots(table, numbers);
    if (name == "rounds") {
      note += keep_best_bots(table, numbers.size());
    }
    // The page explains the scenarios in its own words.
    if (name == "scenarios" || name == "factors") {
      note = keep_best_bots(table, numbers.size()) +
             (name == "factors" ? note : statistics.note_on_zero_of_scenarios());
    }
  }
  return tables;
}

}  // namespace snakeladder
