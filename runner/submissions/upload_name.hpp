#pragma once

#include <set>
#include <string>
#include <vector>

namespace snakeladder {

// What a course site has put into the name of a file or folder.
struct UploadName {
  std::string author;   // Ids and suffixes are left out.
  std::string key;      // This is the same for all uploads of one author.
  std::string attempt;  // Later attempts sort later. It is empty if the site does not say.
  std::string file;     // This is the author's name for it, and empty for the site's own receipt.
  bool is_from_site = false;
  bool is_late = false;  // Only Canvas says so.
  std::string
      file_on_canvas{};  // This still has the number that may be Canvas's, as in Bot-1.java.

  bool is_from_canvas() const { return is_from_site && key.starts_with("canvas "); }
};

// Knows Canvas, Moodle, Blackboard and Brightspace, and what browsers and GitHub add.
UploadName parse_upload_name(const std::string& name, bool is_file);
// Reads a name without looking for a site's ids in it.
UploadName parse_plain_name(const std::string& name, bool is_file);
// Reads a bot's key `submission` in the way that an upload's name was read, so that they compare.
UploadName name_of_submission(const std::string& submission, const UploadName& upload);

// Returns the keys of names that only look like Canvas's, such as cs_101_2026_al and
// cs_101_2026_bo. Canvas would have given each of those files a number of its own.
std::set<std::string> keys_of_look_alikes(const std::vector<std::string>& names);

}  // namespace snakeladder
