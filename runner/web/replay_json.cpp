#include "runner/web/replay_json.hpp"

#include <deque>
#include <map>

#include "engine/picture.hpp"
#include "runner/web/json_builder.hpp"

namespace snakeladder {
namespace {

// One snake: every cell that it ever held, and for each tick alive which stretch of them it holds.
struct Track {
  std::vector<int> path;
  std::vector<std::uint32_t> heads;
  std::vector<std::uint32_t> tails;
  std::vector<int> sprints;  // ticks
  std::vector<int> visits;   // ticks
};

class Recorder {
 public:
  explicit Recorder(const Game& game) : game_(game), picture_(game), tracks_(game.seats()) {
    record_tick();
  }

  void follow() {
    picture_.update(game_);
    record_tick();
  }

  std::string snake(Seat seat, const SeatRecord& record, const Entrant& entrant) const {
    const Track& track = tracks_[seat];
    const Score& score = game_.player(seat).score;
    return json_fields(
        {{"name", json_text(entrant.name)},
         {"version", json_text(entrant.version)},
         {"place", std::to_string(record.place)},
         {"death", score.death == Death::none ? "null" : json_text(std::string(name(score.death)))},
         {"diedAt", std::to_string(score.died_at)},
         {"path", json_integers(track.path)},
         {"heads", json_integers(track.heads)},
         {"tails", json_integers(track.tails)},
         {"sprints", json_integers(track.sprints)},
         {"visits", json_integers(track.visits)}});
  }

  std::vector<int> ferret;
  std::vector<int> apples;  // a cell, the tick that it came, and the tick that it went or -1
  std::vector<int> claims;  // a tick, a cell, and its new owner

 private:
  void record_tick() {
    const Geometry& geometry = game_.geometry();
    const int tick = game_.ticks();
    ferret.push_back(geometry.number(game_.ferret().pose().cell));
    for (const Cell cell : picture_.painted()) {
      const auto lying = lying_.find(cell);
      if (game_.apples().test(cell) && lying == lying_.end()) {
        apples.insert(apples.end(), {geometry.number(cell), tick, -1});
        lying_[cell] = apples.size() - 1;
      } else if (!game_.apples().test(cell) && lying != lying_.end()) {
        apples[lying->second] = tick;
        lying_.erase(lying);
      }
    }
    for (SeatSet rest = game_.alive(); rest != 0;) {
      record_snake(pop_seat(rest));
    }
    // Only a cell that was entered a while ago can have changed hands. The engine says whose it is.
    for (; !entered_.empty() && entered_.front().first + Ferret::claim_delay <= tick;
         entered_.pop_front()) {
      const Cell cell = entered_.front().second;
      const auto owner = game_.ferret().owner(cell);
      if (owner && std::exchange(owners_[cell], owner) != owner) {
        claims.insert(claims.end(), {tick, geometry.number(cell), static_cast<int>(*owner)});
      }
    }
  }

  void record_snake(Seat seat) {
    const Player& player = game_.player(seat);
    Track& track = tracks_[seat];
    while (track.path.size() <= player.snake.head_number()) {
      const Cell cell = player.snake.segment(static_cast<std::uint32_t>(track.path.size())).cell();
      track.path.push_back(game_.geometry().number(cell));
      entered_.emplace_back(game_.ticks(), cell);
    }
    track.heads.push_back(player.snake.head_number());
    track.tails.push_back(player.snake.tail_number());
    track.sprints.resize(player.score.sprints, game_.ticks());
    track.visits.resize(player.score.ferret_visits, game_.ticks());
  }

  const Game& game_;
  Picture picture_;
  std::vector<Track> tracks_;
  std::map<Cell, std::size_t> lying_;  // where in `apples` each one's end goes
  std::deque<std::pair<int, Cell>> entered_;
  std::map<Cell, std::optional<Seat>> owners_;
};

}  // namespace

std::string replay_json(const MatchRecord& match, const TournamentSettings& settings,
                        std::span<const Entrant> entrants) {
  Playback playback = settings.playback(match);
  const Game& game = playback.game();
  Recorder recorder(game);
  while (playback.advance()) {
    recorder.follow();
  }
  std::vector<std::string> snakes;
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    const SeatRecord& record = match.seats[seat];
    snakes.push_back(recorder.snake(seat, record, entrants[index(record.entrant)]));
  }
  return json_fields({{"id", std::to_string(number(match.id))},
                      {"width", std::to_string(game.geometry().width())},
                      {"height", std::to_string(game.geometry().height())},
                      {"ticks", std::to_string(game.ticks())},
                      {"snakes", json_list(snakes)},
                      {"ferret", json_integers(recorder.ferret)},
                      {"apples", json_integers(recorder.apples)},
                      {"claims", json_integers(recorder.claims)}});
}

}  // namespace snakeladder
