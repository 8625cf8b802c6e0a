#include "runner/analysis/tune_outcome.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {

TuneOutcome TuneOutcome::of(const TuneScheduler& scheduler, TuneRequest request, Params start,
                            std::int64_t matches) {
  return {.request = std::move(request),
          .is_done = scheduler.is_done(),
          .start = std::move(start),
          .best_guess = scheduler.answer(),
          .gain = scheduler.gain(),
          .forfeits_in_search = scheduler.forfeits_in_search(),
          .matches = matches,
          .effects = scheduler.effects()};
}

std::vector<ParamRange> TuneOutcome::ranges_at_edge() const {
  std::vector<ParamRange> ranges;
  std::ranges::copy_if(request.ranges, std::back_inserter(ranges), [&](const ParamRange& range) {
    return !range.edge_at(best_guess.at(range.name)).empty();
  });
  return ranges;
}

Table TuneOutcome::effects_table(OutputFormat format) const {
  Table table{
      {{"parameter"}, {"start"}, {"value"}, {"effect", 0}, {"p", 4}, {"mattered"}, {"edge"}}};
  for (std::size_t at = 0; at < request.ranges.size(); ++at) {
    const ParamRange& range = request.ranges[at];
    const ParamValue& value = best_guess.at(range.name);
    table.rows.push_back({range.name, JsonObject{start.at(range.name).text}, JsonObject{value.text},
                          effects[at].size, effects[at].chance, effects[at].mattered(),
                          text_or_missing(range.edge_at(value))});
  }
  if (format != OutputFormat::table) {
    return table;
  }
  if (is_margin(request.objective)) {
    const double largest = std::ranges::max(effects, {}, &Effects::Effect::size).size;
    table.columns[column_named(table, "effect")].decimals = decimals_for_margin(largest);
  }
  if (ranges_at_edge().empty()) {
    erase_column(table, "edge");
  }
  return table;
}

std::vector<std::string> TuneOutcome::remarks_on_gain() const {
  std::vector<std::string> lines{
      describe_forfeits({{forfeits_in_search, "in the search"},
                         {gain.forfeits.first, "by these values in the measurement"},
                         {gain.forfeits.second, "by the start in the measurement"},
                         {gain.forfeits.opponents, "by opponents in the measurement"}}),
      gain.verdict == TuneGain::Verdict::worse ? "keep the values that it started with" : ""};
  std::erase(lines, "");
  return lines;
}

std::vector<std::string> TuneOutcome::doubts() const {
  std::vector<std::string> all;
  for (const ParamRange& range : ranges_at_edge()) {
    const ParamValue& value = best_guess.at(range.name);
    all.push_back(fmt::format(
        "{} = {} is at or near the {} edge of its range, so the best value may lie beyond "
        "it. A wider range goes on from these matches",
        range.name, value.text, range.edge_at(value)));
  }
  if (std::ranges::none_of(effects, &Effects::Effect::was_tested)) {
    all.emplace_back(
        "the search had too few matches to test which parameters matter, so these values "
        "may be luck. A larger --budget goes on from these matches");
  } else if (std::ranges::none_of(effects, &Effects::Effect::mattered)) {
    all.emplace_back(
        "no parameter was shown to matter, so these values may be luck. Does the bot read "
        "them? A larger --budget goes on from these matches, and shows smaller effects");
  }
  return all;
}

}  // namespace snakeladder
