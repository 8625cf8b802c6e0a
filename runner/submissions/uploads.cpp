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

// Whether `init` has made the folder, as it does an author's kit.
bool is_a_kit(const Project& project) {
  return project.named({"tournament.toml"}) && project.has_folder("bots");
}

// Whether a Python file at the top imports a package that lies beside it. Only the module's own
// name counts, since a false match would make one bot of a whole class.
bool imports_own_package(const Project& project) {
  const auto is_import_of_own = [&](std::string_view line) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() < 2 || (words[0] != "import" && words[0] != "from")) {
      return false;
    }
    const std::string package(words[1].substr(0, words[1].find_first_of(".,")));
    return std::ranges::binary_search(project.files(), package + "/__init__.py");
  };
  return std::ranges::any_of(project.sources({".py"}), [&](const std::string& script) {
    return !mentions(script, {"/"}) &&
           std::ranges::any_of(split(project.text(script), '\n'), is_import_of_own);
  });
}

// Whether the folder has the marks of a project, apart from what a course site has named.
bool looks_like_a_project(const fs::path& folder) {
  const Project project(folder);
  if (project.has_folder("src") || has_project_file(folder) || is_bare_repository(folder) ||
      is_a_kit(project) || imports_own_package(project)) {
    return true;
  }
  // Loose files of several authors each have a main, and none is called as a program's parts are.
  const std::vector<std::string> mains = main_files(project);
  return std::ranges::any_of(project.files(), [&](const std::string& file) {
    return is_source(file) && !mentions(file, {"/"}) &&
           (has_usual_name(file) || std::ranges::count(mains, file) == 0) &&
           !parse_upload_name(file, true).is_from_site;
  });
}

// Whether the folder is one author's work, and not a folder of several submissions.
bool is_one_project(const fs::path& folder) {
  return !holds_uploads_of_a_site(folder) && looks_like_a_project(folder);
}

void warn_of_hidden_uploads(const fs::path& folder) {
  for (const fs::path& entry : entries_of(folder)) {
    const std::string name = entry.filename();
    // The names that macOS starts with ._ are of its own notes on other files.
    const bool is_of_a_tool =
        name.starts_with("._") || name == ".git" || name.starts_with(".snakeladder");
    if (name.starts_with('.') && !is_of_a_tool &&
        (is_folder_or_archive(entry) || is_source(entry))) {
      say("warning: {} is hidden, and is left out", name);
    }
  }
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
      "submission|solution|upload|assignment|homework|hw|week|final|[-_ .0-9])+");
  return std::regex_match(folded(name_of_entry(entry).key), common);
}

// Only an organiser gives an archive a name such as week2.zip or submissions.zip.
bool names_a_download(const fs::path& archive) {
  static const std::regex usual("((week|round|late|all|download|submissions|uploads)[-_ .0-9]*)+");
  return std::regex_match(folded(name_of_entry(archive).key), usual);
}

}  // namespace

bool UploadFinder::is_known(const fs::path& entry) const {
  const UploadName upload = name_of_entry(entry);
  return std::ranges::any_of(known_submissions_, [&](const std::string& submission) {
    return name_of_submission(submission, upload).key == upload.key;
  });
}

// Whether the name says whose upload this is. The author has then chosen all the names inside it.
bool UploadFinder::is_one_authors(const fs::path& path) const {
  return !is_within(config_folder_, path) && (is_known(path) || name_of_entry(path).is_from_site);
}

// Counts the authors other than that of `whole` who seem to have an upload in the folder.
std::size_t UploadFinder::other_authors_in(const fs::path& folder, const fs::path& whole) const {
  std::set<std::string> authors;
  for (const fs::path& entry : listed_entries(folder)) {
    if (const UploadName name = name_of_entry(entry);
        name.is_from_site || (!is_document(entry) && is_known(entry) && !names_no_author(entry))) {
      authors.insert(name.key);
    }
  }
  authors.erase(name_of_entry(whole).key);
  return authors.size();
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
  if (is_one_authors(folder) || is_known(*upload)) {
    return is_one_authors(folder);
  }
  // Among authors' folders, inbox/late/bob is likelier to be bob's than a project of that name.
  if (!is_folder(*upload) && is_among_known_folders(folder)) {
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
std::optional<Download> UploadFinder::download_at(const fs::path& path, bool is_of_one_author) {
  if (fs::is_directory(path)) {
    return std::nullopt;
  }
  if (!fs::is_regular_file(path) || !is_archive(path)) {
    refuse("{} is {}", path.string(),
           fs::exists(path) ? "neither a folder nor an archive" : "missing");
  }
  try {
    return Download(path, workspace_ / fmt::format("all-{}", folder_count_++), is_of_one_author);
  } catch (const OversizedUpload& why) {
    throw OversizedUpload(fmt::format("{}: {}", path.string(), why.what()));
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
  const std::optional<Download> download = download_at(path, false);
  const fs::path contents = download ? download->contents() : fs::canonical(path);
  // The folder that an archive was made of may be its only submission.
  const bool is_wrapped_project =
      download && download->is_wrapped() &&
      std::ranges::none_of(listed_entries(contents), is_folder_or_archive) &&
      is_one_project(contents);
  if (is_wrapped_project) {
    add_wrapped_folder(fs::canonical(path), contents);
  } else if (is_repository(contents) && looks_like_a_project(contents) &&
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

// Takes an archive whose only upload is the folder that it was made of, under that folder's name.
void UploadFinder::add_wrapped_folder(const fs::path& archive, const fs::path& folder) {
  warn_of_hidden_uploads(folder.parent_path());
  add_entry(archive, true);
  found_.back().full_name = folder.filename();
  found_.back().name = name_of_entry(folder);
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
  if (const fs::path folder = real.parent_path(); hint != PathHint::is_one && !is_document(real)) {
    const bool is_in_an_upload = is_one_authors(folder);
    if (is_named_after_author(folder) && (is_in_an_upload || is_among_known_folders(folder))) {
      return add_entry(folder, true);
    }
    if (is_in_an_upload && is_one_authors(real) &&
        name_of_entry(real).key != name_of_entry(folder).key) {
      refuse(
          "{} is named as one author's upload, but lies in that of {}. Say whose it is with --name",
          path.string(), name_of_entry(folder).author);
    }
  }
  if (name_of_entry(real).is_from_site ||
      (fs::is_directory(real) ? is_named_after_author(real) : !is_archive(real))) {
    return add_entry(real, true);
  }
  std::optional<Download> download;
  try {
    download = download_at(path, hint == PathHint::is_one || is_known(real));
  } catch (const OversizedUpload&) {
    return add_entry(real, true);
  } catch (const NotUnderstood&) {
    if (hint == PathHint::is_one || (hint == PathHint::known_is_one && is_known(real))) {
      return add_entry(real, true);
    }
    throw;
  }
  const fs::path contents = download ? download->contents() : real;
  const bool wraps_known_folder =
      download && download->is_wrapped() && is_known(contents) && hint != PathHint::is_one;
  if (is_one_upload(real, contents, hint)) {
    if (wraps_known_folder && !is_known(real) && !names_no_author(contents)) {
      add_lone_known_project(real, contents);
    } else {
      add_entry(real, true);
    }
  } else if (wraps_known_folder) {
    add_wrapped_folder(real, contents);
  } else {
    add_entries_of(contents, download);
  }
}

// An archive of nothing but a known author's project is a week's download in which nobody else has
// uploaded, or else the upload of a newcomer whose project has the same name.
void UploadFinder::add_lone_known_project(const fs::path& archive, const fs::path& folder) {
  if (!names_a_download(archive)) {
    refuse(
        "{} holds only the folder {}, and the config knows an upload of that name. Say whose it is "
        "with --name",
        origin_.string(), folder.filename().string());
  }
  add_wrapped_folder(archive, folder);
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
  const std::size_t others = other_authors_in(contents, real);
  if (hint == PathHint::is_one) {
    // A folder of one author's files from a course site is split only to be joined again.
    const bool is_from_site = fs::is_directory(real) && others > 0 &&
                              std::ranges::all_of(entries, [](const fs::path& entry) {
                                return is_document(entry) || name_of_entry(entry).is_from_site;
                              });
    return is_known(real) || is_repository(contents) || (others <= 1 && !is_from_site);
  }
  if (is_repository(contents) && !is_known(real) && others > 0 && !looks_like_a_project(contents)) {
    refuse(
        "{0} is a git repository with other authors' uploads in it. If it is one upload, say whose "
        "with --name. If it holds several, name each of them, as in {0}/*",
        origin_.string());
  }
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
  // An author may keep a rival's bot to spar with, or to pass it off as the rival's upload.
  const bool is_one = is_known(real) || is_repository(contents) ||
                      (!holds_known && (is_lone_file || is_one_project(contents)));
  const bool is_plainly_one =
      known.empty() && others == 0 && std::ranges::count_if(entries, is_folder_or_archive) <= 1;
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
  if (download && download->is_wrapped()) {
    warn_of_hidden_uploads(folder.parent_path());
  }
  warn_of_hidden_uploads(folder);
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
