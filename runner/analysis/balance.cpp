#include "runner/analysis/balance.hpp"

#include <fmt/format.h>

#include <set>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// `ignored` has a bit for each of the other factors that is no part of a setting.
Balance balance_ignoring(unsigned ignored, const Factor& factor, std::span<const Factor> others,
                         std::span<const Scenario> scenarios) {
  Balance balance;
  std::vector<std::vector<int>> settings(scenarios.size());
  for (std::size_t other = 0; other < others.size(); ++other) {
    if ((ignored >> other & 1U) != 0) {
      balance.confounded_with.push_back(others[other].name);
      continue;
    }
    for (std::size_t at = 0; at < scenarios.size(); ++at) {
      settings[at].push_back(others[other].level_in(scenarios[at]));
    }
  }
  std::set<int> levels;
  std::map<std::vector<int>, std::set<int>> levels_by_setting;
  for (std::size_t at = 0; at < scenarios.size(); ++at) {
    levels.insert(factor.level_in(scenarios[at]));
    levels_by_setting[settings[at]].insert(factor.level_in(scenarios[at]));
  }
  balance.levels.assign(levels.begin(), levels.end());
  std::map<std::vector<int>, std::size_t> numbers;
  for (std::size_t at = 0; at < scenarios.size(); ++at) {
    if (levels_by_setting[settings[at]] != levels) {
      balance.left_out.push_back(scenarios[at].name);
      continue;
    }
    const auto level = std::distance(levels.begin(), levels.find(factor.level_in(scenarios[at])));
    balance.members.push_back({&scenarios[at], static_cast<std::size_t>(level),
                               numbers.try_emplace(settings[at], numbers.size()).first->second});
  }
  return balance;
}

}  // namespace

Balance balance_of(const Factor& factor, std::span<const Scenario> scenarios) {
  std::vector<Factor> others;
  std::ranges::copy_if(all_factors(), std::back_inserter(others), [&](const Factor& other) {
    return other.name != factor.name && std::ranges::any_of(scenarios, [&](const Scenario& one) {
             return other.level_in(one) != other.level_in(scenarios.front());
           });
  });
  const auto flaws_of = [](const Balance& balance) {
    return std::tuple(balance.members.empty(), balance.confounded_with.size(),
                      balance.left_out.size());
  };
  Balance best = balance_ignoring(0, factor, others, scenarios);
  if (!best.members.empty()) {
    return best;
  }
  for (unsigned ignored = 1; ignored < 1U << others.size(); ++ignored) {
    Balance tried = balance_ignoring(ignored, factor, others, scenarios);
    if (flaws_of(tried) < flaws_of(best)) {
      best = std::move(tried);
    }
  }
  return best;
}

std::vector<std::string> cautions_about(const Factor& factor, const Balance& balance) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> cautions;
  if (!balance.confounded_with.empty()) {
    cautions.push_back(fmt::format(
        "{} is confounded with {}: they change together, so their effects cannot be told apart",
        factor.name, joined(balance.confounded_with, " and ")));
  }
  if (const std::span<const std::string> names = balance.left_out; !names.empty()) {
    cautions.push_back(fmt::format(
        "the figures by {} leave out {}{}, whose other settings were not played at every level",
        factor.name, joined(names.first(std::min(names.size(), most_named))),
        names.size() > most_named ? fmt::format(" and {} more", names.size() - most_named) : ""));
  }
  return cautions;
}

}  // namespace snakeladder
