// These functions make a whole bot out of a function from a game to a move.
#pragma once

#include <functional>
#include <iostream>

#include "engine/frame_reader.hpp"

namespace snakeladder {

// Plays until the input ends. At the start of each match it calls `begin(terms)`, which returns the
// function `choose` for that match.
//
// `choose(game, seat)` is called for each move, with a Tracker's game. It returns a character of
// rdluRDLU. as a char or a string. With sees_ferret, a `w` or an `f` may come before that.
template <typename Begin>
void play_matches(Begin begin, std::istream& input, std::ostream& output) {
  FrameReader reader(input, output);
  Tracker tracker;
  std::optional<std::invoke_result_t<Begin&, const MatchTerms&>> choose;
  while (const std::optional<FrameReader::Turn> turn = reader.next()) {
    if (turn->begins_match) {
      tracker = Tracker(reader.terms().max_ticks());
      choose.emplace(begin(reader.terms()));
    }
    const auto chosen = (*choose)(tracker.follow(turn->position, turn->ferret), Seat{0});
    static_assert(
        !std::is_arithmetic_v<decltype(chosen)> || std::is_same_v<decltype(chosen), const char>,
        "choose must return a letter, as a char or a string");
    std::string reply;
    reply += chosen;
    if (turn->ferret && (reply.starts_with('w') || reply.starts_with('f'))) {
      tracker.set_own_algorithm(reply[0] == 'w' ? Algorithm::left_wall : Algorithm::forgetful);
    }
    reader.answer(reply);
  }
}

template <typename Begin>
void play_matches(Begin begin) {
  // Otherwise std::cin would fetch each character from C's stdin by itself.
  std::ios::sync_with_stdio(false);
  play_matches(begin, std::cin, std::cout);
}

// Plays every match with one function `choose`.
template <typename Choose>
void play(Choose choose) {
  play_matches([&](const MatchTerms& /*terms*/) { return std::ref(choose); });
}

}  // namespace snakeladder
