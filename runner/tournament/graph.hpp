#pragma once

#include "runner/tournament/fixture.hpp"
#include "runner/tournament/terms.hpp"
#include "storage/writer.hpp"

namespace snakeladder {

constexpr int most_workers = 4096;

struct Arrangements {
  const Sandbox& sandbox;
  Terms terms;
  int workers;

  // The first two are each called by one thread at a time, but may be called together.
  // The next match, or nothing at the end.
  std::function<std::optional<Fixture>()> schedule;
  // Sees each result before it is stored.
  std::function<void(const MatchRecord&)> observe;
  // Once it is true no match is started. Any thread may call it at any time.
  std::function<bool()> should_stop;
};

// Plays matches in parallel until the schedule ends or it should stop, and hands them to the
// writer. A match that the host fails is played again; if that does not help, this throws, with
// all finished matches handed over.
void play_all(const Arrangements& arrangements, Writer& writer);

}  // namespace snakeladder
