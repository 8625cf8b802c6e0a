#pragma once

#include <map>

#include "runner/config/config.hpp"
#include "runner/match/contestant.hpp"

namespace snakeladder {

// A bot that cannot play: its files or its program are missing, or it does not build.
struct BrokenBot : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// A word of a command. One that names a file says where to find it, wherever the folders are.
struct CommandWord {
  enum class Base : std::uint8_t { none, frozen_copy, config_folder };

  std::string text;  // all of the word, or what comes before the path
  Base base = Base::none;
  std::string path{};

  bool operator==(const CommandWord&) const = default;
};

// Maps paths to what they hold.
using FileList = std::map<std::string, std::string>;
// In a list, a folder holds the first of these texts. A link holds the second, and then its target.
constexpr std::string_view folder_content = "folder";
constexpr std::string_view link_content = "link ";

// Versions are a hash of this text, so its form must not change.
std::string text_of_list(const FileList& files);
FileList list_from_text(std::string_view text);
// Says how two lists differ, as in "model/a changed, model/b added".
std::string difference_of_lists(const FileList& earlier, const FileList& later);

// Lists all that makes a build of a bot what it is.
struct Manifest {
  std::optional<Builtin> builtin;
  std::vector<CommandWord> command;
  bool has_dir = false;
  std::string build;
  std::vector<std::string> read;
  Algorithm algorithm = Algorithm::left_wall;
  bool sees_ferret = false;
  // Each path in the frozen copy holds "folder", "file HASH", "program HASH" or "link TARGET".
  FileList files;

  // Versions are a hash of this text, so its form must not change.
  std::string to_text() const;
  static Manifest from_text(std::string_view text);

  std::string version() const;
  // Says how two builds differ, as in "bot.py changed".
  std::string difference_from(const Manifest& earlier) const;
};

// A version is twelve hex digits of a hash.
std::string version_of_text(std::string_view text);

// As the first word of a command, this stands for the running program.
constexpr std::string_view own_program_word = "snakeladder";
// In these two folders a frozen copy keeps `dir`, and the files that a command names.
constexpr const char* frozen_dir = "files";
constexpr const char* frozen_named = "named";

}  // namespace snakeladder
