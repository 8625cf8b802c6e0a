#include "runner/analysis/csv_results.hpp"
#include "runner/base/progress.hpp"
#include "runner/cli/shared_options.hpp"

namespace snakeladder {
namespace {

class Rank final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters
        .text("SOURCE", "",
              "A database, or a CSV with match_id, bot and place or with a game to a row", source_)
        .required = true;
    parameters.add("--rank-by", "KEY,KEY",
                   "Place the stored matches again by " + joined(rank_key_names),
                   [this](const std::string& given) { options_.rank_by = parse_rank_by(given); });
    declare_rating(parameters, options_);
    parameters.texts("--exclude", "NAME", "Take this bot out of the fit", options_.excluded);
    parameters.add("--since", "TIME", "Add each bot's rank and rating of this long ago, as in 24h",
                   [this](const std::string& given) { since_ = parse_duration(given); });
    parameters.format(format_);
  }

  int run() override {
    print_ranking(rank_source(), format_);
    return status_yes;
  }

 private:
  // The database is closed before anything is printed, so a slow pipe holds up no runner.
  Ranking rank_source() const {
    const Progress progress("ranking");
    // A pipe cannot be looked at twice, and can only be a CSV.
    if (source_ == "-" || kind_of_file(source_) == FileKind::other) {
      if (options_.rank_by || since_) {
        refuse("{} needs a database; the results in {} are taken as they are",
               since_ ? "--since" : "--rank-by", source_);
      }
      return rank(results_in_csv(source_), options_);
    }
    const std::int64_t now = milliseconds_since_1970();
    const Database database = Database::open_to_read(source_);
    Ranking ranking = rank(database, options_);
    if (since_) {
      look_back(ranking, database, options_, now - std::llround(1000 * since_->count()));
    }
    return ranking;
  }

  std::optional<std::chrono::duration<double>> since_;
  std::string source_;
  RankOptions options_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> rank_command() { return std::make_unique<Rank>(); }

}  // namespace snakeladder
