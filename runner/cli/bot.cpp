#include "engine/bots/bot.hpp"

#include <unistd.h>

#include <sstream>

#include "engine/board_parser.hpp"
#include "runner/base/console.hpp"
#include "runner/base/line_reader.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/settings/builtin_params.hpp"

namespace snakeladder {
namespace {

// Reads the line "ferret X Y DX DY VISITS".
FerretPose parse_ferret(const std::string& line, const Geometry& geometry) {
  std::istringstream words(line.substr(line.find(' ') + 1));
  int x = -1;
  int y = -1;
  FerretPose::Offset way{};
  words >> x >> y >> way.dx >> way.dy;
  for (unsigned bearing = 0; bearing < FerretPose::compass.size(); ++bearing) {
    const auto [dx, dy] = FerretPose::compass[bearing];
    if (dx == way.dx && dy == way.dy && x >= 0 && x < geometry.width() && y >= 0 &&
        y < geometry.height()) {
      return {geometry.cell(x, y), bearing};
    }
  }
  refuse("\"{}\" is no place and direction of the ferret", line);
}

class PlayAsBot final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters
        .add("NAME", "", joined(builtin_names),
             [this](const std::string& given) {
               kind_ = parse_keyword<Builtin>(given, builtin_names, "built-in bot");
             })
        .required = true;
  }

  int run() override {
    write_all(STDOUT_FILENO, "utf8\n", "the handshake");
    LineReader input("-", 65536);
    std::vector<std::string> rows;
    std::string ferret_line;
    for (std::string line; input.next(line);) {
      if (line.starts_with("match ")) {
        begin_match(line);
      } else if (line == "end") {
        write_all(STDOUT_FILENO, "ready\n", "the end of a match");
      } else if (sizes_to_skip_ > 0) {
        --sizes_to_skip_;
      } else if (line.starts_with("ferret ")) {
        ferret_line = line;
      } else if (!line.empty() && rows.size() <= max_side) {
        rows.push_back(line);
      } else {
        write_all(STDOUT_FILENO, answer(parse_board(rows), ferret_line), "a move");
        rows.clear();
      }
    }
    return status_yes;
  }

 private:
  void begin_match(std::string_view line) {
    bot_.reset();
    sizes_to_skip_ = 2;
    for (const std::string_view word : split(line, ' ')) {
      given_[std::string(word.substr(0, word.find('=')))] = word.substr(word.find('=') + 1);
    }
  }

  // Gives a value from the line that began the match, or else from an environment variable.
  std::optional<std::string> setting(const std::string& name, const std::string& variable) const {
    if (const auto given = given_.find(name); given != given_.end()) {
      return given->second;
    }
    const char* value = std::getenv(variable.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }

  Params params() const {
    Params params;
    for (const auto& [name, usual] : default_params(kind_)) {
      params[name] = {usual.kind, setting(name, variable_for_param(name)).value_or(usual.text)};
    }
    return params;
  }

  std::string answer(const Position& position, const std::string& ferret_line) {
    // The first reply of a match may choose an algorithm before it moves.
    std::string reply;
    if (!bot_) {
      const std::string seed = setting("seed", "SNAKELADDER_SEED").value_or("");
      bot_ = make_bot(kind_, position.geometry, parse_integer(seed).value_or(0),
                      settings_for(kind_, params()));
      size_ = {position.geometry.width(), position.geometry.height()};
      if (const auto algorithm = bot_->algorithm()) {
        reply = *algorithm == Algorithm::left_wall ? "w" : "f";
        if (ferret_line.empty()) {
          say("warning: without sees_ferret = true this bot only goes for apples");
        }
      }
    }
    if (size_ != std::pair(position.geometry.width(), position.geometry.height())) {
      refuse("the board has changed its size");
    }
    const Game game({}, position, Random(0));
    const FerretPose ferret =
        ferret_line.empty() ? FerretPose() : parse_ferret(ferret_line, position.geometry);
    return reply + letter(bot_->decide(game, 0, ferret_line.empty() ? nullptr : &ferret));
  }

  Builtin kind_ = Builtin::straight;
  std::unique_ptr<Bot> bot_;
  std::pair<int, int> size_;
  // The lines with the width and the height are skipped, since the board itself shows both.
  int sizes_to_skip_ = 2;
  std::map<std::string, std::string> given_;  // These are the values of the line `match`.
};

}  // namespace

std::unique_ptr<Subcommand> bot_command() { return std::make_unique<PlayAsBot>(); }

}  // namespace snakeladder
