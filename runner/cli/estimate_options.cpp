#include "runner/cli/estimate_options.hpp"

#include "runner/cli/shared_options.hpp"

namespace snakeladder {

void EstimateOptions::declare(Parameters& parameters) {
  parameters.flag("--estimate", "Say how many matches and how long, from a few seconds of play",
                  is_wanted);
  parameters.integer("--cores", "With --estimate: for so many cores, instead of this machine",
                     cores, 1, 1'000'000);
}

void EstimateOptions::require_sense() const {
  if (cores && !is_wanted) {
    refuse("--cores goes with --estimate; -j says how many matches are played at once");
  }
}

int EstimateOptions::print(const Forecast& forecast, OutputFormat format) const {
  const bool has_end = forecast.matches <= double(id_limit);
  const std::int64_t matches = has_end ? std::llround(forecast.matches) : 0;
  if (format != OutputFormat::table) {
    Table record = empty_record();
    add_field(record, "matches", has_end ? Value(matches) : Value());
    add_field(record, "core_seconds", has_end ? Value(forecast.core_seconds) : Value());
    add_field(record, "seconds", has_end ? Value(forecast.seconds) : Value());
    print_record(record, format);
  } else if (!has_end) {
    print_text("the goal is out of reach\n");
  } else {
    print_text(fmt::format(
        "{} in about {} on {} ({} of core time)\n", counted(matches, "match", "matches"),
        describe_duration(forecast.seconds), cores ? counted(*cores, "core") : "this machine",
        describe_duration(forecast.core_seconds)));
  }
  return has_end ? status_yes : status_undecided;
}

}  // namespace snakeladder
