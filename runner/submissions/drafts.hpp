#pragma once

#include <map>

#include "runner/submissions/finding.hpp"
#include "runner/submissions/uploads.hpp"

namespace snakeladder {

// Holds the unpacked copies of a call's uploads, until they are moved beside the config.
class Drafts {
 public:
  explicit Drafts(const fs::path& config_folder) : workspace_(config_folder, ".snakeladder-add-") {}

  const fs::path& workspace() const { return workspace_.path(); }
  // Unpacks the upload the first time that it is asked for. The result has no `dir` yet.
  const Location& of(const Upload& upload);

  // Puts a draft in the place of a bot's folder. That may hold the organiser's edits, so it is kept
  // until the next upload.
  static void move(const fs::path& draft, const fs::path& folder);

 private:
  TemporaryFolder workspace_;
  UnpackBudget budget_ = UnpackBudget::for_all();
  std::map<const Upload*, Location> drafts_;
};

}  // namespace snakeladder
