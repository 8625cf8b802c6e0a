#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "runner/rating/paired_margins.hpp"
#include "runner/rating/sprt.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// What a sweep or a search pursues. Each but `score` is a margin over the opponents.
enum class Objective : std::uint8_t { score, win, length, apples, kills, survival, ferret_visits };

// These are stored with a search, so they must never change.
constexpr std::array<std::string_view, 7> objective_names{
    "score", "win", "length", "apples", "kills", "survival", "ferret_visits"};

constexpr std::string_view name(Objective objective) {
  return objective_names[static_cast<std::size_t>(objective)];
}
constexpr bool is_margin(Objective objective) { return objective != Objective::score; }

// Gives the unit of a gain, such as "Elo" or "kills per match". A sweep's chart stores these too.
std::string_view unit_of(Objective objective);

// Gives the margin of a group's first `own_seats` bots over its others. The matches must have all
// their figures, which stored ones have from Database::Detail::results on.
Margin margin_in(Objective objective, std::span<const MatchRecord> matches,
                 std::span<const EntrantId> bots, std::size_t own_seats, const Rules& rules);

constexpr Gain gain_of(const Advantage& advantage) {
  return {advantage.elo, advantage.error, advantage.bound};
}
constexpr Advantage advantage_in_elo(const Gain& gain) {
  return {.elo = gain.size, .error = gain.error, .bound = gain.bound};
}

// Says how many decimals show two digits of a margin, or of its error.
int decimals_for_margin(double size);
// Gives a text such as ">725.0 Elo" or "0.31 +- 0.12 kills per match".
std::string describe(const Gain& gain, Objective objective);

}  // namespace snakeladder
