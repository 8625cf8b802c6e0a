#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/config/config.hpp"
#include "runner/submissions/drafts.hpp"

namespace snakeladder {

enum class PathsHold : std::uint8_t { many_submissions, one_or_many };

struct IntakeRequest {
  std::vector<fs::path> paths;
  PathsHold hold;
  bool force = false;                 // An earlier upload may take the place of a later one.
  bool check = false;                 // An upload is taken only once it has passed a check.
  std::optional<std::string> name{};  // The paths hold one upload, which is this bot's.
};

// A bot as it would be with a new upload. Its dir is that upload's draft.
struct UploadCandidate {
  const Upload* upload;
  BotSpec bot;
};

// This has the problems that a check has found in each upload, in words for its author. They are
// empty for an upload that has passed.
using UploadVerdicts = std::map<const Upload*, std::string>;

struct IntakeOutcome {
  std::vector<UploadCandidate> unchecked{};  // If there are any, nothing has been changed.
  std::vector<std::string> taken{};
  std::map<std::string, std::string> refused{};  // This maps a bot's name to its feedback.
};

// It gets the config's new text.
using SaveConfig = std::function<void(const std::string&)>;

// The uploads of one call of `add` or `init`.
class Delivery {
 public:
  // Finds the uploads, and unpacks beside the config as far as that takes.
  Delivery(const Config& config, IntakeRequest request);

  // Enters the uploads into a config, or updates the bots that it has, and says what became of
  // each. The caller must hold a ConfigTurn from before it read the config. If uploads await a
  // check, the caller gives up its turn, checks them, and calls this again.
  IntakeOutcome enter(const Config& config, const UploadVerdicts& verdicts, const SaveConfig& save);

 private:
  IntakeRequest request_;
  std::int64_t start_time_;
  Drafts drafts_;
  std::vector<Upload> uploads_;
};

// Enters a delivery that needs no check.
void enter_submissions(const Config& config, const IntakeRequest& request, const SaveConfig& save);

}  // namespace snakeladder
