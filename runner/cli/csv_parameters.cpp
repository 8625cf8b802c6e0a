#include "runner/cli/csv_parameters.hpp"

#include "runner/base/strings.hpp"
#include "runner/base/text_decoder.hpp"
#include "runner/stored/settings.hpp"
#include "storage/database_file.hpp"

namespace snakeladder {

bool is_csv(const std::string& source) {
  return source == "-" || kind_of_file(source) == FileKind::other;
}

void declare_csv(Parameters& parameters, CsvOptions& options) {
  parameters
      .add("--columns", "ROLE=HEADER,...",
           "What a CSV's columns are: match, bot and place; or a and b with result, winner, "
           "score_a and score_b, or wins_a, wins_b and draws",
           [&options](const std::string& given) { options.add_roles(given); })
      .repeats = true;
  parameters.add("--encoding", "NAME", "A CSV's encoding if it is not UTF-8, such as windows-1252",
                 [&options](const std::string& given) {
                   const TextDecoder refuses_unknown_names(given);
                   options.encoding = given;
                 });
}

Results read_csv_source(const std::string& source, const CsvOptions& options) {
  if (named_config()) {
    refuse("--config needs a database; --exclude leaves a bot out of {}", source);
  }
  return results_in_csv(source, options);
}

void require_no_csv_options(const CsvOptions& options, const std::string& source) {
  if (!options.roles.empty() || !options.encoding.empty()) {
    refuse("{} is for a CSV, and {} is a database",
           options.roles.empty() ? "--encoding" : "--columns", source);
  }
}

}  // namespace snakeladder
