#pragma once

#include "runner/bots/manifest.hpp"
#include "runner/match/contestant.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// A version of a bot: a build, and how that is run.
struct Variant {
  std::string build;
  BotOptions options{};

  // Without options, the version is the build's. A built-in bot's usual values count as none.
  std::string version(std::optional<Builtin> builtin) const;

  // Versions are a hash of this text, so its form must not change.
  std::string to_text() const;
  static Variant from_text(std::string_view text);

  // Says how the options differ, as in "depth 3 -> 4". It leaves out the `read` files, which only
  // the store can name.
  std::string difference_from(const Variant& earlier) const;
};

// Reads a JSON object. Throws std::invalid_argument.
Params params_from_json(std::string_view json);

// Parameters as they were typed: names and values.
using TypedParams = std::vector<std::pair<std::string, std::string>>;

// Gives the same build under another name, with other values, and with the seeds of the bot itself.
// Throws std::invalid_argument for a parameter that the bot does not declare.
Contestant varied(Contestant bot, const TypedParams& changes, std::string name);

Entrant entrant_of(const Contestant& contestant);

}  // namespace snakeladder
