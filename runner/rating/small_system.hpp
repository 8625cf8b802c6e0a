#pragma once

#include <vector>

namespace snakeladder {

// Solves linear equations by Gaussian elimination; each row ends in its right side. Eigen's solver
// would double this folder's time to compile.
std::vector<double> solve_rows(std::vector<std::vector<double>> rows);

}  // namespace snakeladder
