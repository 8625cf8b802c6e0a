#include "runner/submissions/intake_plan.hpp"

#include <algorithm>
#include <system_error>

#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/config/config_text.hpp"
#include "runner/sandbox/grants.hpp"
#include "runner/submissions/staging.hpp"

namespace snakeladder {
namespace {

constexpr std::string_view failed_check = "its upload did not pass check";
constexpr std::string_view lacks_command = "# TODO: this one plays once it has a command.\n";

// The claim's bots share their files, so the files work if any of those bots plays.
bool any_plays(const Claim& claim) {
  return std::ranges::any_of(claim.bots,
                             [](const BotSpec& bot) { return bot.not_understood.empty(); });
}

bool has_own_recipe(const BotSpec& bot) {
  return bot.not_understood.empty() && has_edited_recipe(bot);
}

std::string attempt_of(const BotSpec& bot, const Upload& upload) {
  return name_of_submission(bot.submission, upload.name).attempt;
}

std::string literal_of(const Params& params) { return params.empty() ? "" : params_toml(params); }

}  // namespace

IntakePlan::IntakePlan(const Config& config, const IntakeRequest& request,
                       const UploadVerdicts& verdicts, Drafts& drafts)
    : config_(config),
      request_(request),
      verdicts_(verdicts),
      drafts_(drafts),
      editor_(config.text),
      bot_names_(config) {
  for (const fs::path& folder : entries_of(config.folder / unpacked_folder)) {
    unpacked_names_.insert(folded(folder.filename().native()));
  }
}

void IntakePlan::take(const Claim& claim) {
  const auto is_unchanged = [&](const BotSpec& bot) { return is_made_of(bot, claim.upload.hash); };
  if (claim.bots.empty()) {
    enter(claim.upload);
  } else if (claim.is_sure) {
    for (const BotSpec& bot : claim.bots) {
      update(bot, claim);
    }
  } else if (std::ranges::all_of(claim.bots, is_unchanged)) {
    ++report_.unchanged;
  } else {
    std::vector<std::string> names(claim.bots.size());
    std::ranges::transform(claim.bots, names.begin(), &BotSpec::name);
    leave_out(claim, fmt::format("it could belong to any of {:.300}. Say whose it is with --name",
                                 joined(names)));
  }
}

void IntakePlan::leave_out(const Claim& claim, std::string_view reason) {
  report_.tell("warning: {} from {} is left out: {}", claim.upload.full_name,
               claim.upload.origin.string(), reason);
  ++report_.left_out;
}

void IntakePlan::move_folders() const {
  // Copies of a bot share one draft.
  std::map<fs::path, fs::path> moves;
  for (const Taken& taken : taken_) {
    if (is_within(taken.location.folder, drafts_.workspace())) {
      moves[taken.location.folder] = config_.folder / taken.location.dir;
    }
  }
  for (const auto& [draft, folder] : moves) {
    Drafts::move(draft, folder);
  }
}

void IntakePlan::enter(const Upload& upload) {
  const BotSpec bot{.name = new_name(upload), .not_understood = std::string(failed_check)};
  const Progress progress("looking at " + bot.name);
  // A refused upload still gets its table, so that its author is listed and has feedback.
  Finding finding{.not_understood = bot.not_understood};
  if (has_failed_check(upload)) {
    refuse_for_check(bot, upload);
  } else {
    const Location& location = location_of(upload, bot);
    finding = examine(location, true);
    taken_.push_back({bot.name, &upload, location});
    report_.tell_finding(bot.name, finding, "entered " + bot.name, report_.entered);
  }
  editor_.append(fmt::format("\n{}[[bot]]\n", finding.not_understood.empty() ? "" : lacks_command));
  for (const auto& [key, value] :
       {std::pair("name", bot.name), std::pair("dir", finding.dir),
        std::pair("build", finding.recipe.build), std::pair("command", finding.recipe.command),
        std::pair("not_understood", finding.not_understood),
        std::pair("submission", submission_of(bot, upload)),
        std::pair("fingerprint", fingerprint_of(upload.hash, finding.dir, finding.recipe))}) {
    editor_.append(value.empty() ? "" : key_line(key, value));
  }
  if (!finding.recipe.params.empty()) {
    editor_.append("params = " + params_toml(finding.recipe.params) + '\n');
  }
  editor_.append(upload.name.is_late ? "late = true\n" : "");
}

void IntakePlan::update(const BotSpec& bot, const Claim& claim) {
  const Upload& upload = claim.upload;
  const Progress progress("looking at " + bot.name);
  const bool is_same = is_made_of(bot, upload.hash);
  const bool is_earlier =
      !upload.name.attempt.empty() && upload.name.attempt < attempt_of(bot, upload);
  // A check protects only a bot that has a copy of its own, which its author cannot write to.
  const bool needs_copy = request_.check && plays_in(bot, upload, config_);
  if (!bot.from.empty() && is_same) {
    ++report_.unchanged;
  } else if (!bot.from.empty()) {
    leave_as_it_is(bot, "the config fixes its version");
  } else if (is_earlier && any_plays(claim) && !request_.force) {
    leave_as_it_is(bot, upload.full_name + " is an earlier attempt; --force takes it");
  } else if (is_same && !needs_copy && bot.dir && fs::is_directory(config_.folder / *bot.dir)) {
    if (upload.name.is_from_site && !is_earlier) {
      write_submission(bot, upload);
    }
    if (bot.not_understood.empty()) {
      ++report_.unchanged;
    } else {
      look_again(bot, upload);
    }
  } else {
    if (is_earlier && !any_plays(claim)) {
      report_.tell("warning: {}: the earlier attempt {} replaces {}, which is not understood",
                   bot.name, upload.full_name, bot.submission);
    }
    replace_files(bot, claim);
  }
}

// A package may have been installed since, or the organiser has mended its folder.
void IntakePlan::look_again(const BotSpec& bot, const Upload& upload) {
  if (has_failed_check(upload)) {
    return refuse_for_check(bot, upload);
  }
  const bool is_chosen = has_edited_dir(bot);
  const fs::path dir = is_chosen ? bot.dir.value_or("") : upload_folder_of(bot);
  const Location location{config_.folder / dir, dir};
  taken_.push_back({bot.name, &upload, location});
  write_keys(bot, upload, examine(location, !is_chosen), is_chosen);
}

void IntakePlan::replace_files(const BotSpec& bot, const Claim& claim) {
  const Upload& upload = claim.upload;
  const Location& location = location_of(upload, bot);
  const UploadHashes hashes{upload.hash, hash_of_folder(location.folder)};
  if (!request_.force && would_put_back(bot, upload, hashes)) {
    return leave_as_it_is(
        bot, fmt::format("a later upload has replaced {} from {}; --force puts it back",
                         upload.full_name, upload.origin.string()));
  }
  if (has_failed_check(upload)) {
    return refuse_for_check(bot, upload);
  }
  const std::optional<Location> chosen = chosen_location(bot, upload, location);
  Finding finding = examine(chosen.value_or(location), !chosen);
  if (keeps_earlier_upload(bot, claim, finding)) {
    note_refusal(bot, upload,
                 fmt::format("  ! it was not understood: {}\n", finding.not_understood));
    finding.not_understood += plays_in(bot, upload, config_) ? "" : "; its earlier upload plays on";
    return report_.tell_finding(bot.name, finding, "", report_.updated);
  }
  taken_.push_back({bot.name, &upload, location});
  warn_of_surprises(bot, upload, finding);
  if (has_edited_dir(bot) && !chosen && !finding.dir.empty()) {
    report_.tell("warning: {}: its dir {} is not in the new upload, and becomes {}", bot.name,
                 bot.dir.value_or("").string(), finding.dir);
  }
  write_submission(bot, upload);
  if (bot.dir && !finding.dir.empty()) {
    const std::string present = hash_of_folder(config_.folder / upload_folder_of(bot));
    editor_.set(bot.name, "replaced", replaced_after(bot, present, hashes));
  }
  write_keys(bot, upload, std::move(finding), chosen.has_value());
}

void IntakePlan::write_keys(const BotSpec& bot, const Upload& upload, Finding finding,
                            bool is_dir_chosen) {
  // Without a new dir the bot keeps its earlier files, and so it keeps their fingerprint.
  if (!finding.dir.empty()) {
    editor_.set(bot.name, "dir", finding.dir);
    editor_.set(bot.name, "fingerprint",
                fingerprint_of(upload.hash, is_dir_chosen ? "" : finding.dir, finding.recipe));
    const Params& params = finding.recipe.params;
    if (!has_edited_params(bot) && params != bot.options.params) {
      editor_.set_literal(bot.name, "params", literal_of(params));
    } else if (!params.empty() && params != bot.options.params) {
      finding.warnings.push_back(
          fmt::format("its params {:.300} are left out for yours", params_toml(params)));
    }
  }
  if (has_own_recipe(bot)) {
    finding.recipe = {joined(bot.command, " "), bot.build, "as you had set it"};
    finding.not_understood.clear();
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
  if (finding.not_understood.empty()) {
    editor_.remove_comment_above(bot.name, lacks_command);
  }
  report_.tell_finding(bot.name, finding,
                       fmt::format("updated {} from {}", bot.name, upload.origin.string()),
                       report_.updated);
}

void IntakePlan::write_submission(const BotSpec& bot, const Upload& upload) {
  const std::string submission = submission_of(bot, upload);
  if (submission == bot.submission) {
    return;
  }
  editor_.set(bot.name, "submission", submission);
  // Other names do not tell, so there the key is the user's.
  if (upload.name.is_from_canvas()) {
    editor_.set_literal(bot.name, "late", upload.name.is_late ? "true" : "");
  }
}

void IntakePlan::warn_of_surprises(const BotSpec& bot, const Upload& upload,
                                   const Finding& finding) {
  if (!upload.name.is_from_site && !bot.submission.empty() &&
      bot.submission != submission_of(bot, upload)) {
    report_.tell("warning: {}: {} replaces {}, going by its name alone", bot.name, upload.full_name,
                 bot.submission);
  }
  if (request_.name && config_.find_bot(*request_.name)->name != *request_.name) {
    report_.tell(
        "warning: --name {0} means {1}, by an earlier name or that of its upload. A new bot needs "
        "another name than {0}",
        *request_.name, bot.name);
  }
  if (!bot.disqualified.empty()) {
    report_.tell("warning: {} is disqualified, so its new upload does not play", bot.name);
  }
  for (const std::string& word : bot.command) {
    if (is_source(word) && bot.build.empty() &&
        !std::ranges::binary_search(finding.files, fs::path(word).lexically_normal().string())) {
      report_.tell("warning: {}: the new upload has no {}, which it started in", bot.name, word);
    }
  }
}

bool IntakePlan::has_failed_check(const Upload& upload) const {
  return verdicts_.contains(&upload) && !verdicts_.at(&upload).empty();
}

void IntakePlan::refuse_for_check(const BotSpec& bot, const Upload& upload) {
  const std::string& problems = verdicts_.at(&upload);
  // A build's whole log follows an empty line, and is for its author alone.
  const std::string summary =
      problems.substr(0, std::min(problems.find("\n\n"), problems.size() - 1));
  report_.failed_check.push_back(bot.name);
  report_.tell("warning: {}: {} is refused, since it does not pass check:\n{}", bot.name,
               upload.full_name, summary);
  note_refusal(bot, upload, problems);
}

void IntakePlan::note_refusal(const BotSpec& bot, const Upload& upload,
                              const std::string& problems) {
  const bool is_overwritten = plays_in(bot, upload, config_);
  if (is_overwritten && has_own_recipe(bot)) {
    report_.tell(
        "warning: {} plays in the upload's own folder by your command, so it has those files all "
        "the same",
        bot.name);
  } else if (is_overwritten && bot.not_understood.empty()) {
    // Its earlier files are gone, so only without a command does it fall back on a stored version.
    editor_.set(bot.name, "build", "");
    editor_.set(bot.name, "command", "");
    editor_.set(bot.name, "not_understood", std::string(failed_check));
    report_.tell(
        "warning: {} plays in the upload's own folder, so it is left with its last good version, "
        "if one has played",
        bot.name);
  }
  const bool plays_on = !bot.is_sidelined() && !is_overwritten;
  refused_[bot.name] =
      printable_lines(fmt::format("{}: the upload {} was refused{}\n{}", bot.name, upload.full_name,
                                  plays_on ? ", and the earlier one plays on" : "", problems));
}

void IntakePlan::leave_as_it_is(const BotSpec& bot, std::string_view reason) {
  report_.tell("note: {} stays as it is: {}", bot.name, reason);
  ++report_.left_out;
}

// An upload that is not understood would take a bot that works out of play.
bool IntakePlan::keeps_earlier_upload(const BotSpec& bot, const Claim& claim,
                                      const Finding& finding) const {
  const bool has_earlier_files =
      any_plays(claim) && bot.dir && (request_.check || !plays_in(bot, claim.upload, config_));
  const bool is_wanted_anyway =
      std::ranges::any_of(finding.files, is_source) &&
      ((request_.force && !request_.check) || std::ranges::any_of(claim.bots, has_own_recipe));
  return !finding.not_understood.empty() && has_earlier_files && !is_wanted_anyway;
}

// Says whether the bot has had these files before. That is not asked where a site's names tell the
// attempts apart, nor of the folder in which the bot plays. A new commit may go back to old files.
bool IntakePlan::would_put_back(const BotSpec& bot, const Upload& upload,
                                const UploadHashes& hashes) const {
  return upload.name.attempt == attempt_of(bot, upload) && !plays_in(bot, upload, config_) &&
         (has_replaced(bot, hashes.delivered) ||
          (upload.commit.empty() && has_replaced(bot, hashes.folder)));
}

std::string IntakePlan::new_name(const Upload& upload) {
  return request_.name ? *request_.name : bot_names_.take_for(upload.name);
}

// Later calls find the bot by this key. An upload that needed --name has a name that would not do,
// unless a course site gave it, and to nobody else.
std::string IntakePlan::submission_of(const BotSpec& bot, const Upload& upload) const {
  const auto has_that_author = [&](const BotSpec& other) {
    return name_of_submission(other.submission, upload.name).key == upload.name.key;
  };
  if (!request_.name ||
      (upload.name.is_from_site &&
       (has_that_author(bot) || std::ranges::none_of(config_.all_bots(), has_that_author)))) {
    return printable(upload.full_name);
  }
  return bot.submission.empty() ? bot.name : bot.submission;
}

// A bot that was unpacked before keeps its folder.
fs::path IntakePlan::folder_to_unpack_in(const BotSpec& bot) {
  if (fs::path own = upload_folder_of(bot); own.parent_path() == unpacked_folder) {
    return own;
  }
  std::string folder = bot.name;
  std::ranges::replace_if(
      folder, [](char letter) { return letter == '/' || letter == '.'; }, '_');
  return fs::path(unpacked_folder) / take_free_name(folder, unpacked_names_);
}

// Unpacks the upload, unless it can play where it lies.
const Location& IntakePlan::location_of(const Upload& upload, const BotSpec& bot) {
  const auto [known, is_new] = locations_.try_emplace(&upload);
  Location& location = known->second;
  if (!is_new) {
    return location;
  }
  // A folder that needed --name may be a hook's, which the next author's upload goes to as well.
  const bool may_stay = !request_.check && (!request_.name || plays_in(bot, upload, config_));
  if (const fs::path& folder = upload.parts.front().path; may_stay && can_stay(upload)) {
    location = {folder, folder.lexically_relative(config_.folder)};
  } else {
    location = drafts_.of(upload);
    location.dir = location.failure.empty() ? folder_to_unpack_in(bot) : "";
  }
  return location;
}

// If the organiser has chosen a subfolder as the bot's dir, this finds it in the new upload.
std::optional<Location> IntakePlan::chosen_location(const BotSpec& bot, const Upload& upload,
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
    const bool is_same_folder = old == fs::weakly_canonical(config_.folder / location.dir) ||
                                plays_in(bot, upload, config_);
    return is_same_folder ? std::optional(location) : std::nullopt;
  }
  std::error_code none;
  // A link could make any folder a stranger's dir.
  const fs::path folder = fs::canonical(location.folder / inner, none);
  return fs::is_directory(folder, none) && is_within(folder, location.folder)
             ? std::optional(Location{folder, location.dir / inner})
             : std::nullopt;
}

}  // namespace snakeladder
