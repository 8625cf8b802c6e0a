#include "runner/analysis/status.hpp"

#include "runner/cli/shared_options.hpp"

namespace snakeladder {
namespace {

class Status final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_database(parameters, database_);
    declare_table_output(parameters, format_);
  }

  int run() override {
    require_tournament(database_);
    const bool is_playing = has_runner(database_);
    const PlayStatus status = PlayStatus::of(Database::open_to_read(database_), is_playing);
    if (format_ == OutputFormat::csv) {
      print_table(status.table(), format_);
    } else {
      print_text(format_ == OutputFormat::json ? status.json() + '\n' : status.in_words());
    }
    return status_yes;
  }

 private:
  fs::path database_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> status_command() { return std::make_unique<Status>(); }

}  // namespace snakeladder
