// The rules of docs/rules.md written the slow, obvious way, with no code of the engine's tick.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "engine/game.hpp"

namespace snakeladder {

class Reference {
 public:
  struct Part {
    Cell cell;
    Direction in;
    int born;
  };
  struct Worm {
    std::deque<Part> parts;  // head first
    Score score;
  };

  explicit Reference(const Game& game) : geometry(game.geometry()) {
    for (Seat seat = 0; seat < game.seats(); ++seat) {
      Worm& worm = worms.emplace_back();
      for (const Segment segment : game.player(seat).snake.body()) {
        worm.parts.push_back({segment.cell(), segment.entered(), 0});
      }
      worm.score.length = worm.score.peak_length = static_cast<int>(worm.parts.size());
    }
    game.apples().for_each([&](Cell cell) { apples.insert(cell); });
  }

  void tick(std::span<const Order> orders) {
    ++now;
    std::map<Seat, Intent> intents;
    std::map<Seat, Death> deaths;
    for (Seat seat = 0; seat < worms.size(); ++seat) {
      if (worms[seat].score.death != Death::none) {
        continue;
      }
      if (orders[seat].forfeit != Death::none) {
        deaths[seat] = orders[seat].forfeit;
      } else {
        intents[seat] = intend(worms[seat], orders[seat].command);
      }
    }
    meet(intents, deaths);
    settle(intents, deaths, orders);
    move_ferret();
  }

  // Whether a segment would be standing in the cell if the next tick had these orders.
  bool would_stand_in(Cell cell, std::span<const Order> orders) const {
    Reference next = *this;
    ++next.now;
    for (Seat seat = 0; seat < worms.size(); ++seat) {
      if (worms[seat].score.death == Death::none && orders[seat].forfeit == Death::none &&
          std::ranges::any_of(next.intend(worms[seat], orders[seat].command).after.parts,
                              [&](Part part) { return part.cell == cell && part.born <= now; })) {
        return true;
      }
    }
    return false;
  }

  Geometry geometry;
  std::vector<Worm> worms;
  std::set<Cell> apples;
  Cell ferret = 0;
  Cell focus = 0;

 private:
  struct Intent {
    Worm after;
    std::array<std::vector<Cell>, 3> waves;
    int fatal_wave = -1;
  };
  struct Claim {
    Cell cell;
    int owner;
    Algorithm algorithm;
  };

  // Returns false if the move is fatal.
  bool move(Worm& worm, Direction way, std::vector<Cell>& entered) const {
    auto& parts = worm.parts;
    for (;;) {
      const Cell cell = geometry.step(parts.front().cell, way);
      if (apples.contains(cell)) {
        ++worm.score.apples;
      } else {
        parts.pop_back();
      }
      int met = 0;
      bool across = false;
      for (std::size_t at = 0; at < parts.size(); ++at) {
        if (parts[at].cell == cell) {
          ++met;
          across = at > 0 && parts[at].in == parts[at - 1].in && axis(parts[at].in) != axis(way);
        }
      }
      if (met > 1 || (met == 1 && !across)) {
        return false;
      }
      parts.push_front({cell, way, now});
      entered.push_back(cell);
      worm.score.crossings += met;
      if (met == 0 && parts[1].cell != parts.back().cell) {
        return true;
      }
    }
  }

  Intent intend(const Worm& worm, Command command) const {
    Intent intent{worm};
    const bool sprints = command.sprint && worm.parts.size() > 5;
    if (sprints && ++intent.after.score.sprints % 2 == 0) {
      intent.after.parts.pop_back();
    }
    for (const int wave : sprints ? std::vector{0, 1} : std::vector{2}) {
      if (!move(intent.after, command.direction, intent.waves[wave])) {
        intent.fatal_wave = wave;
        break;
      }
    }
    return intent;
  }

  void meet(const std::map<Seat, Intent>& intents, std::map<Seat, Death>& deaths) {
    std::map<Cell, std::set<Seat>> standing;
    std::map<Cell, std::set<Seat>> taken;
    for (const auto& [seat, intent] : intents) {
      for (const Part& part : intent.after.parts) {
        if (part.born < now) {
          standing[part.cell].insert(seat);
        }
      }
    }
    for (int wave = 0; wave < 3; ++wave) {
      std::map<Cell, std::set<Seat>> taking;
      std::map<Seat, std::set<Seat>> blockers;
      for (const auto& [seat, intent] : intents) {
        if (deaths.contains(seat)) {
          continue;
        }
        for (const Cell cell : intent.waves[wave]) {
          std::set<Seat> others = standing[cell];
          others.insert(taken[cell].begin(), taken[cell].end());
          others.erase(seat);
          if (!others.empty()) {
            blockers[seat] = others;
            break;
          }
          taking[cell].insert(seat);
        }
      }
      for (const auto& [cell, seats] : taking) {
        for (const Seat seat : seats) {
          taken[cell].insert(seat);
          if (seats.size() > 1) {
            deaths[seat] = Death::head_on;
          }
        }
      }
      for (const auto& [seat, others] : blockers) {
        if (deaths.emplace(seat, Death::collision).second && others.size() == 1) {
          ++worms[*others.begin()].score.kills;
        }
      }
      for (const auto& [seat, intent] : intents) {
        if (intent.fatal_wave == wave) {
          deaths.emplace(seat, Death::self);
        }
      }
    }
  }

  void settle(const std::map<Seat, Intent>& intents, const std::map<Seat, Death>& deaths,
              std::span<const Order> orders) {
    for (const auto& [seat, intent] : intents) {
      if (deaths.contains(seat)) {
        continue;
      }
      const int kills = worms[seat].score.kills;
      worms[seat] = intent.after;
      Score& score = worms[seat].score;
      score.kills = kills;
      score.length = static_cast<int>(worms[seat].parts.size());
      score.peak_length = std::max(score.peak_length, score.length);
      for (const auto& cells : intent.waves) {
        for (const Cell cell : cells) {
          apples.erase(cell);
          due[now + 11].push_back({cell, static_cast<int>(seat), orders[seat].algorithm});
        }
      }
    }
    for (const auto& [seat, death] : deaths) {
      worms[seat].score.death = death;
      worms[seat].score.died_at = now;
    }
    for (const auto& [seat, death] : deaths) {
      for (const Part& part : worms[seat].parts) {
        if (!held(part.cell)) {
          apples.insert(part.cell);
        }
      }
    }
  }

  bool held(Cell cell) const {
    return std::ranges::any_of(worms, [&](const Worm& worm) {
      return worm.score.death == Death::none && std::ranges::count(worm.parts, cell, &Part::cell);
    });
  }

  void move_ferret() {
    for (const Claim& claim : due[now]) {
      owned[claim.cell] = claim;
    }
    const std::array dx{-1, -1, 0, 1, 1, 1, 0, -1};
    const std::array dy{0, 1, 1, 1, 0, -1, -1, -1};
    const int first = owned[focus].algorithm == Algorithm::forgetful ? 1 : (n + 4) % 8 + 1;
    for (int tried = 0; tried < 8; ++tried) {
      const int at = (first - 1 + tried) % 8;
      const Cell cell =
          geometry.cell((geometry.x(ferret) + dx[at] + geometry.width()) % geometry.width(),
                        (geometry.y(ferret) - dy[at] + geometry.height()) % geometry.height());
      if (held(cell)) {
        continue;
      }
      ferret = cell;
      n = at + 1;
      if (owned.contains(cell) && cell != focus) {
        focus = cell;
        const int owner = owned[cell].owner;
        if (owner >= 0 && worms[owner].score.death == Death::none) {
          ++worms[owner].score.ferret_visits;
        }
      }
      return;
    }
  }

  int now = 0;
  int n = 1;
  std::map<int, std::vector<Claim>> due;
  std::map<Cell, Claim> owned{{0, {0, -1, Algorithm::left_wall}}};
};

}  // namespace snakeladder
