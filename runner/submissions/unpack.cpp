#include "runner/submissions/unpack.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <utility>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/text_decoder.hpp"
#include "runner/base/unicode.hpp"
#include "runner/submissions/archive_damage.hpp"
#include "runner/submissions/open_archive.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t deepest_path = 40;
constexpr std::string_view has_password = "is protected by a password";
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

OpenArchive open_upload(const fs::path& file) {
  // libarchive would take a rar that ends with a zip or a jar for that zip.
  if (start_of(file, 4) == "Rar!") {
    return open_archive(file, {archive_read_support_format_rar, archive_read_support_format_rar5});
  }
  // The zip reader that needs no central directory would take half a file for a whole one.
  return open_archive(file,
                      {archive_read_support_format_tar, archive_read_support_format_zip_seekable,
                       archive_read_support_format_7zip});
}

class ArchiveReader {
 public:
  ArchiveReader(const fs::path& file, UnpackBudget& budget, const BytesToKeep& bytes_to_keep)
      : archive_(open_upload(file)),
        file_(file),
        name_(file.filename()),
        budget_(budget),
        bytes_to_keep_(bytes_to_keep) {}

  std::vector<std::string> unpack_to(const fs::path& folder) {
    fs::create_directories(folder);
    std::vector<std::string> links;
    while (archive_entry* entry = next_entry()) {
      const ArchivedFile file{safe_path(entry),
                              std::max<std::int64_t>(archive_entry_size(entry), 0),
                              archive_entry_filetype(entry) == AE_IFDIR};
      if (archive_entry_is_encrypted(entry) != 0) {
        fail(has_password);
      }
      if (!file.is_folder &&
          (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)) {
        budget_.spend(file.size, 1);
        links.push_back(file.path);
      } else if (file.path.empty()) {
        budget_.spend(file.size, 1);
      } else if (const auto kept = bytes_to_keep_ ? bytes_to_keep_(file) : file.size) {
        // No more than its stated size is written of an entry, so this limits what goes to the
        // disk.
        budget_.spend(file.size, 1);
        write_entry(entry, folder, file, *kept);
      } else {
        pass_over(file);
      }
    }
    if (const std::string damage = unnoticed_damage(); !damage.empty()) {
      refuse_as_damaged(file_, damage);
    }
    return links;
  }

 private:
  [[noreturn]] void fail(std::string_view what) const {
    throw NotUnderstood(fmt::format("the archive {} {}", name_, what));
  }

  // libarchive has the same error number for damage and for a method that it lacks.
  [[noreturn]] void fail_with_last_error() const {
    const std::string why = last_error_of(archive_.get(), file_);
    if (mentions(why, {"is encrypted, but", "encryption support", "Encryption is not"})) {
      fail(has_password);
    }
    if (!mentions(why, {"Unsupported ZIP compression", "codec ID", "many filters",
                        "solid archive support"})) {
      refuse_as_damaged(file_, why);
    }
    if (const std::string damage = unnoticed_damage(); !damage.empty()) {
      refuse_as_damaged(file_, damage);
    }
    fail(fmt::format("is packed in a way that cannot be read here; make an ordinary zip of it. {}",
                     why));
  }

  int format() const { return archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK; }

  // Returns null after the last entry.
  archive_entry* next_entry() const {
    abandon_if_interrupted();
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) {
      return nullptr;
    }
    // Of all warnings, only that of a name in another encoding is no sign of damage.
    const std::string why = last_error_of(archive_.get(), file_);
    if (status != ARCHIVE_OK && (status != ARCHIVE_WARN || !mentions(why, {"be converted"}))) {
      fail_with_last_error();
    }
    return entry;
  }

  std::string unnoticed_damage() const {
    archive* reader = archive_.get();
    if (format() == ARCHIVE_FORMAT_TAR) {
      // A download that never began is all zeros, which is also a tar of no files.
      return archive_file_count(reader) == 0
                 ? "it has no files"
                 : damage_of_tar(file_, archive_filter_code(reader, 0) == ARCHIVE_FILTER_GZIP,
                                 archive_read_header_position(reader));
    }
    if (format() == ARCHIVE_FORMAT_ZIP) {
      return damage_of_zip(file_);
    }
    const bool is_rar_5 = format() == ARCHIVE_FORMAT_RAR_V5;
    return is_rar_5 || format() == ARCHIVE_FORMAT_RAR ? damage_of_rar(file_, is_rar_5) : "";
  }

  std::string decoded_path(archive_entry* entry) const {
    const char* stored = archive_entry_pathname(entry);
    if (stored == nullptr) {
      fail("has a file name that cannot be decoded");
    }
    std::string bytes = stored;
    if (is_utf8(bytes) || format() != ARCHIVE_FORMAT_ZIP) {
      return bytes;
    }
    // Windows Explorer writes names in a DOS code page, and does not say in which. This one has
    // the accented letters of the zip format's own page 437, and more in place of its box parts.
    std::string text;
    TextDecoder("CP850").decode(bytes, text, true);
    return text;
  }

  fs::path safe_path(archive_entry* entry) const {
    // Windows' archivers may write backslashes.
    std::string text = decoded_path(entry);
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

  // Only in a zip can the next file be reached without decompressing this one.
  void pass_over(const ArchivedFile& file) {
    passed_over_.spend(0, 1);
    while (format() != ARCHIVE_FORMAT_ZIP && !file.is_folder) {
      abandon_if_interrupted();
      const void* block = nullptr;
      std::size_t size = 0;
      la_int64_t offset = 0;
      const int status = archive_read_data_block(archive_.get(), &block, &size, &offset);
      if (status == ARCHIVE_EOF) {
        return;
      }
      if (status != ARCHIVE_OK) {
        fail_with_last_error();
      }
      passed_over_.spend(static_cast<std::int64_t>(size), 0);
    }
  }

  void write_entry(archive_entry* entry, const fs::path& folder, const ArchivedFile& file,
                   std::int64_t kept) {
    const auto& [path, size, is_folder] = file;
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
        write_data(Descriptor::open(folder / path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, mode),
                   size, kept);
      }
    } catch (const std::system_error& error) {
      if (const int code = error.code().value();
          code == ENAMETOOLONG || code == ENOTDIR || code == EISDIR || code == EEXIST) {
        fail(fmt::format("has a path that cannot be made: {:.100}", path.string()));
      }
      throw;
    }
  }

  // What is not kept is still read, for the sake of its checksum.
  void write_data(const Descriptor& file, std::int64_t stated_size, std::int64_t kept) {
    std::array<char, 65536> buffer;
    std::int64_t position = 0;
    while (position <= stated_size) {
      abandon_if_interrupted();
      const la_ssize_t size = archive_read_data(archive_.get(), buffer.data(), buffer.size());
      if (size < 0) {
        fail_with_last_error();
      }
      if (size == 0) {
        break;
      }
      const std::size_t wanted = std::clamp<std::int64_t>(kept - position, 0, size);
      write_all(file.get(), {buffer.data(), wanted}, "a file of " + name_);
      position += size;
    }
    if (position != stated_size) {
      refuse_as_damaged(file_, "a file in it does not have its stated size");
    }
  }

  Utf8Locale locale_;
  OpenArchive archive_;
  fs::path file_;
  std::string name_;
  UnpackBudget& budget_;
  UnpackBudget passed_over_ = UnpackBudget::for_passing_over();
  const BytesToKeep& bytes_to_keep_;
};

void require_shallow(std::size_t depth) {
  if (depth > deepest_path) {
    throw NotUnderstood(fmt::format("it has folders over {} deep", deepest_path));
  }
}

void copy_at_depth(const fs::path& source, const fs::path& copy, UnpackBudget& budget,
                   std::size_t depth, NotCopied& not_copied) {
  const fs::file_status status = fs::symlink_status(source);
  require_shallow(depth);
  if ((fs::is_regular_file(status) && fs::is_directory(copy)) ||
      (fs::is_directory(status) && fs::is_regular_file(copy))) {
    throw NotUnderstood(
        fmt::format("it has both a file and a folder called {}", copy.filename().string()));
  }
  if (fs::is_regular_file(status) && fs::exists(copy)) {
    not_copied.present.push_back(copy.filename());
  } else if (fs::is_regular_file(status)) {
    budget.spend(static_cast<std::int64_t>(fs::file_size(source)), 1);
    fs::copy_file(source, copy);
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
  } else if (!fs::is_directory(status)) {
    not_copied.links.push_back(copy.filename());
  } else if (source.filename() != ".git") {
    budget.spend(0, 1);
    fs::create_directories(copy);
    for (const fs::path& entry : entries_of(source)) {
      copy_at_depth(entry, copy / entry.filename(), budget, depth + 1, not_copied);
    }
  }
}

}  // namespace

void UnpackBudget::spend(std::int64_t more_bytes, std::int64_t more_files) {
  if (more_bytes > (most_mebibytes << 20U) - bytes) {
    throw NotUnderstood(fmt::format("its files take over {} MiB", with_commas(most_mebibytes)));
  }
  bytes += more_bytes;
  files += more_files;
  if (files > most_files) {
    throw NotUnderstood(fmt::format("it has over {} files", with_commas(most_files)));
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

std::vector<std::string> unpack_archive(const fs::path& archive, const fs::path& folder,
                                        UnpackBudget& budget, const BytesToKeep& bytes_to_keep) {
  return ArchiveReader(archive, budget, bytes_to_keep).unpack_to(folder);
}

void warn_of_links(const fs::path& upload, const std::vector<std::string>& links) {
  if (!links.empty()) {
    say("warning: {}: links and devices are left out: {:.300}", upload.filename().string(),
        joined(links));
  }
}

NotCopied copy_plain(const fs::path& source, const fs::path& copy, UnpackBudget& budget) {
  try {
    NotCopied not_copied;
    copy_at_depth(source, copy, budget, 0, not_copied);
    return not_copied;
  } catch (const fs::filesystem_error& error) {
    if (error.code() == std::errc::permission_denied) {
      throw NotUnderstood(fmt::format("{} cannot be read", error.path1().filename().string()));
    }
    throw;
  }
}

void require_within_upload_limits(const fs::path& folder) {
  UnpackBudget budget = UnpackBudget::for_submission();
  std::error_code error;
  for (fs::recursive_directory_iterator
           at(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && at != end; at.increment(error)) {
    require_shallow(at.depth() + 1);
    const fs::file_status status = at->symlink_status(error);
    if (fs::is_regular_file(status)) {
      budget.spend(static_cast<std::int64_t>(at->file_size(error)), 1);
    } else if (at->path().filename() == ".git") {
      at.disable_recursion_pending();
    } else if (fs::is_directory(status)) {
      budget.spend(0, 1);
    }
  }
}

}  // namespace snakeladder
