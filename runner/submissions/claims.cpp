#include "runner/submissions/claims.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/sandbox/grants.hpp"
#include "runner/submissions/fingerprint.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

// Goes by the name of the bot's upload: the whole of it if `exactly`, and otherwise its author.
bool may_be_of(const BotSpec& bot, const Upload& upload, const Config& config, bool exactly) {
  if (bot.builtin) {
    return false;
  }
  if (!bot.submission.empty()) {
    return bot.submission == printable(upload.full_name) ||
           (!exactly && name_of_submission(bot.submission, upload.name).key == upload.name.key);
  }
  // A bot that was entered by hand has no `submission`, so only its dir can tell.
  return plays_in(bot, upload, config);
}

bool share_a_folder(const std::vector<BotSpec>& bots) {
  return bots.size() == 1 || std::ranges::all_of(bots, [&](const BotSpec& bot) {
           return bot.dir && upload_folder_of(bot) == upload_folder_of(bots.front());
         });
}

// Gives those of the claim's bots that were made of the upload's files, and their copies.
std::vector<BotSpec> made_of_upload(const Claim& claim) {
  std::vector<BotSpec> made;
  std::ranges::copy_if(claim.bots, std::back_inserter(made), [&](const BotSpec& bot) {
    return std::ranges::any_of(claim.bots, [&](const BotSpec& other) {
      return is_made_of(other, claim.upload.hash) &&
             (&other == &bot || share_a_folder({bot, other}));
    });
  });
  return made;
}

// Narrows the claim's bots by the best evidence that there is, and says whether that settles it. A
// bot's folder is the best evidence, its fingerprint the next, and its name alone the last.
void weigh_evidence(Claim& claim, const Config& config, bool name_will_do) {
  std::vector<BotSpec> in_folder;
  std::ranges::copy_if(claim.bots, std::back_inserter(in_folder),
                       [&](const BotSpec& bot) { return plays_in(bot, claim.upload, config); });
  if (!in_folder.empty()) {
    claim.bots = std::move(in_folder);
    claim.is_sure = true;
  } else if (std::vector<BotSpec> made = made_of_upload(claim); !made.empty()) {
    claim.bots = std::move(made);
    claim.is_sure = share_a_folder(claim.bots);
  } else {
    claim.is_sure = name_will_do && !claim.bots.empty() && share_a_folder(claim.bots);
  }
}

}  // namespace

std::vector<Claim> claims_of(const std::vector<Upload>& uploads, const Config& config) {
  std::vector<Claim> claims;
  claims.reserve(uploads.size());
  for (const Upload& upload : uploads) {
    claims.push_back({upload});
  }
  std::vector<BotSpec> unclaimed = config.all_bots();
  const auto try_to_settle = [&](Claim& claim, bool exactly, bool name_will_do) {
    claim.bots.clear();
    std::ranges::copy_if(unclaimed, std::back_inserter(claim.bots), [&](const BotSpec& bot) {
      return may_be_of(bot, claim.upload, config, exactly);
    });
    weigh_evidence(claim, config, name_will_do);
    if (claim.is_sure) {
      std::erase_if(unclaimed, [&](const BotSpec& bot) {
        return std::ranges::count(claim.bots, bot.name, &BotSpec::name) != 0;
      });
    }
  };
  // The surest claims are settled first, so that a look-alike does not take another's bot.
  for (const bool exactly : {true, false}) {
    for (const bool name_will_do : {false, true}) {
      for (Claim& claim : claims) {
        if (!claim.is_sure) {
          try_to_settle(claim, exactly, name_will_do);
        }
      }
    }
  }
  return claims;
}

Claim claim_by_name(const Upload& upload, const std::string& name, const Config& config) {
  Claim claim{.upload = upload, .is_sure = true};
  const BotSpec* named = config.find_bot(name);
  if (named != nullptr && named->builtin) {
    refuse("--name: {} is a built-in bot, and takes no upload", name);
  }
  if (const std::string why = why_name_is_bad(name); named == nullptr && !why.empty()) {
    refuse("--name: {}", why);
  }
  for (const BotSpec& bot : config.all_bots()) {
    if (named == nullptr && (folded(bot.name) == folded(name) || folded(bot.was) == folded(name))) {
      refuse("--name: there is no bot \"{}\"; did you mean \"{}\"?", name, bot.name);
    }
    const bool is_copy = named != nullptr && !bot.submission.empty() &&
                         bot.submission == named->submission && share_a_folder({*named, bot});
    if (is_copy || (named != nullptr && bot.name == named->name)) {
      claim.bots.push_back(bot);
    }
  }
  return claim;
}

bool plays_in(const BotSpec& bot, const Upload& upload, const Config& config) {
  return bot.dir &&
         is_within(fs::weakly_canonical(config.folder / *bot.dir), upload.parts.front().path);
}

fs::path upload_folder_of(const BotSpec& bot) {
  const UploadName upload = parse_upload_name(bot.submission, false);
  fs::path folder;
  for (const fs::path& part : bot.dir.value_or("").lexically_normal()) {
    // A bot stays in an earlier attempt's folder if that had the same files, so keys count too.
    const bool is_last =
        folder == unpacked_folder || part == bot.submission ||
        (upload.is_from_site && parse_upload_name(part.native(), false).key == upload.key);
    folder = part.empty() ? folder : folder / part;
    if (is_last) {
      break;
    }
  }
  return folder;
}

}  // namespace snakeladder
