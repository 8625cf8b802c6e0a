#include "runner/analysis/factor_ranking.hpp"
#include "runner/analysis/look_back.hpp"
#include "runner/base/progress.hpp"
#include "runner/cli/csv_parameters.hpp"
#include "runner/cli/shared_options.hpp"

namespace snakeladder {
namespace {

class Rank final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.input(
        "SOURCE", "",
        "A database (tournament.db), or a CSV with match_id, bot and place or with a game to a row",
        source_);
    parameters.add("--rank-by", "KEY,KEY",
                   "Place the stored matches again by " + joined(rank_key_names),
                   [this](const std::string& given) { options_.rank_by = parse_rank_by(given); });
    declare_rating(parameters, options_);
    declare_since(parameters, since_);
    declare_grouping(parameters, grouping_);
    declare_csv(parameters, csv_);
    declare_table_output(parameters, format_);
  }

  int run() override {
    if (grouping_.factor != nullptr) {
      rank_levels_of(*grouping_.factor)->print(format_);
      return status_yes;
    }
    const std::vector<Ranking> rankings = rank_source();
    if (grouping_.by_scenario) {
      print_rankings(scenarios_, rankings, format_);
    } else {
      print_ranking(rankings.front(), format_);
    }
    return status_yes;
  }

 private:
  // The database is closed before anything is printed, so a slow pipe holds up no runner.
  std::vector<Ranking> rank_source() {
    const Progress progress("ranking");
    if (is_csv(source_)) {
      if (options_.rank_by || since_) {
        refuse("{} needs a database; the results in {} are taken as they are",
               since_ ? "--since" : "--rank-by", source_);
      }
      const Results results = read_csv_source(source_, csv_);
      return rank_each(results, ways_to_rank(results));
    }
    const Database database = Database::open_to_read(source_);
    require_no_csv_options(csv_, source_);
    const Results results = results_in(database, options_.rank_by);
    const std::vector<RankOptions> ways = ways_to_rank(results);
    std::vector<Ranking> rankings = rank_each(results, ways);
    if (since_) {
      for (std::size_t way = 0; way < ways.size(); ++way) {
        look_back(rankings[way], database, ways[way], *since_);
      }
    }
    return rankings;
  }

  std::unique_ptr<FactorRanking> rank_levels_of(const Factor& factor) const {
    if (is_csv(source_)) {
      refuse("--by {} needs a database; {} can be ranked --by scenario", factor.name, source_);
    }
    const Database database = Database::open_to_read(source_);
    require_no_csv_options(csv_, source_);
    auto ranking =
        std::make_unique<FactorRanking>(results_in(database, options_.rank_by), options_, factor);
    if (since_) {
      ranking->look_back(database, options_, *since_);
    }
    return ranking;
  }

  std::vector<RankOptions> ways_to_rank(const Results& results) {
    if (!grouping_.by_scenario) {
      return {options_};
    }
    scenarios_ = options_.scenarios.is_made() ? results.scenarios_chosen(options_.scenarios)
                                              : results.scenario_names();
    std::vector<RankOptions> ways;
    for (const std::string& scenario : scenarios_) {
      ways.emplace_back(options_).scenarios = {{scenario}, true};
    }
    return ways;
  }

  Grouping grouping_;
  std::vector<std::string> scenarios_;
  std::optional<std::int64_t> since_;  // in milliseconds since 1970
  std::string source_ = default_database_name;
  CsvOptions csv_;
  RankOptions options_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> rank_command() { return std::make_unique<Rank>(); }

}  // namespace snakeladder
