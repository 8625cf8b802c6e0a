#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/cli/output_file.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/web/page.hpp"

namespace snakeladder {
namespace {

class Report final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_database(parameters, database_);
    parameters.text("-o,--output", "FILE", "The page to write", output_).required = true;
    declare_page(parameters, options_);
  }

  int run() override {
    require_writable_output(output_, {&database_, 1});
    const std::string page = report_page(Database::open_to_read(database_), options_);
    write_output(output_, page);
    say("wrote {}", output_.string());
    return status_yes;
  }

 private:
  fs::path database_;
  fs::path output_;
  PageOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> report_command() { return std::make_unique<Report>(); }

}  // namespace snakeladder
