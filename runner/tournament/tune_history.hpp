#pragma once

#include "runner/schedule/tune_plan.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Each search of a tuning run is a stage, whose state holds its budget and its ranges.
std::string tune_state(const TuneRequest& request, std::int64_t candidates,
                       const std::string& scenarios_json);

// Says whether a search can go on from a stored one: it must have the same bots, scenarios and
// parameters.
bool continues_tuning(const StageRecord& stored, const StageRecord& wanted);

// Reads what all stages before the last have played. The values come from the matches themselves,
// so it does not matter how they were chosen. `pool` and `ranges` are those of the last stage.
std::vector<EarlierSearch> earlier_searches(const Database& database, const OpponentPool& pool,
                                            std::span<const ParamRange> ranges);

}  // namespace snakeladder
