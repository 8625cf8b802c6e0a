#pragma once

#include "runner/schedule/tune_plan.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Each search of a tuning run is a stage, whose state holds its budget, its ranges and its
// objective.
std::string tune_state(const TuneRequest& request, std::int64_t candidates,
                       const std::string& scenarios_json);

// Gives what a stage's search was asked for, with a boolean's range as the whole numbers 0 and 1.
// Gives nothing if this release would propose other trials than those that were played.
std::optional<TuneRequest> repeatable_search(const StageRecord& stage);

// Says whether a search can go on from a stored one: it must have the same bots, scenarios and
// parameters. Throws std::invalid_argument if only the objective differs.
bool continues_tuning(const StageRecord& stored, const StageRecord& wanted);

// Reads what all stages before the last have played. The values come from the matches themselves,
// so it does not matter how they were chosen. `pool` and `request` are those of the last stage.
std::vector<EarlierSearch> earlier_searches(const Database& database, const OpponentPool& pool,
                                            const TuneRequest& request);

}  // namespace snakeladder
