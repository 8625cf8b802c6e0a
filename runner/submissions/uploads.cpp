#include "runner/submissions/uploads.hpp"

#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/sandbox/grants.hpp"
#include "runner/submissions/joining.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/repository.hpp"
#include "runner/submissions/staging.hpp"

namespace snakeladder {
namespace {

std::vector<fs::path> listed_entries(const fs::path& folder) {
  std::vector<fs::path> entries = entries_of(folder);
  std::erase_if(entries, is_clutter);
  std::ranges::sort(entries);
  return entries;
}

bool is_folder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

bool is_folder_or_archive(const fs::path& path) { return is_folder(path) || is_archive(path); }

UploadName name_of_entry(const fs::path& entry) {
  return parse_upload_name(entry.filename(), !is_folder(entry));
}

bool holds_uploads_of_a_site(const fs::path& folder) {
  return std::ranges::any_of(listed_entries(folder), [](const fs::path& entry) {
    return name_of_entry(entry).is_from_site;
  });
}

// Whether the folder is one author's work, and not a folder of several submissions.
bool is_one_project(const fs::path& folder) {
  if (holds_uploads_of_a_site(folder)) {
    return false;
  }
  const Project project(folder);
  if (project.has_folder("src") || has_project_file(folder) || is_bare_repository(folder)) {
    return true;
  }
  // Loose files of several authors each have a main, and none is called as a program's parts are.
  const std::vector<std::string> mains = main_files(project);
  return std::ranges::any_of(project.files(), [&](const std::string& file) {
    return is_source(file) && !mentions(file, {"/"}) &&
           (has_usual_name(file) || std::ranges::count(mains, file) == 0);
  });
}

// Returns the folder's only entry that is no document, unless a course site has named it.
std::optional<fs::path> only_upload_in(const fs::path& folder) {
  std::vector<fs::path> entries = listed_entries(folder);
  std::erase_if(entries, is_document);
  return entries.size() == 1 && !name_of_entry(entries[0]).is_from_site ? std::optional(entries[0])
                                                                        : std::nullopt;
}

// Any author may send a name such as snakebot-main.zip or hw2.tar.gz.
bool names_no_author(const fs::path& entry) {
  static const std::regex common(
      "(my|snake|ladder|bot|player|agent|main|template|starter|kit|project|code|src|source|"
      "submission|solution|upload|assignment|homework|hw|final|[-_ .0-9])+");
  return std::regex_match(folded(name_of_entry(entry).key), common);
}

}  // namespace

bool UploadFinder::is_known(const fs::path& entry) const {
  const UploadName upload = name_of_entry(entry);
  return std::ranges::any_of(known_submissions_, [&](const std::string& submission) {
    return name_of_submission(submission, upload).key == upload.key;
  });
}

// Whether the folder, or one beside it, was entered as an author's. The folders beside the config
// are the organiser's own, so they say nothing of each other.
bool UploadFinder::is_among_known_folders(const fs::path& folder) const {
  const auto was_entered = [&](const fs::path& other) {
    return std::ranges::count(known_submissions_, printable(other.filename().native())) != 0 &&
           is_folder(other);
  };
  return is_known(folder) ||
         (!is_within(config_folder_, folder.parent_path()) &&
          std::ranges::any_of(listed_entries(folder.parent_path()), was_entered));
}

// A folder with one upload in it is either an author's, as inbox/ann/snakebot.zip is, or holds the
// only late upload, as late/bob.zip does. This decides which of the two names is the author's.
bool UploadFinder::is_named_after_author(const fs::path& folder) const {
  const std::optional<fs::path> upload = only_upload_in(folder);
  if (!upload || is_within(config_folder_, folder)) {
    return false;
  }
  if (is_known(*upload)) {
    return is_known(folder) && names_no_author(*upload);
  }
  // Among authors' folders, inbox/late/bob is likelier to be bob's than a project of that name.
  if (is_known(folder) || (!is_folder(*upload) && is_among_known_folders(folder))) {
    return true;
  }
  // The folders beside the config are the organiser's own, such as one for each download.
  const auto has_one_of_that_name = [&](const fs::path& other) {
    std::error_code closed;
    return other != folder && fs::exists(other / upload->filename(), closed);
  };
  return names_no_author(*upload) ||
         (!is_within(config_folder_, folder.parent_path()) &&
          std::ranges::any_of(listed_entries(folder.parent_path()), has_one_of_that_name));
}

// A folder is no download. Throws NotUnderstood for an archive that cannot be unpacked.
std::optional<Download> UploadFinder::download_at(const fs::path& path) {
  if (fs::is_directory(path)) {
    return std::nullopt;
  }
  if (!fs::is_regular_file(path) || !is_archive(path)) {
    refuse("{} is {}", path.string(),
           fs::exists(path) ? "neither a folder nor an archive" : "missing");
  }
  try {
    return Download(path, workspace_ / fmt::format("all-{}", folder_count_++));
  } catch (const NotUnderstood& why) {
    throw NotUnderstood(fmt::format("{}: {}", path.string(), why.what()));
  }
}

std::vector<fs::path> UploadFinder::known_among(std::vector<fs::path> entries,
                                                const fs::path& whole) const {
  // A project often has a subfolder of its own name, which is no second submission.
  std::erase_if(entries, [&](const fs::path& entry) {
    return std::ranges::count(known_submissions_, printable(entry.filename().native())) == 0 ||
           name_of_entry(entry).key == name_of_entry(whole).key;
  });
  return entries;
}

void UploadFinder::add_many(const fs::path& path) {
  origin_ = path;
  const std::size_t before = found_.size();
  const std::optional<Download> download = download_at(path);
  const fs::path contents = download ? download->contents() : fs::canonical(path);
  // The folder that an archive was made of may be its only submission.
  const bool is_wrapped_project =
      download && download->is_wrapped() &&
      std::ranges::none_of(listed_entries(contents), is_folder_or_archive) &&
      is_one_project(contents);
  if (is_wrapped_project) {
    add_entry(fs::canonical(path), true);
    // Such an archive is named after the folder in it.
    found_.back().full_name = contents.filename();
    found_.back().name = name_of_entry(contents);
  } else if (is_repository(contents) && is_one_project(contents) &&
             !is_within(config_folder_, contents)) {
    add_entry(fs::canonical(path), true);
  } else {
    add_entries_of(contents, download);
  }
  if (found_.size() == before) {
    refuse("{} holds no submissions; it needs a folder, an archive or a source file for each bot",
           path.string());
  }
}

void UploadFinder::add_one_or_many(const fs::path& path, PathHint hint) {
  if (!fs::exists(path)) {
    refuse("{} is missing", path.string());
  }
  origin_ = path;
  fs::path real = fs::canonical(path);
  if (real.filename() == ".git") {
    real = real.parent_path();
  }
  if (const fs::path folder = real.parent_path();
      hint != PathHint::is_one && !is_known(real) && !is_document(real) &&
      is_named_after_author(folder) && is_among_known_folders(folder)) {
    return add_entry(folder, true);
  }
  if (name_of_entry(real).is_from_site ||
      (fs::is_directory(real) ? is_named_after_author(real) : !is_archive(real))) {
    return add_entry(real, true);
  }
  std::optional<Download> download;
  try {
    download = download_at(path);
  } catch (const NotUnderstood&) {
    if (hint == PathHint::is_one || (hint == PathHint::known_is_one && is_known(real))) {
      return add_entry(real, true);
    }
    throw;
  }
  const fs::path contents = download ? download->contents() : real;
  if (is_one_upload(real, contents, hint)) {
    add_entry(real, true);
  } else {
    add_entries_of(contents, download);
  }
}

// `real` is the path that the user has named, and `contents` is what it holds.
bool UploadFinder::is_one_upload(const fs::path& real, const fs::path& contents,
                                 PathHint hint) const {
  if (is_within(config_folder_, real)) {
    return false;
  }
  if (is_bare_repository(contents)) {
    return true;
  }
  const std::vector<fs::path> entries = listed_entries(contents);
  const auto is_loose = [](const fs::path& entry) {
    return is_source(entry) && !name_of_entry(entry).is_from_site;
  };
  // One source file with nothing but documents beside it is one author's work. In a folder of its
  // own it may as well be the only late upload.
  const bool is_lone_file =
      std::ranges::count_if(entries, is_loose) == 1 &&
      std::ranges::count_if(entries, is_document) + 1 == std::ssize(entries) &&
      (entries.size() > 1 || !fs::is_directory(real));
  const std::vector<fs::path> known = known_among(entries, real);
  // Anyone's project may have a player.py or a bot.zip, so one of those proves nothing.
  const bool holds_known =
      known.size() > 1 || std::ranges::any_of(known, [](const fs::path& entry) {
        return is_folder_or_archive(entry) && !has_usual_name(entry);
      });
  const bool is_said_to_be_one =
      (hint == PathHint::is_one || is_repository(contents) || (is_known(real) && known.empty())) &&
      !holds_uploads_of_a_site(contents);
  // An author may keep a rival's bot to spar with.
  const bool is_project = (is_known(real) || !holds_known) &&
                          (is_lone_file || is_said_to_be_one || is_one_project(contents));
  const bool is_authors_folder =
      is_known(real) && !entries.empty() && std::ranges::all_of(entries, [](const fs::path& entry) {
        return is_document(entry) || names_no_author(entry);
      });
  const bool is_one = is_project || is_authors_folder;
  const bool is_plainly_one =
      hint == PathHint::is_one ||
      (known.empty() && std::ranges::count_if(entries, is_folder_or_archive) <= 1);
  if (is_one && !is_plainly_one) {
    say("warning: {} is taken as one submission; if it holds several, name each of them",
        origin_.string());
  }
  return is_one;
}

void UploadFinder::add_entries_of(const fs::path& folder, const std::optional<Download>& download) {
  if (download) {
    too_large_.merge(download->unpack_uploads());
  }
  for (const fs::path& entry : entries_of(folder)) {
    // The names that macOS starts with ._ are of its own notes on other files.
    if (is_clutter(entry) && (is_archive(entry) || is_source(entry)) &&
        !entry.filename().native().starts_with("._")) {
      say("warning: {} is hidden, and is left out", entry.filename().string());
    }
  }
  for (const fs::path& entry : listed_entries(folder)) {
    if (!is_within(config_folder_, entry) && entry != config_folder_ / unpacked_folder &&
        entry != config_folder_ / feedback_folder) {
      add_entry(entry, !download);
    }
  }
}

void UploadFinder::add_entry(const fs::path& entry, bool is_users_own) {
  const std::string full_name = entry.filename();
  const fs::file_status status = fs::symlink_status(entry);
  const UploadName name = name_of_entry(entry);
  // A link that came in an archive could make the user's home a stranger's dir.
  if (!fs::is_directory(status) && !fs::is_regular_file(status)) {
    return say("warning: {} is a link or a device, and is left out", full_name);
  }
  constexpr std::array of_the_organiser{".csv",  ".txt",  ".xlsx", ".yml", ".yaml",
                                        ".json", ".toml", ".db",   ".log"};
  if (!name.is_from_site && !fs::is_directory(status) &&
      (is_document(entry) || std::ranges::count(of_the_organiser, ending_of(entry)) != 0)) {
    return say("warning: {} is no program, folder or archive, and is left out", full_name);
  }
  Upload upload{full_name, name, {{entry, name.file}}, is_users_own, origin_};
  if (too_large_.contains(entry)) {
    upload.parts.front().failure = too_large_.at(entry);
  } else if (is_bare_repository(entry)) {
    take_latest_commit(upload);
  }
  found_.push_back(std::move(upload));
}

// A bare repository's own files change without a push, so the upload is what its commit holds.
void UploadFinder::take_latest_commit(Upload& upload) {
  Upload::Part& part = upload.parts.front();
  const fs::path folder = workspace_ / fmt::format("commit-{}", folder_count_++) / upload.full_name;
  UnpackBudget budget = UnpackBudget::for_submission();
  upload.is_users_own = false;
  try {
    upload.commit = check_out_repository(part.path, folder, budget);
    part.path = folder;
  } catch (const NotUnderstood& why) {
    part.failure = why.what();
    return;
  }
  commits_budget_.spend(budget.bytes, budget.files);
}

std::vector<Upload> UploadFinder::found_without_false_ids() const {
  std::vector<std::string> names = known_submissions_;
  for (const Upload& upload : found_) {
    names.push_back(printable(upload.full_name));
  }
  const std::set<std::string> look_alikes = keys_of_look_alikes(names);
  std::vector<Upload> found = found_;
  for (Upload& upload : found) {
    if (look_alikes.contains(parse_upload_name(printable(upload.full_name), true).key)) {
      Upload::Part& part = upload.parts.front();
      upload.name = parse_plain_name(upload.full_name, !is_folder(part.path));
      part.name = upload.name.file;
    }
  }
  return found;
}

std::vector<Upload> UploadFinder::uploads() const {
  std::vector<Upload> uploads = joined_by_author(found_without_false_ids());
  for (Upload& upload : uploads) {
    upload.hash = hash_of_upload(upload);
  }
  return uploads;
}

}  // namespace snakeladder
