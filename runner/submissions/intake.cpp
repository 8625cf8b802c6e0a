#include "runner/submissions/intake.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <system_error>
#include <vector>

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/config/config_editor.hpp"
#include "runner/sandbox/grants.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/submissions/claims.hpp"
#include "runner/submissions/finding.hpp"
#include "runner/submissions/fingerprint.hpp"
#include "runner/submissions/staging.hpp"

namespace snakeladder {
namespace {

// Works out what the uploads change. No file changes until move_folders() is called.
class Intake {
 public:
  Intake(const Config& config, fs::path workspace, bool force)
      : config_(config), workspace_(std::move(workspace)), force_(force), editor_(config.text) {
    for (const BotSpec& bot : config.all_bots()) {
      bot_names_.insert({folded(bot.name), folded(bot.was)});
    }
    for (const fs::path& folder : entries_of(config.folder / unpacked_folder)) {
      unpacked_names_.insert(folded(folder.filename().native()));
    }
  }

  void take(const Claim& claim) {
    if (claim.bots.empty()) {
      enter(claim);
    } else if (claim.is_sure) {
      update(claim);
    } else if (std::ranges::all_of(
                   claim.bots, [&](const BotSpec& bot) { return is_made_of(bot, claim.hash); })) {
      ++unchanged_;
    } else {
      leave_out(claim);
    }
  }

  std::string text() const { return editor_.text(); }

  // An old folder may hold the organiser's edits, so it is kept until the next upload.
  void move_folders() const {
    for (const auto& [folder, staged] : moves_) {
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
    say("{} entered, {} updated, {} not understood{}{}{}", entered_, updated_,
        not_understood_.size(), not_understood_.empty() ? "" : " (" + joined(not_understood_) + ")",
        unchanged_ > 0 ? fmt::format(", {} unchanged", unchanged_) : "",
        left_out_ > 0 ? fmt::format(", {} left out", left_out_) : "");
  }

 private:
  static std::string take_free_name(const std::string& wanted, std::set<std::string>& taken) {
    std::string name = wanted;
    for (int number = 2; taken.contains(folded(name)); ++number) {
      name = fmt::format("{}-{}", wanted, number);
    }
    taken.insert(folded(name));
    return name;
  }

  std::string new_name(const Upload& upload) {
    constexpr std::size_t longest = 60;
    // Accents have no width, so bytes are limited too. A number must still fit behind the name.
    const std::string author = printable(upload.name.author);
    std::string name(trimmed(cut_to_bytes(cut_to_width(author, longest), 2 * longest)));
    std::ranges::replace(name, '@', '_');
    return take_free_name(why_name_is_bad(name).empty() ? name : "bot", bot_names_);
  }

  // A bot that was unpacked before keeps its folder.
  fs::path folder_to_unpack_in(const std::string& name, const BotSpec* bot) {
    if (fs::path own = bot != nullptr ? upload_folder_of(*bot) : "";
        own.parent_path() == unpacked_folder) {
      return own;
    }
    std::string folder = name;
    std::ranges::replace_if(
        folder, [](char letter) { return letter == '/' || letter == '.'; }, '_');
    return fs::path(unpacked_folder) / take_free_name(folder, unpacked_names_);
  }

  // Unpacks the upload into the workspace, unless it can play where it lies.
  Location location_of(const Upload& upload, const std::string& name, const BotSpec* bot) {
    if (const fs::path& folder = upload.parts.front().path; can_stay(upload)) {
      return {folder, folder.lexically_relative(config_.folder)};
    }
    const fs::path folder = workspace_ / fmt::format("staged-{}", staged_++);
    UnpackBudget budget = UnpackBudget::for_submission();
    try {
      stage_upload(upload, folder, budget);
    } catch (const NotUnderstood& why) {
      remove_tree(folder);
      return {.failure = why.what()};
    }
    try {
      call_budget_.spend(budget.bytes, budget.files);
    } catch (const NotUnderstood& why) {
      refuse("too much for one call: {}. Add the submissions in parts", why.what());
    }
    return {folder, folder_to_unpack_in(name, bot)};
  }

  void plan_move(const Location& location) {
    if (is_within(location.folder, workspace_)) {
      moves_[config_.folder / location.dir] = location.folder;
    }
  }

  // If the organiser has chosen a subfolder as the bot's dir, this finds it in the new upload.
  std::optional<Location> chosen_location(const BotSpec& bot, const Upload& upload,
                                          const Location& location) const {
    if (!has_edited_dir(bot) || !location.failure.empty()) {
      return std::nullopt;
    }
    const fs::path old = plays_in(bot, upload, config_)
                             ? upload.parts.front().path
                             : fs::weakly_canonical(config_.folder / upload_folder_of(bot));
    const fs::path inner =
        fs::weakly_canonical(config_.folder / bot.dir.value_or("")).lexically_relative(old);
    if (inner == ".") {
      return old == fs::weakly_canonical(config_.folder / location.dir) ? std::optional(location)
                                                                        : std::nullopt;
    }
    std::error_code none;
    // A link could make any folder a stranger's dir.
    const fs::path folder = fs::canonical(location.folder / inner, none);
    return fs::is_directory(folder, none) && is_within(folder, location.folder)
               ? std::optional(Location{folder, location.dir / inner})
               : std::nullopt;
  }

  // Says what became of an upload. If it was understood, that adds one to `count`.
  void report(const std::string& name, const Finding& finding, std::string_view deed, int& count) {
    const Recipe& recipe = finding.recipe;
    if (!finding.not_understood.empty()) {
      not_understood_.push_back(name);
      return say("warning: {} is not understood: {}", name, finding.not_understood);
    }
    ++count;
    say("{}: {} ({})", deed, recipe.command, recipe.basis);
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

  void leave_out(const Claim& claim) {
    std::vector<std::string> names(claim.bots.size());
    std::ranges::transform(claim.bots, names.begin(), &BotSpec::name);
    say("warning: {} from {} is left out: it could belong to any of {:.300}. Change the "
        "`submission` of those that it does not belong to",
        claim.upload.full_name, claim.upload.origin.string(), joined(names));
    ++left_out_;
  }

  void enter(const Claim& claim) {
    const Upload& upload = claim.upload;
    const std::string name = new_name(upload);
    const Progress progress("looking at " + name);
    const Location location = location_of(upload, name, nullptr);
    const Finding finding = examine(location, true);
    plan_move(location);
    editor_.append(finding.not_understood.empty()
                       ? "\n"
                       : "\n# TODO: this one plays once it has a command.\n");
    editor_.append("[[bot]]\n");
    for (const auto& [key, value] :
         {std::pair("name", name), std::pair("dir", finding.dir),
          std::pair("build", finding.recipe.build), std::pair("command", finding.recipe.command),
          std::pair("not_understood", finding.not_understood),
          std::pair("submission", printable(upload.full_name)),
          std::pair("fingerprint", fingerprint_of(claim.hash, finding.dir, finding.recipe))}) {
      editor_.append(value.empty() ? "" : key_line(key, value));
    }
    report(name, finding, "entered " + name, entered_);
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

  void update(const Claim& claim) {
    const Upload& upload = claim.upload;
    // The claim's bots share their files, so the files work if any of those bots plays.
    const bool plays = std::ranges::any_of(
        claim.bots, [](const BotSpec& bot) { return bot.not_understood.empty(); });
    std::optional<Location> location;
    for (const BotSpec& bot : claim.bots) {
      const Progress progress("looking at " + bot.name);
      const std::string attempt = name_of_submission(bot.submission, upload.name).attempt;
      if (!bot.from.empty()) {
        leave_as_it_is(bot, "the config fixes its version");
      } else if (plays && !force_ && upload.name.attempt < attempt) {
        leave_as_it_is(bot, upload.full_name + " is an earlier attempt; --force takes it");
      } else if (is_made_of(bot, claim.hash) && bot.dir &&
                 fs::is_directory(config_.folder / *bot.dir)) {
        if (upload.name.attempt > attempt) {
          editor_.set(bot.name, "submission", printable(upload.full_name));
        }
        if (bot.not_understood.empty()) {
          ++unchanged_;
        } else {
          look_again(bot, claim, *bot.dir);
        }
      } else {
        if (!plays && upload.name.attempt < attempt) {
          say("warning: {}: the earlier attempt {} replaces {}, which is not understood", bot.name,
              upload.full_name, bot.submission);
        }
        if (!location) {
          location = location_of(upload, bot.name, &bot);
        }
        replace_files(bot, claim, *location, plays);
      }
    }
  }

  void leave_as_it_is(const BotSpec& bot, std::string_view reason) {
    say("note: {} stays as it is: {}", bot.name, reason);
    ++unchanged_;
  }

  // Says whether the bot has had these files before. That is not asked where a site's names tell
  // the attempts apart, nor of the folder in which the bot plays.
  bool would_put_back(const BotSpec& bot, const Upload& upload, const UploadHashes& hashes) const {
    return upload.name.attempt == name_of_submission(bot.submission, upload.name).attempt &&
           !plays_in(bot, upload, config_) &&
           (has_replaced(bot, hashes.delivered) || has_replaced(bot, hashes.folder));
  }

  // A package may have been installed since, or the organiser has mended its folder.
  void look_again(const BotSpec& bot, const Claim& claim, const fs::path& dir) {
    const bool is_chosen = has_edited_dir(bot);
    write_keys(bot, claim, examine({config_.folder / dir, dir}, !is_chosen), is_chosen);
  }

  void replace_files(const BotSpec& bot, const Claim& claim, const Location& location, bool plays) {
    const Upload& upload = claim.upload;
    const UploadHashes hashes{claim.hash, hash_of_folder(location.folder)};
    if (!force_ && would_put_back(bot, upload, hashes)) {
      return leave_as_it_is(
          bot, fmt::format("a later upload has replaced {} from {}; --force puts it back",
                           upload.full_name, upload.origin.string()));
    }
    const std::optional<Location> chosen = chosen_location(bot, upload, location);
    const Finding finding = examine(chosen.value_or(location), !chosen);
    if (plays && bot.dir && !plays_in(bot, upload, config_) && !finding.not_understood.empty() &&
        std::ranges::none_of(finding.files, is_source)) {
      return report(bot.name,
                    {.not_understood = finding.not_understood + "; its earlier upload plays on"},
                    "", updated_);
    }
    plan_move(location);
    warn_of_surprises(bot, upload, finding);
    if (has_edited_dir(bot) && !chosen && !finding.dir.empty()) {
      say("warning: {}: its dir {} is not in the new upload, and becomes {}", bot.name,
          bot.dir.value_or("").string(), finding.dir);
    }
    editor_.set(bot.name, "submission", printable(upload.full_name));
    if (bot.dir && !finding.dir.empty()) {
      const std::string present = hash_of_folder(config_.folder / upload_folder_of(bot));
      editor_.set(bot.name, "replaced", replaced_after(bot, present, hashes));
    }
    write_keys(bot, claim, finding, chosen.has_value());
  }

  void write_keys(const BotSpec& bot, const Claim& claim, Finding finding, bool is_dir_chosen) {
    // Without a new dir the bot keeps its earlier files, and so it keeps their fingerprint.
    if (!finding.dir.empty()) {
      editor_.set(bot.name, "dir", finding.dir);
      editor_.set(bot.name, "fingerprint",
                  fingerprint_of(claim.hash, is_dir_chosen ? "" : finding.dir, finding.recipe));
    }
    if (bot.not_understood.empty() && has_edited_recipe(bot)) {
      finding = {finding.dir, {joined(bot.command, " "), bot.build, "as you had set it"}};
    } else {
      // `add` writes no build for a bot that it does not understand, so one that is there is the
      // user's.
      if (bot.not_understood.empty() || bot.build.empty()) {
        editor_.set(bot.name, "build", finding.recipe.build);
      } else {
        finding.recipe.build = bot.build;
        finding.recipe.basis += ", with the build that you had set";
      }
      editor_.set(bot.name, "command", finding.recipe.command);
      editor_.set(bot.name, "not_understood", finding.not_understood);
    }
    report(bot.name, finding,
           fmt::format("updated {} from {}", bot.name, claim.upload.origin.string()), updated_);
  }

  const Config& config_;
  fs::path workspace_;
  bool force_;
  ConfigEditor editor_;
  // These two hold the names that are taken, folded.
  std::set<std::string> bot_names_;
  std::set<std::string> unpacked_names_;
  // This maps each final folder to its draft in the workspace.
  std::map<fs::path, fs::path> moves_;
  UnpackBudget call_budget_ = UnpackBudget::for_all();
  int staged_ = 0;
  int entered_ = 0;
  int updated_ = 0;
  int unchanged_ = 0;
  int left_out_ = 0;
  std::vector<std::string> not_understood_;
};

}  // namespace

void enter_submissions(const Config& config, const IntakeRequest& request,
                       const std::function<void(const std::string&)>& save) {
  const std::optional<std::string> saved = read_if_present(config.file.c_str());
  const TemporaryFolder workspace(config.folder, ".snakeladder-add-");
  std::vector<std::string> known;
  for (const BotSpec& bot : config.all_bots()) {
    known.push_back(bot.submission);
  }
  UploadFinder finder(config.folder, workspace.path(), std::move(known));
  for (const fs::path& path : request.paths) {
    if (request.hold == PathsHold::many_submissions) {
      finder.add_many(path);
    } else {
      finder.add_one_or_many(path);
    }
  }
  const std::vector<Upload> uploads = finder.uploads();
  if (uploads.empty()) {
    refuse("{} holds no submissions", request.paths.front().string());
  }
  Intake intake(config, workspace.path(), request.force);
  for (const Claim& claim : claims_of(uploads, config)) {
    intake.take(claim);
  }
  const std::string text = intake.text();
  try {
    parse_config(text, config.file, Need::settings);
  } catch (const std::invalid_argument& error) {
    refuse("nothing was changed, since the config would then be wrong: {}", error.what());
  }
  if (read_if_present(config.file.c_str()) != saved) {
    refuse("nothing was changed, since {} was edited meanwhile; try again", config.file.string());
  }
  intake.move_folders();
  save(text);
  intake.sum_up();
}

}  // namespace snakeladder
