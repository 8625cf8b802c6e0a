#include <fcntl.h>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/cli/kit.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/config/config.hpp"
#include "runner/config/config_turn.hpp"
#include "runner/embedded/files.hpp"
#include "runner/stored/settings.hpp"
#include "runner/submissions/intake.hpp"
#include "runner/tournament/finalists.hpp"
#include "storage/database_file.hpp"

namespace snakeladder {
namespace {

// The seed is random, because whoever knows it knows where the apples will fall.
std::string seed_line() { return fmt::format("seed = {}\n", random_seed()); }

std::string config_head() {
  constexpr std::string_view placeholder = "seed = 1\n";
  std::string text(embedded_file("configs/starter/tournament.toml"));
  return text.replace(text.find(placeholder), placeholder.size(), seed_line());
}

std::string starter_config() {
  std::string text = config_head() + starter_entries();
  for (const char* builtin : first_opponents) {
    text += fmt::format("\n[[bot]]\nname = \"{0}\"\nbuiltin = \"{0}\"\n", builtin);
  }
  return text;
}

// A kit's folder is handed out whole, so it must not hold a contest's config, store or database.
void require_fit_for_kit(const fs::path& folder, const Config& contest) {
  const fs::path kit = fs::weakly_canonical(fs::absolute(folder));
  const bool holds_contest = *contest.folder.lexically_relative(kit).begin() != "..";
  if (holds_contest || fs::exists(Config{.folder = kit}.store()) ||
      fs::exists(kit / default_database_name)) {
    refuse(
        "{} holds a tournament's own files, which authors must not get; give the kit a new folder, "
        "as in `snakeladder init kit --like {}`",
        folder.string(), shell_quoted(contest.file.string()));
  }
}

void write_new(const fs::path& file, std::string_view text) {
  if (fs::exists(fs::symlink_status(file))) {
    say("kept {}, which was there", file.string());
    return;
  }
  fs::create_directories(file.parent_path());
  write_all(Descriptor::open(file, O_WRONLY | O_CREAT | O_EXCL).get(), text, file);
  say("wrote {}", file.string());
}

class Init final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("DIR", "", "By default the current folder", folder_);
    parameters.text(
        "--from", "PATH",
        "Enter the submissions in this folder or archive; with --top, a database (tournament.db)",
        from_);
    parameters.integer("--top", "Enter that tournament's best N, at the versions that played", top_,
                       2, most_listed_bots);
    parameters.input("--like", "CONFIG",
                     "Write a kit for authors, with that config's board and limits", like_);
    declare_rulings(parameters);
  }

  int run() override {
    const fs::path file = folder_ / default_config_name;
    if (folder_.empty() || (fs::exists(folder_) && !fs::is_directory(folder_))) {
      refuse("\"{}\" is not a folder", folder_.string());
    }
    if (like_ && (from_ || top_)) {
      refuse("--like writes a kit for authors, and does not go with {}",
             from_ ? "--from" : "--top");
    }
    if (named_config() && !top_) {
      refuse("--config goes with --top; init always writes {}", default_config_name);
    }
    if (top_ && !from_) {
      from_ = default_database_name;
      require_tournament(*from_);
    }
    const bool from_database =
        from_ && fs::is_regular_file(*from_) && kind_of_file(*from_) == FileKind::tournament;
    if (from_database != top_.has_value()) {
      refuse(
          "a final needs both a tournament's database and a number, as in --from tournament.db "
          "--top 8");
    }
    if (like_) {
      require_fit_for_kit(folder_, contest_.emplace(load_config(*like_, Need::settings)));
    }
    catch_interrupts();
    const ConfigTurn turn(file, ConfigTurn::Folder::make);
    if (fs::exists(fs::symlink_status(file))) {
      refuse("{} exists already, and init overwrites nothing{}", file.string(),
             from_ && !top_ ? "; `snakeladder add` enters more submissions" : "");
    }
    try {
      write_config(file);
    } catch (const std::exception&) {
      if (turn.has_made_folder()) {
        remove_tree(folder_);
      }
      throw;
    }
    if (like_) {
      say("next: give {} to the authors; its README.md tells them how to begin", folder_.string());
      return status_yes;
    }
    say("next: snakeladder {} {}", from_ && !top_ ? "check --config" : "run",
        shell_quoted(file.string()));
    return status_yes;
  }

 private:
  void write_config(const fs::path& file) const {
    if (from_ && top_) {
      return write_new(file, "# Keep the seed from the bots' authors.\n" + seed_line() +
                                 config_of_finalists(*from_, *top_, folder_));
    }
    if (contest_) {
      return write_files(kit_for(*contest_));
    }
    if (from_) {
      return enter_submissions(parse_config(config_head(), file, Need::settings),
                               {{*from_}, PathsHold::many_submissions},
                               [&](const std::string& text) { write_new(file, text); });
    }
    write_new(file, starter_config());
    write_files(starter_files());
  }

  void write_files(const std::vector<NewFile>& files) const {
    for (const auto& [path, text] : files) {
      write_new(folder_ / path, text);
    }
  }

  std::optional<std::size_t> top_;
  fs::path folder_ = ".";
  std::optional<fs::path> from_;
  std::optional<fs::path> like_;
  std::optional<Config> contest_;  // This is what --like names.
};

}  // namespace

std::unique_ptr<Subcommand> init_command() { return std::make_unique<Init>(); }

}  // namespace snakeladder
