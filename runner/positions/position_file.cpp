#include "runner/positions/position_file.hpp"

#include "engine/board_parser.hpp"
#include "runner/base/line_reader.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t longest_object = std::size_t{16} << 20U;
// Copying a value recurses as deep as it is nested, so deep input would overflow the stack.
constexpr int deepest = 32;
// An object's keys are searched one by one, so the time to read them grows with their square.
constexpr int most_keys = 20'000;

// Gathers the lines of one JSON value, and holds it to the limits before it is parsed.
class ObjectText {
 public:
  void add_line(std::string_view line) {
    text_.append(text_.empty() ? "" : "\n").append(trimmed(line));
    if (text_.size() > longest_object) {
      refuse("the object is longer than {} bytes", longest_object);
    }
    bool in_string = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '"') {
        in_string = !in_string;
      } else if (!in_string) {
        count(line[at]);
      } else if (line[at] == '\\') {
        ++at;
      }
    }
  }

  bool is_open() const { return depth_ > 0; }

  Json parse(std::int64_t first_line) const {
    try {
      return Json::parse(text_);
    } catch (const Json::parse_error& error) {
      // The byte counts from 1, and lies past the end if the text ends too soon.
      const std::string_view read(text_.data(), std::min(error.byte, text_.size()) - 1);
      const std::int64_t line = first_line + std::ranges::count(read, '\n');
      refuse("not JSON{}: {}", line == first_line ? "" : fmt::format(" in line {}", line),
             after(error.what(), ": "));
    } catch (const Json::exception& error) {
      refuse("not JSON: {}", after(error.what(), "] "));
    }
  }

 private:
  static std::string_view after(std::string_view message, std::string_view separator) {
    return message.substr(message.find(separator) + separator.size(), 200);
  }

  void count(char mark) {
    depth_ += mark == '{' || mark == '[' ? 1 : 0;
    depth_ -= mark == '}' || mark == ']' ? 1 : 0;
    keys_ += mark == ':' ? 1 : 0;
    if (depth_ > deepest) {
      refuse("the JSON is nested more than {} deep", deepest);
    }
    if (keys_ > most_keys) {
      refuse("the JSON has more than {} keys", with_commas(most_keys));
    }
  }

  std::string text_;
  int depth_ = 0;
  int keys_ = 0;
};

// A first line that breaks off anywhere else is refused at once, since the program that wrote it
// may be waiting for an answer.
bool may_go_on(std::string_view first_line) {
  return std::string_view("{[,:").find(trimmed(first_line).back()) != std::string_view::npos;
}

bool is_bare_state(const Json& object) {
  return object.contains("rules") && object.contains("snakes") && !object.contains("board");
}

}  // namespace

void for_each_object(const std::filesystem::path& file, const VisitObject& visit) {
  if (file.extension() == ".db") {
    refuse(
        "{0} is a database; `snakeladder replay {0} ID --tick N --format json` prints a position",
        file.string());
  }
  LineReader input(file, longest_object);
  for (std::string line; input.next(line);) {
    if (trimmed(line).empty()) {
      continue;
    }
    const std::int64_t first_line = input.number();
    try {
      ObjectText text;
      text.add_line(line);
      const bool has_more_lines = may_go_on(line);
      while (has_more_lines && text.is_open() && input.next(line)) {
        text.add_line(line);
      }
      const Json object = text.parse(first_line);
      if (!object.is_object()) {
        refuse("a line must be one JSON object");
      }
      visit(object, first_line);
    } catch (const std::invalid_argument& error) {
      refuse("{}, line {}: {}", input.name(), first_line, error.what());
    }
  }
}

bool has_value(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null();
}

std::vector<std::string> strings_at(const Json& object, const char* key) {
  const Json& list = object.contains(key) ? object[key] : Json();
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_string))) {
    refuse("\"{}\" must be an array of strings", key);
  }
  return list.get<std::vector<std::string>>();
}

bool has_state(const Json& object) { return has_value(object, "state") || is_bare_state(object); }

State state_in(const Json& object, const Rules& rules_for_board) {
  if (has_state(object)) {
    return state_from_json(has_value(object, "state") ? object["state"] : object);
  }
  if (!has_value(object, "board")) {
    refuse(R"(a position needs "state" or "board")");
  }
  return Game(rules_for_board, parse_board(strings_at(object, "board")), Random(0)).state();
}

void require_unfinished(const Game& game) {
  if (game.ticks() >= game.rules().max_ticks) {
    refuse("the game is over, since it is at tick {} and its max_ticks is {}", game.ticks(),
           game.rules().max_ticks);
  }
  if (game.over()) {
    refuse("the game is over, since {} alive",
           game.alive() == 0 ? "no snake is" : "only one snake is");
  }
}

}  // namespace snakeladder
