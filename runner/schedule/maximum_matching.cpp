#include "runner/schedule/maximum_matching.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/max_cardinality_matching.hpp>
#include <vector>

namespace snakeladder {

std::size_t most_pairs(std::size_t count,
                       const std::function<bool(std::size_t, std::size_t)>& can_pair) {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> graph(count);
  for (std::size_t one = 0; one < count; ++one) {
    for (std::size_t other = one + 1; other < count; ++other) {
      if (can_pair(one, other)) {
        boost::add_edge(one, other, graph);
      }
    }
  }
  std::vector<std::size_t> mates(count);
  boost::edmonds_maximum_cardinality_matching(graph, mates.data());
  return boost::matching_size(graph, mates.data());
}

}  // namespace snakeladder
