#pragma once

#include "runner/config/config.hpp"
#include "runner/config/factors.hpp"
#include "runner/config/section.hpp"

namespace snakeladder {

// Reads the keys of [board] that the section has.
void read_board(const Section& section, Rules& rules);

// Gives the factors that have a list in this section.
std::vector<Factor> listed_factors(const Section& section);

// Gives the scenarios of a [[scenario]]: one for each combination of the values in its lists, with
// the last list changing fastest. `base` has the name, and the settings that the section may omit.
// `earlier` is the number of scenarios above it. If there would be too many, none is made.
std::vector<Scenario> scenarios_in(const Section& section, const Scenario& base,
                                   std::size_t earlier);

// Gives an empty text if the readers can rate each of the config's scenarios on its own.
std::string why_design_is_too_large(const Config& config);

}  // namespace snakeladder
