#include "runner/store/lineup.hpp"

#include "runner/text/shell_words.hpp"
#include "runner/text/strings.hpp"

namespace snakeladder {
namespace {

bool needs_sandbox(const Config& config, std::span<const std::string> words) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    const BotSpec* spec = config.find_bot(word);
    return spec != nullptr ? !spec->builtin : !word.starts_with(builtin_prefix);
  });
}

Contestant builtin_named(const std::string& word) {
  const auto kind =
      parse_keyword<Builtin>(word.substr(builtin_prefix.size()), builtin_names, "built-in bot");
  return {word, Manifest{.builtin = kind}.version(), kind};
}

}  // namespace

Lineup::Lineup(const Config& config, std::span<const std::string> words, const fs::path& database,
               bool announce)
    : config_(config),
      words_(words.begin(), words.end()),
      announce_(announce),
      workshop_(config, database, needs_sandbox(config, words)) {}

Contestant Lineup::resolve(const std::string& word) {
  if (const BotSpec* spec = config_.find_bot(word)) {
    Contestant contestant = workshop_.prepare(*spec, workshop_.premises());
    if (announce_) {
      workshop_.announce(contestant);
    }
    return contestant;
  }
  if (word.starts_with(builtin_prefix)) {
    return builtin_named(word);
  }
  if (const std::size_t at = word.find('@'); at != std::string::npos) {
    const std::string name = word.substr(0, at);
    if (config_.find_bot(name) != nullptr || !workshop_.store().history(name).empty()) {
      return workshop_.recall(name, stored_version(name, word.substr(at + 1)));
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
  Premises here = workshop_.premises();
  here.folder = fs::current_path();
  return workshop_.prepare_in(Store(passing_store_->path()), spec, here);
}

std::string Lineup::stored_version(const std::string& name, const std::string& wanted) const {
  std::vector<std::string> versions = workshop_.store().history(name);
  const std::string known = versions.empty() ? "none" : joined(versions);
  const BotSpec* spec = config_.find_bot(name);
  if (wanted == "prev") {
    if (spec != nullptr) {
      std::erase(versions, Inventory(*spec, workshop_.premises()).manifest().version());
    }
    if (versions.empty()) {
      refuse(
          "{}@prev: no earlier version of {} has played; a run, match or sprt before an edit "
          "keeps one",
          name, name);
    }
    return versions.back();
  }
  std::erase_if(versions,
                [&](const std::string& version) { return !version.starts_with(folded(wanted)); });
  if (versions.size() != 1 || wanted.empty()) {
    refuse("{}@{} names {} version; the store has {}", name, wanted,
           versions.size() > 1 ? "more than one" : "no", known);
  }
  return versions.front();
}

std::vector<Contestant> Lineup::resolve_all() {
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
