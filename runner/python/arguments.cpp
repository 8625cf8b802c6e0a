#include "runner/python/arguments.hpp"

#include "engine/board_fields.hpp"
#include "runner/base/strings.hpp"
#include "runner/config/config.hpp"
#include "runner/python/canvas.hpp"

namespace snakeladder {
namespace {

// Takes numpy's integers too.
py::int_ as_int(py::handle value, std::string_view name) {
  if (PyIndex_Check(value.ptr()) == 0) {
    refuse_type(value, name, "an integer");
  }
  PyObject* const integer = PyNumber_Index(value.ptr());
  if (integer == nullptr) {
    throw py::error_already_set();
  }
  return py::reinterpret_steal<py::int_>(integer);
}

}  // namespace

void refuse_type(py::handle value, std::string_view name, std::string_view wanted) {
  throw py::type_error(
      fmt::format("{} must be {}, not {}", name, wanted, Py_TYPE(value.ptr())->tp_name));
}

std::int64_t integer_argument(py::handle value, std::string_view name, std::int64_t least,
                              std::int64_t most) {
  int overflow = 0;
  const std::int64_t given = PyLong_AsLongLongAndOverflow(as_int(value, name).ptr(), &overflow);
  if (overflow != 0) {
    refuse("{} must be from {} to {}", name, least, most);
  }
  if (given < least || given > most) {
    refuse("{} must be from {} to {}, not {}", name, least, most, given);
  }
  return given;
}

bool boolean_argument(py::handle value, std::string_view name) {
  py::detail::make_caster<bool> caster;
  if (!caster.load(value, false)) {
    refuse_type(value, name, "True or False");
  }
  return static_cast<bool>(caster);
}

std::string text_argument(py::handle value, std::string_view name) {
  if (!py::isinstance<py::str>(value)) {
    refuse_type(value, name, "a str");
  }
  return py::reinterpret_borrow<py::str>(value);
}

std::vector<std::string> texts_argument(py::handle value, std::string_view name) {
  if (!py::isinstance<py::list>(value) && !py::isinstance<py::tuple>(value)) {
    refuse_type(value, name, "a list");
  }
  std::vector<std::string> texts;
  for (const py::handle item : value) {
    texts.push_back(text_argument(item, fmt::format("each item of {}", name)));
  }
  return texts;
}

std::uint64_t seed_argument(py::handle value) {
  const std::uint64_t seed = PyLong_AsUnsignedLongLong(as_int(value, "seed").ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    refuse("seed must be from 0 to 2**64 - 1");
  }
  return seed;
}

int view_argument(py::handle value, std::string_view name) {
  const auto view = static_cast<int>(integer_argument(value, name, 1, largest_view));
  if (view % 2 == 0) {
    refuse("{} must be odd, so that the head is in the middle, not {}", name, view);
  }
  return view;
}

RankBy rank_by_argument(py::handle value) {
  return value.is_none() ? Config().rank_by
                         : parse_rank_by(joined(texts_argument(value, "rank_by"), ","));
}

Rules rules_argument(const py::kwargs& board) {
  Rules rules;
  std::vector<std::string_view> names;
  for_each_board_field(rules, [&]<typename Value>(const BoardField& field, Value& value) {
    names.emplace_back(field.name);
    if (!board.contains(field.name)) {
      return;
    }
    const py::object given = board[field.name];
    if constexpr (std::is_same_v<Value, bool>) {
      value = boolean_argument(given, field.name);
    } else {
      value = static_cast<Value>(integer_argument(given, field.name, field.least, field.most));
    }
  });
  for (const auto& item : board) {
    const std::string key = text_argument(item.first, "a keyword");
    if (std::ranges::find(names, key) == names.end()) {
      throw py::type_error(fmt::format("unknown argument \"{}\"{}", key, suggestion(key, names)));
    }
  }
  return rules;
}

Seat players_argument(py::handle value, const Rules& rules) {
  const auto players = static_cast<int>(integer_argument(value, "players", 1, max_seats));
  if (const std::string why = why_board_is_too_small(rules, players); !why.empty()) {
    refuse("{}", why);
  }
  return players;
}

}  // namespace snakeladder
