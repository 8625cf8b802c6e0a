// The sandbox makes no exception for a program that seems to have a sanitizer, since a stranger's
// bot could seem so too. It would then be rid of the kernel's limit on its memory.
#include "runner/check/sanitizers.hpp"

#include "runner/base/console.hpp"
#include "runner/base/descriptor.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Each of these maps terabytes of shadow memory before main() begins.
struct ShadowingSanitizer {
  std::string_view name;
  std::string_view option;  // of -fsanitize=
  std::string_view symbol;  // Even a stripped program has it.
};

constexpr std::array<ShadowingSanitizer, 3> shadowing_sanitizers{
    {{"AddressSanitizer", "address", "__asan_init"},
     {"ThreadSanitizer", "thread", "__tsan_init"},
     {"MemorySanitizer", "memory", "__msan_init"}}};

constexpr std::string_view way_out =
    "To run it, put sandbox = false in [limits], in a config with only bots that you trust";

std::string contents_of_program(const fs::path& program) {
  constexpr std::uintmax_t most_bytes = 64 << 20;
  std::error_code unknown;
  return fs::file_size(program, unknown) <= most_bytes
             ? read_if_present(program.c_str()).value_or("")
             : "";
}

bool build_asks_for(std::string_view option, std::string_view build) {
  constexpr std::string_view flag = "-fsanitize=";
  return std::ranges::any_of(split(build, ' '), [&](std::string_view word) {
    const std::size_t at = word.find(flag);
    return at != std::string_view::npos && mentions(word.substr(at), {option});
  });
}

// GCC's sanitizer of undefined behaviour writes no summary, only "bot.c:7:12: runtime error: ...".
bool is_sanitizers_finding(std::string_view line) {
  const std::size_t fault = line.find(": runtime error: ");
  const bool follows_a_place = fault != std::string_view::npos && fault > 0 &&
                               line[fault - 1] >= '0' && line[fault - 1] <= '9';
  return follows_a_place || (line.starts_with("SUMMARY: ") && mentions(line, {"Sanitizer: "}));
}

}  // namespace

std::optional<std::string> sanitizers_finding(std::string_view errors) {
  const std::vector<std::string_view> lines = split(errors, '\n');
  const auto line = std::ranges::find_if(lines, is_sanitizers_finding);
  if (line == lines.end()) {
    return std::nullopt;
  }
  return "its sanitizer has found a fault" + quoted_tail(std::string(*line));
}

std::optional<std::string> explain_sanitizer(const Recording& recording,
                                             const Contestant& contestant, const Config& config,
                                             const Sandbox& sandbox) {
  if (!sandbox.layers().confined() || !is_forfeit(recording.score.death)) {
    return std::nullopt;
  }
  if (mentions(recording.report.last_errors, {"LeakSanitizer has encountered a fatal error"})) {
    return fmt::format(
        "as the bot exited, LeakSanitizer had to inspect its threads, which the sandbox forbids. "
        "{}",
        way_out);
  }
  if (!recording.output.empty()) {
    return std::nullopt;
  }
  // The sanitizer's own words may have gone to a file, so the program and its build are asked too.
  const std::string program = contents_of_program(contestant.program.executable);
  const BotSpec* spec = config.find_bot(contestant.name);
  for (const auto& [name, option, symbol] : shadowing_sanitizers) {
    if (mentions(recording.errors, {fmt::format("{} failed to allocate", name)}) ||
        mentions(program, {symbol}) || (spec != nullptr && build_asks_for(option, spec->build))) {
      return fmt::format(
          "it is built with {} (-fsanitize={}), which maps terabytes of memory as it starts. The "
          "sandbox does not allow that. {}. -fsanitize=undefined works in the sandbox",
          name, option, way_out);
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
