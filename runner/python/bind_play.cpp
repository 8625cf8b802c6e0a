#include <pybind11/stl.h>

#include "engine/play.hpp"
#include "runner/base/strings.hpp"
#include "runner/python/arguments.hpp"
#include "runner/python/bindings.hpp"

template <>
class pybind11::detail::type_caster<snakeladder::MatchTerms>
    : public snakeladder::InitialisedOnly<snakeladder::MatchTerms> {};

namespace snakeladder {
namespace {

// Lets C++ streams read and write through two Python functions. Python then does the waiting, so
// other threads go on meanwhile, and Ctrl-C works.
class PythonStreams final : public std::streambuf {
 public:
  PythonStreams(py::function read, py::function write)
      : read_(std::move(read)), write_(std::move(write)) {}

 private:
  int_type underflow() override {
    received_ = py::bytes(read_());
    setg(received_.data(), received_.data(), received_.data() + received_.size());
    return received_.empty() ? traits_type::eof() : traits_type::to_int_type(received_.front());
  }

  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    write_(py::bytes(bytes, count));
    return count;
  }

  py::function read_;
  py::function write_;
  std::string received_;
};

// A reply without a move would make the bot time out, and one with two would put it a tick behind.
std::string checked_reply(py::handle chosen) {
  constexpr const char* name = "the move that choose returns";
  if (!py::isinstance<py::str>(chosen)) {
    if (PyIndex_Check(chosen.ptr()) == 0) {
      refuse_type(chosen, name, "a str or an action");
    }
    return {command_letters[integer_argument(chosen, name, 0, std::ssize(command_letters) - 1)]};
  }
  std::string reply = text_argument(chosen, name);
  const std::size_t move = reply.starts_with('w') || reply.starts_with('f') ? 1 : 0;
  if (reply.size() != move + 1 || !is_move(reply[move])) {
    refuse("{} must be one character of rdluRDLU., not {}", name, std::string(py::repr(chosen)));
  }
  return reply;
}

void play_through(const py::function& begin, const py::function& read, const py::function& write) {
  PythonStreams streams(read, write);
  std::istream input(&streams);
  std::ostream output(&streams);
  // Otherwise the streams would swallow Python's exceptions.
  input.exceptions(std::ios::badbit);
  output.exceptions(std::ios::badbit);
  const RankBy rank_by = rank_by_argument(py::none());
  const auto begin_match = [&](const MatchTerms& terms) {
    return [&rank_by, choose = begin(MatchTerms(terms))](const Game& game, Seat seat) {
      return checked_reply(choose(RankedGame{game, rank_by}, seat));
    };
  };
  play_matches(begin_match, input, output);
}

}  // namespace

void bind_play(py::module_& module) {
  using Self = const MatchTerms&;
  declare_class<MatchTerms>(module, "Terms", "What the runner tells a bot about one match.")
      .def_property_readonly("seed", [](Self self) { return self.seed(); })
      .def(
          "param",
          [](Self self, const py::object& name) { return self.param(text_argument(name, "name")); },
          py::arg("name"), "Gives one of the bot's parameters, or None if it has no such one.");
  module.def("play_through", &play_through, py::arg("begin"), py::arg("read"), py::arg("write"),
             "The part of play_matches() that speaks the protocol.");
}

}  // namespace snakeladder
