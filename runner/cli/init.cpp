#include <fcntl.h>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/config/config.hpp"
#include "runner/config/config_editor.hpp"
#include "runner/config/config_turn.hpp"
#include "runner/embedded/files.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/settings/builtin_params.hpp"
#include "runner/stored/settings.hpp"
#include "runner/submissions/intake.hpp"
#include "runner/tournament/finalists.hpp"
#include "storage/database_file.hpp"

namespace snakeladder {
namespace {

// `tool` is the program that a starter bot needs, and `keys` are the lines of its [[bot]] that say
// how it is run.
struct Starter {
  const char* name;
  const char* tool;
  std::vector<const char*> files;
  const char* keys;
  std::string params = "{ room = 2, caution = 100, hug = 0 }";
};

std::vector<Starter> starters() {
  return {
      {"python", "python3", {"bot.py"}, "command = \"python3 bot.py\""},
      {"javascript", "node", {"bot.js"}, "command = \"node bot.js\""},
      {"cpp",
       "g++",
       {"bot.cpp"},
       "build = \"g++ -std=c++17 -O2 -o bot bot.cpp\"\ncommand = \"./bot\""},
      {"java", "javac", {"Bot.java"}, "build = \"javac Bot.java\"\ncommand = \"java -cp . Bot\""},
      {"search",
       "g++",
       {"bot.cpp", "search.hpp", "snakeladder.hpp"},
       "build = \"g++ -std=c++20 -O2 -o bot bot.cpp\"\ncommand = \"./bot\"",
       params_toml(default_params(Builtin::search))}};
}

std::string starter_entries() {
  std::string text;
  for (const Starter& starter : starters()) {
    const std::string entry = fmt::format(
        "[[bot]]\nname = \"{0}\"\ndir = \"bots/{0}\"\n{1}\nparams = {2}\nkeep_alive = true\n",
        starter.name, starter.keys, starter.params);
    text += find_program(starter.tool)
                ? "\n" + entry
                : fmt::format("\n# This one needs {}.\n{}", starter.tool, commented_out(entry));
  }
  for (const char* builtin : {"random", "greedy", "flood"}) {
    text += fmt::format("\n[[bot]]\nname = \"{0}\"\nbuiltin = \"{0}\"\n", builtin);
  }
  return text;
}

// The seed is random, because whoever knows it knows where the apples will fall.
std::string seed_line() { return fmt::format("seed = {}\n", random_seed()); }

std::string config_head() {
  constexpr std::string_view placeholder = "seed = 1\n";
  std::string text(embedded_file("configs/starter/tournament.toml"));
  return text.replace(text.find(placeholder), placeholder.size(), seed_line());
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
                       2, most_entrants);
    declare_rulings(parameters);
  }

  int run() override {
    const fs::path file = folder_ / default_config_name;
    if (folder_.empty() || (fs::exists(folder_) && !fs::is_directory(folder_))) {
      refuse("\"{}\" is not a folder", folder_.string());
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
    if (from_) {
      return enter_submissions(parse_config(config_head(), file, Need::settings),
                               {{*from_}, PathsHold::many_submissions},
                               [&](const std::string& text) { write_new(file, text); });
    }
    write_new(file, config_head() + starter_entries());
    for (const Starter& starter : starters()) {
      for (const char* name : starter.files) {
        const fs::path part = fs::path(starter.name) / name;
        write_new(folder_ / "bots" / part, embedded_file(("configs/starter" / part).string()));
      }
    }
  }

  std::optional<std::size_t> top_;
  fs::path folder_ = ".";
  std::optional<fs::path> from_;
};

}  // namespace

std::unique_ptr<Subcommand> init_command() { return std::make_unique<Init>(); }

}  // namespace snakeladder
