#pragma once

#include <string>

#include "runner/submissions/unpack.hpp"
#include "runner/submissions/uploads.hpp"

namespace snakeladder {

// Whether the upload is a folder that can play where it lies.
bool can_stay(const Upload& upload);

// Makes `folder` of an upload: unpacks its archives, and gives its scripts Unix line ends. Throws
// NotUnderstood.
void stage_upload(const Upload& upload, const fs::path& folder, UnpackBudget& budget);

// Hashes the names and contents of all the upload's files, and its commit if it has one.
std::string hash_of_upload(const Upload& upload);
// Hashes a folder as if it were an upload. The hash is empty if there is no such folder.
std::string hash_of_folder(const fs::path& folder);

}  // namespace snakeladder
