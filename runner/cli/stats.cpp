#include "runner/analysis/statistics.hpp"
#include "runner/base/console.hpp"
#include "runner/cli/csv_parameters.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {
namespace {

// A whole curve is for a chart. A reader gets four points of each.
void thin_out(Table& survival) {
  std::vector<Row> kept;
  for (auto first = survival.rows.begin(); first != survival.rows.end();) {
    const auto end = std::find_if(first, survival.rows.end(),
                                  [&](const Row& row) { return row.front() != first->front(); });
    for (const int point : {2, 10, 20, Survival::points}) {
      const Row& row = first[std::min<std::ptrdiff_t>(point, end - first) - 1];
      if (kept.empty() || kept.back() != row) {
        kept.push_back(row);
      }
    }
    first = end;
  }
  survival.rows = std::move(kept);
}

bool has_bot_named(const fs::path& file, const std::string& name) {
  return kind_of_file(file) == FileKind::tournament &&
         std::ranges::count(Database::open_to_read(file).entrants(), name, &Entrant::name) != 0;
}

// Says whether the only word of the command line is BOT, and not SOURCE. A bot's program or folder
// often has the bot's name, so a word is not a SOURCE just because there is such a file.
bool names_bot(const std::string& word) {
  const fs::path path = word;
  if (git_ref_in(word) && !fs::exists(path)) {
    return true;
  }
  if (word == "-" || path.has_parent_path() || path.extension() == ".csv" ||
      path.extension() == ".db" || kind_of_file(path) == FileKind::tournament) {
    return false;
  }
  const bool looks_like_file = path.has_extension() && word.find('@') == std::string::npos;
  return !(looks_like_file || fs::exists(path)) || has_bot_named(default_database_name, word);
}

std::string_view source_needed_for(std::string_view table) {
  if (table == "bracket") {
    return "the database of a knockout or a double elimination";
  }
  return table == "rounds" ? "the database of a Swiss" : "a database";
}

class Stats final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.input("SOURCE", "", "A database (tournament.db), or a CSV as for rank", source_);
    parameters.text("BOT", "", "Only this bot, with its opponents and losses to watch", bot_);
    parameters.add("--table", "NAME", "Only this table, such as boards, head_to_head or deaths",
                   [this](const std::string& given) {
                     const auto names = statistics_table_names();
                     wanted_.only = names[parse_keyword<std::size_t>(given, names, "table")];
                   });
    declare_rating(parameters, options_);
    declare_csv(parameters, csv_);
    declare_table_output(parameters, format_);
  }

  int run() override {
    if (!bot_ && names_bot(source_)) {
      bot_ = source_;
      source_ = default_database_name;
    }
    auto database = is_csv(source_) ? std::nullopt : std::optional(Database::open_to_read(source_));
    if (database) {
      require_no_csv_options(csv_, source_);
    }
    Statistics statistics =
        database ? Statistics(*database, options_, {.only_bot = bot_, .tables = wanted_})
                 : Statistics(read_csv_source(source_, csv_), options_, wanted_);
    if (database && wanted_.has("losses") && (bot_ || wanted_.only)) {
      statistics.find_killers(*database);
    }
    // The database is closed before anything is printed, so a slow pipe holds up no runner.
    database.reset();
    std::vector<NamedTable> tables = statistics.tables_for(bot_, format_);
    if (const auto survival = std::ranges::find(tables, "survival", &NamedTable::name);
        survival != tables.end() && format_ == OutputFormat::table) {
      thin_out(survival->table);
    }
    for (const std::string& note : statistics.ranking().notes) {
      say("note: {}", note);
    }
    if (wanted_.only) {
      print_alone(*wanted_.only, tables);
    } else {
      print_tables(tables, format_);
    }
    return status_yes;
  }

 private:
  // As CSV or JSON, one table is printed as by any other command, without its name.
  void print_alone(const std::string& name, std::span<const NamedTable> tables) const {
    if (tables.empty()) {
      refuse("{} gives no table {}, which needs {}", source_, name, source_needed_for(name));
    }
    if (format_ == OutputFormat::table) {
      print_tables(tables, format_);
      return;
    }
    print_table(tables.front().table, format_);
    if (!tables.front().note.empty()) {
      say("note: {}", tables.front().note);
    }
  }

  WantedTables wanted_;
  std::string source_ = default_database_name;
  std::optional<std::string> bot_;
  CsvOptions csv_;
  RankOptions options_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> stats_command() { return std::make_unique<Stats>(); }

}  // namespace snakeladder
