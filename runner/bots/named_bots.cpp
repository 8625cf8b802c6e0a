#include "runner/bots/named_bots.hpp"

#include "runner/base/progress.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/previous_version.hpp"

namespace snakeladder {
namespace {

Contestant builtin_named(const std::string& word) {
  const auto kind =
      parse_keyword<Builtin>(word.substr(builtin_prefix.size()), builtin_names, "built-in bot");
  return {word, Manifest{.builtin = kind}.version(), kind};
}

}  // namespace

bool runs_processes(const Config& config, std::span<const std::string> words) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    const BotSpec* spec = config.find_bot(word);
    return spec != nullptr ? !spec->builtin : !word.starts_with(builtin_prefix);
  });
}

NamedBots::NamedBots(const Config& config, std::span<const std::string> words,
                     const fs::path& database, const Layers& layers, bool announce)
    : config_(config),
      words_(words.begin(), words.end()),
      announce_(announce),
      builder_(config, database, layers) {}

Contestant NamedBots::resolve(const std::string& word) {
  const Progress progress("preparing " + word);
  if (const BotSpec* spec = config_.find_bot(word)) {
    Contestant contestant = builder_.prepare(*spec, builder_.paths());
    if (announce_) {
      builder_.announce(contestant);
    }
    return contestant;
  }
  if (word.starts_with(builtin_prefix)) {
    return builtin_named(word);
  }
  if (const std::size_t at = word.find('@'); at != std::string::npos) {
    const std::string name = word.substr(0, at);
    if (config_.find_bot(name) != nullptr || !builder_.store().history(name).empty()) {
      return builder_.recall(name, stored_version(name, word.substr(at + 1)));
    }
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
           suggestion(word, std::vector<std::string_view>(names.begin(), names.end())));
  }
  if (!passing_store_) {
    passing_store_.emplace(fs::temp_directory_path(), "snakeladder-store-");
  }
  // A command that was typed is relative to where it was typed.
  TournamentPaths here = builder_.paths();
  here.folder = fs::current_path();
  return builder_.prepare_in(BotStore(passing_store_->path(), config_.match.limits.sandbox), spec,
                             here);
}

std::string NamedBots::stored_version(const std::string& name, const std::string& wanted) const {
  std::vector<std::string> versions = builder_.store().history(name);
  const std::string known = versions.empty() ? "none" : joined(versions);
  const BotSpec* spec = config_.find_bot(name);
  if (wanted == previous_word) {
    const auto previous = previous_version(
        versions, spec != nullptr ? Inventory(*spec, builder_.paths()).manifest().version() : "");
    if (!previous) {
      refuse(
          "{}@prev: no earlier version of {} has played; a run, match or sprt before an edit "
          "keeps one",
          name, name);
    }
    return *previous;
  }
  std::erase_if(versions,
                [&](const std::string& version) { return !version.starts_with(folded(wanted)); });
  if (versions.size() != 1 || wanted.empty()) {
    refuse("{}@{} names {} version; the store has {}", name, wanted,
           versions.size() > 1 ? "more than one" : "no", known);
  }
  return versions.front();
}

std::vector<Contestant> NamedBots::resolve_all() {
  std::vector<Contestant> contestants;
  std::vector<std::pair<std::string, std::string>> broken;
  for (const std::string& word : words_) {
    try {
      contestants.push_back(resolve(word));
    } catch (const BrokenBot& error) {
      broken.emplace_back(word, error.what());
    }
  }
  if (!broken.empty()) {
    refuse_broken(broken, "");
  }
  return contestants;
}

void refuse_broken(std::span<const std::pair<std::string, std::string>> broken,
                   std::string_view advice) {
  std::string list;
  for (const auto& [name, cause] : broken) {
    list += fmt::format("\n  {}: {}", name, cause);
  }
  refuse("{} cannot play:{}{}", counted(std::ssize(broken), "bot"), list, advice);
}

}  // namespace snakeladder
