#pragma once

#include <string>

namespace snakeladder {

// What a course site has put into the name of a file or folder.
struct UploadName {
  std::string author;   // without ids and suffixes
  std::string key;      // the same for all uploads of one author
  std::string attempt;  // later ones sort later; empty if the site does not say
  std::string file;     // as the author named it; empty for the site's own receipt
  bool is_from_site = false;
};

// Knows Canvas, Moodle, Blackboard and Brightspace, and what browsers and GitHub add.
UploadName parse_upload_name(const std::string& name, bool is_file);

}  // namespace snakeladder
