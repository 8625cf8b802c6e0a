#pragma once

#include <optional>
#include <span>
#include <string>

#include "runner/base/json.hpp"
#include "runner/web/audience.hpp"
#include "runner/web/author_facts.hpp"
#include "runner/web/folder_mask.hpp"

namespace snakeladder {

struct PageOptions : RankOptions {
  std::optional<std::string> title{};
  bool is_public = true;     // A public page lacks bots' stderr and the machine's paths.
  bool is_served = false;    // A served page fetches replays as they are wanted.
  bool has_authors = false;  // Authors' pages need the own figures of every bot.
  std::optional<std::int64_t> since_ms{};  // The page shows the changes since then.

  std::string title_for(const fs::path& database) const { return title.value_or(database.stem()); }
};

// Gives the data of pages, as page/types.js describes it. It ranks once, for any number of readers.
class ReportData {
 public:
  // The database must outlive this object.
  ReportData(const Database& database, PageOptions options, KnownKinds* known_kinds = nullptr);

  // This page has every bot's stderr if the options make it private, and otherwise none.
  std::string for_anyone() const;
  // The options must be those of a public page that has authors.
  std::string for_author(const Author& author);

 private:
  std::string replays_json(std::span<const MatchId> wanted, const Audience& audience) const;
  // Joins the parts that depend on the reader with those that do not.
  std::string whole_json(std::vector<JsonField> fields, const Audience& audience) const;

  const Database& database_;
  PageOptions options_;
  TournamentSettings settings_;
  std::vector<Entrant> entrants_;
  FolderMask mask_;
  Statistics statistics_;
  // Every author gets these two, so they must hold nothing that a bot wrote.
  std::vector<JsonField> shared_fields_;
  std::map<std::string, std::string> shared_tables_;
  std::optional<AuthorFacts> author_facts_;
};

std::string report_json(const Database& database, const PageOptions& options,
                        KnownKinds* known_kinds = nullptr);

}  // namespace snakeladder
