#include "runner/config/design.hpp"

#include <fmt/format.h>

#include <set>

#include "engine/board_fields.hpp"

namespace snakeladder {
namespace {

// To rate by scenario and by level takes memory for each pair of bots in each scenario.
constexpr std::int64_t most_pairs_in_design = 5'000'000;
// The ferret's steps are counted on each cell of each scenario, and the page holds them all.
constexpr std::int64_t most_cells_in_design = std::int64_t{1} << 24U;

void read_factors(const Section& section, Scenario& scenario) {
  section.read("players", scenario.players, 1, max_seats);
  read_board(section, scenario.rules);
}

void require_few_enough(const Section& section, std::span<const Factor> listed,
                        std::size_t earlier) {
  double count = 1;
  std::vector<std::string> sizes;
  for (const Factor& factor : listed) {
    const std::size_t size = section.list_size(factor.name);
    if (size == 0) {
      section.fail(factor.name,
                   fmt::format("the list of {} is empty; give at least one value", factor.name));
    }
    count *= static_cast<double>(size);
    sizes.push_back(fmt::format("{} of {}", size, factor.name));
  }
  if (count + static_cast<double>(earlier) <= most_scenarios) {
    return;
  }
  if (listed.empty()) {
    section.fail("name", fmt::format("more than {} scenarios", most_scenarios));
  }
  section.fail(
      listed.front().name,
      fmt::format("the design is too large: its values ({}) make {:.10g} scenario{}{}, where a "
                  "config may have {}. Take fewer values",
                  joined(sizes, " x "), count, count > 1 ? "s" : "",
                  earlier > 0 ? fmt::format(" besides the {} above", earlier) : "",
                  most_scenarios));
}

// Gives each of the scenarios at each level in the factor's list.
std::vector<Scenario> crossed(std::span<const Scenario> scenarios, const Section& section,
                              const Factor& factor) {
  std::vector<Scenario> all;
  for (const Scenario& shorter : scenarios) {
    std::set<int> levels;
    for (std::size_t at = 0; at < section.list_size(factor.name); ++at) {
      const Section item = section.item(factor.name, at);
      Scenario& scenario = all.emplace_back(shorter);
      read_factors(item, scenario);
      const int level = factor.level_in(scenario);
      if (levels.contains(level)) {
        item.fail(factor.name, fmt::format("{} is twice in the list", factor.describe(level)));
      }
      levels.insert(level);
      scenario.name += '/' + factor.describe(level);
    }
  }
  return all;
}

}  // namespace

void read_board(const Section& section, Rules& rules) {
  for_each_board_field(rules, [&]<typename Value>(const BoardField& field, Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      section.read(field.name, value);
    } else {
      section.read(field.name, value, field.least, field.most);
    }
  });
}

std::vector<Factor> listed_factors(const Section& section) {
  std::vector<Factor> listed;
  std::ranges::copy_if(all_factors(), std::back_inserter(listed),
                       [&](const Factor& factor) { return section.is_list(factor.name); });
  return listed;
}

std::vector<Scenario> scenarios_in(const Section& section, const Scenario& base,
                                   std::size_t earlier) {
  const std::vector<Factor> listed = listed_factors(section);
  require_few_enough(section, listed, earlier);
  std::vector<Scenario> all{base};
  read_factors(section.without_lists(), all.front());
  for (const Factor& factor : listed) {
    all = crossed(all, section, factor);
  }
  return all;
}

std::string why_design_is_too_large(const Config& config) {
  const std::int64_t scenarios = std::ssize(config.named_scenarios);
  const std::int64_t bots = std::ssize(config.bots);
  if (const std::int64_t pairs = scenarios * bots * (bots - 1) / 2; pairs > most_pairs_in_design) {
    return fmt::format(
        "the design is too large to rate: {} of {} make {} pairs of bots, where the most is {}. "
        "Take fewer values or bots",
        counted(scenarios, "scenario"), counted(bots, "bot"), with_commas(pairs),
        with_commas(most_pairs_in_design));
  }
  std::int64_t cells = 0;
  for (const Scenario& scenario : config.named_scenarios) {
    cells += std::int64_t{scenario.rules.width} * scenario.rules.height;
  }
  if (cells > most_cells_in_design) {
    return fmt::format(
        "the design is too large to store: its {} have {} cells, where the most is {}. Take fewer "
        "values or smaller boards",
        counted(scenarios, "board"), with_commas(cells), with_commas(most_cells_in_design));
  }
  return {};
}

}  // namespace snakeladder
