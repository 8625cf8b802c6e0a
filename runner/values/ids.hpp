#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace snakeladder {

// Each kind of id is a type, so that one cannot be passed for another. Bots, entrants and scenarios
// count from 0 without gaps, so theirs serve as indices.
enum class BotId : std::int64_t {};
enum class EntrantId : std::int64_t {};
enum class ScenarioId : std::int64_t {};
enum class GroupId : std::int64_t {};
enum class MatchId : std::int64_t {};
enum class CallId : std::int64_t {};
enum class Seed : std::int64_t {};

// Ids stay below this, so that JavaScript and spreadsheets hold them exactly.
constexpr std::int64_t id_limit = std::int64_t{1} << 53U;

template <typename Type>
concept Id = std::is_enum_v<Type> && std::is_same_v<std::underlying_type_t<Type>, std::int64_t>;

constexpr std::int64_t number(Id auto id) { return static_cast<std::int64_t>(id); }
constexpr std::size_t index(Id auto id) { return static_cast<std::size_t>(id); }

// The matches of a group have consecutive ids. `stride` is the tournament's top-level `players`. A
// group of more players than that keeps the next group ids free, to make room for its matches.
constexpr int ids_for_group(int players, int stride) { return (players + stride - 1) / stride; }
constexpr MatchId first_match_of(GroupId group, int stride) {
  return MatchId{number(group) * stride};
}

constexpr MatchId operator+(MatchId id, std::int64_t later) { return MatchId{number(id) + later}; }

}  // namespace snakeladder
