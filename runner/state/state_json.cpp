#include "runner/state/state_json.hpp"

#include <fmt/format.h>

#include <map>

#include "engine/board_fields.hpp"
#include "engine/state_check.hpp"
#include "runner/state/placed_json.hpp"

namespace snakeladder {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 8> command_names{"r", "d", "l", "u", "R", "D", "L", "U"};

class StateWriter {
 public:
  explicit StateWriter(const Geometry& geometry) : geometry_(geometry) {}

  Json cells(std::span<const Cell> list) const {
    Json json = Json::array();
    for (const Cell one : list) {
      json.push_back(cell(one));
    }
    return json;
  }

  Json snake(const SeatState& seat) const {
    Json body = Json::array();
    for (const Segment segment : seat.body) {
      body.push_back(cell(segment.cell()));
    }
    const bool died = seat.score.death != Death::none;
    Json json = Json::object();
    json["body"] = std::move(body);
    json["tail_entered"] =
        seat.body.empty() ? Json() : Json(direction_names[index(seat.body.back().entered())]);
    json["command"] = std::string(1, letter(seat.command));
    json["algorithm"] = algorithm_names[static_cast<std::size_t>(seat.algorithm)];
    json["owes_segment"] = seat.owes_segment;
    for (const auto& [key, count] : counts_of_score) {
      json[key] = seat.score.*count;
    }
    json["death"] = died ? Json(name(seat.score.death)) : Json();
    json["died_at"] = died ? Json(seat.score.died_at) : Json();
    return json;
  }

  Json ferret(const FerretState& state) const {
    const auto [dx, dy] = FerretPose::compass[state.pose.bearing];
    return {{"at", cell(state.pose.cell)},
            {"direction", {dx, dy}},
            {"focus", cell(state.focus)},
            {"granted", claims(state.granted)},
            {"pending", claims(state.pending)}};
  }

 private:
  Json cell(Cell one) const { return Json::array({geometry_.x(one), geometry_.y(one)}); }

  // Claims that differ only in their cell are written together, since most of a board gets claimed.
  Json claims(std::span<const FerretClaim> list) const {
    std::map<std::tuple<int, Seat, Algorithm>, std::vector<Cell>> groups;
    for (const FerretClaim& claim : list) {
      groups[{claim.due, claim.seat, claim.algorithm}].push_back(claim.cell);
    }
    Json json = Json::array();
    for (const auto& [shared, members] : groups) {
      const auto [due, seat, algorithm] = shared;
      Json& group = json.emplace_back(Json::object());
      if (due != 0) {
        group["due"] = due;
      }
      group["seat"] = seat;
      group["algorithm"] = algorithm_names[static_cast<std::size_t>(algorithm)];
      group["cells"] = cells(members);
    }
    return json;
  }

  Geometry geometry_;
};

Rules read_rules(const PlacedJson& json) {
  Rules rules;
  std::vector<std::string_view> keys;
  for_each_board_field(rules,
                       [&](const BoardField& field, auto) { keys.emplace_back(field.name); });
  json.allow_only(keys);
  for_each_board_field(rules, [&]<typename Number>(const BoardField& field, Number& value) {
    if constexpr (std::is_same_v<Number, bool>) {
      value = json[field.name].boolean();
    } else {
      value = json[field.name].integer(field.least, field.most);
    }
  });
  return rules;
}

// Refuses what a State cannot hold. The rules' demands are left to check_state.
class StateReader {
 public:
  explicit StateReader(const Geometry& geometry) : geometry_(geometry) {}

  std::vector<Cell> cells(const PlacedJson& json) const {
    std::vector<Cell> list;
    for (const PlacedJson& item : json.items()) {
      list.push_back(cell(item));
    }
    return list;
  }

  SeatState snake(const PlacedJson& json) const {
    std::vector<std::string_view> keys{"body",         "tail_entered", "command", "algorithm",
                                       "owes_segment", "death",        "died_at"};
    for (const auto& [key, count] : counts_of_score) {
      keys.emplace_back(key);
    }
    json.allow_only(keys);
    const std::size_t command = json["command"].one_of(command_names);
    SeatState seat{.body = body(json),
                   .command = {all_directions[command % 4], command >= 4},
                   .algorithm = algorithm(json),
                   .owes_segment = json["owes_segment"].boolean()};
    for (const auto& [key, count] : counts_of_score) {
      seat.score.*count = json[key].integer(0, greatest_count);
    }
    if (!json["death"].is_null()) {
      seat.score.death =
          static_cast<Death>(1 + json["death"].one_of(std::span(death_names).subspan(1)));
    }
    if (!json["died_at"].is_null()) {
      seat.score.died_at = json["died_at"].integer(1, greatest_count);
    }
    return seat;
  }

  FerretState ferret(const PlacedJson& json) const {
    json.allow_only({"at", "direction", "focus", "granted", "pending"});
    FerretState state{{cell(json["at"]), bearing(json["direction"])}, cell(json["focus"])};
    for (const PlacedJson& group : json["granted"].items()) {
      group.allow_only({"seat", "algorithm", "cells"});
      add_claims(group, 0, state.granted);
    }
    for (const PlacedJson& group : json["pending"].items()) {
      group.allow_only({"due", "seat", "algorithm", "cells"});
      add_claims(group, group["due"].integer(1, greatest_count + Ferret::claim_delay),
                 state.pending);
    }
    // This is the order in which a game lists them, so that equal states compare as equal.
    const auto order = [](const FerretClaim& claim) { return std::pair(claim.due, claim.cell); };
    std::ranges::sort(state.granted, {}, order);
    std::ranges::sort(state.pending, {}, order);
    return state;
  }

 private:
  static Algorithm algorithm(const PlacedJson& holder) {
    return static_cast<Algorithm>(holder["algorithm"].one_of(algorithm_names));
  }

  static unsigned bearing(const PlacedJson& json) {
    if (const std::vector<PlacedJson> parts = json.items(); parts.size() == 2) {
      const int dx = parts[0].integer(-1, 1);
      const int dy = parts[1].integer(-1, 1);
      for (unsigned at = 0; at < FerretPose::compass.size(); ++at) {
        if (FerretPose::compass[at].dx == dx && FerretPose::compass[at].dy == dy) {
          return at;
        }
      }
    }
    json.refuse("a direction is [dx, dy], and not [0, 0]");
  }

  Cell cell(const PlacedJson& json) const {
    const std::vector<PlacedJson> parts = json.items();
    if (parts.size() != 2) {
      json.refuse("a cell is [x, y]");
    }
    const int x = parts[0].integer(0, geometry_.width() - 1);
    return geometry_.cell(x, parts[1].integer(0, geometry_.height() - 1));
  }

  // Each segment was entered from the next one. Only for the tail must the direction be stated.
  Body body(const PlacedJson& snake) const {
    const std::vector<Cell> chain = cells(snake["body"]);
    Body segments;
    for (std::size_t at = 0; at + 1 < chain.size(); ++at) {
      const auto* const entered = std::ranges::find(all_directions, chain[at], [&](Direction way) {
        return geometry_.step(chain[at + 1], way);
      });
      if (entered == all_directions.end()) {
        snake["body"].items()[at + 1].refuse("it is no neighbour of the segment before it");
      }
      segments.emplace_back(chain[at], *entered);
    }
    const PlacedJson tail_entered = snake["tail_entered"];
    if (!chain.empty()) {
      segments.emplace_back(chain.back(), all_directions[tail_entered.one_of(direction_names)]);
    } else if (!tail_entered.is_null()) {
      tail_entered.refuse("it must be null, since the body is empty");
    }
    return segments;
  }

  void add_claims(const PlacedJson& group, int due, std::vector<FerretClaim>& claims) const {
    const auto seat = static_cast<Seat>(group["seat"].integer(0, max_seats - 1));
    const Algorithm chosen = algorithm(group);
    for (const Cell one : cells(group["cells"])) {
      claims.push_back({one, seat, chosen, due});
    }
  }

  Geometry geometry_;
};

}  // namespace

Json state_json(const State& state) {
  const StateWriter write(state.rules.geometry());
  Json json = Json::object();
  json["version"] = state_format_version;
  for_each_board_field(
      state.rules, [&](const BoardField& field, auto value) { json["rules"][field.name] = value; });
  json["tick"] = state.tick;
  for (const SeatState& seat : state.seats) {
    json["snakes"].push_back(write.snake(seat));
  }
  json["apples"] = write.cells(state.apples);
  json["ferret"] = write.ferret(state.ferret);
  return json;
}

State state_from_json(const Json& json) {
  const PlacedJson top(json, "state");
  // The version comes first, since another one may have other keys.
  if (const int version = top["version"].integer(0, greatest_count);
      version != state_format_version) {
    top["version"].refuse(
        fmt::format("this release reads version {}, not {}", state_format_version, version));
  }
  top.allow_only({"version", "rules", "tick", "snakes", "apples", "ferret"});
  State state{.rules = read_rules(top["rules"]), .tick = top["tick"].integer(0, greatest_count)};
  const StateReader read(state.rules.geometry());
  for (const PlacedJson& snake : top["snakes"].items()) {
    state.seats.push_back(read.snake(snake));
  }
  state.apples = read.cells(top["apples"]);
  state.ferret = read.ferret(top["ferret"]);
  check_state(state);
  return state;
}

}  // namespace snakeladder
