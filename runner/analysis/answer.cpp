#include "runner/analysis/answer.hpp"

#include "runner/analysis/stored_experiment.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/stored_sprt.hpp"

namespace snakeladder {
namespace {

std::string role_in(const StageRecord& stage, std::size_t position, std::size_t candidates) {
  if (stage.kind == sweep_kind) {
    return position < candidates ? "candidate" : "opponent";
  }
  // A lone candidate meets no opponents, so the rest of its table is the other side.
  const bool is_opponent = candidates > 1 && position >= candidates;
  if (is_opponent) {
    return "opponent";
  }
  if (stage.kind == tune_kind) {
    return position == 0 ? "tuned" : "copy";
  }
  constexpr std::array<const char*, 3> sides{"NEW", "OLD", "copy of OLD"};
  return sides.at(std::min<std::size_t>(position, 2));
}

void answer_for_test(Answer& answer, const Database& database, const StageRecord& stage) {
  const std::optional<StoredSprt> test = stored_sprt_in(database, stage);
  if (!test) {
    // The hypotheses are stored with the test's chart, which follows the first matches.
    answer.lines = {
        "This test has stored no verdict yet. If it is not being played, repeat its `sprt` "
        "command."};
    return;
  }
  answer.lines = verdict_lines(test->tally, test->hypotheses);
  answer.matches = test->tally.matches;
}

void answer_for_charted_sweep(Answer& answer, const Database& database) {
  const ChartedSweep sweep = sweep_in(database.curves());
  std::vector<SweepRow> rows;
  for (const auto& [bot, gain] : sweep.gains) {
    rows.push_back({.bot = bot, .figures = {.gain = gain}});
  }
  answer.lines = {describe_best_candidate(rows, sweep.objective),
                  "This file does not store what the table of candidates needs. Repeat its `sweep` "
                  "command for that."};
}

void answer_for_sweep(Answer& answer, const Database& database, const StageRecord& stage,
                      std::span<const std::string> names) {
  const std::optional<StoredSweep> sweep = stored_sweep_in(database, stage, names);
  if (!sweep) {
    return answer_for_charted_sweep(answer, database);
  }
  const auto& [objective, rows, matches_left] = *sweep;
  answer.lines = {describe_best_candidate(rows, objective)};
  if (matches_left > 0) {
    answer.lines.push_back(describe_unplayed_sweep(matches_left));
  }
  std::ranges::move(doubts_about_sweep(rows, objective), std::back_inserter(answer.lines));
  answer.tables = {
      {.caption = "Candidates",
       .table = sweep_table(rows, objective, "", OutputFormat::table),
       .note = fmt::format("Gains are over the first candidate, in {}, with their 95% errors.",
                           unit_of(objective))}};
  answer.matches = 0;
  for (const SweepRow& row : rows) {
    answer.matches += row.figures.matches;
  }
}

void answer_for_summed_up_search(Answer& answer, const Database& database) {
  const std::string summary = database.progress().value_or(ProgressRecord()).summary;
  answer.lines = {summary.empty() ? "The search's best guess is not stored"
                                  : "The search's best guess is " + summary,
                  "This file does not store which parameters mattered. Repeat its `tune` command, "
                  "which goes on from these matches."};
}

void answer_for_search(Answer& answer, const Database& database, const StageRecord& stage) {
  const std::optional<TuneOutcome> search = stored_search_in(database, stage);
  if (!search) {
    return answer_for_summed_up_search(answer, database);
  }
  answer.lines = {"The search's best guess is " +
                  describe_best_guess(search->best_guess, search->gain, search->request.objective)};
  std::ranges::move(search->remarks_on_gain(), std::back_inserter(answer.lines));
  if (search->is_done) {
    std::ranges::move(search->doubts(), std::back_inserter(answer.lines));
  } else {
    answer.lines.emplace_back(unplayed_budget);
  }
  answer.tables = {
      {.caption = "Which parameters mattered",
       .table = search->effects_table(OutputFormat::table),
       .note = fmt::format("An effect is the gap between the best and the worst value tried, in "
                           "{}. p is the chance of seeing so much by luck.",
                           unit_of(search->request.objective))}};
}

}  // namespace

std::optional<Answer> answer_in(const Database& database, std::span<const std::string> names) {
  const std::vector<StageRecord> stages = database.stages();
  if (stages.empty() || !is_experiment(stages.back())) {
    return std::nullopt;
  }
  const StageRecord& stage = stages.back();
  Answer answer{.kind = stage.kind, .matches = database.count_matches()};
  const std::size_t candidates = candidates_in(database, stage);
  for (std::size_t at = 0; at < stage.roster.size(); ++at) {
    answer.roles.emplace(names[index(stage.roster[at])], role_in(stage, at, candidates));
  }
  if (stage.kind == sprt_kind) {
    answer_for_test(answer, database, stage);
  } else if (stage.kind == sweep_kind) {
    answer_for_sweep(answer, database, stage, names);
  } else {
    answer_for_search(answer, database, stage);
  }
  return answer;
}

}  // namespace snakeladder
