// In a knockout, a bot is out after its first lost duel.
#include <fmt/format.h>

#include "runner/schedule/elimination.hpp"

namespace snakeladder {
namespace {

std::unique_ptr<Contest> make_knockout(const ContestSetup& setup) {
  constexpr std::array last_stages{"final", "semi-final", "quarter-final"};
  Bracket tree = seeded_tree(setup.roster.size());
  for (Duel& duel : tree) {
    const std::int64_t rounds_after = tree.back().round - duel.round;
    duel.stage = rounds_after < std::ssize(last_stages)
                     ? last_stages[rounds_after]
                     : fmt::format("round of {}", 2 << rounds_after);
  }
  return make_elimination(setup, std::move(tree));
}

}  // namespace

Format knockout_format() { return elimination_format("knockout", make_knockout); }

}  // namespace snakeladder
