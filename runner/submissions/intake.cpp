#include "runner/submissions/intake.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/config/config_editor.hpp"
#include "runner/sandbox/grants.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/staging.hpp"

namespace snakeladder {
namespace {

// A fingerprint is two hashes of this length: of the upload, and of the build and command that were
// written for it.
constexpr std::size_t hash_digits = 8;

std::string hash_of_recipe(const std::string& build, const std::vector<std::string>& command) {
  return hash_of_text(build + '\n' + joined(command, "\n")).substr(0, hash_digits);
}

// What is known of an upload once it has been looked at.
struct Finding {
  std::string dir;
  Recipe recipe;
  std::string not_understood;
  std::vector<std::string> files{};
};

class Intake {
 public:
  Intake(const Config& config, fs::path workspace)
      : config_(config),
        workspace_(std::move(workspace)),
        editor_(config.text),
        known_(config.all_bots()) {
    for (const BotSpec& bot : known_) {
      names_.insert({folded(bot.name), folded(bot.was)});
    }
    for (const fs::path& folder : entries_of(config.folder / unpacked_folder)) {
      folders_.insert(folded(folder.filename().native()));
    }
  }

  void take(const std::vector<Upload>& uploads) {
    // Exact names first, so that a look-alike does not take another's bot.
    std::vector<const BotSpec*> bots(uploads.size());
    for (const bool exactly : {true, false}) {
      for (std::size_t at = 0; at < uploads.size(); ++at) {
        bots[at] = bots[at] != nullptr ? bots[at] : claim_bot_of(uploads[at], exactly);
      }
    }
    for (std::size_t at = 0; at < uploads.size(); ++at) {
      bots[at] != nullptr ? update(*bots[at], uploads[at]) : enter(uploads[at]);
    }
  }

  std::string text() const { return editor_.text(); }

  // An old folder may hold the organiser's edits, so it is kept until the next upload.
  void move_folders() const {
    for (const auto& [staged, folder] : moves_) {
      fs::create_directories(folder.parent_path());
      if (fs::exists(fs::symlink_status(folder))) {
        const fs::path before =
            folder.parent_path() / ('.' + folder.filename().string() + ".before");
        remove_tree(before);
        fs::rename(folder, before);
      }
      fs::rename(staged, folder);
    }
  }

  void sum_up() const {
    say("{} entered, {} updated, {} not understood{}{}", entered_, updated_, not_understood_.size(),
        not_understood_.empty() ? "" : " (" + joined(not_understood_) + ")",
        unchanged_ > 0 ? fmt::format(", {} unchanged", unchanged_) : "");
  }

 private:
  static UploadName upload_name_of(const BotSpec& bot) {
    return parse_upload_name(bot.submission,
                             is_archive(bot.submission) || is_source(bot.submission));
  }

  const BotSpec* claim_bot_of(const Upload& upload, bool exactly) {
    const auto is_its = [&](const BotSpec& bot) {
      if (claimed_.contains(&bot) || bot.builtin) {
        return false;
      }
      if (!bot.submission.empty()) {
        return exactly ? bot.submission == printable(upload.full_name)
                       : upload_name_of(bot).key == upload.name.key;
      }
      // Release 1.0 noted no submission, and named a bot after its whole folder.
      return bot.dir && (is_within(fs::weakly_canonical(config_.folder / *bot.dir),
                                   upload.parts.front().path) ||
                         (upload.name.is_from_site &&
                          parse_upload_name(bot.name, false).key == upload.name.key));
    };
    const auto found = std::ranges::find_if(known_, is_its);
    // Among several of one name, nothing says whose it is.
    return std::ranges::count_if(known_, is_its) == 1 ? *claimed_.insert(&*found).first : nullptr;
  }

  static std::string unique(const std::string& wanted, std::set<std::string>& taken) {
    std::string name = wanted;
    for (int number = 2; !taken.insert(folded(name)).second; ++number) {
      name = fmt::format("{}-{}", wanted, number);
    }
    return name;
  }

  std::string new_name(const Upload& upload) {
    constexpr std::size_t longest = 60;
    std::string name(trimmed(cut_to_width(printable(upload.name.author), longest)));
    std::ranges::replace(name, '@', '_');
    return unique(why_name_is_bad(name).empty() ? name : "bot", names_);
  }

  // The one that the bot has there, or a new one.
  fs::path folder_to_unpack_in(const std::string& name, const BotSpec* bot) {
    const fs::path dir = bot != nullptr ? bot->dir.value_or("").lexically_normal() : "";
    if (std::distance(dir.begin(), dir.end()) > 1 && *dir.begin() == unpacked_folder &&
        !std::next(dir.begin())->empty()) {
      return fs::path(unpacked_folder) / *std::next(dir.begin());
    }
    std::string folder = name;
    std::ranges::replace_if(
        folder, [](char letter) { return letter == '/' || letter == '.'; }, '_');
    return fs::path(unpacked_folder) / unique(folder, folders_);
  }

  Finding examine(const Upload& upload, const std::string& name, const BotSpec* bot) {
    const Progress progress("looking at " + name);
    Finding finding;
    fs::path folder = upload.parts.front().path;
    fs::path dir = folder.lexically_relative(config_.folder);
    UnpackBudget budget = UnpackBudget::for_submission();
    try {
      if (!can_stay(upload)) {
        folder = workspace_ / fmt::format("staged-{}", staged_++);
        stage_upload(upload, folder, budget);
        dir = folder_to_unpack_in(name, bot);
        moves_.emplace_back(folder, config_.folder / dir);
      }
      const fs::path inner = unwrapped(folder);
      if (const fs::path whole = inner == folder ? dir : dir / inner.lexically_relative(folder);
          is_utf8(whole.native())) {
        finding.dir = whole;
        const Project project(inner);
        finding.files = project.files();
        finding.recipe = recipe_for(project);
      } else {
        finding.not_understood = "the name of its folder is not UTF-8";
      }
    } catch (const NotUnderstood& why) {
      finding.not_understood = printable(why.what());
      if (finding.dir.empty() && is_within(folder, workspace_)) {
        remove_tree(folder);
        return finding;
      }
    }
    try {
      all_.spend(budget.bytes, budget.files);
    } catch (const NotUnderstood& why) {
      refuse("too much for one call: {}. Add the submissions in parts", why.what());
    }
    // A config has a limit on its lines.
    if (finding.recipe.build.size() + finding.recipe.command.size() > 7000) {
      finding = {finding.dir, {}, "it has too many source files to build without a Makefile"};
    }
    return finding;
  }

  void report(const std::string& name, const Finding& finding, std::string_view verb, int& count) {
    const Recipe& recipe = finding.recipe;
    if (!finding.not_understood.empty()) {
      not_understood_.push_back(name);
      return say("warning: {} is not understood: {}", name, finding.not_understood);
    }
    ++count;
    say("{} {}: {} ({})", verb, name, recipe.command, recipe.basis);
    if (!recipe.doubt.empty()) {
      say("warning: {}: {}", name, recipe.doubt);
    }
    for (const std::string& tool : words_in(recipe.command + ' ' + recipe.build)) {
      constexpr std::array known{"python3", "node",  "tsc",  "javac", "mcs", "mono",
                                 "cargo",   "rustc", "go",   "gcc",   "g++", "make",
                                 "cmake",   "ruby",  "perl", "lua",   "php"};
      if (std::ranges::count(known, tool) != 0 && !find_program(tool)) {
        return say("warning: {} needs {}, which is not installed", name, tool);
      }
    }
  }

  static std::string fingerprint_of(const Upload& upload, const Recipe& recipe) {
    return hash_of_upload(upload).substr(0, hash_digits) +
           hash_of_recipe(recipe.build, split_shell_words(recipe.command));
  }

  void enter(const Upload& upload) {
    const std::string name = new_name(upload);
    const Finding finding = examine(upload, name, nullptr);
    editor_.append(finding.not_understood.empty()
                       ? "\n"
                       : "\n# TODO: this one plays once it has a command.\n");
    editor_.append("[[bot]]\n");
    for (const auto& [key, value] :
         {std::pair("name", name), std::pair("dir", finding.dir),
          std::pair("build", finding.recipe.build), std::pair("command", finding.recipe.command),
          std::pair("not_understood", finding.not_understood),
          std::pair("submission", printable(upload.full_name)),
          std::pair("fingerprint", fingerprint_of(upload, finding.recipe))}) {
      editor_.append(value.empty() ? "" : key_line(key, value));
    }
    report(name, finding, "entered", entered_);
  }

  static void warn_of_surprises(const BotSpec& bot, const Upload& upload, const Finding& finding) {
    if (!upload.name.is_from_site && !bot.submission.empty() &&
        bot.submission != printable(upload.full_name)) {
      say("warning: {}: {} replaces {}, going by its name alone", bot.name, upload.full_name,
          bot.submission);
    }
    for (const std::string& word : bot.command) {
      if (is_source(word) &&
          !std::ranges::binary_search(finding.files, fs::path(word).lexically_normal().string()) &&
          bot.build.empty()) {
        say("warning: {}: the new upload has no {}, which it started in", bot.name, word);
      }
    }
  }

  void update(const BotSpec& bot, const Upload& upload) {
    const bool is_understood = bot.not_understood.empty();
    const bool is_older = is_understood && upload.name.attempt < upload_name_of(bot).attempt;
    const bool is_same =
        bot.fingerprint.starts_with(hash_of_upload(upload).substr(0, hash_digits)) && bot.dir &&
        fs::is_directory(config_.folder / *bot.dir);
    if (is_older || !bot.from.empty()) {
      say("note: {} stays as it is: {}", bot.name,
          is_older ? upload.full_name + " is an earlier attempt" : "the config fixes its version");
    }
    if (is_older || !bot.from.empty() || (is_same && is_understood)) {
      ++unchanged_;
      return;
    }
    if (is_same && !can_stay(upload)) {
      // What the organiser has mended in its folder stays.
      return report(bot.name, {.not_understood = bot.not_understood}, "", updated_);
    }
    const std::size_t moves = moves_.size();
    Finding finding = examine(upload, bot.name, &bot);
    const bool has_earlier_files =
        bot.dir &&
        !is_within(fs::weakly_canonical(config_.folder / *bot.dir), upload.parts.front().path);
    if (is_understood && has_earlier_files && !finding.not_understood.empty() &&
        std::ranges::none_of(finding.files, is_source)) {
      moves_.resize(moves);
      return report(bot.name,
                    {.not_understood = finding.not_understood + "; its earlier upload plays on"},
                    "", updated_);
    }
    warn_of_surprises(bot, upload, finding);
    editor_.set(bot.name, "submission", printable(upload.full_name));
    editor_.set(bot.name, "fingerprint", fingerprint_of(upload, finding.recipe));
    if (!finding.dir.empty()) {
      editor_.set(bot.name, "dir", finding.dir);
    }
    if (is_understood && !bot.fingerprint.ends_with(hash_of_recipe(bot.build, bot.command))) {
      finding = {finding.dir, {joined(bot.command, " "), bot.build, "as you had set it"}};
    } else {
      editor_.set(bot.name, "build", finding.recipe.build);
      editor_.set(bot.name, "command", finding.recipe.command);
      editor_.set(bot.name, "not_understood", finding.not_understood);
    }
    report(bot.name, finding, "updated", updated_);
  }

  const Config& config_;
  fs::path workspace_;
  ConfigEditor editor_;
  std::vector<BotSpec> known_;
  std::set<const BotSpec*> claimed_;
  std::set<std::string> names_;    // folded
  std::set<std::string> folders_;  // likewise, of those that were unpacked
  std::vector<std::pair<fs::path, fs::path>> moves_;
  UnpackBudget all_ = UnpackBudget::for_all();
  int staged_ = 0;
  int entered_ = 0;
  int updated_ = 0;
  int unchanged_ = 0;
  std::vector<std::string> not_understood_;
};

}  // namespace

void enter_submissions(const Config& config, std::span<const fs::path> paths, PathsHold hold,
                       const std::function<void(const std::string&)>& save) {
  const TemporaryFolder workspace(config.folder, ".snakeladder-add-");
  UploadFinder finder(config.folder, workspace.path());
  for (const fs::path& path : paths) {
    hold == PathsHold::many_submissions ? finder.add_many(path) : finder.add_one_or_many(path);
  }
  const std::vector<Upload> uploads = finder.uploads();
  if (uploads.empty()) {
    refuse("{} holds no submissions", paths.front().string());
  }
  Intake intake(config, workspace.path());
  intake.take(uploads);
  const std::string text = intake.text();
  try {
    parse_config(text, config.file, Need::settings);
  } catch (const std::invalid_argument& error) {
    refuse("nothing was changed, since the config would then be wrong: {}", error.what());
  }
  intake.move_folders();
  save(text);
  intake.sum_up();
}

}  // namespace snakeladder
