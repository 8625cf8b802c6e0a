#pragma once

#include "runner/config/config.hpp"
#include "runner/config/section.hpp"

namespace snakeladder {

// Reads one [[machine]], which must fit in with the `earlier` ones.
MachineSpec read_machine(const Section& machine, std::span<const MachineSpec> earlier);

}  // namespace snakeladder
