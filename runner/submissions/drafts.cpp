#include "runner/submissions/drafts.hpp"

#include "runner/base/strings.hpp"
#include "runner/submissions/staging.hpp"

namespace snakeladder {

const Location& Drafts::of(const Upload& upload) {
  const auto [known, is_new] = drafts_.try_emplace(&upload);
  Location& draft = known->second;
  if (!is_new) {
    return draft;
  }
  const fs::path folder = workspace() / fmt::format("staged-{}", drafts_.size());
  UnpackBudget budget = UnpackBudget::for_submission();
  try {
    stage_upload(upload, folder, budget);
  } catch (const NotUnderstood& why) {
    remove_tree(folder);
    draft.failure = why.what();
    return draft;
  }
  try {
    budget_.spend(budget.bytes, budget.files);
  } catch (const NotUnderstood& why) {
    refuse("too much for one call: {}. Add the submissions in parts", why.what());
  }
  draft.folder = folder;
  return draft;
}

void Drafts::move(const fs::path& draft, const fs::path& folder) {
  fs::create_directories(folder.parent_path());
  if (fs::exists(fs::symlink_status(folder))) {
    const fs::path before = folder.parent_path() / ('.' + folder.filename().string() + ".before");
    remove_tree(before);
    fs::rename(folder, before);
  }
  fs::rename(draft, folder);
}

}  // namespace snakeladder
