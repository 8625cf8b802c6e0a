#include "runner/submissions/upload_name.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <optional>
#include <regex>
#include <utility>

#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/unpack.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t longest_file_name = 255;

// Takes a date such as "Jan 31, 2024 1159 PM". One in another language stays as it is.
std::string sortable_date(const std::string& date) {
  // strptime knows no "Sept", and without a colon it would read 115 as 11:05.
  static const std::regex parts(R"((\w{3})\w* (.*\d):?(\d\d ?[AP]M))");
  const std::string plain = std::regex_replace(date, parts, "$1 $2:$3");
  std::tm time{};
  const bool is_read = strptime(plain.c_str(), "%b %d, %Y %I:%M %p", &time) != nullptr;
  return is_read ? describe_utc_time(timegm(&time)) : date;
}

bool names_a_file(const std::string& name) { return is_archive(name) || is_source(name); }

// Canvas renames a second Bot.java to Bot-1.java, and after a few more it puts a UUID there.
std::string without_count_of_canvas(const std::string& file) {
  static const std::regex count(
      R"((.)-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.[A-Za-z]\w*|\.7z)*)$)");
  return std::regex_replace(file, count, "$1$2");
}

std::optional<UploadName> from_canvas(const std::string& name) {
  // Both have the author, the author's id and the file's number, and then the file's name. A link
  // or a text in place of a file has no number.
  static const std::string file = R"((?:([1-9]\d{3,})(?:_(.+)|\.[\w.]+|)|(?:link|text)\.html))";
  static const std::regex anonymous(R"((?:LATE_)?(anon)_(?:LATE_)?([A-Za-z0-9]{5})_)" + file);
  static const std::regex named(R"((.+?)_(?:(?:LATE|late)_)?([1-9]\d{2,})_)" + file);
  std::smatch part;
  const bool is_anonymous = std::regex_match(name, part, anonymous);
  if (!is_anonymous && !std::regex_match(name, part, named)) {
    return std::nullopt;
  }
  // Nothing but that word can make the id start later than right after the author.
  const bool is_late = part.position(2) > part.length(1) + 1;
  // Canvas numbers files, not attempts.
  return UploadName{.author = is_anonymous ? "anon_" + part.str(2) : part.str(1),
                    .key = fmt::format("canvas {} {}", part.str(1), part.str(2)),
                    .attempt = part[3].matched ? fmt::format("{:0>20}", part.str(3)) : "",
                    .file = part[4].matched ? without_count_of_canvas(part[4]) : name,
                    .is_from_site = true,
                    .is_late = is_late,
                    .file_on_canvas = part[4]};
}

std::optional<UploadName> from_site(const std::string& name) {
  // docs/submissions.md has an example of each.
  static const std::regex moodle(R"((.+)_(\d+)_assignsubmission_(file|onlinetext)_?(.*))");
  static const std::regex blackboard(
      R"([^_]+_(?:\d+_)?(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt|))");
  static const std::regex brightspace(
      R"((\d+)-\d+ - (.+?) ?- (\w+ \d+, \d{4} [\d:]+ ?[AP]M)(?: - (.+)|\.\w+|))");
  std::smatch part;
  if (std::regex_match(name, part, moodle)) {
    const std::string file = part[4].length() > 0 ? part.str(4) : name;
    return UploadName{part[1], "moodle " + part.str(2), "", part[3] == "file" ? file : "", true};
  }
  if (std::regex_match(name, part, blackboard)) {
    const bool is_receipt = !part[3].matched && name.ends_with(".txt");
    const std::string file = part[3].matched ? part.str(3) : name;
    return UploadName{part[1], "blackboard " + part.str(1), part[2], is_receipt ? "" : file, true};
  }
  if (std::regex_match(name, part, brightspace)) {
    return UploadName{part[2], "brightspace " + part.str(1), sortable_date(part[3]),
                      part[4].matched ? part.str(4) : name, true};
  }
  return from_canvas(name);
}

}  // namespace

UploadName parse_upload_name(const std::string& name, bool is_file) {
  const auto upload = name.size() <= longest_file_name ? from_site(name) : std::nullopt;
  return upload ? *upload : parse_plain_name(name, is_file);
}

UploadName parse_plain_name(const std::string& name, bool is_file) {
  if (name.size() > longest_file_name) {
    return {name, name, "", name};
  }
  static const std::regex additions(R"((-main|-master|\.git)?( ?\(\d+\))?$)");
  const std::string stem = is_file ? without_ending(name) : name;
  const std::string author = std::regex_replace(stem, additions, "");
  return {author.empty() ? stem : author, author.empty() ? stem : author, "", name};
}

UploadName name_of_submission(const std::string& submission, const UploadName& upload) {
  const auto parse = upload.is_from_site ? parse_upload_name : parse_plain_name;
  return parse(submission, names_a_file(submission));
}

std::set<std::string> keys_of_look_alikes(const std::vector<std::string>& names) {
  std::set<std::string> keys;
  std::map<std::pair<std::string, std::string>, std::string> files;
  for (const std::string& name : names) {
    const UploadName upload = parse_upload_name(name, true);
    if (upload.is_from_canvas() && !upload.attempt.empty()) {
      // One file may also come unpacked, as a browser's second copy, or marked as late.
      static const std::regex late("(^|_)(LATE|late)_");
      const std::string file =
          parse_plain_name(std::regex_replace(name, late, "$1"), names_a_file(name)).key;
      const auto [first, is_new] = files.try_emplace({upload.key, upload.attempt}, file);
      if (!is_new && first->second != file) {
        keys.insert(upload.key);
      }
    }
  }
  return keys;
}

}  // namespace snakeladder
