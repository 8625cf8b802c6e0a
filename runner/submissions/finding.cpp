#include "runner/submissions/finding.hpp"

#include <algorithm>

#include "runner/base/unicode.hpp"
#include "runner/config/config_text.hpp"
#include "runner/submissions/authors_config.hpp"

namespace snakeladder {
namespace {

std::string as_remark(std::string_view text) {
  constexpr std::size_t longest = 600;
  const std::string whole = printable(text);
  return std::string(cut_to_bytes(whole, longest)) + (whole.size() > longest ? "..." : "");
}

// This stays well within the limit on a config's lines, so that there is room for edits.
bool fits_a_line(const std::string& value) { return key_line("", value).size() <= 7000; }

// `given` is what the author's own config says, which may be nothing.
Recipe recipe_that_fits(const Project& project, const Recipe& given) {
  Recipe recipe = given.command.empty() ? recipe_for(project) : given;
  recipe.params = given.params;
  const std::string both = recipe.build + recipe.command;
  if (!fits_a_line(both + params_toml(recipe.params))) {
    throw NotUnderstood(
        "its build and command are too long for a config; many source files need a Makefile");
  }
  if (printable(both) != both) {
    throw NotUnderstood("its build or command would not be printable text");
  }
  return recipe;
}

}  // namespace

Finding examine(const Location& location, bool unwrap) {
  if (!location.failure.empty()) {
    return {.not_understood = as_remark(location.failure)};
  }
  Finding finding{.dir = location.dir};
  try {
    fs::path inner = unwrap ? unwrapped(location.folder) : location.folder;
    const AuthorsConfig own = read_authors_config(Project(inner));
    finding.warnings = own.passed_over;
    const bool is_own_dir_taken = own.dir && (unwrap || own.dir->empty());
    if (is_own_dir_taken && !own.dir->empty()) {
      inner /= *own.dir;
    }
    const std::string dir = inner == location.folder
                                ? location.dir
                                : location.dir / inner.lexically_relative(location.folder);
    if (!is_utf8(dir) || !fits_a_line(dir)) {
      throw NotUnderstood(is_utf8(dir) ? "the name of its folder is too long"
                                       : "the name of its folder is not UTF-8");
    }
    finding.dir = dir;
    const Project project(inner);
    finding.files = project.files();
    // A folder that plays where it lies has not been counted by any unpacking.
    require_within_upload_limits(inner);
    finding.recipe = recipe_that_fits(project, is_own_dir_taken ? own.recipe : Recipe());
  } catch (const NotUnderstood& why) {
    finding.not_understood = as_remark(why.what());
  }
  std::ranges::copy(finding.recipe.doubts, std::back_inserter(finding.warnings));
  std::ranges::transform(finding.warnings, finding.warnings.begin(), as_remark);
  return finding;
}

std::string_view cut_to_bytes(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() &&
         (static_cast<unsigned char>(text[most]) & 0xc0U) == 0x80) {
    --most;
  }
  return text.substr(0, most);
}

}  // namespace snakeladder
