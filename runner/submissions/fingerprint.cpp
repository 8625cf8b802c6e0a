#include "runner/submissions/fingerprint.hpp"

#include <algorithm>
#include <vector>

#include "runner/base/hash.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Each part of a fingerprint has so many digits.
constexpr std::size_t hash_digits = 8;
// So many hashes fit on a line of a config.
constexpr std::ptrdiff_t most_replaced = 1500;

std::string short_hash(const std::string& text) {
  return hash_of_text(text).substr(0, hash_digits);
}

std::string hash_of_recipe(const std::string& build, const std::vector<std::string>& command) {
  return short_hash(build + '\n' + joined(command, "\n"));
}

std::string hash_of_params(const Params& params) {
  return params.empty() ? "" : short_hash(params_toml(params));
}

}  // namespace

std::string fingerprint_of(const std::string& hash, const std::string& dir, const Recipe& recipe) {
  return hash.substr(0, hash_digits) + short_hash(dir) + hash_of_params(recipe.params) +
         hash_of_recipe(recipe.build, split_shell_words(recipe.command));
}

bool is_made_of(const BotSpec& bot, const std::string& hash) {
  return bot.fingerprint.starts_with(hash.substr(0, hash_digits));
}

bool has_edited_dir(const BotSpec& bot) {
  // If the fingerprint has no hash of the dir, the dir counts as edited when the command is.
  return bot.dir && (bot.fingerprint.size() >= 3 * hash_digits
                         ? bot.fingerprint.substr(hash_digits, hash_digits) != short_hash(*bot.dir)
                         : has_edited_recipe(bot));
}

bool has_edited_recipe(const BotSpec& bot) {
  return !bot.fingerprint.ends_with(hash_of_recipe(bot.build, bot.command));
}

bool has_edited_params(const BotSpec& bot) {
  const bool has_part = bot.fingerprint.size() == 4 * hash_digits;
  return hash_of_params(bot.options.params) !=
         (has_part ? bot.fingerprint.substr(2 * hash_digits, hash_digits) : "");
}

bool has_replaced(const BotSpec& bot, const std::string& hash) {
  return std::ranges::count(split(bot.replaced, ' '), hash.substr(0, hash_digits)) != 0;
}

std::string replaced_after(const BotSpec& bot, const std::string& present_folder,
                           const UploadHashes& next) {
  const auto cut = [](std::string_view hash) { return hash.substr(0, hash_digits); };
  std::vector<std::string_view> hashes = split(bot.replaced, ' ');
  for (const std::string_view hash : {cut(bot.fingerprint), cut(present_folder)}) {
    std::erase(hashes, hash);
    hashes.push_back(hash);
  }
  std::erase_if(hashes, [&](std::string_view hash) {
    return hash.empty() || hash == cut(next.delivered) || hash == cut(next.folder);
  });
  hashes.erase(hashes.begin(), hashes.end() - std::min(most_replaced, std::ssize(hashes)));
  return joined(hashes, " ");
}

}  // namespace snakeladder
