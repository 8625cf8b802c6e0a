#include <pybind11/stl.h>

#include "runner/python/arguments.hpp"
#include "runner/python/bindings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// A stored match that is being played again. It has all that it needs, so the database is closed.
class StoredPlayback {
 public:
  StoredPlayback(const TournamentSettings& settings, MatchRecord match)
      : match_(std::move(match)),
        playback_(settings.playback(match_)),
        rank_by_(settings.rank_by) {}
  // The playback points into the match.
  StoredPlayback(const StoredPlayback&) = delete;
  StoredPlayback& operator=(const StoredPlayback&) = delete;

  // Gives the game before the next tick, and that tick's moves, algorithms and forfeits.
  py::object next_tick() {
    RankedGame before{playback_.game(), rank_by_};
    if (!playback_.advance()) {
      return py::none();
    }
    std::string moves;
    std::vector<std::string_view> algorithms;
    std::vector<std::string_view> forfeits;
    for (Seat seat = 0; seat < before.game.seats(); ++seat) {
      const Order& order = playback_.orders()[seat];
      const bool is_alive = before.game.is_alive(seat);
      const char move = is_forfeit(order.forfeit) ? 'x' : letter(order.command);
      moves += is_alive ? move : '.';
      algorithms.push_back(algorithm_names[static_cast<unsigned>(order.algorithm)]);
      forfeits.push_back(is_alive ? name(order.forfeit) : "");
    }
    return py::make_tuple(std::move(before), moves, algorithms, forfeits);
  }

 private:
  MatchRecord match_;
  Playback playback_;
  RankBy rank_by_;
};

}  // namespace snakeladder

template <>
class pybind11::detail::type_caster<snakeladder::StoredPlayback>
    : public snakeladder::InitialisedOnly<snakeladder::StoredPlayback> {};

namespace snakeladder {
namespace {

std::unique_ptr<StoredPlayback> load_playback(const py::bytes& file, const py::object& match_id) {
  const fs::path path = std::string(file);
  const MatchId id{
      integer_argument(match_id, "match_id", 0, std::numeric_limits<std::int64_t>::max() - 1)};
  std::unique_ptr<StoredPlayback> loaded;
  without_gil([&] {
    // Closing a descriptor of a database drops all of the process's locks on it. So threads take
    // turns, and the descriptor stays open in case the caller has a connection of its own.
    static std::mutex one_at_a_time;
    const std::lock_guard lock(one_at_a_time);
    if (fs::is_regular_file(path)) {
      keep_open(path);
    }
    const Database database = Database::open_to_read(path);
    loaded = std::make_unique<StoredPlayback>(TournamentSettings::of(database),
                                              playable_match(database, id));
  });
  return loaded;
}

}  // namespace

void bind_replay(py::module_& module) {
  declare_class<StoredPlayback>(module, "Playback", "The part of replay() that reads and plays.")
      .def(py::init(&load_playback), py::arg("file"), py::arg("match_id"))
      .def("next_tick", [](StoredPlayback& self) { return self.next_tick(); });
}

}  // namespace snakeladder
