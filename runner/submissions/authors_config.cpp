#include "runner/submissions/authors_config.hpp"

#include <algorithm>
#include <array>

#include "runner/base/strings.hpp"
#include "runner/config/config.hpp"
#include "runner/embedded/files.hpp"

namespace snakeladder {
namespace {

// Gives what the paths of the bot's files start with, such as "bots/python/".
std::string prefix_of_files(const BotSpec& bot) {
  const std::string prefix = (bot.dir.value_or(".") / "").lexically_normal();
  return prefix == "./" || prefix == "." ? "" : prefix;
}

// A project's files include no link, so a dir that holds one of them leads nowhere else.
bool has_sources_in(const Project& project, const BotSpec& bot) {
  return std::ranges::any_of(project.files(), [&](const std::string& file) {
    return file.starts_with(prefix_of_files(bot)) && is_source(file);
  });
}

bool is_untouched_starter(const Project& project, const BotSpec& bot) {
  constexpr std::array starters{"python/bot.py", "javascript/bot.js", "cpp/bot.cpp",
                                "java/Bot.java", "search/bot.cpp"};
  return std::ranges::any_of(starters, [&](const std::string& starter) {
    const std::string file = "bots/" + starter;
    return fs::path(file).parent_path() / "" == prefix_of_files(bot) &&
           project.text(file) == embedded_file("configs/starter/" + starter);
  });
}

// The words of a command may name any file of the organiser's, so only these are taken.
bool is_safe_command(const std::vector<std::string>& words) {
  return !words.empty() && std::ranges::all_of(words, stays_inside) &&
         (words[0].starts_with("./") || is_interpreter(words[0]));
}

// These keys give a bot more than its files do, so they are for the organiser to grant.
std::vector<std::string_view> keys_not_taken(const BotSpec& bot) {
  std::vector<std::string_view> keys;
  for (const auto& [key, is_given] :
       {std::pair("keep_alive", bot.options.keep_alive), std::pair("env", !bot.options.env.empty()),
        std::pair("move_ms", bot.options.move_ms.has_value()), std::pair("read", !bot.read.empty()),
        std::pair("ignore", !bot.ignore.empty()), std::pair("sees_ferret", bot.sees_ferret),
        std::pair("ferret_algorithm", bot.algorithm != BotSpec().algorithm),
        std::pair("command", !is_safe_command(bot.command))}) {
    if (is_given) {
      keys.emplace_back(key);
    }
  }
  return keys;
}

std::vector<BotSpec> own_bots(const Project& project, const Config& config) {
  std::vector<BotSpec> bots = config.bots;
  // Beside a program at the top, the bots in subfolders are only there to spar with.
  const bool has_program_at_top = std::ranges::any_of(project.files(), [](const std::string& file) {
    return file.starts_with("src/") ||
           (!mentions(file, {"/"}) &&
            (is_project_file(file) || (is_source(file) && has_usual_name(file))));
  });
  std::erase_if(bots, [&](const BotSpec& bot) {
    return bot.command.empty() || !has_sources_in(project, bot) ||
           (has_program_at_top && !prefix_of_files(bot).empty());
  });
  const auto is_starter = [&](const BotSpec& bot) { return is_untouched_starter(project, bot); };
  if (!std::ranges::all_of(bots, is_starter)) {
    std::erase_if(bots, is_starter);
  }
  return bots;
}

}  // namespace

AuthorsConfig read_authors_config(const Project& project) {
  const std::optional<std::string> file = project.named({default_config_name});
  if (!file) {
    return {};
  }
  std::vector<BotSpec> bots;
  try {
    bots = own_bots(project, parse_config(project.text(*file), *file, Need::settings));
  } catch (const std::invalid_argument& error) {
    return {.passed_over = {
                fmt::format("its {} is left out, with any params: {}", *file, error.what())}};
  }
  std::vector<std::string> names(bots.size());
  std::ranges::transform(bots, names.begin(), &BotSpec::name);
  if (bots.size() > 1) {
    const std::vector<std::string> starts = likeliest_main_files(project);
    std::erase_if(bots, [&](const BotSpec& bot) {
      return starts.size() != 1 || !starts.front().starts_with(prefix_of_files(bot));
    });
  }
  if (bots.size() != 1) {
    return {.passed_over = {fmt::format(
                "its {} is left out, with any params, since {}", *file,
                names.empty() ? "none of its bots is the upload's program"
                              : fmt::format("its bot could be any of {:.300}", joined(names)))}};
  }
  const BotSpec& bot = bots.front();
  AuthorsConfig config{
      fs::path(prefix_of_files(bot)).parent_path(),
      {.build = bot.build, .basis = "by its " + *file, .params = bot.options.params}};
  if (is_safe_command(bot.command)) {
    std::vector<std::string> words(bot.command.size());
    std::ranges::transform(bot.command, words.begin(), shell_quoted);
    config.recipe.command = joined(words, " ");
  }
  if (names.size() > 1) {
    config.recipe.doubts.push_back(
        fmt::format("its bot could be any of {:.300}, and {} is a guess", joined(names), bot.name));
  }
  if (const auto keys = keys_not_taken(bot); !keys.empty()) {
    config.passed_over.push_back(
        fmt::format("of its {}, these keys are left out: {}", *file, joined(keys)));
  }
  return config;
}

}  // namespace snakeladder
