#pragma once

#include <string>

#include "runner/submissions/unpack.hpp"
#include "runner/submissions/uploads.hpp"

namespace snakeladder {

// Whether it is a folder that can play where it lies.
bool can_stay(const Upload& upload);

// Makes `folder` of an upload: unpacks its archives, and gives its scripts Unix line ends. Throws
// NotUnderstood.
void stage_upload(const Upload& upload, const fs::path& folder, UnpackBudget& budget);

// Of the names and contents of all its files.
std::string hash_of_upload(const Upload& upload);
// The same as of an upload that is this folder. Empty if there is no such folder.
std::string hash_of_folder(const fs::path& folder);

}  // namespace snakeladder
