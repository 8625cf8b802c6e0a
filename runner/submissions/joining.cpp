#include "runner/submissions/joining.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <tuple>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

// Returns the start of each of these loose files that may name another: sources and makefiles.
std::string code_among(std::span<const Upload> files) {
  std::string code;
  for (const Upload& file : files) {
    if (is_source(file.name.file) || ending_of(file.name.file).empty()) {
      code += start_of(file.parts.front().path, Project::most_text);
    }
  }
  return code;
}

// The number in book-1.txt may be Canvas's or the author's. It is the author's if the code has that
// name. So it is for a series of data files, unless the code has the name without a number.
void keep_authors_numbers(std::span<Upload> files) {
  const auto has_lost_number = [](const Upload& file) {
    return !file.name.file_on_canvas.empty() && file.name.file_on_canvas != file.name.file;
  };
  if (std::ranges::none_of(files, has_lost_number)) {
    return;
  }
  const std::string code = code_among(files);
  for (Upload& file : files) {
    const std::string& plain = file.name.file;
    std::set<std::string> series;
    for (const Upload& other : files) {
      if (other.name.file == plain) {
        series.insert(other.name.file_on_canvas);
      }
    }
    const bool is_data = !is_source(plain) && !is_archive(plain) && !is_project_file(plain) &&
                         !mentions(code, {plain});
    if (has_lost_number(file) &&
        (mentions(code, {file.name.file_on_canvas}) || (is_data && series.size() > 1))) {
      file.parts.front().name = file.name.file_on_canvas;
    }
  }
}

// Adds a later file to an author's upload, in place of those that it outdates.
void join_later_file(Upload& upload, Upload later) {
  const Upload::Part& part = later.parts.front();
  const bool is_new_attempt = later.name.attempt != upload.name.attempt &&
                              (!later.name.is_from_canvas() || fs::is_directory(part.path));
  std::erase_if(upload.parts, [&](const Upload::Part& old) {
    const bool is_replaced = is_new_attempt || old.name == part.name;
    if (is_replaced && !old.name.empty()) {
      say("note: {} is left out for the later {}", old.path.filename().string(), later.full_name);
    }
    return is_replaced || old.name.empty();
  });
  later.parts.insert(later.parts.begin(), upload.parts.begin(), upload.parts.end());
  upload = std::move(later);
}

}  // namespace

std::vector<Upload> joined_by_author(std::vector<Upload> found) {
  std::ranges::stable_sort(found, {}, [](const Upload& upload) {
    return std::tuple(folded(upload.name.author), upload.name.key, upload.name.attempt,
                      upload.full_name.size());
  });
  for (auto first = found.begin(); first != found.end();) {
    const auto end = std::find_if(first, found.end(), [&](const Upload& upload) {
      return upload.name.key != first->name.key;
    });
    keep_authors_numbers({first, end});
    first = end;
  }
  std::vector<Upload> uploads;
  std::vector<std::string> receipts;
  for (Upload& upload : found) {
    const bool is_same_author = !uploads.empty() && uploads.back().name.key == upload.name.key;
    const Upload::Part& part = upload.parts.front();
    const bool is_receipt = part.name.empty();
    if (is_receipt) {
      receipts.push_back(upload.full_name);
    }
    if (is_same_author && (uploads.back().parts.front().path == part.path || is_receipt)) {
      continue;
    }
    // Without a site's id, two uploads of one name may be two authors'.
    if (is_same_author && upload.name.is_from_site) {
      join_later_file(uploads.back(), std::move(upload));
    } else {
      uploads.push_back(std::move(upload));
    }
  }
  if (!receipts.empty()) {
    say("note: the course site's receipts and online texts are left out: {:.300}",
        joined(receipts));
  }
  return uploads;
}

}  // namespace snakeladder
