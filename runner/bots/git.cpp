#include "runner/bots/git.hpp"

#include <unistd.h>

#include <climits>
#include <fstream>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/manifest.hpp"

namespace snakeladder {
namespace {

// A few small objects can describe a tree of billions of files, so a listing needs a limit.
constexpr std::size_t most_git_output = std::size_t{64} << 20U;

enum class UsersSettings : std::uint8_t { kept, dropped };

// A hook that calls snakeladder passes on variables such as GIT_DIR and GIT_INDEX_FILE, which would
// lead git to another repository than the one that is meant.
std::vector<std::string> git_environment(UsersSettings settings) {
  // A partial clone fetches the objects that it lacks. The first variable forbids that, and the
  // second leaves a git that is too old to know it without a way to fetch.
  std::vector<std::string> variables{"GIT_NO_LAZY_FETCH=1",
                                     "GIT_ALLOW_PROTOCOL=", "GIT_LITERAL_PATHSPECS=1", "LC_ALL=C"};
  if (settings == UsersSettings::dropped) {
    variables.insert(variables.end(), {"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null"});
  }
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view variable = *next;
    const bool is_setting = variable.starts_with("GIT_CONFIG_") ||
                            variable.starts_with("GIT_CEILING_DIRECTORIES=") ||
                            variable.starts_with("GIT_DISCOVERY_ACROSS_FILESYSTEM=");
    const bool is_ours_to_set = variable.starts_with("GIT_") || variable.starts_with("LC_ALL=");
    if (is_setting ? settings == UsersSettings::kept : !is_ours_to_set) {
      variables.emplace_back(variable);
    }
  }
  return variables;
}

CommandOutput run_git(const fs::path& folder, const std::vector<std::string>& words,
                      std::vector<std::string> environment = git_environment(UsersSettings::kept),
                      const fs::path& input = "/dev/null",
                      std::size_t most_output = most_git_output) {
  std::vector<std::string> command{
      "git", "-C", folder, "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"};
  command.insert(command.end(), words.begin(), words.end());
  try {
    CommandOutput answer = run_tool(command, {std::move(environment), input, most_output});
    abandon_if_interrupted();
    if (answer.was_cut_short) {
      throw BrokenBot(
          fmt::format("git's answer about its files is longer than {} MiB", most_output >> 20U));
    }
    return answer;
  } catch (const Unrunnable& error) {
    throw BrokenBot(
        fmt::format("it needs git, which is not installed or not in PATH ({})", error.what()));
  }
}

std::string output_of_git(CommandOutput answer) {
  if (answer.exit_code != 0) {
    throw BrokenBot("git cannot read it, and says:" + quoted_tail(answer.errors));
  }
  return std::move(answer.output);
}

// A path may itself end in a space or hold a line break, so only git's own line end goes.
std::string without_line_end(std::string line) {
  if (line.ends_with('\n')) {
    line.pop_back();
  }
  return line;
}

// Reads "MODE TYPE ID SIZE\tPATH", in which spaces pad the size.
GitEntry parse_git_entry(std::string_view line) {
  const std::size_t tab = line.find('\t');
  const std::vector<std::string_view> words = split(line.substr(0, tab), ' ');
  return {std::string(words.at(0)), std::string(words.at(2)), parse_integer(words.back()),
          std::string(line.substr(tab + 1))};
}

std::vector<GitEntry> parse_git_listing(std::string_view listing) {
  std::vector<GitEntry> entries;
  std::ranges::transform(split(listing, '\0'), std::back_inserter(entries), parse_git_entry);
  return entries;
}

// Git would follow a link or a list of alternates into a rival's repository, and wait on a FIFO.
void require_own_plain_files(const fs::path& git_dir) {
  std::error_code error;
  fs::recursive_directory_iterator one(git_dir, error);
  for (; !error && one != fs::recursive_directory_iterator(); one.increment(error)) {
    const fs::path part = one->path().lexically_relative(git_dir);
    const fs::file_status status = one->symlink_status(error);
    if (part == "hooks") {
      one.disable_recursion_pending();
    } else if (part == "objects/info/alternates" || part == "commondir" || fs::is_symlink(status)) {
      throw BrokenBot(
          fmt::format("{} leads out of the repository, to files that may not be this bot's",
                      one->path().string()));
    } else if (!error && !fs::is_regular_file(status) && !fs::is_directory(status)) {
      throw BrokenBot(fmt::format("{} is neither a file nor a folder", one->path().string()));
    }
  }
  if (error) {
    throw BrokenBot("its git repository cannot be read: " + error.message());
  }
}

}  // namespace

void GitEntry::require_plain_path() const {
  const auto is_name = [](std::string_view part) {
    return !part.empty() && part != "." && part != ".." && part != ".git" &&
           part.size() <= NAME_MAX;
  };
  if (path.size() > PATH_MAX / 2 || !std::ranges::all_of(split(path, '/'), is_name)) {
    throw BrokenBot(
        fmt::format("its revision holds the path \"{:.200}\", which cannot be checked out", path));
  }
}

GitRepository::GitRepository(const fs::path& inside) {
  fs::path folder = inside;
  for (std::error_code error; !fs::is_directory(folder, error) && folder.has_relative_path();) {
    folder = folder.parent_path();
  }
  const CommandOutput answer = run_git(folder, {"rev-parse", "--show-toplevel"});
  if (answer.exit_code != 0 && mentions(answer.errors, {"not a git repository (or any"})) {
    throw BrokenBot(fmt::format("its dir {} is not in a git repository", inside.string()));
  }
  top_ = without_line_end(output_of_git(answer));
  if (top_.empty() || !is_within(inside, top_)) {
    throw BrokenBot(fmt::format("its dir {} lies outside {}, the work tree of its git repository",
                                inside.string(), top_.string()));
  }
  asked_in_ = folder;
  refuse_borrowed_files(inside);
}

CommandOutput GitRepository::ask(const std::vector<std::string>& words) const {
  return run_git(asked_in_, words);
}

// A repository that came with a bot's dir may be a stranger's. If it could lead git into another
// one, the bot would get the files of a rival.
void GitRepository::refuse_borrowed_files(const fs::path& dir) const {
  const fs::path git_dir = fs::canonical(rev_parse({"--git-dir"}));
  const fs::path entry = dir / ".git";
  if (!is_within(git_dir, dir) && !fs::exists(fs::symlink_status(entry))) {
    return;
  }
  const auto refuse_for = [](const fs::path& path) {
    throw BrokenBot(fmt::format(
        "{} leads into another git repository, whose files may not be this bot's. Make its dir a "
        "plain clone",
        path.string()));
  };
  // The repository of a linked work tree, or of a submodule, says in turn where its work tree is.
  std::string back_link;
  std::getline(std::ifstream(git_dir / "gitdir"), back_link);
  const bool is_claimed =
      is_within(git_dir, dir) || (git_dir / back_link).lexically_normal() == entry ||
      ask({"config", "--local", "--no-includes", "core.worktree"}).exit_code == 0;
  const fs::path common = fs::canonical(rev_parse({"--git-common-dir"}));
  if (!is_claimed || !is_within(git_dir, common) ||
      (is_within(git_dir, dir) && !is_within(common, dir))) {
    refuse_for(entry);
  }
  for (const fs::directory_entry& one : fs::recursive_directory_iterator(common)) {
    const fs::path part = one.path().lexically_relative(common);
    if (part == "objects/info/alternates" ||
        (one.is_symlink() && part.parent_path().filename() != "hooks" && part != "hooks")) {
      refuse_for(one.path());
    }
  }
}

std::string GitRepository::rev_parse(std::vector<std::string> words) const {
  words.insert(words.begin(), {"rev-parse", "--path-format=absolute"});
  return without_line_end(output_of_git(ask(words)));
}

std::optional<std::string> GitRepository::find_commit(const std::string& ref) const {
  const CommandOutput answer =
      ask({"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
  const std::string id = without_line_end(answer.output);
  // git also answers ^main, which stands for the commits that are not in main.
  const bool is_id = !id.empty() && id.find_first_not_of("0123456789abcdef") == std::string::npos;
  return answer.exit_code == 0 && is_id ? std::optional(id) : std::nullopt;
}

std::string GitRepository::commit_named(const std::string& ref) const {
  if (const std::optional<std::string> commit = find_commit(ref)) {
    return *commit;
  }
  std::string advice;
  if (find_commit("origin/" + ref)) {
    advice = fmt::format("; did you mean @git/origin/{}?", ref);
  } else if (rev_parse({"--is-shallow-repository"}) == "true") {
    advice = "; it is a shallow clone, so `git fetch --unshallow` may bring it";
  }
  throw BrokenBot(
      fmt::format("the git repository {} has no commit \"{}\"{}", top_.string(), ref, advice));
}

std::vector<std::string> GitRepository::line_end_options() const {
  // git fails if none of them is set. Each answer is a key, a line break and a value.
  const CommandOutput answer =
      ask({"config", "--null", "--get-regexp", R"(^core\.(autocrlf|eol|attributesfile)$)"});
  std::vector<std::string> options;
  for (const std::string_view answered : split(answer.output, '\0')) {
    std::string setting(answered);
    if (const std::size_t key_ends = setting.find('\n'); key_ends != std::string::npos) {
      setting[key_ends] = '=';
    }
    options.insert(options.end(), {"-c", setting});
  }
  return options;
}

BorrowingRepository::BorrowingRepository(const GitRepository& lender, fs::path top)
    : top_(std::move(top)),
      options_(lender.line_end_options()),
      environment_(git_environment(UsersSettings::dropped)) {
  const std::string hash = lender.rev_parse({"--show-object-format"});
  output_of_git(run_git(top_, {"init", "--template=", "--object-format=" + hash}, environment_));
  // This must follow `init`, which would make folders among the lender's objects.
  environment_.push_back("GIT_OBJECT_DIRECTORY=" + lender.rev_parse({"--git-path", "objects"}));
  const fs::path attributes = lender.rev_parse({"--git-path", "info/attributes"});
  if (std::error_code none; fs::is_regular_file(attributes, none)) {
    fs::create_directories(top_ / ".git/info");
    fs::create_symlink(attributes, top_ / ".git/info/attributes");
  }
}

std::string BorrowingRepository::run(const std::vector<std::string>& words,
                                     std::string_view input) const {
  const fs::path input_file = top_ / ".git/input";
  write_file_whole(input_file, input);
  std::vector<std::string> all = options_;
  all.insert(all.end(), words.begin(), words.end());
  return output_of_git(run_git(top_, all, environment_, input_file));
}

std::vector<GitEntry> BorrowingRepository::list(const std::string& commit,
                                                std::vector<std::string> paths) const {
  paths.insert(paths.begin(), {"ls-tree", "-r", "-t", "-z", "--long", commit, "--"});
  return parse_git_listing(run(paths));
}

void BorrowingRepository::check_out(std::span<const GitEntry> files) const {
  std::string index;
  for (const GitEntry& file : files) {
    index += fmt::format("{} {}\t{}", file.mode, file.id, file.path) + '\0';
  }
  run({"update-index", "-z", "--index-info"}, index);
  refuse_filtered(files);
  run({"checkout-index", "--all"});
}

void BorrowingRepository::refuse_filtered(std::span<const GitEntry> files) const {
  std::string paths;
  for (const GitEntry& file : files) {
    // git filters no link, and a .gitattributes outside the bot's dir is no part of the bot.
    if (!file.is_link() && !file.is_attributes()) {
      paths += file.path + '\0';
    }
  }
  // Each answer is a path, the word "filter" and a value.
  const std::string answers = run({"check-attr", "--cached", "-z", "--stdin", "filter"}, paths);
  const std::vector<std::string_view> words = split(answers, '\0');
  for (std::size_t at = 0; at + 2 < words.size(); at += 3) {
    const std::string_view filter = words[at + 2];
    if (filter != "unspecified" && filter != "unset") {
      throw BrokenBot(fmt::format(
          "{} needs the git filter \"{}\", and snakeladder runs no filter. List the file in the "
          "bot's ignore, and also in its read list if the bot needs it",
          words[at], filter));
    }
  }
}

UploadedRepository::UploadedRepository(const fs::path& git_dir, fs::path scratch)
    : own_(std::move(scratch)) {
  require_own_plain_files(git_dir);
  // Its objects and branches cannot be read without knowing their formats.
  std::vector<std::string> init{"init", "--bare", "--template="};
  for (const auto& [key, option] : {std::pair("extensions.objectformat", "--object-format="),
                                    std::pair("extensions.refstorage", "--ref-format=")}) {
    const CommandOutput format =
        ask({"config", "--no-includes", "--file", git_dir / "config", key});
    if (format.exit_code == 0) {
      init.push_back(option + without_line_end(format.output));
    }
  }
  output_of_git(ask(init));
  for (const char* part : {"objects", "refs", "packed-refs", "reftable"}) {
    if (fs::exists(git_dir / part)) {
      remove_tree(own_ / part);
      fs::create_symlink(git_dir / part, own_ / part);
    }
  }
  // Git takes no link for HEAD.
  write_file_whole(own_ / "HEAD", start_of(git_dir / "HEAD", PATH_MAX));
}

CommandOutput UploadedRepository::ask(std::vector<std::string> words, const fs::path& input,
                                      std::size_t more_output) const {
  words.insert(words.begin(), {"--git-dir=.", "--no-replace-objects"});
  return run_git(own_, words, git_environment(UsersSettings::dropped), input,
                 most_git_output + more_output);
}

std::string UploadedRepository::main_commit() const {
  const CommandOutput head = ask({"rev-parse", "--verify", "--quiet", "HEAD^{commit}"});
  if (head.exit_code == 0) {
    return without_line_end(head.output);
  }
  const std::string branches = without_line_end(output_of_git(ask({"rev-parse", "--branches"})));
  if (branches.empty() || mentions(branches, {"\n"})) {
    throw BrokenBot(branches.empty()
                        ? "its git repository has no commit"
                        : "its git repository has several branches, and HEAD names none of them");
  }
  return without_line_end(output_of_git(ask({"rev-parse", "--verify", branches + "^{commit}"})));
}

std::vector<GitEntry> UploadedRepository::list(const std::string& commit) const {
  return parse_git_listing(output_of_git(ask({"ls-tree", "-r", "-t", "-z", "--long", commit})));
}

void UploadedRepository::read(std::span<const GitEntry> files, const TakeFile& take) const {
  // One call of git reads many files, but no more than are easily held in memory.
  constexpr std::int64_t enough = std::int64_t{16} << 20U;
  while (!files.empty()) {
    std::string ids;
    std::int64_t bytes = 0;
    std::size_t count = 0;
    for (; count < files.size() && bytes < enough; ++count) {
      ids += files[count].id + '\n';
      bytes += files[count].bytes.value_or(0);
    }
    write_file_whole(own_ / "input", ids);
    const std::string answers = output_of_git(ask({"cat-file", "--batch"}, own_ / "input", bytes));
    std::string_view rest = answers;
    for (const GitEntry& file : files.first(count)) {
      const std::size_t size = file.bytes.value_or(0);
      const std::string header = fmt::format("{} blob {}\n", file.id, size);
      const std::size_t end = header.size() + size;
      if (!rest.starts_with(header) || end >= rest.size() || rest[end] != '\n') {
        throw BrokenBot(fmt::format("its git repository lacks the contents of {:.200}", file.path));
      }
      take(file, rest.substr(header.size(), size));
      rest.remove_prefix(end + 1);
    }
    files = files.subspan(count);
  }
}

}  // namespace snakeladder
