#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/progress.hpp"
#include "runner/check/feedback.hpp"
#include "runner/check/file_names.hpp"
#include "runner/cli/output_file.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/web/page.hpp"

namespace snakeladder {
namespace {

class Report final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_database(parameters, database_);
    parameters.text("-o,--output", "FILE", "The page to write", output_);
    declare_author(parameters, author_);
    parameters.text("--each", "DIR", "Write such a page for every bot, as DIR/NAME.html", folder_);
    declare_page(parameters, options_);
    declare_since(parameters, options_.since_ms);
  }

  int run() override {
    if (folder_ && (output_ || author_)) {
      refuse("--each DIR names each page after its bot, and does not go with {}",
             output_ ? "-o" : "--as");
    }
    if ((folder_ || author_) && !options_.is_public) {
      refuse("--private shows every bot's stderr, and does not go with {}",
             folder_ ? "--each" : "--as");
    }
    options_.has_authors = folder_ || author_;
    if (folder_) {
      write_each(*folder_);
    } else if (output_) {
      write_one(*output_);
    } else {
      refuse("--output is required: give -o FILE.html, or --each DIR for a page for every bot");
    }
    return status_yes;
  }

 private:
  void write_one(const fs::path& file) const {
    require_writable_output(file, {&database_, 1});
    // The database is closed before the page is written, since a pipe may keep that waiting.
    const std::string page = one_page(Database::open_to_read(database_));
    write_output(file, page);
    say("wrote {}", file.string());
  }

  std::string one_page(const Database& database) const {
    if (!author_) {
      return report_page(report_json(database, options_));
    }
    const Author author = Author::named(database, *author_);
    return report_page(ReportData(database, options_).for_author(author));
  }

  void write_each(const fs::path& folder) const {
    const Database database = Database::open_to_read(database_);
    const std::vector<Author> authors = Author::each_in(database, options_.all);
    ReportData data(database, options_);

    FeedbackFolder::make(folder);
    std::vector<std::string> names(authors.size());
    std::ranges::transform(authors, names.begin(), &Author::name);
    const std::vector<std::string> stems = file_names_for(names);
    const auto file_of = [&](std::size_t at) { return folder / (stems[at] + ".html"); };
    for (std::size_t at = 0; at < authors.size(); ++at) {
      require_writable_output(file_of(at), {&database_, 1});
      if (stems[at] != names[at]) {
        say("note: the page of {} is {}", names[at], file_of(at).string());
      }
    }

    Progress progress("writing the pages", std::ssize(authors));
    for (std::size_t at = 0; at < authors.size(); ++at) {
      write_output(file_of(at), report_page(data.for_author(authors[at])));
      progress.advance();
    }
    say("wrote {} into {}", counted(std::ssize(authors), "page"), folder.string());
  }

  fs::path database_;
  std::optional<fs::path> output_;
  std::optional<std::string> author_;
  std::optional<fs::path> folder_;
  PageOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> report_command() { return std::make_unique<Report>(); }

}  // namespace snakeladder
