#pragma once

#include <map>
#include <set>

#include "runner/config/config_editor.hpp"
#include "runner/submissions/claims.hpp"
#include "runner/submissions/fingerprint.hpp"
#include "runner/submissions/intake.hpp"
#include "runner/submissions/intake_report.hpp"
#include "runner/submissions/new_names.hpp"

namespace snakeladder {

// Works out what the uploads change. No file changes until move_folders() is called. An upload
// without a verdict is planned as if it had passed its check.
class IntakePlan {
 public:
  IntakePlan(const Config& config, const IntakeRequest& request, const UploadVerdicts& verdicts,
             Drafts& drafts);

  void take(const Claim& claim);
  void leave_out(const Claim& claim, std::string_view reason);

  // A bot whose keys are written from an upload's files.
  struct Taken {
    std::string bot;
    const Upload* upload;
    Location location;
  };
  const std::vector<Taken>& taken() const { return taken_; }
  // Maps each bot that does not get its upload, through that upload's fault, to its feedback.
  const std::map<std::string, std::string>& refused() const { return refused_; }
  const IntakeReport& report() const { return report_; }
  std::string text() const { return editor_.text(); }

  void move_folders() const;

 private:
  void enter(const Upload& upload);
  void update(const BotSpec& bot, const Claim& claim);
  void look_again(const BotSpec& bot, const Upload& upload);
  void replace_files(const BotSpec& bot, const Claim& claim);
  void write_keys(const BotSpec& bot, const Upload& upload, Finding finding, bool is_dir_chosen);
  void write_submission(const BotSpec& bot, const Upload& upload);
  void warn_of_surprises(const BotSpec& bot, const Upload& upload, const Finding& finding);

  bool has_failed_check(const Upload& upload) const;
  void refuse_for_check(const BotSpec& bot, const Upload& upload);
  void note_refusal(const BotSpec& bot, const Upload& upload, const std::string& problems);
  void leave_as_it_is(const BotSpec& bot, std::string_view reason);
  bool keeps_earlier_upload(const BotSpec& bot, const Claim& claim, const Finding& finding) const;
  bool would_put_back(const BotSpec& bot, const Upload& upload, const UploadHashes& hashes) const;

  std::string new_name(const Upload& upload);
  std::string submission_of(const BotSpec& bot, const Upload& upload) const;
  fs::path folder_to_unpack_in(const BotSpec& bot);
  const Location& location_of(const Upload& upload, const BotSpec& bot);
  std::optional<Location> chosen_location(const BotSpec& bot, const Upload& upload,
                                          const Location& location) const;

  const Config& config_;
  const IntakeRequest& request_;
  const UploadVerdicts& verdicts_;
  Drafts& drafts_;
  ConfigEditor editor_;
  NewBotNames bot_names_;
  std::set<std::string> unpacked_names_;  // those that are taken, folded
  std::map<const Upload*, Location> locations_;
  std::vector<Taken> taken_;
  std::map<std::string, std::string> refused_;
  IntakeReport report_;
};

}  // namespace snakeladder
