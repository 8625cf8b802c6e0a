#include "runner/web/replay_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>

#include "engine/picture.hpp"
#include "runner/analysis/profiles.hpp"
#include "runner/base/json.hpp"
#include "runner/base/unicode.hpp"
#include "runner/match/bot_log.hpp"
#include "runner/match/metric_reader.hpp"
#include "runner/replay/explain.hpp"

namespace snakeladder {
namespace {

// The path has every cell that a snake ever held. For each tick of its life, a head and a tail say
// which stretch of the path it holds.
struct Track {
  std::vector<int> path;
  std::vector<std::uint32_t> heads;
  std::vector<std::uint32_t> tails;
  std::vector<int> sprints;  // ticks
  std::vector<int> visits;   // ticks
};

// Gives an entry for each tick in which the bot wrote: the tick, the text, and its `stat:` figures.
std::string log_json(const MatchRecord& match, Seat seat, const Audience& audience) {
  const auto log = std::ranges::find(match.logs, seat, &SeatText::seat);
  if (log == match.logs.end()) {
    return "null";
  }
  return json_array(BotLog::unpack(log->text), [&](const LogEntry& entry) {
    MetricReader reader;
    if (audience.sees_figures) {
      reader.read(entry.text);
    }
    const std::string figures = json_array(reader.metrics(), [](const Metric& metric) {
      return json_list({json_string(metric.name), json_text_in({"", -1}, metric.last)});
    });
    const std::string text =
        audience.author ? audience.author->without_paths(entry.text) : entry.text;
    return json_list({std::to_string(entry.tick),
                      json_string(audience.sees_stderr ? printable_lines(text) : ""), figures});
  });
}

std::string metrics_json(const MatchRecord& match, Seat seat) {
  std::vector<std::string> means;
  for (const MetricRecord& metric : match.metrics) {
    if (metric.seat == seat) {
      means.push_back(json_list({json_string(metric.name), json_text_in({"", -1}, metric.mean)}));
    }
  }
  return json_list(means);
}

// Watches a match being played back, and notes what changes in each tick.
class Recorder {
 public:
  explicit Recorder(const Game& game) : game_(game), picture_(game), tracks_(game.seats()) {
    record_tick();
  }

  void follow() {
    picture_.update(game_);
    record_tick();
  }

  std::string snake(Seat seat, const MatchRecord& match, const Entrant& entrant,
                    const std::vector<std::string>& ending, const Audience& audience) const {
    const SeatRecord& record = match.seats[seat];
    const auto forfeit = std::ranges::find(match.forfeits, seat, &ForfeitRecord::seat);
    const Track& track = tracks_[seat];
    const Score& score = game_.player(seat).score;
    const bool is_rival = audience.author && !audience.author->owns(entrant);
    const bool shows_forfeit = forfeit != match.forfeits.end() && !is_rival;
    return json_fields(
        {{"bot", json_string(entrant.name)},
         {"version", json_string(entrant.version)},
         {"place", std::to_string(record.place)},
         {"death", score.death == Death::none ? "null" : json_string(name(score.death))},
         {"died_at", std::to_string(score.died_at)},
         {"forfeit", shows_forfeit ? json_string(forfeit->detail) : "null"},
         {"crash", crash_json(seat)},
         {"ending", json_array(ending, json_string)},
         {"is_rival", json_text(is_rival)},
         {"log", is_rival ? "null" : log_json(match, seat, audience)},
         {"metrics", audience.sees_figures && !is_rival ? metrics_json(match, seat) : "[]"},
         {"path", json_integers(track.path)},
         {"heads", json_integers(track.heads)},
         {"tails", json_integers(track.tails)},
         {"sprints", json_integers(track.sprints)},
         {"visits", json_integers(track.visits)}});
  }

  std::vector<int> ferret;
  std::vector<int> apples;   // a cell, the tick that it came, and the tick that it went or -1
  std::vector<int> claims;   // a tick, a cell, and its new owner
  std::vector<int> focuses;  // a tick, the ferret's focus from then, and 1 if it is forgetful

 private:
  std::string crash_json(Seat seat) const {
    const Player& player = game_.player(seat);
    if (player.score.death == Death::none || is_forfeit(player.score.death)) {
      return "null";
    }
    const Geometry& geometry = game_.geometry();
    const Crash& crash = game_.crash(seat);
    // A sprint may pass several cells before it hits something.
    std::vector<int> cells;
    Cell cell = player.snake.head();
    do {
      cell = geometry.step(cell, player.command.direction);
      cells.push_back(geometry.number(cell));
    } while (cell != crash.cell && std::ssize(cells) < geometry.longest_side());
    std::vector<Seat> others;
    for (SeatSet rest = crash.others; rest != 0;) {
      others.push_back(pop_seat(rest));
    }
    return json_fields({{"cells", json_integers(cells)}, {"others", json_integers(others)}});
  }

  void record_tick() {
    const Geometry& geometry = game_.geometry();
    const int tick = game_.ticks();
    ferret.push_back(geometry.number(game_.ferret().pose().cell));
    const int focus = geometry.number(game_.ferret().focus());
    const int forgets = game_.ferret().algorithm() == Algorithm::forgetful ? 1 : 0;
    if (focuses.empty() || focuses.end()[-2] != focus || focuses.back() != forgets) {
      focuses.insert(focuses.end(), {tick, focus, forgets});
    }
    for (const Cell cell : picture_.painted()) {
      const auto lying = apple_ends_.find(cell);
      if (game_.apples().test(cell) && lying == apple_ends_.end()) {
        apples.insert(apples.end(), {geometry.number(cell), tick, -1});
        apple_ends_[cell] = apples.size() - 1;
      } else if (!game_.apples().test(cell) && lying != apple_ends_.end()) {
        apples[lying->second] = tick;
        apple_ends_.erase(lying);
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
      if (owner && owners_[cell] != owner) {
        owners_[cell] = owner;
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
    // A count that has grown adds this tick to its list.
    track.sprints.resize(player.score.sprints, game_.ticks());
    track.visits.resize(player.score.ferret_visits, game_.ticks());
  }

  const Game& game_;
  Picture picture_;
  std::vector<Track> tracks_;
  std::map<Cell, std::size_t> apple_ends_;  // where in `apples` each one's end goes
  std::deque<std::pair<int, Cell>> entered_;
  std::map<Cell, std::optional<Seat>> owners_;
};

std::string record_replay(const MatchRecord& match, const TournamentSettings& settings,
                          std::span<const Entrant> entrants,
                          std::span<const std::vector<std::string>> endings,
                          const Audience& audience) {
  Playback playback = settings.playback(match);
  const Game& game = playback.game();
  Recorder recorder(game);
  while (playback.advance()) {
    recorder.follow();
  }
  std::vector<std::string> snakes;
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    snakes.push_back(recorder.snake(seat, match, entrants[index(match.seats[seat].entrant)],
                                    endings[seat], audience));
  }
  return json_fields({{"match_id", std::to_string(number(match.id))},
                      {"is_public", json_text(!audience.sees_stderr)},
                      {"scenario", json_string(settings.scenarios[index(match.scenario)].name)},
                      {"round", std::to_string(match.round)},
                      {"claim_delay", std::to_string(Ferret::claim_delay)},
                      {"focuses", json_integers(recorder.focuses)},
                      {"width", std::to_string(game.geometry().width())},
                      {"height", std::to_string(game.geometry().height())},
                      {"ticks", std::to_string(game.ticks())},
                      {"snakes", json_list(snakes)},
                      {"ferret", json_integers(recorder.ferret)},
                      {"apples", json_integers(recorder.apples)},
                      {"claims", json_integers(recorder.claims)}});
}

}  // namespace

std::optional<std::string> replay_json(const Database& database, const TournamentSettings& settings,
                                       std::span<const Entrant> entrants, MatchId id,
                                       const Audience& audience, std::size_t most_bytes) {
  const MatchRecord match = database.match(id);
  if (is_pruned(match)) {
    return std::nullopt;
  }
  // Each move writes a cell, a head and a tail, and the last two have about as many digits as the
  // tick. So a match that is far too long can be refused without playing it.
  std::size_t least_bytes = 0;
  for (const SeatRecord& seat : match.seats) {
    const int ticks = ticks_alive(match, seat);
    least_bytes += ticks * (2 * std::to_string(ticks).size() + 2);
  }
  if (least_bytes > most_bytes) {
    return std::nullopt;
  }
  const auto endings =
      explain_endings(database, settings, entrants, match, audience.author, audience.sees_stderr);
  try {
    std::string json = record_replay(match, settings, entrants, endings, audience);
    return json.size() <= most_bytes ? std::optional(std::move(json)) : std::nullopt;
  } catch (const std::invalid_argument& why) {
    database.refuse_damaged(fmt::format("match {} ({})", number(id), why.what()));
  }
}

}  // namespace snakeladder
