#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>

#include "engine/tracker.hpp"

namespace snakeladder {

// What the runner tells a bot about one match. A kept bot gets this in the line `match`, and any
// other in its environment.
class MatchTerms {
 public:
  MatchTerms() = default;
  // Reads the line "match seed=7 max_ticks=1000 move_ms=100 depth=3".
  explicit MatchTerms(const std::string& line);

  std::uint64_t seed() const;
  int max_ticks() const;
  std::optional<std::string> param(const std::string& name) const;
  // Gives a parameter that is a number, or `usual` if the bot was not given it.
  double number(const std::string& name, double usual) const;

 private:
  std::optional<std::string> value(const std::string& name, const std::string& prefix) const;

  std::map<std::string, std::string> given_;
};

// A bot's side of the protocol. It serves a kept bot and a fresh one alike.
class FrameReader {
 public:
  struct Turn {
    Position position;
    std::optional<FerretSighting> ferret;
    bool begins_match = false;
  };

  // Writes the handshake.
  FrameReader(std::istream& input, std::ostream& output);

  // Waits for the next board, or gives nothing at the end of the input. Throws
  // std::invalid_argument for input that no runner would send.
  std::optional<Turn> next();
  void answer(std::string_view reply);

  const MatchTerms& terms() const { return terms_; }

 private:
  std::optional<std::string> read_line();
  Turn turn_of(const std::vector<std::string>& rows, const std::string& ferret_line);

  std::istream& input_;
  std::ostream& output_;
  MatchTerms terms_;
  // The lines with the width and the height are skipped, since the board itself shows both.
  int sizes_to_skip_ = 2;
  std::optional<std::pair<int, int>> size_;  // It is known from a match's first board on.
};

}  // namespace snakeladder
