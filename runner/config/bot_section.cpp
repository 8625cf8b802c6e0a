#include "runner/config/bot_section.hpp"

#include "runner/base/unicode.hpp"
#include "runner/settings/builtin_params.hpp"

namespace snakeladder {
namespace {

void read_external(const Section& bot, BotSpec& spec) {
  bot.read_words("command", spec.command);
  if (!bot.has("command")) {
    bot.read("not_understood", spec.not_understood);
  }
  if (spec.not_understood.empty() && (spec.command.empty() || spec.command.front().empty())) {
    bot.fail("command", fmt::format("bot \"{}\" needs a command or a builtin", spec.name));
  }
  if (bot.has("dir")) {
    std::string dir;
    bot.read("dir", dir);
    spec.dir = dir;
  }
  bot.read("build", spec.build);
  bot.read("ignore", spec.ignore);
  bot.read("read", spec.read);
  if (bot.has("build") && !spec.dir) {
    bot.fail("build", "build needs dir: it runs on a copy of that folder");
  }
}

void refuse_beside(const Section& bot, const BotSpec& spec, std::string_view kind,
                   std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (bot.has(key)) {
      bot.fail(key, fmt::format("bot \"{}\" has both {} and {}", spec.name, kind, key));
    }
  }
}

void read_options(const Section& bot, BotOptions& options) {
  bot.read("params", options.params);
  bot.read("env", options.env);
  bot.read("keep_alive", options.keep_alive);
  if (bot.has("move_ms")) {
    bot.read("move_ms", options.move_ms.emplace(), 1, day_ms);
  }
  for (const auto& [name, value] : options.env) {
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
        !std::ranges::all_of(name, [](unsigned char letter) {
          return std::isalnum(letter) != 0 || letter == '_';
        })) {
      bot.fail("env", fmt::format("\"{}\" is no name of a variable", name));
    }
    if (name.starts_with("SNAKELADDER_") || name == "TMPDIR") {
      bot.fail("env", fmt::format("env cannot set {}, which is the runner's to set", name));
    }
  }
}

void read_rulings(const Section& bot, BotSpec& spec) {
  constexpr std::size_t longest_reason = 500;
  bot.read("reference", spec.reference);
  bot.read("disqualified", spec.disqualified);
  if (bot.has("disqualified") && (trimmed(spec.disqualified).empty() ||
                                  count_characters(spec.disqualified) > longest_reason)) {
    bot.fail("disqualified",
             fmt::format("disqualified takes a reason, of up to {} characters; to undo it, remove "
                         "the line",
                         longest_reason));
  }
  bot.read("was", spec.was);
  if (const std::string why = why_name_is_bad(spec.was); bot.has("was") && !why.empty()) {
    bot.fail("was", why);
  }
}

}  // namespace

BotSpec read_bot(const Section& bot) {
  BotSpec spec;
  bot.read("name", spec.name);
  if (const std::string why = why_name_is_bad(spec.name); !why.empty()) {
    bot.fail("name", why);
  }
  if (bot.has("ferret_algorithm")) {
    spec.algorithm = bot.keyword<Algorithm>("ferret_algorithm", algorithm_names);
  }
  bot.read("sees_ferret", spec.sees_ferret);
  read_options(bot, spec.options);
  read_rulings(bot, spec);
  bot.read("submission", spec.submission);
  bot.read("late", spec.late);
  bot.read("fingerprint", spec.fingerprint);
  bot.read("replaced", spec.replaced);
  spec.gives_keep_alive = bot.has("keep_alive");
  if (bot.has("from")) {
    refuse_beside(bot, spec, "from",
                  {"builtin", "command", "dir", "build", "ignore", "read", "ferret_algorithm",
                   "sees_ferret"});
    bot.read("from", spec.from);
    if (spec.from.find('@') == std::string::npos) {
      bot.fail(
          "from",
          "from names a stored version, as in \"hunter@441e\"; `snakeladder versions` lists them");
    }
  } else if (bot.has("builtin")) {
    spec.builtin = bot.keyword<Builtin>("builtin", builtin_names);
    refuse_beside(bot, spec, "builtin",
                  {"command", "dir", "build", "ignore", "read", "env", "keep_alive", "move_ms"});
    bot.at_key("params", [&] { return settings_for(*spec.builtin, spec.options.params); });
  } else {
    read_external(bot, spec);
    if (!spec.command.empty() &&
        with_params_filled_in(spec.command.front(), spec.options.params) != spec.command.front()) {
      bot.fail("command", "a parameter cannot stand in the program's own name");
    }
  }
  return spec;
}

}  // namespace snakeladder
