#include "runner/csv/names.hpp"

#include <algorithm>

#include "runner/base/console.hpp"
#include "runner/base/csv.hpp"
#include "runner/base/unicode.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {

std::uint16_t CsvNames::entrant(CsvRole name, CsvRole version) {
  static_assert(most_listed_bots <= UINT16_MAX);
  const std::string_view bot = without_formula_guard(file_.cell(name));
  const std::string_view digits = without_formula_guard(file_.cell(version));
  const auto [found, is_new] =
      numbers_.try_emplace(std::string(digits) + '\n' + composed(with_plain_spaces(bot)),
                           static_cast<std::uint16_t>(entrants_.size()));
  if (is_new) {
    if (entrants_.size() == most_listed_bots) {
      file_.fail(fmt::format("more than {} bots and versions", most_listed_bots));
    }
    const std::string& alike = spellings_.try_emplace(skeleton(bot), bot).first->second;
    if (alike != bot) {
      say("warning: {}:{}: \"{}\" is spelled much like \"{}\"; they are rated as two bots",
          file_.name(), file_.line(), printable(bot), printable(alike));
    }
    entrants_.push_back({EntrantId{found->second}, std::string(bot), std::string(digits), true});
  }
  return found->second;
}

std::uint16_t CsvNames::scenario() {
  std::string_view name = without_formula_guard(file_.cell(CsvRole::scenario));
  name = name.empty() ? default_scenario : name;
  const std::size_t number = std::ranges::find(scenarios_, name) - scenarios_.begin();
  if (number == most_scenarios) {
    has_too_many_scenarios_ = true;
    return 0;
  }
  if (number == scenarios_.size()) {
    scenarios_.emplace_back(name);
  }
  return static_cast<std::uint16_t>(number);
}

// The column may mean something else in a file that `export` did not write.
void CsvNames::finish() {
  if (has_too_many_scenarios_) {
    say("note: {}: the column scenario has over {} values, and is ignored", file_.name(),
        most_scenarios);
    scenarios_ = {std::string(default_scenario)};
  } else if (scenarios_.size() > 1 && !file_.layout().has(CsvRole::version) &&
             !file_.options().has(CsvRole::scenario)) {
    say("note: {}: each of its {} scenarios counts equally{}", file_.name(), scenarios_.size(),
        file_.options().describe({{"each match should", {{CsvRole::scenario, ""}}}}));
  }
}

}  // namespace snakeladder
