#include "runner/match/metric_reader.hpp"

#include <strings.h>

#include <algorithm>
#include <cmath>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// The squares of figures up to this size can be summed without overflow.
constexpr double largest_figure = 1e100;

bool is_metric_name(std::string_view name) {
  return !name.empty() && name.size() <= MetricReader::longest_name &&
         std::ranges::all_of(name, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-' ||
                  letter == '/';
         });
}

}  // namespace

void MetricReader::read(std::string_view text) {
  const auto keep = [&](std::string_view part) {
    unfinished_ += part.substr(0, longest_line + 1 - unfinished_.size());
  };
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    keep(text.substr(0, end));
    if (unfinished_.size() <= longest_line) {
      read_line(unfinished_);
    }
    unfinished_.clear();
    text.remove_prefix(end + 1);
  }
  keep(text);
}

void MetricReader::read_line(std::string_view line) {
  constexpr std::string_view mark = "stat:";
  constexpr std::string_view separators = " \t\r";
  line.remove_prefix(std::min(line.find_first_not_of(separators), line.size()));
  if (line.size() < mark.size() || strncasecmp(line.data(), mark.data(), mark.size()) != 0) {
    return;
  }
  for (line.remove_prefix(mark.size()); !line.empty();) {
    std::string_view word = line.substr(0, line.find_first_of(separators));
    line.remove_prefix(std::min(word.size() + 1, line.size()));
    // Punctuation is dropped only at a word's end, so that 1,5 is not read as 1.
    word.remove_suffix(word.ends_with(',') || word.ends_with(';') ? 1 : 0);
    const std::size_t equals = word.find('=');
    const std::string_view name = word.substr(0, equals);
    const auto value =
        name != word && is_metric_name(name) ? parse_number(word.substr(equals + 1)) : std::nullopt;
    const bool was_recorded = value && std::abs(*value) <= largest_figure && record(name, *value);
    if (!was_recorded && skipped_.empty()) {
      skipped_ = word;
    }
  }
}

bool MetricReader::record(std::string_view name, double value) {
  auto metric = std::ranges::find(metrics_, name, &Metric::name);
  if (metric == metrics_.end()) {
    if (metrics_.size() == most_metric_names) {
      return false;
    }
    metric = metrics_.insert(metric, {std::string(name), 0, 0, value, value});
  }
  metric->mean += (value - metric->mean) / static_cast<double>(++metric->count);
  metric->min = std::min(metric->min, value);
  metric->max = std::max(metric->max, value);
  metric->last = value;
  return true;
}

}  // namespace snakeladder
