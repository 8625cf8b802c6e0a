#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <initializer_list>
#include <memory>

#include "runner/base/strings.hpp"
#include "runner/submissions/unpack.hpp"

namespace snakeladder {

using OpenArchive = std::unique_ptr<archive, int (*)(archive*)>;

[[noreturn]] inline void refuse_as_damaged(const fs::path& file, std::string_view why) {
  throw NotUnderstood(
      fmt::format("{} is damaged, or is not an archive: {}", file.filename().string(), why));
}

// Gives libarchive's last error. An author may be shown it, so it has no folder of the file.
inline std::string last_error_of(archive* reader, const fs::path& file) {
  const char* error = archive_error_string(reader);
  std::string why(trimmed(error != nullptr ? error : "its data cannot be read"));
  replace_everywhere(why, file.native(), file.filename().native());
  return why;
}

// Opens a file in one of these formats, which may be compressed. Throws NotUnderstood.
inline OpenArchive open_archive(const fs::path& file,
                                std::initializer_list<int (*)(archive*)> formats) {
  OpenArchive opened(archive_read_new(), archive_read_free);
  // The filters are named one by one, because "all" would start other programs.
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
    support(opened.get());
  }
  for (const auto support : formats) {
    support(opened.get());
  }
  if (archive_read_open_filename(opened.get(), file.c_str(), 65536) != ARCHIVE_OK) {
    refuse_as_damaged(file, last_error_of(opened.get(), file));
  }
  return opened;
}

}  // namespace snakeladder
