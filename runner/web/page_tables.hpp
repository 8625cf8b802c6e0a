#pragma once

#include "runner/analysis/statistics.hpp"
#include "runner/web/audience.hpp"

namespace snakeladder {

// This file cuts the tables of `stats` to the size that a page has room for. Names can be long, so
// the tables give each bot as its number.

constexpr std::size_t most_in_matrix = 300;
// This holds for the ratings by scenario and by factor, for a Swiss's rounds, and for own figures.
constexpr std::size_t most_rows_in_table = 10'000;

// Gives the tables that every reader may see, which are all but the bots' own figures.
std::vector<NamedTable> tables_of_page(const Statistics& statistics);

// Gives those of the bots' own figures that this audience may see.
NamedTable own_figures_of_page(const Statistics& statistics, const Audience& audience);

}  // namespace snakeladder
