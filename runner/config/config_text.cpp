#include "runner/config/config_text.hpp"

#include "engine/board_fields.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

std::string board_lines(const Rules& rules) {
  std::string lines;
  for_each_board_field(rules, [&](const BoardField& field, const auto& value) {
    lines += fmt::format("{} = {}\n", field.name, value);
  });
  return lines;
}

}  // namespace

// A JSON string whose control characters are all escaped is a TOML string too.
std::string key_line(std::string_view key, const std::string& value) {
  return fmt::format("{} = {}\n", key, json_string(value));
}

std::string rank_by_line(const RankBy& rank_by) {
  return fmt::format("rank_by = [\"{}\"]\n", joined(split(describe(rank_by), ','), "\", \""));
}

std::string commented_out(std::string_view lines) {
  return "# " + joined(split(lines, '\n'), "\n# ") + '\n';
}

std::string board_section(const Rules& rules) { return "\n[board]\n" + board_lines(rules); }

std::string limits_section(const Limits& limits) {
  return fmt::format(
      "\n[limits]\n"
      "move_ms = {}\nreserve_ms = {}\nstartup_ms = {}\nmemory_mb = {}\nprocesses = {}\n",
      limits.move_ms, limits.reserve_ms, limits.startup_ms, limits.memory_mb, limits.processes);
}

std::string scenario_section(const Scenario& scenario) {
  return fmt::format("\n[[scenario]]\n{}players = {}\n{}", key_line("name", scenario.name),
                     scenario.players, board_lines(scenario.rules));
}

}  // namespace snakeladder
