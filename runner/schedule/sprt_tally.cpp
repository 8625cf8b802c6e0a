#include "runner/schedule/sprt_tally.hpp"

#include <fmt/ranges.h>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

std::string with_version(const Entrant& bot) { return bot.name + '@' + bot.version; }

}  // namespace

std::string figures_of(const SprtTally& tally, const Hypotheses& hypotheses) {
  return fmt::format("LLR {:.2f} ({:.2f}, {:.2f}), Elo {}, LOS {:.1f}%", tally.log_likelihood_ratio,
                     hypotheses.lower_bound(), hypotheses.upper_bound(), describe(tally.advantage),
                     100 * tally.advantage.likelihood_of_superiority);
}

std::vector<std::string> verdict_lines(const SprtTally& tally, const Hypotheses& hypotheses) {
  const bool share_name = tally.new_bot.name == tally.old_bot.name;
  const std::string new_bot = share_name ? with_version(tally.new_bot) : tally.new_bot.name;
  const std::string old_bot = share_name ? with_version(tally.old_bot) : tally.old_bot.name;
  std::string meaning = "the same command goes on from here";
  if (tally.verdict == Verdict::h1) {
    meaning = fmt::format("{} is stronger than {} by more than {} Elo", new_bot, old_bot,
                          hypotheses.elo0);
  } else if (tally.verdict == Verdict::h0) {
    meaning =
        fmt::format("{} is not stronger than {} by {} Elo", new_bot, old_bot, hypotheses.elo1);
  }
  std::string matches = counted(tally.matches, "match", "matches");
  if (tally.counts) {
    matches +=
        fmt::format("; pairs that scored 0, 0.5, 1, 1.5 and 2: {}", fmt::join(*tally.counts, ", "));
  }
  std::vector lines{
      fmt::format("{}: {}", verdict_names[static_cast<std::size_t>(tally.verdict)], meaning),
      figures_of(tally, hypotheses), matches,
      describe_forfeits({{tally.forfeits.first, "by " + new_bot},
                         {tally.forfeits.second, "by " + old_bot},
                         {tally.forfeits.opponents, "by their opponents"}}),
      fmt::format("NEW is {}, and OLD is {}", with_version(tally.new_bot),
                  with_version(tally.old_bot))};
  std::erase(lines, "");
  return lines;
}

}  // namespace snakeladder
