#include "runner/check/output_check.hpp"

#include "engine/frame.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

std::string in_quotes(std::string_view text) {
  return fmt::format("\"{}\"", cut_to_width(printable(text), 60));
}

// Explains a first line that is no handshake.
void read_first_line(const std::string& first, const std::string& rest, const std::string& allowed,
                     Findings& findings) {
  const auto names_encoding = [](std::string_view line) {
    return encoding_named(folded(trimmed(line))).has_value();
  };
  const auto lines = split(rest, '\n');
  if (first.ends_with('\r') && names_encoding(first)) {
    findings.problems.push_back(
        fmt::format("its handshake is `{}\\r\\n`, with a Windows line end. The \\r makes it no "
                    "handshake, so boards come in UTF-8; end the line with \\n alone",
                    trimmed(first)));
  } else if (std::ranges::any_of(lines, names_encoding) ||
             (!names_encoding(first) && (first.ends_with("ascii") || first.ends_with("utf8")))) {
    findings.problems.push_back(fmt::format(
        "stray output has displaced the handshake: its first line is {}, so boards come in "
        "UTF-8, and later letters may count as moves. Write the handshake first, and other text to "
        "stderr",
        in_quotes(first)));
  } else {
    const bool is_mistake =
        names_encoding(first) ||
        (!first.empty() && first.find_first_not_of(allowed) == std::string::npos);
    (is_mistake ? findings.problems : findings.remarks)
        .push_back(fmt::format("its first line, {}, is no handshake such as utf8 or ascii: it is "
                               "used up, and boards come in UTF-8",
                               in_quotes(first)));
  }
}

void read_output(const Recording& recording, bool sees_ferret, Findings& findings) {
  const std::size_t line_end = recording.output.find('\n');
  if (line_end == std::string::npos) {
    if (!recording.output.empty()) {
      findings.problems.push_back(
          fmt::format("no handshake: it wrote {} and no newline; its first line must be one such "
                      "as utf8 or ascii",
                      in_quotes(recording.output)));
    }
    return;
  }
  const std::string first = recording.output.substr(0, line_end);
  const std::string allowed = fmt::format("{}. \t\r{}", command_letters, sees_ferret ? "wf" : "");
  if (!encoding_named(first)) {
    read_first_line(first, recording.output.substr(line_end + 1), allowed, findings);
  }
  const std::string_view stream = std::string_view(recording.output).substr(line_end + 1);
  std::optional<std::string_view> skipped_line;
  for (const std::string_view line : split(stream, '\n')) {
    if (line.find_first_not_of(allowed) == std::string_view::npos) {
      continue;
    }
    const auto moves = std::ranges::count_if(line, is_move);
    const bool is_word =
        std::ranges::count_if(line, [](unsigned char byte) { return std::isalpha(byte) != 0; }) > 1;
    if (moves > 0 && is_word) {
      findings.problems.push_back(fmt::format(
          "debug text on stdout is being taken for moves: in {} each of rdluRDLU. counts as one; "
          "a move is one such letter, and other text belongs on stderr",
          in_quotes(line)));
      return;
    }
    skipped_line = line;
  }
  const auto written = std::ranges::count_if(stream, is_move);
  if (recording.moved_early) {
    findings.remarks.emplace_back(
        "it wrote more moves than it had boards; the extra ones are played in later ticks, on "
        "boards that it has not seen. Move once, at the empty line after each board");
  }
  if (skipped_line) {
    // With no move at all, this text was meant as one.
    auto& list = written == 0 ? findings.problems : findings.remarks;
    list.push_back(
        fmt::format("stdout has {}, which is skipped: the moves are r d l u, R D L U and "
                    "the dot, and other text belongs on stderr",
                    in_quotes(*skipped_line)));
  }
}

void read_figures(const Recording& recording, Findings& findings) {
  MetricReader reader;
  reader.read(recording.errors);
  if (!reader.skipped().empty()) {
    findings.remarks.push_back(fmt::format(
        "{} on a stat: line is skipped: a figure is NAME=NUMBER, and a bot may have {} names",
        in_quotes(reader.skipped()), most_metric_names));
  }
}

}  // namespace

void check_output(const Recording& recording, bool sees_ferret, Findings& findings) {
  read_output(recording, sees_ferret, findings);
  read_figures(recording, findings);
}

}  // namespace snakeladder
