#include "runner/submissions/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <memory>
#include <utility>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t deepest_path = 40;
constexpr std::array<std::string_view, 11> archive_endings{
    ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tar", ".tgz",
    ".tbz2",   ".txz",     ".zip",    ".7z",      ".rar"};

std::size_t length_of_archive_ending(std::string_view name) {
  for (const std::string_view ending : archive_endings) {
    if (name.size() > ending.size() && folded(name.substr(name.size() - ending.size())) == ending) {
      return ending.size();
    }
  }
  return 0;
}

// libarchive gives names in the locale's encoding, and the program's own locale has only ASCII.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (locale_ != nullptr) {
      freelocale(locale_);
    }
  }

 private:
  locale_t locale_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = uselocale(locale_);
};

class ArchiveReader {
 public:
  ArchiveReader(const fs::path& file, UnpackBudget& budget)
      : name_(file.filename()), budget_(budget) {
    // The formats are named one by one, because "all" would start other programs.
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd,
                               archive_read_support_format_tar, archive_read_support_format_zip,
                               archive_read_support_format_7zip, archive_read_support_format_rar,
                               archive_read_support_format_rar5}) {
      support(archive_.get());
    }
    check(archive_read_open_filename(archive_.get(), file.c_str(), 65536));
  }

  void unpack_to(const fs::path& folder) {
    fs::create_directories(folder);
    for (archive_entry* entry = nullptr;
         check(archive_read_next_header(archive_.get(), &entry)) != ARCHIVE_EOF;) {
      abandon_if_interrupted();
      budget_.spend(0, 1);
      const fs::path path = safe_path(entry);
      const bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
      if (archive_entry_is_encrypted(entry) != 0) {
        fail("is protected by a password");
      }
      if (!is_folder &&
          (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)) {
        warn_of_link(path);
        read_data(-1);
      } else if (!path.empty()) {
        write_entry(entry, folder, path, is_folder);
      }
    }
  }

 private:
  [[noreturn]] void fail(std::string_view what) const {
    throw NotUnderstood(fmt::format("the archive {} {}", name_, what));
  }

  template <typename Status>
  Status check(Status status) const {
    if (status < ARCHIVE_WARN) {
      fail_to_read();
    }
    return status;
  }

  [[noreturn]] void fail_to_read() const {
    const char* why = archive_error_string(archive_.get());
    fail(fmt::format("is damaged, or is none: {}", trimmed(why != nullptr ? why : "cut short")));
  }

  void warn_of_link(const fs::path& path) {
    if (!has_warned_) {
      has_warned_ = true;
      say("warning: {}: links and devices, such as {}, are left out", name_, path.string());
    }
  }

  fs::path safe_path(archive_entry* entry) const {
    const char* stored = archive_entry_pathname(entry);
    if (stored == nullptr) {
      fail("has a file name that cannot be decoded");
    }
    // Windows' archivers may write backslashes.
    std::string text = stored;
    std::ranges::replace(text, '\\', '/');
    fs::path path;
    std::size_t depth = 0;
    for (const std::string_view part : split(text, '/')) {
      if (part == ".." || text.starts_with('/')) {
        fail(fmt::format("has a path that leads outside its folder: {:.100}", text));
      }
      ++depth;
      if (depth > deepest_path) {
        fail(fmt::format("has folders over {} deep", deepest_path));
      }
      path = part.empty() || part == "." ? path : path / part;
    }
    return path;
  }

  void write_entry(archive_entry* entry, const fs::path& folder, const fs::path& path,
                   bool is_folder) {
    // The stated size may be a lie, so it only serves to refuse early.
    UnpackBudget(budget_).spend(std::max<std::int64_t>(archive_entry_size(entry), 0), 0);
    try {
      fs::path parent = folder;
      const fs::path folders_to_make = is_folder ? path : path.parent_path();
      for (const fs::path& part : folders_to_make) {
        parent /= part;
        const bool is_new = fs::create_directory(parent);
        budget_.spend(0, is_new && parent != folder / path ? 1 : 0);
      }
      if (!is_folder) {
        const unsigned mode = (archive_entry_perm(entry) & 0100U) != 0 ? 0777 : 0666;
        read_data(
            Descriptor::open(folder / path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, mode).get());
      }
    } catch (const std::system_error& error) {
      if (const int code = error.code().value();
          code == ENAMETOOLONG || code == ENOTDIR || code == EISDIR || code == EEXIST) {
        fail(fmt::format("has a path that cannot be made: {:.100}", path.string()));
      }
      throw;
    }
  }

  // With a negative descriptor, the data is only counted.
  void read_data(int file) {
    std::array<char, 65536> buffer;
    while (const la_ssize_t size =
               archive_read_data(archive_.get(), buffer.data(), buffer.size())) {
      if (size < 0) {
        fail_to_read();
      }
      budget_.spend(size, 0);
      if (file >= 0) {
        write_all(file, {buffer.data(), static_cast<std::size_t>(size)}, "a file of " + name_);
      }
    }
  }

  Utf8Locale locale_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  std::string name_;
  UnpackBudget& budget_;
  bool has_warned_ = false;
};

void copy_at_depth(const fs::path& source, const fs::path& copy, UnpackBudget& budget,
                   std::size_t depth, std::vector<std::string>& left_out) {
  const fs::file_status status = fs::symlink_status(source);
  if (depth > deepest_path) {
    throw NotUnderstood(fmt::format("it has folders over {} deep", deepest_path));
  }
  if ((fs::is_regular_file(status) && fs::is_directory(copy)) ||
      (fs::is_directory(status) && fs::is_regular_file(copy))) {
    throw NotUnderstood(
        fmt::format("it has both a file and a folder called {}", copy.filename().string()));
  }
  if (fs::is_regular_file(status) && fs::exists(copy)) {
    left_out.push_back(copy.filename());
  } else if (fs::is_regular_file(status)) {
    budget.spend(static_cast<std::int64_t>(fs::file_size(source)), 1);
    fs::copy_file(source, copy);
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
  } else if (fs::is_directory(status) && source.filename() != ".git") {
    budget.spend(0, 1);
    fs::create_directories(copy);
    for (const fs::path& entry : entries_of(source)) {
      copy_at_depth(entry, copy / entry.filename(), budget, depth + 1, left_out);
    }
  }
}

}  // namespace

void UnpackBudget::spend(std::int64_t more_bytes, std::int64_t more_files) {
  if (more_bytes > (most_mebibytes << 20U) - bytes) {
    throw NotUnderstood(fmt::format("it unpacks to over {} MiB", with_commas(most_mebibytes)));
  }
  bytes += more_bytes;
  files += more_files;
  if (files > most_files) {
    throw NotUnderstood(fmt::format("it unpacks to over {} files", with_commas(most_files)));
  }
}

bool is_archive(const fs::path& file) {
  return length_of_archive_ending(file.filename().native()) > 0;
}

std::string without_ending(std::string_view name) {
  const std::size_t length = length_of_archive_ending(name);
  return length > 0 ? std::string(name.substr(0, name.size() - length))
                    : fs::path(name).stem().string();
}

bool is_clutter(const fs::path& entry) {
  const std::string name = entry.filename();
  return name.starts_with('.') || name == "__MACOSX" || name == "__pycache__" ||
         name == "Thumbs.db" || name == "desktop.ini";
}

void unpack_archive(const fs::path& archive, const fs::path& folder, UnpackBudget& budget) {
  ArchiveReader(archive, budget).unpack_to(folder);
}

std::vector<std::string> copy_plain(const fs::path& source, const fs::path& copy,
                                    UnpackBudget& budget) {
  try {
    std::vector<std::string> left_out;
    copy_at_depth(source, copy, budget, 0, left_out);
    return left_out;
  } catch (const fs::filesystem_error& error) {
    if (error.code() == std::errc::permission_denied) {
      throw NotUnderstood(fmt::format("{} cannot be read", error.path1().filename().string()));
    }
    throw;
  }
}

}  // namespace snakeladder
