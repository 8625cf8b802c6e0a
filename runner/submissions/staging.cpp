#include "runner/submissions/staging.hpp"

#include <fcntl.h>

#include <algorithm>
#include <fstream>

#include "runner/base/console.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/repository.hpp"

namespace snakeladder {
namespace {

constexpr int most_nested_archives = 3;
constexpr std::uintmax_t largest_script = 1 << 20;

// Archives are opened only if the project has no code outside them. Otherwise they are its data.
std::vector<std::string> archives_to_open(const Project& project) {
  std::vector<std::string> archives;
  if (std::ranges::none_of(project.files(), is_source)) {
    std::ranges::copy_if(project.files(), std::back_inserter(archives), is_archive);
  }
  return archives;
}

// Returns a script without the byte order mark and carriage returns that the shell, the kernel or
// make would stumble over. Returns nothing if the file needs no mending.
std::optional<std::string> mended_text(const Project& project, const std::string& file) {
  const fs::path path = project.folder() / file;
  const std::string name = folded(path.filename().native());
  const bool is_read_by_line = name.ends_with(".sh") || name.ends_with("makefile") || name == "run";
  std::error_code none;
  if (fs::file_size(path, none) > largest_script ||
      (!is_read_by_line && !ending_of(file).empty())) {
    return std::nullopt;
  }
  const std::string saved = read_if_present(path.c_str()).value_or("");
  std::string text = saved.substr(saved.starts_with("\xef\xbb\xbf") ? 3 : 0);
  if (mentions(text, {std::string_view("\0", 1)}) ||
      (!is_read_by_line && !text.starts_with("#!"))) {
    return std::nullopt;
  }
  std::erase(text, '\r');
  return text != saved ? std::optional(text) : std::nullopt;
}

void note_left_out(const fs::path& part, const NotCopied& files) {
  if (!files.present.empty()) {
    say("note: of {}, later files replace {:.300}", part.filename().string(),
        joined(files.present));
  }
  warn_of_links(part, files.links);
}

// An archive may have held a bare repository, whose latest commit then takes its place, in the
// budget too.
void check_out_if_bare(const fs::path& folder, UnpackBudget& budget) {
  const fs::path repository = unwrapped(folder);
  if (!is_bare_repository(repository)) {
    return;
  }
  const TemporaryFolder aside(folder.parent_path(), "commit-");
  budget = UnpackBudget::for_submission();
  check_out_repository(repository, aside.path() / "files", budget);
  remove_tree(folder);
  fs::rename(aside.path() / "files", folder);
}

// Adds an archive that is one of several files of an upload. Returns whether it holds code.
bool add_archive_of_code(const fs::path& archive, const fs::path& folder, bool has_later,
                         UnpackBudget& budget) {
  const TemporaryFolder aside(folder.parent_path(), "part-");
  warn_of_links(archive, unpack_archive(archive, aside.path(), budget));
  const Project project(unwrapped(aside.path()));
  if (std::ranges::none_of(project.files(), is_source) && archives_to_open(project).empty()) {
    return false;
  }
  if (has_later) {
    say("warning: {} is left out for a later archive of the same author",
        archive.filename().string());
    return true;
  }
  UnpackBudget already_counted = UnpackBudget::for_submission();
  note_left_out(archive, copy_plain(project.folder(), folder, already_counted));
  return true;
}

void add_to_hash(const fs::path& path, const std::string& name, std::string& hash) {
  std::error_code unreadable;
  const fs::file_status status = fs::symlink_status(path, unreadable);
  if (fs::is_regular_file(status) && std::ifstream(path)) {
    hash = hash_of_text(hash + name + hash_of_file(path));
  } else if (fs::is_directory(status)) {
    std::vector<fs::path> entries = entries_of(path);
    std::erase_if(entries, is_clutter);
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) {
      add_to_hash(entry, name + '/' + entry.filename().string(), hash);
    }
  }
}

}  // namespace

bool can_stay(const Upload& upload) {
  if (!upload.is_users_own || upload.parts.size() > 1 ||
      !fs::is_directory(upload.parts.front().path)) {
    return false;
  }
  const Project project(upload.parts.front().path);
  return is_utf8(project.folder().native()) && archives_to_open(project).empty() &&
         std::ranges::none_of(project.files(), [&](const std::string& file) {
           return mended_text(project, file).has_value();
         });
}

void stage_upload(const Upload& upload, const fs::path& folder, UnpackBudget& budget) {
  fs::create_directories(folder);
  bool has_archive = false;
  // The latest part comes first, since a file that is there already is not replaced.
  for (auto part = upload.parts.rbegin(); part != upload.parts.rend(); ++part) {
    const fs::path& path = part->path;
    const std::string& name = part->name;
    if (!part->failure.empty()) {
      throw NotUnderstood(part->failure);
    }
    if (upload.parts.size() > 1 && is_archive(path) && !fs::is_directory(path)) {
      const bool has_code = add_archive_of_code(path, folder, has_archive, budget);
      has_archive = has_archive || has_code;
      if (!has_code) {
        say("note: {} has no code, and is left out", path.filename().string());
      }
    } else if (!name.empty() && name != "." && name != "..") {
      note_left_out(path,
                    copy_plain(path, fs::is_directory(path) ? folder : folder / name, budget));
    }
  }
  for (int depth = 0;; ++depth) {
    const std::vector<std::string> archives = archives_to_open(Project(folder));
    if (archives.empty()) {
      break;
    }
    if (archives.size() > 1) {
      throw NotUnderstood(fmt::format("it holds several archives: {:.300}", joined(archives)));
    }
    if (depth == most_nested_archives) {
      throw NotUnderstood(
          fmt::format("it has archives in archives, over {} deep", most_nested_archives));
    }
    // The archive is moved away, since it may hold a file of its own name.
    const fs::path aside = folder.parent_path() / "archive" / fs::path(archives[0]).filename();
    fs::create_directories(aside.parent_path());
    fs::rename(folder / archives[0], aside);
    warn_of_links(aside, unpack_archive(aside, (folder / archives[0]).parent_path(), budget));
    fs::remove(aside);
  }
  check_out_if_bare(folder, budget);
  const Project project(folder);
  for (const std::string& file : project.files()) {
    if (const auto text = mended_text(project, file)) {
      // The file is written in place, since its name may leave no room for a draft's ending.
      write_all(Descriptor::open(folder / file, O_WRONLY | O_TRUNC).get(), *text, file);
    }
    // Archives from Windows have no modes.
    if ((ending_of(file).empty() || ending_of(file) == ".sh") &&
        project.text(file).starts_with("#!")) {
      fs::permissions(folder / file, fs::perms::owner_exec, fs::perm_options::add);
    }
  }
}

std::string hash_of_upload(const Upload& upload) {
  std::string hash = hash_of_text(upload.commit);
  for (const Upload::Part& part : upload.parts) {
    const fs::path& path = part.path;
    add_to_hash(path, fs::is_directory(path) || is_archive(path) ? "" : part.name, hash);
  }
  return hash;
}

std::string hash_of_folder(const fs::path& folder) {
  std::error_code none;
  return fs::is_directory(folder, none) ? hash_of_upload({.parts = {{folder, ""}}}) : "";
}

}  // namespace snakeladder
