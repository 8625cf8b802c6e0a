#include "runner/server/movers.hpp"

#include <numeric>

#include "runner/analysis/look_back.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/counted.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_comparisons = 2;

// These are the times at which the first and the last match ended. Format 1 kept none.
struct TimeOfPlay {
  std::int64_t first_ms = std::numeric_limits<std::int64_t>::max();
  std::int64_t last_ms = 0;
};

TimeOfPlay time_of_play(const MatchIndex& index, const MatchRanges& counted) {
  TimeOfPlay play;
  index.for_each_match(counted, {}, [&](const Results::Match& match) {
    if (match.ended_ms > 0) {
      play.first_ms = std::min(play.first_ms, match.ended_ms);
      play.last_ms = std::max(play.last_ms, match.ended_ms);
    }
  });
  return play;
}

struct Period {
  const char* title;
  std::int64_t start_ms;
};

// The most wanted come first.
std::vector<Period> periods_for(const TimeOfPlay& play, std::int64_t now_ms) {
  std::vector<Period> periods;
  if (play.last_ms > 0 && now_ms - play.first_ms < 1h / 1ms) {
    periods = {{"Moved in the last 10 minutes", now_ms - 10min / 1ms}};
  } else {
    periods = {{"Moved in the last hour", now_ms - 1h / 1ms},
               {"Moved in the last day", now_ms - 24h / 1ms}};
  }
  if (play.first_ms < play.last_ms) {
    periods.push_back(
        {"Moved since the first half of play", std::midpoint(play.first_ms, play.last_ms)});
  }
  return periods;
}

// Gives an empty ranking if there was none then, for example because the anchor had not played.
Ranking ranking_until(std::int64_t until_ms, const Database& database, const MatchIndex& index,
                      const RankOptions& options) {
  Results results = results_in(database, std::nullopt, until_ms);
  results.for_each_match = [&](const Results::Visitor& visit) {
    index.for_each_match(results.counting.ranges, {}, visit, until_ms);
  };
  try {
    return rank_as_played(results, options);
  } catch (const std::invalid_argument&) {
    return {};
  }
}

std::string earlier_json(const Standing& bot) {
  return bot.before
             ? json_list({json_text(bot.before->rank), json_text(bot.before->elo),
                          json_text(bot.before->change_error), json_text(bot.before->has_moved)})
             : "null";
}

}  // namespace

void Movers::renew(const Database& database, const MatchIndex& index, const RankOptions& options,
                   bool exact) {
  const Duration work_before = own_processor_time();
  const std::int64_t now_ms = milliseconds_since_1970();
  const TimeOfPlay play = time_of_play(index, counting_of(database, {}).ranges);
  std::vector<Comparison> fresh;
  for (const Period& period : periods_for(play, now_ms)) {
    RankOptions way = options;
    const auto last = std::ranges::find(comparisons_, period.title, &Comparison::title);
    way.earlier_fit = !exact && last != comparisons_.end() ? &last->ranking.fit : nullptr;
    Ranking ranking = ranking_until(period.start_ms, database, index, way);
    const bool says_the_same = !fresh.empty() && fresh.front().ranking.matches == ranking.matches;
    if (ranking.matches > 0 && !says_the_same) {
      fresh.push_back({period.title, std::move(ranking)});
    }
    if (fresh.size() == most_comparisons) {
      break;
    }
  }
  comparisons_ = std::move(fresh);
  // The first half of a young tournament soon grows out of date.
  const std::chrono::milliseconds age(play.last_ms > 0 ? now_ms - play.first_ms : 0);
  due_ = Clock::now() + std::max<Duration>(std::clamp<std::chrono::milliseconds>(age / 4, 2s, 60s),
                                           200 * (own_processor_time() - work_before));
}

std::string Movers::json(Ranking present) const {
  return json_array(comparisons_, [&](const Comparison& earlier) {
    compare_with(present, earlier.ranking);
    return json_fields({{"title", json_string(earlier.title)},
                        {"before", json_array(present.standings, earlier_json)}});
  });
}

}  // namespace snakeladder
