#pragma once

#include "runner/base/file_stamps.hpp"
#include "runner/bots/manifest.hpp"

namespace snakeladder {

// Says where a tournament's own files and its bots' folders lie. All paths are canonical.
struct TournamentPaths {
  TournamentPaths(const Config& config, const fs::path& database_file);

  fs::path folder;                 // the config's
  std::vector<fs::path> own;       // the config, the store and the database with its companions
  std::vector<fs::path> bot_dirs;  // of all bots
  fs::path runners_folder;         // for a worker, the folder of the config that it serves
  std::shared_ptr<const Config> whole_config;  // whose bots `from` may refer to
};

// Gives an absolute path without links or a final slash. Its last parts need not exist.
fs::path real_path(const fs::path& path);

// Tells whether a file's name is one such as .git, or that of an editor's swap file.
bool is_never_part_of_a_bot(const char* name);
// Whether a canonical path is the config, the store, or any tournament's database.
bool is_runners_file(std::string name, const TournamentPaths& paths);
// Whether its path alone keeps something in a bot's `dir` out of the bot: it is ignored, is the
// runner's own, or is another bot's dir. `relative` starts from `dir`, and `path` is canonical.
bool is_left_out_by_name(const BotSpec& spec, const std::string& relative, const std::string& path,
                         const TournamentPaths& paths);
// Lists a folder. Throws std::system_error if it cannot.
std::vector<std::string> names_in(const std::string& folder);

// Lists a bot's own files, as they are when it is made.
class Inventory {
 public:
  static constexpr std::size_t most_files = 100'000;
  static constexpr std::uintmax_t most_bytes = std::uintmax_t{4} << 30U;

  // Throws BrokenBot if a bot may not be so large.
  static void require_within_limits(std::size_t files, std::uintmax_t bytes);

  // This reads no file whole. It throws BrokenBot. If there is a `stand_in`, the files of that
  // folder take the place of those in the bot's `dir`.
  Inventory(const BotSpec& spec, const TournamentPaths& paths, const fs::path& stand_in = {});

  // This text changes whenever a file is written, added or removed.
  const std::string& fingerprint() const { return fingerprint_; }

  // Hands over the stamps of all the files that it has looked at.
  FileStamps take_stamps() { return std::move(stamps_); }

  Manifest manifest() const;
  // Returns the manifest of what was copied, which differs if a file changed meanwhile. The
  // copies keep their times.
  Manifest copy_to(const fs::path& folder) const;
  // Copies once more, into `originals`, each file that a build has changed or removed in `folder`.
  void save_originals(const Manifest& manifest, const fs::path& folder,
                      const fs::path& originals) const;

 private:
  struct Item {
    std::string source;
    fs::file_status status;
  };

  void add(const std::string& key, const std::string& source, const struct stat& details);
  void add_dir(const BotSpec& spec, const fs::path& dir, const TournamentPaths& paths);
  CommandWord place_word(const std::string& word, bool is_program,
                         const std::optional<fs::path>& dir, const TournamentPaths& paths);

  Manifest settings_;  // It lists no files, since those are hashed only on demand.
  std::map<std::string, Item> items_;
  std::vector<fs::path> named_folders_;
  std::uintmax_t bytes_ = 0;
  std::string fingerprint_;
  FileStamps stamps_;
};

}  // namespace snakeladder
