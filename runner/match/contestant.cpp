#include "runner/match/contestant.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <bit>

#include "runner/sandbox/host_shortage.hpp"
#include "runner/settings/builtin_params.hpp"

namespace snakeladder {

Params Contestant::all_params() const {
  return builtin ? overlaid(default_params(*builtin), options.params) : options.params;
}

void Contestant::change_params(const Params& changes) {
  options.params = overlaid(std::move(options.params), changes);
  if (builtin && !changes.empty()) {
    builtin_settings = settings_for(*builtin, options.params);
  }
}

std::uint32_t Contestant::own_seed(std::uint64_t match_seed, Seat seat) const {
  const std::string& text = name_for_seeds();
  static_assert(std::endian::native == std::endian::little);
  const std::array<std::uint64_t, 2> key{match_seed, seat};
  std::uint64_t hash = 0;
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(&hash),
                             reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                             reinterpret_cast<const unsigned char*>(key.data()));
  return static_cast<std::uint32_t>(hash >> 33U);
}

std::unique_ptr<Child> start_bot(const Contestant& bot, std::uint32_t seed,
                                 const MatchSettings& settings, Launcher& launcher) {
  const Limits& limits = settings.limits;
  const std::int64_t move_ms = bot.move_ms(limits);
  const int reserve_ms = limits.scaled(limits.reserve_ms);
  const std::chrono::milliseconds longest_match(move_ms * settings.rules.max_ticks +
                                                limits.scaled(limits.startup_ms) + reserve_ms);
  require_inherited_limits(allowance_in_play(limits), longest_match);
  std::vector variables{fmt::format("SNAKELADDER_SEED={}", seed),
                        fmt::format("SNAKELADDER_MOVE_MS={}", move_ms),
                        fmt::format("SNAKELADDER_MAX_TICKS={}", settings.rules.max_ticks)};
  if (reserve_ms > 0) {
    variables.push_back(fmt::format("SNAKELADDER_RESERVE_MS={}", reserve_ms));
  }
  for (const auto& [name, value] : bot.options.env) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  if (bot.options.params.empty()) {
    return launcher.start(bot.program, allowance_in_play(settings.limits), std::move(variables));
  }
  for (const auto& [name, value] : bot.options.params) {
    variables.push_back(fmt::format("{}={}", variable_for_param(name), value.text));
  }
  Program program = bot.program;
  for (std::string& word : std::span(program.arguments).subspan(1)) {
    word = with_params_filled_in(word, bot.options.params);
  }
  return launcher.start(program, allowance_in_play(settings.limits), std::move(variables));
}

}  // namespace snakeladder
