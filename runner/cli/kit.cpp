#include "runner/cli/kit.hpp"

#include <regex>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/config/config_text.hpp"
#include "runner/embedded/files.hpp"

namespace snakeladder {
namespace {

constexpr std::array<std::string_view, 3> kit_pages{"rules.md", "protocol.md", "library.md"};

// The key `sandbox` is left out, so that a kit never turns off an author's protection.
std::string kit_limits(const Limits& limits) {
  return fmt::format(
      "{}build_ms = {}\nbuild_memory_mb = {}\n{}", limits_section(limits), limits.build_ms,
      limits.build_memory_mb,
      limits.reference_speed ? fmt::format("reference_speed = {}\n", *limits.reference_speed) : "");
}

// A round robin at larger tables, or ten rounds of many scenarios, would keep an author waiting.
std::string kit_settings(const Config& contest) {
  std::string text = fmt::format(
      "# The board, the limits and rank_by are the contest's. README.md says how to begin.\n\n"
      "format = \"{}\"\nplayers = {}\nrounds = {}\n"
      "# This seed is the kit's own. The contest's apples fall elsewhere.\nseed = {}\n"
      "{}keep_logs = \"losses\"\n",
      contest.most_players() <= 2 ? "round-robin" : "random", contest.players,
      std::max<std::size_t>(10 / contest.scenarios().size(), 1), random_seed(),
      rank_by_line(contest.rank_by));
  text += board_section(contest.match.rules) + kit_limits(contest.match.limits);
  for (const Scenario& scenario : contest.named_scenarios) {
    text += scenario_section(scenario);
  }
  return text;
}

// Gives the built-in bots of the kit. There are enough to fill a table with one bot of the author.
std::vector<BotSpec> kit_opponents(const Config& contest) {
  std::vector<BotSpec> bots;
  for (const BotSpec& bot : contest.bots) {
    if (bot.reference && bot.builtin) {
      bots.push_back(bot);
    } else if (bot.reference) {
      say("note: the reference bot {} is not built in, so the kit lacks it", bot.name);
    }
  }
  if (bots.empty()) {
    say("note: {} has no built-in bot with `reference = true`, so the kit has {}",
        contest.file.string(), joined(first_opponents));
    for (const char* name : first_opponents) {
      bots.push_back({name, parse_keyword<Builtin>(name, builtin_names, "built-in bot")});
    }
  }
  const std::size_t originals = bots.size();
  for (std::size_t number = 1; std::ssize(bots) + 1 < contest.most_players(); ++number) {
    BotSpec copy = bots[(number - 1) % originals];
    copy.name = fmt::format("extra-{}", number);
    if (std::ranges::count(bots, copy.name, &BotSpec::name) == 0) {
      bots.push_back(std::move(copy));
    }
  }
  return bots;
}

std::string opponent_entry(const BotSpec& bot) {
  std::string text = fmt::format("\n[[bot]]\n{}builtin = \"{}\"\n", key_line("name", bot.name),
                                 builtin_names[static_cast<std::size_t>(bot.builtin.value())]);
  if (!bot.options.params.empty()) {
    text += fmt::format("params = {}\n", params_toml(bot.options.params));
  }
  if (bot.algorithm != BotSpec().algorithm) {
    text += fmt::format("ferret_algorithm = \"{}\"\n",
                        algorithm_names[static_cast<std::size_t>(bot.algorithm)]);
  }
  return text + (bot.sees_ferret ? "sees_ferret = true\n" : "") +
         (bot.reference ? "reference = true\n" : "");
}

// A link to a page that the kit lacks becomes plain text.
std::string kit_page(std::string_view name) {
  // A link's text may hold a pair of brackets, as in `[board]`.
  constexpr std::string_view text = R"((?:[^\[\]\n]|\[[^\[\]]*\])*)";
  const std::regex leads_outside(
      fmt::format(R"(\[({})\]\((?!#|{})[^() ]*\.md[^() ]*\))", text, joined(kit_pages, "|")));
  return std::regex_replace(std::string(embedded_file(fmt::format("docs/{}", name))), leads_outside,
                            "$1");
}

}  // namespace

std::vector<NewFile> kit_for(const Config& contest) {
  std::set<std::string> names;
  std::string opponents;
  for (const BotSpec& bot : kit_opponents(contest)) {
    names.insert(bot.name);
    opponents += opponent_entry(bot);
  }
  std::vector<NewFile> files{
      {default_config_name, kit_settings(contest) + starter_entries(names) + opponents},
      {"README.md", std::string(embedded_file("configs/starter/README.md"))}};
  for (const std::string_view page : kit_pages) {
    files.push_back({fs::path("docs") / page, kit_page(page)});
  }
  std::ranges::move(starter_files(), std::back_inserter(files));
  return files;
}

}  // namespace snakeladder
