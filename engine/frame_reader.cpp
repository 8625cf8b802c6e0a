#include "engine/frame_reader.hpp"

#include <cctype>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "engine/board_parser.hpp"

namespace snakeladder {
namespace {

// Reads the line "ferret X Y DX DY VISITS".
FerretSighting parse_ferret(const std::string& line, const Geometry& geometry) {
  std::istringstream words(line.substr(line.find(' ') + 1));
  int x = -1;
  int y = -1;
  FerretPose::Offset way{};
  int visits = 0;
  words >> x >> y >> way.dx >> way.dy >> visits;
  for (unsigned bearing = 0; bearing < FerretPose::compass.size(); ++bearing) {
    const auto [dx, dy] = FerretPose::compass[bearing];
    if (dx == way.dx && dy == way.dy && x >= 0 && x < geometry.width() && y >= 0 &&
        y < geometry.height()) {
      return {{geometry.cell(x, y), bearing}, visits};
    }
  }
  throw std::invalid_argument('"' + line + "\" is no place and direction of the ferret");
}

}  // namespace

MatchTerms::MatchTerms(const std::string& line) {
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      given_[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }
}

std::optional<std::string> MatchTerms::value(const std::string& name,
                                             const std::string& prefix) const {
  if (const auto given = given_.find(name); given != given_.end()) {
    return given->second;
  }
  std::string variable = prefix;
  for (const unsigned char character : name) {
    variable += static_cast<char>(std::toupper(character));
  }
  const char* text = std::getenv(variable.c_str());
  return text != nullptr ? std::optional<std::string>(text) : std::nullopt;
}

std::uint64_t MatchTerms::seed() const {
  return std::strtoull(value("seed", "SNAKELADDER_").value_or("0").c_str(), nullptr, 10);
}

int MatchTerms::max_ticks() const {
  const std::optional<std::string> text = value("max_ticks", "SNAKELADDER_");
  return text ? std::stoi(*text) : max_ticks_limit;
}

std::optional<std::string> MatchTerms::param(const std::string& name) const {
  return value(name, "SNAKELADDER_PARAM_");
}

double MatchTerms::number(const std::string& name, double usual) const {
  const std::optional<std::string> text = param(name);
  if (!text) {
    return usual;
  }
  char* end = nullptr;
  const double number = std::strtod(text->c_str(), &end);
  if (text->empty() || *end != '\0') {
    throw std::invalid_argument("the parameter " + name + " = " + *text + " is no number");
  }
  return number;
}

FrameReader::FrameReader(std::istream& input, std::ostream& output)
    : input_(input), output_(output) {
  answer("utf8\n");
}

void FrameReader::answer(std::string_view reply) { output_ << reply << std::flush; }

std::optional<FrameReader::Turn> FrameReader::next() {
  std::vector<std::string> rows;
  std::string ferret_line;
  while (const std::optional<std::string> line = read_line()) {
    if (line->starts_with("match ")) {
      terms_ = MatchTerms(*line);
      sizes_to_skip_ = 2;
      size_.reset();
    } else if (*line == "end") {
      answer("ready\n");
    } else if (sizes_to_skip_ > 0) {
      --sizes_to_skip_;
    } else if (line->starts_with("ferret ")) {
      ferret_line = *line;
    } else if (!line->empty() && rows.size() <= max_side) {
      rows.push_back(*line);
    } else {
      return turn_of(rows, ferret_line);
    }
  }
  return std::nullopt;
}

std::optional<std::string> FrameReader::read_line() {
  constexpr std::size_t longest = 65536;
  std::array<char, longest + 1> line;
  if (input_.getline(line.data(), line.size())) {
    return line.data();
  }
  if (!input_.eof() && !input_.bad()) {
    throw std::invalid_argument("a line is longer than " + std::to_string(longest) + " bytes");
  }
  return std::nullopt;
}

FrameReader::Turn FrameReader::turn_of(const std::vector<std::string>& rows,
                                       const std::string& ferret_line) {
  Turn turn{parse_board(rows), std::nullopt, !size_};
  const Geometry& geometry = turn.position.geometry;
  const std::pair size(geometry.width(), geometry.height());
  if (size_ && size != *size_) {
    throw std::invalid_argument("the board has changed its size");
  }
  size_ = size;
  if (!ferret_line.empty()) {
    turn.ferret = parse_ferret(ferret_line, geometry);
  }
  return turn;
}

}  // namespace snakeladder
