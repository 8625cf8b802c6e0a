#include "runner/cli/shared_options.hpp"
#include "runner/report/csv_results.hpp"

namespace snakeladder {
namespace {

class Rank final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("SOURCE", "", "A database, or a CSV with match_id, bot and place", source_)
        .required = true;
    parameters.add("--rank-by", "KEY,KEY",
                   "Place the stored matches again by " + joined(rank_key_names),
                   [this](const std::string& given) { options_.rank_by = parse_rank_by(given); });
    declare_rating(parameters, options_);
    parameters.texts("--exclude", "NAME", "Take this bot out of the fit", options_.excluded);
    parameters.format(format_);
  }

  int run() override {
    // A pipe cannot be looked at twice, and can only be a CSV.
    const FileKind kind = source_ == "-" ? FileKind::other : kind_of_file(source_);
    if (kind != FileKind::other) {
      print_ranking(rank(Database::open_to_read(source_), options_), format_);
      return status_yes;
    }
    if (options_.rank_by) {
      refuse("--rank-by needs a database; the places in {} are taken as they are", source_);
    }
    print_ranking(rank(results_in_csv(source_), options_), format_);
    return status_yes;
  }

 private:
  std::string source_;
  RankOptions options_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> rank_command() { return std::make_unique<Rank>(); }

}  // namespace snakeladder
