#include "runner/submissions/intake.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/upload_records.hpp"
#include "runner/submissions/intake_plan.hpp"

namespace snakeladder {
namespace {

std::vector<Upload> uploads_asked_for(const IntakeRequest& request, const Config& config,
                                      const fs::path& workspace) {
  std::vector<std::string> known;
  for (const BotSpec& bot : config.all_bots()) {
    known.push_back(bot.submission);
  }
  UploadFinder finder(config.folder, workspace, std::move(known));
  const PathHint unnamed = request.check ? PathHint::known_is_one : PathHint::none;
  for (const fs::path& path : request.paths) {
    if (request.hold == PathsHold::many_submissions) {
      finder.add_many(path);
    } else {
      finder.add_one_or_many(path, request.name ? PathHint::is_one : unnamed);
    }
  }
  std::vector<Upload> uploads = finder.uploads();
  if (uploads.empty()) {
    refuse("{} holds no submissions", request.paths.front().string());
  }
  if (request.name && uploads.size() > 1) {
    refuse("--name goes with one upload, but this call has {}, such as {} and {}", uploads.size(),
           uploads[0].full_name, uploads[1].full_name);
  }
  return uploads;
}

Config planned_config(const std::string& text, const fs::path& file) {
  try {
    return parse_config(text, file, Need::settings);
  } catch (const std::invalid_argument& error) {
    refuse("nothing was changed, since the config would then be wrong: {}", error.what());
  }
}

// The config of `init` is not on the disk yet.
bool has_been_edited(const Config& config) {
  return fs::exists(config.file) && load_config(config.file, Need::settings).text != config.text;
}

std::vector<UploadCandidate> unchecked_candidates(const IntakePlan& plan, const Config& planned,
                                                  const UploadVerdicts& verdicts) {
  std::vector<UploadCandidate> candidates;
  for (const auto& [name, upload, location] : plan.taken()) {
    BotSpec bot = *planned.find_bot(name);
    if (bot.not_understood.empty() && bot.dir && !verdicts.contains(upload)) {
      bot.dir = (location.folder / bot.dir->lexically_relative(location.dir)).lexically_normal();
      candidates.push_back({upload, std::move(bot)});
    }
  }
  return candidates;
}

}  // namespace

Delivery::Delivery(const Config& config, IntakeRequest request)
    : request_(std::move(request)),
      start_time_(milliseconds_since_1970()),
      drafts_(config.folder),
      uploads_(uploads_asked_for(request_, config, drafts_.workspace())) {}

IntakeOutcome Delivery::enter(const Config& config, const UploadVerdicts& verdicts,
                              const SaveConfig& save) {
  const UploadRecords records(config);
  IntakePlan plan(config, request_, verdicts, drafts_);
  const std::vector<Claim> claims =
      request_.name ? std::vector{claim_by_name(uploads_.front(), *request_.name, config)}
                    : claims_of(uploads_, config);
  for (const Claim& claim : claims) {
    const bool is_overtaken = std::ranges::any_of(
        claim.bots, [&](const BotSpec& bot) { return records.was_taken_after(bot, start_time_); });
    if (is_overtaken) {
      plan.leave_out(claim, "a later call has updated its bot meanwhile");
    } else {
      plan.take(claim);
    }
  }
  const std::string planned_text = plan.text();
  const Config planned = planned_config(planned_text, config.file);
  if (request_.check) {
    if (auto unchecked = unchecked_candidates(plan, planned, verdicts); !unchecked.empty()) {
      return {std::move(unchecked)};
    }
  }

  for (const std::string& line : plan.report().lines) {
    say_text(line);
  }
  if (has_been_edited(config)) {
    refuse("nothing was changed, since {} was edited meanwhile; try again", config.file.string());
  }
  plan.move_folders();
  save(planned_text);
  IntakeOutcome outcome{.refused = plan.refused()};
  for (const auto& [bot, feedback] : plan.refused()) {
    records.note_refused(*planned.find_bot(bot), start_time_, feedback);
  }
  for (const IntakePlan::Taken& taken : plan.taken()) {
    records.note_taken(taken.bot, start_time_);
    outcome.taken.push_back(taken.bot);
  }
  say_text(plan.report().summary());
  return outcome;
}

void enter_submissions(const Config& config, const IntakeRequest& request, const SaveConfig& save) {
  Delivery(config, request).enter(config, {}, save);
}

}  // namespace snakeladder
