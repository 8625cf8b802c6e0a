#include "runner/analysis/status.hpp"

#include "runner/base/json.hpp"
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
    const auto [status, machines] = read_status(is_playing);
    if (format_ == OutputFormat::table) {
      print_text(status.in_words());
      if (!machines.rows.empty()) {
        print_text("\n");
        print_table(machines, format_);
      }
    } else {
      const auto as_object = [&columns = machines.columns](const Row& row) {
        return json_object(columns, row);
      };
      Table record = status.table();
      add_field(record, "machines", JsonObject{json_array(machines.rows, as_object)});
      add_field(record, "events",
                JsonObject{json_array(status.latest_news, std::mem_fn(&News::as_json))});
      print_record(record, format_);
    }
    return status_yes;
  }

 private:
  // The database is closed before anything is printed, so a slow pipe holds up no runner.
  std::pair<PlayStatus, Table> read_status(bool is_playing) const {
    const Database database = Database::open_to_read(database_);
    return {PlayStatus::of(database, is_playing), machine_table(database)};
  }

  fs::path database_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> status_command() { return std::make_unique<Status>(); }

}  // namespace snakeladder
