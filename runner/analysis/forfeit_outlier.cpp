#include "runner/analysis/forfeit_outlier.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {

std::string ForfeitOutlier::describe(const std::function<std::string(EntrantId)>& name_of) const {
  return fmt::format("{} forfeited by {} in {} of {} {} there, and in {} of {} elsewhere",
                     entrant ? name_of(*entrant) : "some bot", name(cause),
                     with_commas(own.forfeited), with_commas(own.played), unit,
                     with_commas(others.forfeited), with_commas(others.played));
}

}  // namespace snakeladder
