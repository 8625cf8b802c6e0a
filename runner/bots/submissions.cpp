#include "runner/bots/submissions.hpp"

#include <fstream>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"
#include "runner/base/unicode.hpp"
#include "runner/config/config.hpp"
#include "runner/sandbox/toolchain.hpp"

namespace snakeladder {
namespace {

// File names are a stranger's: each goes into a command as one quoted word, and never as an option.
struct Recipe {
  std::string command;
  std::string build{};
};

std::string as_argument(const std::string& file) {
  return shell_quoted(file.starts_with('-') || file.starts_with('@') ? "./" + file : file);
}

// Its control characters escaped, a JSON string is a TOML string too.
std::string toml_text(const std::string& text) { return json_text(text); }

bool is_clutter(const fs::path& entry) {
  return entry.filename().string().starts_with('.') || entry.filename() == "__MACOSX";
}

class Submission {
 public:
  explicit Submission(fs::path folder) : folder_(std::move(folder)) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
      const std::string name = entry.path().filename();
      if (fs::is_regular_file(entry.symlink_status()) && !name.starts_with('.') &&
          printable(name) == name) {
        files_.insert(name);
      }
    }
  }

  std::optional<Recipe> guess() const {
    if (const auto script = named({"run.sh", "start.sh", "run"})) {
      return Recipe{script_command(*script), files_.contains("build.sh") ? "sh build.sh" : ""};
    }
    if (files_.contains("Cargo.toml")) {
      return Recipe{"./bot", "cargo install --offline --path . --root out && cp out/bin/* bot"};
    }
    std::vector<Recipe> recipes;
    add_compiled(recipes);
    for (const auto& [ending, interpreter] :
         {std::pair(".py", "python3"), std::pair(".js", "node"), std::pair(".mjs", "node"),
          std::pair(".rb", "ruby"), std::pair(".pl", "perl"), std::pair(".lua", "lua"),
          std::pair(".php", "php")}) {
      if (const auto main = main_file(ending)) {
        recipes.push_back({fmt::format("{} {}", interpreter, as_argument(*main))});
      }
    }
    if (const auto script = main_file(".sh"); script && recipes.empty()) {
      recipes.push_back({script_command(*script)});
    }
    if (recipes.empty() && files_.size() == 1 && is_executable_file(folder_ / *files_.begin())) {
      recipes.push_back({shell_quoted("./" + *files_.begin())});
    }
    return recipes.size() == 1 ? std::optional(recipes.front()) : std::nullopt;
  }

 private:
  std::string start_of(const std::string& file) const {
    std::string text(std::size_t{1} << 18U, '\0');
    text.resize(std::ifstream(folder_ / file).read(text.data(), std::ssize(text)).gcount());
    return text;
  }

  std::string script_command(const std::string& file) const {
    return is_executable_file(folder_ / file) && start_of(file).starts_with("#!")
               ? shell_quoted("./" + file)
               : "bash " + as_argument(file);
  }

  std::optional<std::string> named(std::initializer_list<std::string> names) const {
    for (const std::string& name : names) {
      if (const auto found = std::ranges::find(files_, folded(name), folded);
          found != files_.end()) {
        return *found;
      }
    }
    return std::nullopt;
  }

  std::vector<std::string> ending_in(std::initializer_list<std::string_view> endings) const {
    std::vector<std::string> found;
    std::ranges::copy_if(files_, std::back_inserter(found), [&](const std::string& file) {
      return std::ranges::count(endings, folded(fs::path(file).extension().string())) != 0;
    });
    return found;
  }

  std::optional<std::string> main_file(const std::string& ending) const {
    std::vector<std::string> found = ending_in({ending});
    if (found.size() > 1) {
      if (auto usual = named({"bot" + ending, "main" + ending, "index" + ending, "snake" + ending,
                              folder_.filename().string() + ending})) {
        return usual;
      }
      std::erase_if(found, [&](const std::string& file) {
        const std::string text = start_of(file);
        return text.find("__main__") == std::string::npos &&
               text.find(" main(") == std::string::npos;
      });
    }
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
  }

  std::string arguments(std::initializer_list<std::string_view> endings) const {
    std::vector<std::string> words = ending_in(endings);
    std::ranges::transform(words, words.begin(), as_argument);
    return joined(words, " ");
  }

  void add_compiled(std::vector<Recipe>& recipes) const {
    if (const std::string cpp = arguments({".cpp", ".cc", ".cxx"}); !cpp.empty()) {
      recipes.push_back({"./bot", "g++ -std=c++20 -O2 -o bot " + cpp});
    } else if (const std::string c = arguments({".c"}); !c.empty()) {
      recipes.push_back({"./bot", fmt::format("gcc -O2 -o bot {} -lm", c)});
    }
    if (const auto makefile = named({"Makefile"});
        makefile && ("\n" + start_of(*makefile)).find("\nbot:") != std::string::npos) {
      recipes = {{"./bot", "make bot"}};
    }
    if (const auto main = main_file(".rs")) {
      recipes.push_back(
          {"./bot", "rustc --edition 2021 -O --crate-name bot -o bot " + as_argument(*main)});
    }
    if (const std::string go = arguments({".go"}); !go.empty()) {
      recipes.push_back({"./bot", "go build -o bot " + go});
    }
    if (const auto main = main_file(".java")) {
      recipes.push_back(
          {"java -cp . " + as_argument(fs::path(*main).stem()), "javac " + arguments({".java"})});
    }
  }

  fs::path folder_;
  std::set<std::string> files_;
};

// An archive often unpacks to a folder that holds only the real one.
fs::path unwrapped(const fs::path& folder) {
  std::vector<fs::directory_entry> inside;
  std::error_code error;
  std::ranges::copy_if(fs::directory_iterator(folder, error), std::back_inserter(inside),
                       [](const fs::path& entry) { return !is_clutter(entry); });
  return inside.size() == 1 && fs::is_directory(inside[0].symlink_status()) ? inside[0].path()
                                                                            : folder;
}

std::string unique_name(const fs::path& folder, std::set<std::string>& taken) {
  constexpr std::size_t longest = 90;
  std::string base(cut_to_width(printable(folder.filename().string()), longest));
  std::ranges::replace(base, '@', '_');
  if (!why_name_is_bad(base).empty()) {
    base = "bot";
  }
  std::string name = base;
  for (int number = 2; !taken.insert(name).second; ++number) {
    name = fmt::format("{}-{}", base, number);
  }
  return name;
}

}  // namespace

std::string commented_out(std::string_view lines) {
  return "# " + joined(split(lines, '\n'), "\n# ") + '\n';
}

std::string entries_for_submissions(const fs::path& submissions, const fs::path& config_folder) {
  if (!fs::is_directory(submissions)) {
    refuse("--from: {} is not a folder", submissions.string());
  }
  std::set<fs::path> folders;
  const fs::path home = fs::weakly_canonical(fs::absolute(config_folder));
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::canonical(submissions))) {
    const std::string name = entry.path().filename();
    if (is_clutter(entry) || is_within(home, entry.path())) {
      continue;
    }
    // A link that came in an archive could make the user's home a stranger's dir.
    if (fs::is_directory(entry.symlink_status())) {
      folders.insert(entry.path());
    } else {
      say("warning: {} is {}, and is left out", name, entry.is_symlink() ? "a link" : "no folder");
    }
  }
  if (folders.empty()) {
    refuse("--from: {} has no subfolders; it needs one for each bot", submissions.string());
  }

  std::string text;
  std::set<std::string> names;
  for (const fs::path& entered : folders) {
    const std::string name = unique_name(entered, names);
    const fs::path folder = unwrapped(entered);
    const std::string dir = folder.lexically_relative(home);
    const auto recipe = is_utf8(dir) ? Submission(folder).guess() : std::nullopt;
    std::string entry =
        fmt::format("[[bot]]\nname = {}\ndir = {}\n", toml_text(name), toml_text(dir));
    if (recipe && !recipe->build.empty()) {
      entry += fmt::format("build = {}\n", toml_text(recipe->build));
    }
    entry += fmt::format("command = {}\n", toml_text(recipe ? recipe->command : ""));
    text += recipe ? "\n" + entry
                   : "\n# TODO: could not guess how to run this one.\n" + commented_out(entry);
    if (!recipe) {
      say("warning: could not guess how to run {}, which has no one main file in a known language; "
          "it is commented out and marked TODO",
          name);
    }
  }
  return text;
}

}  // namespace snakeladder
