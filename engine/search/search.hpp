#pragma once

#include "engine/search/judge.hpp"
#include "engine/search/moves.hpp"

namespace snakeladder {

// Chooses moves for seat 0 by a best-first search. Its rival is the nearest snake, which is taken
// to see each move before it replies. The other snakes just walk.
//
// The tree grows at the end of the line that looks best for both. So a forced line is followed far,
// and a move with one bad reply costs one node.
class Search {
 public:
  Search(const Geometry& geometry, const SearchSettings& settings)
      : settings_(settings), judge_(geometry, settings) {}

  // The game should be a Tracker's, which lays no apples.
  Command choose(const Game& game) {
    rival_ = nearest_rival(game);
    judge_.begin(game, rival_);
    nodes_left_ = static_cast<int>(settings_.nodes) / (is_fight(game) ? 1 : calm_divisor);
    tree_.assign(1, Node());
    open(root, game);
    if (tree_[root].own.count == 1) {
      return tree_[root].own.commands[0];
    }
    settle(root, game);
    while (nodes_left_ > 0 && !tree_[root].is_final) {
      grow(root, game, 0);
    }
    const Line best = best_line(root, 0);
    const int move = best.value < -Judge::win / 2 ? best_gamble(game) : best.move;
    return tree_[root].own.commands[move];
  }

 private:
  using NodeId = int;
  static constexpr NodeId root = 0;
  // The root is no node's child, so its id is free to stand for a reply that has no node yet.
  static constexpr NodeId untried = root;
  // Outside a fight the nodes are divided by this, since a few find the apples just as well.
  static constexpr int calm_divisor = 6;
  // One part in this many of a node's value stays its first value. That makes a gain count for
  // more the sooner it comes, or the snake could put off an apple for good.
  static constexpr int first_value_divisor = 10;
  static constexpr int deepest = 30;

  struct Node {
    int first_value = 0;
    int value = 0;
    bool is_final = false;  // Its value cannot change.
    int visits = 0;
    Moves own{};  // This is empty until the node is opened.
    Moves replies{};
    std::array<std::array<NodeId, Moves::most>, Moves::most> children{};
  };
  // A move, and the reply to look at next: one that is untried, or else the worst.
  struct Line {
    int move = 0;
    int reply = 0;
    int value = 0;  // It is that of the worst reply so far.
  };

  static int distance_to(const Game& game, Seat seat) {
    return game.geometry().distance(game.player(0).snake.head(), game.player(seat).snake.head());
  }

  static std::optional<Seat> nearest_rival(const Game& game) {
    std::optional<Seat> nearest;
    for (SeatSet rest = game.alive() & ~seat_bit(0); rest != 0;) {
      const Seat seat = pop_seat(rest);
      if (!nearest || distance_to(game, seat) < distance_to(game, *nearest)) {
        nearest = seat;
      }
    }
    return nearest;
  }

  bool is_fight(const Game& game) const {
    return rival_ && distance_to(game, *rival_) <= settings_.near;
  }

  void open(NodeId id, const Game& game) {
    Node& node = tree_[id];
    const bool fight = is_fight(game);
    node.own = sensible_moves(game, 0, fight);
    node.replies = fight ? sensible_moves(game, rival_.value_or(0), true)
                         : Moves{{rival_ ? likely_move(game, *rival_) : Command()}, 1};
  }

  void play_line(Game& game, NodeId id, const Line& line) const {
    std::array<Order, max_seats> orders;
    for (SeatSet rest = game.alive() & ~seat_bit(0); rest != 0;) {
      const Seat seat = pop_seat(rest);
      orders[seat].command = seat == rival_ ? tree_[id].replies.commands[line.reply]
                                            : sensible_moves(game, seat, false).commands[0];
    }
    orders[0].command = tree_[id].own.commands[line.move];
    game.tick(orders);
  }

  NodeId child(NodeId id, const Line& line) const {
    return tree_[id].children[line.move][line.reply];
  }

  // With `curiosity`, a move that has had few visits seems better than it is.
  Line best_line(NodeId id, int curiosity) const {
    const Node& node = tree_[id];
    Line best{.value = std::numeric_limits<int>::min()};
    for (int move = 0; move < node.own.count; ++move) {
      Line line{move, 0, Judge::win + 1};
      std::optional<int> first_untried;
      int visits = 0;
      for (int reply = 0; reply < node.replies.count; ++reply) {
        const NodeId next = node.children[move][reply];
        if (next == untried) {
          first_untried = first_untried.value_or(reply);
          continue;
        }
        visits += tree_[next].visits;
        if (tree_[next].value < line.value) {
          line = {move, reply, tree_[next].value};
        }
      }
      line.reply = first_untried.value_or(line.reply);
      line.value += Judge::is_decided(line.value) ? 0 : curiosity / (visits + 2);
      if (line.value > best.value) {
        best = line;
      }
    }
    return best;
  }

  void add_child(NodeId id, const Line& line, const Game& game) {
    --nodes_left_;
    Game next = game;
    play_line(next, id, line);
    const int value = judge_.value(next);
    const bool ends =
        !next.is_alive(0) || (rival_ && !next.is_alive(*rival_)) || Judge::is_out_of_ticks(next);
    tree_[id].children[line.move][line.reply] = static_cast<NodeId>(tree_.size());
    tree_.push_back({value, value, ends});
  }

  // Tries replies until the best move has met all of them, and gives the node that move's value.
  void settle(NodeId id, const Game& game) {
    Line line = best_line(id, 0);
    for (; child(id, line) == untried; line = best_line(id, 0)) {
      add_child(id, line, game);
    }
    Node& node = tree_[id];
    node.is_final = Judge::is_decided(line.value);
    node.value = node.is_final ? line.value
                               : line.value + (node.first_value - line.value) / first_value_divisor;
  }

  // Follows the best line to its end, grows the tree there, and settles each node on the way back.
  void grow(NodeId id, const Game& game, int depth) {
    ++tree_[id].visits;
    if (tree_[id].own.count == 0) {
      open(id, game);
    } else {
      const Line line = best_line(id, static_cast<int>(settings_.curiosity));
      const NodeId next = child(id, line);
      if (next == untried) {
        add_child(id, line, game);
      } else if (tree_[next].is_final || depth == deepest) {
        ++tree_[next].visits;
        --nodes_left_;
      } else {
        Game later = game;
        play_line(later, id, line);
        grow(next, later, depth + 1);
      }
    }
    settle(id, game);
  }

  // Every move loses to some reply. But a real rival does not see the move, so this gives the one
  // that does best against all the replies together.
  int best_gamble(const Game& game) {
    std::array<std::int64_t, Moves::most> sums{};
    for (int move = 0; move < tree_[root].own.count; ++move) {
      for (int reply = 0; reply < tree_[root].replies.count; ++reply) {
        if (child(root, {move, reply}) == untried) {
          add_child(root, {move, reply}, game);
        }
        sums[move] += tree_[child(root, {move, reply})].value;
      }
    }
    return static_cast<int>(std::max_element(sums.begin(), sums.begin() + tree_[root].own.count) -
                            sums.begin());
  }

  SearchSettings settings_;
  Judge judge_;
  std::optional<Seat> rival_;
  int nodes_left_ = 0;
  std::vector<Node> tree_;
};

}  // namespace snakeladder
