#include "runner/analysis/conclusion.hpp"

#include "runner/schedule/stages.hpp"
#include "runner/schedule/sweep_scheduler.hpp"
#include "runner/stored/stored_sprt.hpp"

namespace snakeladder {
namespace {

std::vector<std::string> conclusion_of_test(const Database& database, const StageRecord& stage) {
  const std::optional<StoredSprt> test = stored_sprt_in(database, stage);
  if (!test) {
    return {"This test's hypotheses are not stored. Repeat its `sprt` command for the verdict."};
  }
  return verdict_lines(test->tally, test->hypotheses);
}

}  // namespace

std::vector<std::string> conclusion_of(const Database& database) {
  const std::vector<StageRecord> stages = database.stages();
  const std::string kind = stages.empty() ? "" : stages.back().kind;
  if (kind == sprt_kind) {
    return conclusion_of_test(database, stages.back());
  }
  if (kind == sweep_kind) {
    return {describe_best_candidate(database.curves())};
  }
  if (kind == tune_kind) {
    const std::optional<ProgressRecord> progress = database.progress();
    return {progress ? "The search's best guess is " + progress->summary
                     : "The search has no best guess yet"};
  }
  return {};
}

}  // namespace snakeladder
