#include "runner/bots/named_bots.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/old_names.hpp"
#include "runner/bots/versions.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {
namespace {

Contestant builtin_named(const std::string& word) {
  const auto kind =
      parse_keyword<Builtin>(word.substr(builtin_prefix.size()), builtin_names, "built-in bot");
  const std::string version = Manifest{.builtin = kind}.version();
  return {.name = word, .version = version, .builtin = kind, .build = version};
}

bool names_stored_version(const Config& config, std::string_view word) {
  const std::string name(name_before_version(word));
  // Such a word is hardly a command, so a mistyped name is refused as a bot's.
  const bool is_surely_revision = git_ref_in(word) && name.find_first_of(" /") == std::string::npos;
  return name != word && (is_surely_revision || find_bot_by_any_name(config, name) != nullptr ||
                          !BotStore(config.store()).history(name).empty());
}

struct BotWord {
  std::string bot;
  TypedParams changes{};
};

// Splits NAME:a=1,b=2 at its colon. A name in the config may itself hold a colon, and so may a
// command, so both are left whole.
BotWord split_off_params(const Config& config, const std::string& word) {
  if (find_bot_by_any_name(config, word) != nullptr) {
    return {word};
  }
  const bool is_builtin = word.starts_with(builtin_prefix);
  const std::size_t name_begins = is_builtin ? builtin_prefix.size() : 0;
  for (std::size_t colon = word.find(':', name_begins + 1); colon != std::string::npos;
       colon = word.find(':', colon + 1)) {
    BotWord parts{word.substr(0, colon)};
    if (!is_builtin && find_bot_by_any_name(config, parts.bot) == nullptr &&
        !names_stored_version(config, parts.bot)) {
      continue;
    }
    for (const std::string_view change : split(std::string_view(word).substr(colon + 1), ',')) {
      const std::size_t equals = change.find('=');
      if (equals == std::string_view::npos) {
        refuse("{}: \"{}\" is not NAME=VALUE, as in {}:depth=4,near=1", word, change, parts.bot);
      }
      parts.changes.emplace_back(change.substr(0, equals), change.substr(equals + 1));
    }
    if (parts.changes.empty()) {
      refuse("{}: NAME=VALUE must follow the colon", word);
    }
    return parts;
  }
  return {word};
}

}  // namespace

bool runs_processes(const Config& config, std::span<const std::string> words) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    const BotSpec* spec = find_bot_by_any_name(config, split_off_params(config, word).bot);
    return spec != nullptr ? !spec->builtin : !word.starts_with(builtin_prefix);
  });
}

NamedBots::NamedBots(const Config& config, std::span<const std::string> words,
                     const fs::path& database, const Layers& layers)
    : config_(config), words_(words.begin(), words.end()), builder_(config, database, layers) {}

Contestant NamedBots::resolve(const std::string& word) { return resolve(word, {}); }

Contestant NamedBots::resolve(const std::string& word, const TypedParams& changes) {
  BotWord parts = split_off_params(config_, word);
  std::string name = word;
  for (const auto& [param, value] : changes) {
    name += fmt::format("{}{}={}", parts.changes.empty() ? ':' : ',', param, value);
    parts.changes.emplace_back(param, value);
  }
  if (parts.changes.empty()) {
    return unvaried(parts.bot);
  }
  Contestant variant = varied(unvaried(parts.bot), parts.changes, std::move(name));
  if (!word.starts_with(builtin_prefix)) {
    builder_.store().save_variant(variant);
  }
  return variant;
}

Contestant NamedBots::recall(const std::string& name, const std::string& version) const {
  Contestant bot = builder_.recall_with_present_files(name, version);
  const Variant played = builder_.store().variant(version);
  if (!played.options.read_hash.empty() && bot.version != version) {
    say("warning: the read files of {}@{} have changed since it played, which makes it {}", name,
        version, bot.version);
  }
  return bot;
}

std::string name_in_word(const Config& config, const std::string& word) {
  const std::string bot = split_off_params(config, word).bot;
  const bool is_stored =
      find_bot_by_any_name(config, bot) == nullptr && names_stored_version(config, bot);
  const std::string name(is_stored ? name_before_version(bot) : bot);
  const BotSpec* spec = find_bot_by_any_name(config, name);
  return spec != nullptr ? spec->name : name;
}

// Each bot is prepared once, however many variants it has.
const Contestant& NamedBots::unvaried(const std::string& word) {
  if (!prepared_.contains(word)) {
    prepared_.emplace(word, prepare(word));
  }
  return prepared_.at(word);
}

Contestant NamedBots::prepare(const std::string& word) {
  const Progress progress("preparing " + word);
  if (const BotSpec* spec = find_bot_by_any_name(config_, word)) {
    return builder_.prepare(*spec, builder_.paths());
  }
  if (word.starts_with(builtin_prefix)) {
    return builtin_named(word);
  }
  if (names_stored_version(config_, word)) {
    const std::string name = name_in_word(config_, word);
    const BotSpec* spec = find_bot_by_any_name(config_, name);
    if (spec != nullptr && !spec->disqualified.empty()) {
      throw BrokenBot("it is disqualified: " + spec->disqualified);
    }
    const VersionFinder finder(builder_.store(), builder_.paths());
    Contestant stored =
        git_ref_in(word)
            ? builder_.prepare_from_git(word, builder_.paths())
            : builder_.recall(name, finder.stored(name + word.substr(word.rfind('@'))));
    stored.seed_name = spec != nullptr ? spec->was : "";
    return stored;
  }

  const BotSpec spec{.name = word, .command = split_shell_words(word)};
  if (spec.command.empty() || (spec.command.size() == 1 && word.find('/') == std::string::npos &&
                               !find_program(spec.command.front()))) {
    if (std::error_code error; fs::is_regular_file(word, error)) {
      refuse("{0} is a file; give the command that runs it, such as \"python3 {0}\" or ./{0}",
             word);
    }
    std::vector<std::string> names;
    for (const BotSpec& bot : config_.bots) {
      names.push_back(bot.name);
    }
    for (const std::string_view builtin : builtin_names) {
      names.push_back(std::string(builtin_prefix).append(builtin));
    }
    refuse("\"{}\" is neither a bot of the config nor a program{}", word,
           suggestion(word.substr(0, word.find_first_of(":@")),
                      std::vector<std::string_view>(names.begin(), names.end())));
  }
  if (!temporary_store_) {
    temporary_store_.emplace(fs::temp_directory_path(), "snakeladder-store-");
  }
  // A command that was typed is relative to where it was typed.
  TournamentPaths here = builder_.paths();
  here.folder = fs::current_path();
  return builder_.prepare_in(BotStore(temporary_store_->path(), config_.match.limits.sandbox), spec,
                             here);
}

std::vector<Contestant> NamedBots::resolve_each(std::span<const std::string> words) {
  std::vector<Contestant> contestants;
  std::map<std::string, BuildFailure> broken;
  for (const std::string& word : words) {
    try {
      contestants.push_back(resolve(word));
    } catch (const BrokenBot& error) {
      broken[word] = {error.what()};
    }
  }
  if (!broken.empty()) {
    // A bot's first version is noted all the same. Then `sprt me me@prev`, which was refused for
    // want of an earlier version, works after an edit.
    for (const Contestant* bot : prepared_from_config()) {
      if (builder_.store().history(bot->name).empty()) {
        builder_.announce(*bot);
      }
    }
    refuse_broken(broken, "");
  }
  return contestants;
}

std::vector<const Contestant*> NamedBots::prepared_from_config() const {
  std::vector<const Contestant*> bots;
  for (const auto& [word, contestant] : prepared_) {
    if (find_bot_by_any_name(config_, word) != nullptr) {
      bots.push_back(&contestant);
    }
  }
  return bots;
}

void NamedBots::announce() const {
  for (const Contestant* bot : prepared_from_config()) {
    builder_.announce(*bot);
  }
}

void refuse_broken(const std::map<std::string, BuildFailure>& broken, std::string_view advice) {
  std::string list;
  for (const auto& [name, failure] : broken) {
    list += fmt::format("\n  {}: {}", name, failure.cause);
  }
  refuse("{} cannot play:{}{}", counted(std::ssize(broken), "bot"), list, advice);
}

}  // namespace snakeladder
