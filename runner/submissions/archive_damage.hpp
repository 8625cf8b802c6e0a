#pragma once

#include <cstdint>
#include <string>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// These make the checks that libarchive leaves out. Each returns what is wrong with an archive in
// which libarchive has found no damage, or an empty text.

// libarchive stops at a tar's last entry, before the checksum of a compressed stream, and it never
// looks at gzip's. `entries_end` is where the entries end in the uncompressed stream.
std::string damage_of_tar(const fs::path& file, bool is_gzip, std::int64_t entries_end);
// No checksum covers the name and the method of a zip's file, but it has both twice.
std::string damage_of_zip(const fs::path& file);
// libarchive takes a rar that is cut short between two files for whole. It also skips the checksums
// of files that are stored without compression.
std::string damage_of_rar(const fs::path& file, bool is_version_5);

}  // namespace snakeladder
