#include "runner/python/state_argument.hpp"

#include "runner/base/strings.hpp"
#include "runner/python/arguments.hpp"
#include "runner/state/state_json.hpp"

namespace snakeladder {
namespace {

// Turns Python's values into JSON. Those may hold themselves, or one list a billion times over, so
// it stops at limits that no state reaches.
class JsonFromPython {
 public:
  nlohmann::ordered_json convert(const py::object& value, int depth = 0) {
    ++values_;
    if (depth > deepest || values_ > most_values) {
      refuse("the state is nested more than {} deep, or has more than {} values", deepest,
             with_commas(most_values));
    }
    if (py::isinstance<py::dict>(value)) {
      return object_of(value, depth);
    }
    if (py::isinstance<py::list>(value) || py::isinstance<py::tuple>(value)) {
      auto array = nlohmann::ordered_json::array();
      for (const py::handle item : value) {
        array.push_back(convert(py::reinterpret_borrow<py::object>(item), depth + 1));
      }
      return array;
    }
    return plain_value_of(value);
  }

 private:
  static constexpr int deepest = 32;
  static constexpr int most_values = 5'000'000;
  static constexpr std::size_t most_keys = 100;
  static constexpr std::size_t longest_text = 100;
  static constexpr const char* name = "each value in a state";

  nlohmann::ordered_json object_of(const py::dict& given, int depth) {
    if (given.size() > most_keys) {
      refuse("a dict in the state has more than {} keys", most_keys);
    }
    auto object = nlohmann::ordered_json::object();
    for (const auto& item : given) {
      const std::string key = short_text(item.first, "each key in a state");
      object[key] = convert(py::reinterpret_borrow<py::object>(item.second), depth + 1);
    }
    return object;
  }

  static nlohmann::ordered_json plain_value_of(const py::object& value) {
    if (value.is_none()) {
      return nullptr;
    }
    if (py::isinstance<py::bool_>(value)) {
      return value.cast<bool>();
    }
    if (py::isinstance<py::float_>(value)) {
      return value.cast<double>();
    }
    if (py::isinstance<py::str>(value)) {
      return short_text(value, name);
    }
    if (PyIndex_Check(value.ptr()) == 0) {
      refuse_type(value, name, "one that JSON has");
    }
    using Limits = std::numeric_limits<std::int64_t>;
    return integer_argument(value, name, Limits::min(), Limits::max());
  }

  static std::string short_text(py::handle value, const char* what) {
    std::string text = text_argument(value, what);
    if (text.size() > longest_text) {
      refuse("{} must be at most {} bytes long", what, longest_text);
    }
    return text;
  }

  int values_ = 0;
};

}  // namespace

State state_argument(py::handle value) {
  if (!py::isinstance<py::dict>(value)) {
    refuse_type(value, "state", "a dict");
  }
  if (value.contains("board") && !value.contains("state")) {
    refuse("a board alone is no state. `snakeladder simulate` prints a state for one");
  }
  return state_from_json(JsonFromPython().convert(value.attr("get")("state", value)));
}

}  // namespace snakeladder
