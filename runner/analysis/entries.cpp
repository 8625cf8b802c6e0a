#include "runner/analysis/entries.hpp"

#include <map>
#include <set>

#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// The feedback's first line names the upload, and its second gives the first problem. That may go
// on to quote the end of the bot's stderr, whose last line has the error itself.
std::string gist_of_refusal(std::string_view feedback) {
  std::vector<std::string_view> lines = split(feedback, '\n');
  lines.resize(std::max<std::size_t>(lines.size(), 2));
  std::string gist = fmt::format("{} {}", lines[0], trimmed(lines[1]));
  const auto quote = lines.begin() + 2;
  const auto quote_end = std::find_if_not(
      quote, lines.end(), [](std::string_view line) { return trimmed(line).starts_with('|'); });
  if (quote_end != quote) {
    gist += fmt::format(" {}", trimmed(*std::prev(quote_end)));
  }
  return gist;
}

}  // namespace

Entries::Entries(const Database& database)
    : known_(registry_for_reading(database)),
      uploads_(Config{.folder = config_folder_of(database)}) {
  if (std::ranges::none_of(known_.registry.entrants, &Entrant::is_benched)) {
    return;
  }
  std::vector<ForfeitExample> forfeits = database.forfeit_examples();
  std::ranges::sort(forfeits, {}, &ForfeitExample::match);
  for (const ForfeitExample& forfeit : forfeits) {
    // A traceback ends with the error itself.
    const std::vector<std::string_view> lines = split(trimmed(forfeit.errors), '\n');
    last_forfeits_[forfeit.entrant] =
        forfeit.detail +
        (lines.empty() ? "" : fmt::format(": {}", cut_to_width(printable(lines.back()), 300)));
  }
}

// The config may be newer than the database, so it is asked first. It may also be missing.
Entries::Status Entries::status_of(const Standing& bot, const BotSpec* spec) const {
  if (!bot.entrant.disqualified.empty()) {
    return {"disqualified", bot.entrant.disqualified};
  }
  const std::string refusal = spec != nullptr ? uploads_.refusal_of(*spec) : "";
  if (!refusal.empty()) {
    return {"refused", gist_of_refusal(refusal)};
  }
  if (spec != nullptr && !spec->not_understood.empty()) {
    return {"not_understood", spec->not_understood};
  }
  if (bot.entrant.is_benched) {
    const auto last = last_forfeits_.find(bot.entrant.id);
    return {"benched",
            fmt::format("{}{}", reason_for_bench,
                        last != last_forfeits_.end() ? "; the last: " + last->second : "")};
  }
  if (!bot.failure.empty()) {
    return {"build_failed", gist_of_failure(bot.failure)};
  }
  if (!bot.is_rated()) {
    return {"unplayed", "none of its matches counts, or it has none"};
  }
  if (bot.provisional) {
    return {"provisional", "it has played too little to be placed"};
  }
  return {bot.entrant.is_reference ? "reference" : "ranked"};
}

Row Entries::start_of_row(const Standing& bot, const BotSpec* spec) const {
  BotSpec stored;
  if (spec == nullptr) {
    const BotRecord& record = known_.registry.bots[index(bot.entrant.bot)];
    stored.submission = record.upload_names.empty() ? "" : record.upload_names.back();
    stored.late = record.is_late;
  }
  const BotSpec& upload = spec != nullptr ? *spec : stored;
  const auto [status, reason] = status_of(bot, spec);
  return {bot.label,
          text_or_missing(upload.submission),
          upload.late,
          status,
          text_or_missing(reason),
          rank_or_missing(bot.rank),
          bot.is_rated() ? Value(bot.elo) : Value()};
}

NamedTable Entries::table(const Ranking& ranking, const RankedBots& ranked,
                          const HeadToHead& head_to_head) const {
  Table table{{{"bot"}, {"submission"}, {"late"}, {"status"}, {"reason"}, {"rank"}, {"elo"}}};
  std::vector<const Standing*> references;
  for (const Standing& bot : ranking.standings) {
    if (bot.entrant.is_reference && bot.entrant.listed) {
      references.push_back(&bot);
    }
  }
  // A spreadsheet's formulas need the columns to stay where they are as the ratings change.
  std::ranges::sort(references, {}, [](const Standing* bot) { return bot->entrant.bot; });
  for (const char* figure : {"score", "matches"}) {
    for (const Standing* reference : references) {
      table.columns.push_back({fmt::format("{}_vs_{}", figure, reference->entrant.name), 3});
    }
  }

  std::set<std::string_view> entered;
  for (const BotRecord& bot : known_.registry.bots) {
    if (bot.listed) {
      entered.insert(bot.name);
    }
  }
  // A rename that has not been run yet leaves the bot under its former name.
  std::map<std::string_view, const BotSpec*> spec_of;
  for (const BotSpec& spec : known_.specs) {
    spec_of[!entered.contains(spec.name) && entered.contains(spec.was) ? spec.was : spec.name] =
        &spec;
  }

  std::int64_t unmet = 0;
  for (const Standing& bot : ranking.standings) {
    const auto spec = spec_of.find(bot.entrant.name);
    Row& row =
        table.rows.emplace_back(start_of_row(bot, spec != spec_of.end() ? spec->second : nullptr));
    Row matches;
    for (const Standing* reference : references) {
      const auto own = ranked.find(bot.entrant.id);
      const auto other = ranked.find(reference->entrant.id);
      const auto record = own && other ? head_to_head.between(*own, *other) : std::nullopt;
      row.push_back(record ? Value(record->score.value) : Value());
      matches.emplace_back(record ? record->matches : 0);
      unmet += bot.rank > 0 && !record ? 1 : 0;
    }
    row.insert(row.end(), matches.begin(), matches.end());
  }
  for (const auto& [name, spec] : spec_of) {
    if (!entered.contains(name)) {
      const Standing newcomer{{.name = spec->name, .disqualified = spec->disqualified}, spec->name};
      table.rows.push_back(start_of_row(newcomer, spec));
      table.rows.back().resize(table.columns.size());
    }
  }
  return {"entries", "Entries: each bot, with its score against each reference", table,
          unmet == 0 ? ""
                     : fmt::format("{} missing, since the two have not met. A round robin with "
                                   "`snakeladder run` lets all meet.",
                                   counted(unmet, "score is", "scores are"))};
}

}  // namespace snakeladder
