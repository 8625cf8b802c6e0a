#include "runner/submissions/claims.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runner/base/unicode.hpp"
#include "runner/sandbox/grants.hpp"
#include "runner/submissions/fingerprint.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/staging.hpp"

namespace snakeladder {
namespace {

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

// Narrows the claim's bots to those that play in its folder, or else were made of the same files.
// Returns whether there are any.
bool narrow_by_proof(Claim& claim, const Config& config) {
  std::vector<BotSpec> proven;
  std::ranges::copy_if(claim.bots, std::back_inserter(proven),
                       [&](const BotSpec& bot) { return plays_in(bot, claim.upload, config); });
  claim.is_sure = !proven.empty();
  if (proven.empty()) {
    std::ranges::copy_if(claim.bots, std::back_inserter(proven), [&](const BotSpec& bot) {
      return std::ranges::any_of(claim.bots, [&](const BotSpec& other) {
        return is_made_of(other, claim.hash) && (&other == &bot || share_a_folder({bot, other}));
      });
    });
  }
  if (proven.empty()) {
    return false;
  }
  claim.bots = std::move(proven);
  return true;
}

}  // namespace

std::vector<Claim> claims_of(const std::vector<Upload>& uploads, const Config& config) {
  std::vector<Claim> claims;
  claims.reserve(uploads.size());
  for (const Upload& upload : uploads) {
    claims.push_back({upload, hash_of_upload(upload)});
  }
  std::vector<BotSpec> unclaimed = config.all_bots();
  const auto try_to_settle = [&](Claim& claim, bool exactly, bool needs_proof) {
    claim.bots.clear();
    std::ranges::copy_if(unclaimed, std::back_inserter(claim.bots), [&](const BotSpec& bot) {
      return may_be_of(bot, claim.upload, config, exactly);
    });
    const bool has_proof = narrow_by_proof(claim, config);
    if (has_proof || (!needs_proof && !claim.bots.empty())) {
      claim.is_sure = claim.is_sure || share_a_folder(claim.bots);
    }
    if (claim.is_sure) {
      std::erase_if(unclaimed, [&](const BotSpec& bot) {
        return std::ranges::count(claim.bots, bot.name, &BotSpec::name) != 0;
      });
    }
  };
  // The surest claims are settled first, so that a look-alike does not take another's bot.
  for (const bool exactly : {true, false}) {
    for (const bool needs_proof : {true, false}) {
      for (Claim& claim : claims) {
        if (!claim.is_sure) {
          try_to_settle(claim, exactly, needs_proof);
        }
      }
    }
  }
  return claims;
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
