#include <pybind11/stl.h>

#include <cmath>
#include <cstring>
#include <mutex>

#include "runner/base/strings.hpp"
#include "runner/python/arguments.hpp"
#include "runner/python/bindings.hpp"
#include "runner/python/vector_env.hpp"

namespace snakeladder {

// Python's VectorEnv. It works without the GIL, so a lock makes threads that share it take turns.
class SharedEnv {
 public:
  SharedEnv(const EnvSettings& settings, std::uint64_t seed) : env_(settings, seed) {}

  // They never change, so they need no lock.
  const EnvSettings& settings() const { return env_.settings(); }

  template <typename Work>
  void use(Work work) {
    without_gil([&] {
      const std::lock_guard lock(mutex_);
      work(env_);
    });
  }

 private:
  VectorEnv env_;
  std::mutex mutex_;
};

}  // namespace snakeladder

template <>
class pybind11::detail::type_caster<snakeladder::SharedEnv>
    : public snakeladder::InitialisedOnly<snakeladder::SharedEnv> {};

namespace snakeladder {
namespace {

using namespace py::literals;

constexpr std::int64_t most_games = 1'000'000;
constexpr std::int64_t most_threads = 1024;
// Larger weights could overflow the 32-bit floats that rewards are paid in.
constexpr double largest_weight = 1e9;

RewardWeights rewards_argument(const py::object& given) {
  if (given.is_none()) {
    return {};
  }
  if (!py::isinstance<py::dict>(given)) {
    refuse_type(given, "rewards", "a dict");
  }
  RewardWeights weights{.outcome = 0};
  constexpr std::array<std::string_view, 6> names{"outcome", "death", "apples",
                                                  "length",  "kills", "ferret_visits"};
  const std::array fields{&weights.outcome, &weights.death, &weights.apples,
                          &weights.length,  &weights.kills, &weights.ferret_visits};
  // Reading a weight may run the caller's code, which could change the dict, so this reads a copy.
  for (const auto& [key, value] : py::dict(given.attr("copy")())) {
    const auto at = parse_keyword<std::size_t>(text_argument(key, "a reward"), names, "reward");
    if (PyNumber_Check(value.ptr()) == 0) {
      refuse_type(value, fmt::format("the reward {}", names[at]), "a number");
    }
    const double weight = py::float_(py::reinterpret_borrow<py::object>(value));
    if (std::isnan(weight) || std::abs(weight) > largest_weight) {
      refuse("the reward {} must be from -{:g} to {:g}, not {}", names[at], largest_weight,
             largest_weight, weight);
    }
    *fields[at] = weight;
  }
  return weights;
}

std::unique_ptr<SharedEnv> make_env(const py::object& games, const py::object& players,
                                    const py::object& view, const py::object& seed,
                                    const py::object& threads, const py::object& rewards,
                                    const py::object& restart, const py::kwargs& board) {
  const Rules rules = rules_argument(board);
  const EnvSettings settings{
      .rules = rules,
      .players = players_argument(players, rules),
      .games = static_cast<std::size_t>(integer_argument(games, "games", 1, most_games)),
      .view = view_argument(view, "view"),
      .threads = static_cast<int>(integer_argument(threads, "threads", 1, most_threads)),
      .restarts = boolean_argument(restart, "restart"),
      .rewards = rewards_argument(rewards),
      .rank_by = rank_by_argument(py::none())};
  const std::uint64_t first_seed = seed_argument(seed);
  std::unique_ptr<SharedEnv> env;
  without_gil([&] { env = std::make_unique<SharedEnv>(settings, first_seed); });
  return env;
}

// Read as unsigned, a negative action is a large one, so one comparison checks both ends.
template <typename Unsigned>
std::vector<std::uint8_t> narrowed_actions(const py::buffer_info& array) {
  const auto* const items = static_cast<const char*>(array.ptr);
  const std::size_t count = array.size;
  std::vector<std::uint8_t> actions(count);
  std::uint8_t* const out = actions.data();
  for (std::size_t at = 0; at < count; ++at) {
    Unsigned action = 0;
    std::memcpy(&action, items + at * sizeof action, sizeof action);
    if (action >= command_letters.size()) [[unlikely]] {
      refuse("actions[{}, {}] must be from 0 to 7, for rdluRDLU", at / array.shape.back(),
             at % array.shape.back());
    }
    out[at] = static_cast<std::uint8_t>(action);
  }
  return actions;
}

void require_shape(const py::buffer_info& actions, const EnvSettings& settings) {
  if (actions.ndim != 2 || std::cmp_not_equal(actions.shape[0], settings.games) ||
      std::cmp_not_equal(actions.shape[1], settings.players)) {
    refuse("actions must have the shape ({}, {}), not {}", settings.games, settings.players,
           std::string(py::str(py::tuple(py::cast(actions.shape)))));
  }
}

// Gives the actions as integers of this machine, one after another. An ordinary array is not
// copied.
py::buffer_info plain_actions(const py::object& given, const EnvSettings& settings) {
  const py::buffer array = numpy().attr("asarray")(given);
  py::buffer_info buffer = array.request();
  constexpr std::string_view integer_formats = "bBhHiIlLqQ";
  const bool is_native = buffer.format.size() == 1;
  // A format may start with a byte order, and its last letter is the type.
  if (buffer.format.empty() ||
      integer_formats.find(buffer.format.back()) == std::string_view::npos) {
    throw py::type_error("actions must be integers, not " +
                         std::string(py::str(array.attr("dtype"))));
  }
  require_shape(buffer, settings);
  if (is_native && PyBuffer_IsContiguous(buffer.view(), 'C') != 0) {
    return buffer;
  }
  return plain_actions(array.attr("astype")("int64", "order"_a = "C"), settings);
}

// Keeps a byte of each action as it checks it. Once the GIL is released, another thread could
// change the caller's array.
std::vector<std::uint8_t> actions_argument(const py::object& given, const EnvSettings& settings) {
  const py::buffer_info buffer = plain_actions(given, settings);
  switch (buffer.itemsize) {
    case 1: return narrowed_actions<std::uint8_t>(buffer);
    case 2: return narrowed_actions<std::uint16_t>(buffer);
    case 4: return narrowed_actions<std::uint32_t>(buffer);
    default: return narrowed_actions<std::uint64_t>(buffer);
  }
}

NewArray<std::uint8_t> new_views(const EnvSettings& settings) {
  return NewArray<std::uint8_t>(
      py::make_tuple(settings.games, settings.players, settings.view, settings.view));
}

py::object reset_env(SharedEnv& self, const py::object& seed) {
  const auto new_seed = seed.is_none() ? std::nullopt : std::optional(seed_argument(seed));
  const NewArray<std::uint8_t> views = new_views(self.settings());
  self.use([&](VectorEnv& env) { env.reset(new_seed, views.data()); });
  return views.array();
}

py::tuple step_env(SharedEnv& self, const py::object& given) {
  const EnvSettings& settings = self.settings();
  const std::vector<std::uint8_t> actions = actions_argument(given, settings);
  const NewArray<std::uint8_t> views = new_views(settings);
  const NewArray<float> rewards(py::make_tuple(settings.games, settings.players));
  const NewArray<bool> done(py::make_tuple(settings.games));
  self.use(
      [&](VectorEnv& env) { env.step(actions.data(), views.data(), rewards.data(), done.data()); });
  return py::make_tuple(views.array(), rewards.array(), done.array());
}

py::object alive_in(SharedEnv& self) {
  const NewArray<bool> alive(py::make_tuple(self.settings().games, self.settings().players));
  self.use([&](const VectorEnv& env) { env.write_alive(alive.data()); });
  return alive.array();
}

RankedGame game_in(SharedEnv& self, const py::object& index) {
  const auto last = static_cast<std::int64_t>(self.settings().games) - 1;
  const std::size_t number = integer_argument(index, "index", 0, last);
  std::optional<Game> copy;
  self.use([&](const VectorEnv& env) { copy = env.game(number); });
  return {*copy, self.settings().rank_by};
}

}  // namespace

void bind_vector_env(py::module_& module) {
  using Self = const SharedEnv&;
  declare_class<SharedEnv>(module, "VectorEnv",
                           "Many games that step together. It takes the keys of [board] too.")
      .def(py::init(&make_env), "games"_a = 256, "players"_a = 2, "view"_a = 11, "seed"_a = 1,
           py::kw_only(), "threads"_a = 1, "rewards"_a = py::none(), "restart"_a = true)
      .def("reset", &reset_env, "seed"_a = py::none(), "Starts all games afresh, and gives views.")
      .def("step", &step_env, "actions"_a, "Plays a tick, and gives views, rewards and done.")
      .def("game", &game_in, "index"_a, "Gives a copy of one game, as it is now.")
      .def_property_readonly("alive", &alive_in)
      .def_property_readonly("games", [](Self self) { return self.settings().games; })
      .def_property_readonly("players", [](Self self) { return self.settings().players; })
      .def_property_readonly("view", [](Self self) { return self.settings().view; });
}

}  // namespace snakeladder
