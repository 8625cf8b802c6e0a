#include "runner/cluster/merged_matches.hpp"

#include "runner/analysis/forfeit_rates.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// All sources are read together, one window of ids at a time. So the rows are inserted in order,
// and memory is bounded.
constexpr std::int64_t seats_per_window = 65536;

class Merger {
 public:
  Merger(const std::deque<MergeSource>& sources, const MergeSource& leader, Database& result,
         bool first_is_output)
      : sources_(sources),
        settings_(leader.settings),
        result_(result),
        first_is_output_(first_is_output),
        inserter_(result),
        forfeit_rates_(leader.stages) {
    for (const MergeSource& source : sources) {
      Entrants& ids = entrant_ids_.emplace_back();
      for (const Entrant& entrant : source.registry.entrants) {
        const std::size_t at = index(entrant.id);
        const bool same = at < leader.registry.entrants.size() &&
                          leader.registry.entrants[at].name == entrant.name &&
                          leader.registry.entrants[at].version == entrant.version;
        ids.push_back(same ? entrant.id : Editor(result).enter(entrant));
      }
      calls_.push_back(source.database.calls());
    }
    result_entrants_ = result.entrants();
  }

  MergeFindings merge() {
    std::int64_t matches = 0;
    for (const MergeSource& source : sources_) {
      matches += source.database.count_matches();
    }
    Progress progress("merging", matches);
    // Ids may lie far apart, so each window starts at the lowest id that is still unread.
    std::vector<MatchId> first_unread(sources_.size());
    for (MatchId first{}; number(first) < id_limit; first = std::ranges::min(first_unread)) {
      const MatchId end = first + seats_per_window / settings_.players;
      std::vector<Candidate> window;
      for (std::size_t at = 0; at < sources_.size(); ++at) {
        if (first_unread[at] < end) {
          read(at, {first, end}, window);
          const auto later = sources_[at].database.match_ids({end}, 1);
          first_unread[at] = later.empty() ? MatchId{id_limit} : later.front();
        }
      }
      write(window);
      progress.advance(std::ssize(window));
    }
    // A point of the rating history replaces one that was added before it. The output's points must
    // stay, so the sources are taken from last to first.
    for (std::size_t left = sources_.size(); left > 0; --left) {
      add_visits_and_history(left - 1);
    }
    inserter_.write_sums();
    for (const ForfeitOutlier& outlier : forfeit_rates_.outliers()) {
      findings_.unlike_forfeits.emplace_back(file_of(outlier.source), outlier, result_entrants_);
    }
    return findings_;
  }

 private:
  struct Candidate {
    std::size_t source;
    MatchRecord match;
  };

  const fs::path& file_of(std::size_t source) const { return sources_[source].database.path(); }
  bool is_output(std::size_t source) const { return first_is_output_ && source == 0; }

  void read(std::size_t source, MatchRange range, std::vector<Candidate>& window) const {
    const auto take = [&](const MatchRecord& stored) {
      MatchRecord& match = window.emplace_back(Candidate{source, stored}).match;
      for (SeatRecord& seat : match.seats) {
        seat.entrant = entrant_ids_[source][index(seat.entrant)];
      }
      if (sources_[source].settings.rank_by != settings_.rank_by) {
        set_places(match, settings_.rank_by);
      }
    };
    sources_[source].database.for_each_match(Database::Detail::everything, take, range);
  }

  // If several sources hold a match, the output's copy is kept. Among other copies, the choice
  // depends only on their contents, and so not on the order of the sources.
  void write(std::vector<Candidate>& window) {
    std::ranges::sort(window, {}, [&](const Candidate& one) {
      const MatchRecord& match = one.match;
      return std::tuple(match.id, !is_output(one.source), is_pruned(match),
                        std::string_view(match.replay), match.ended_ms, match.seats[0].cpu_us);
    });
    std::size_t kept = 0;
    for (std::size_t at = 0; at < window.size(); ++at) {
      auto& [source, match] = window[at];
      if (at == 0 || window[kept].match.id != match.id) {
        kept = at;
        match.call = call_in_result(source, match.call);
        inserter_.add(match);
        forfeit_rates_.add(source, match);
        continue;
      }
      drop(window[at], window[kept]);
      // A dropped duplicate still shows how its machine plays. To count only the kept copies would
      // bias the rates, since the choice depends on how they ended. But a mere copy of another
      // file's row adds no evidence, and a match that the output holds is not at stake.
      const bool is_same_play = window[at - 1].match.ended_ms == match.ended_ms;
      if (!is_output(window[kept].source) && !is_same_play) {
        forfeit_rates_.add(source, match);
      }
    }
  }

  void drop(const Candidate& duplicate, const Candidate& kept) {
    const MatchRecord& match = duplicate.match;
    if (kept.match.seed != match.seed ||
        !std::ranges::equal(kept.match.seats, match.seats, {}, &SeatRecord::entrant,
                            &SeatRecord::entrant)) {
      refuse("the id {} stands for different matches in the inputs, as it does in two ladders",
             number(match.id));
    }
    ++findings_.duplicates;
    if (Disagreements::differ(kept.match, match)) {
      findings_.disagreements.add({file_of(kept.source), kept.match},
                                  {file_of(duplicate.source), match}, result_entrants_);
    }
    // The ferret's visits are stored only as sums, so the duplicate's share is found by replay.
    // If it was pruned, the kept copy serves, provided that it is of the same playing.
    const bool kept_serves = is_pruned(match) && kept.match.ended_ms == match.ended_ms;
    const MatchRecord& with_moves = kept_serves ? kept.match : match;
    if (is_pruned(with_moves)) {
      refuse(
          "match {} is in both {} and {}, and was pruned, so the ferret's steps in it would count "
          "twice",
          number(match.id), file_of(kept.source).string(), file_of(duplicate.source).string());
    }
    try {
      settings_.play_out(with_moves,
                         [&](int cell) { inserter_.add_ferret_visits(match.scenario, cell, -1); });
    } catch (const std::invalid_argument&) {
      sources_[duplicate.source].database.refuse_damaged(fmt::format("match {}", number(match.id)));
    }
  }

  CallId call_in_result(std::size_t source, CallId id) {
    const auto [known, is_new] = call_ids_.try_emplace({source, id});
    if (is_new) {
      const auto call = std::ranges::find(calls_[source], id, &Call::id);
      if (call == calls_[source].end()) {
        sources_[source].database.refuse_damaged("the table calls");
      }
      known->second = Editor(result_).add_call(*call);
    }
    return known->second;
  }

  void add_visits_and_history(std::size_t source) {
    const Database& database = sources_[source].database;
    // A file without matches may have scenarios that the result lacks.
    if (!database.last_match_id()) {
      return;
    }
    for (const Scenario& scenario : database.scenarios()) {
      const auto visits = database.ferret_visits(scenario);
      for (int cell = 0; cell < std::ssize(visits); ++cell) {
        inserter_.add_ferret_visits(scenario.id, cell, visits[cell]);
      }
    }
    for (RatingPoint& point : database.rating_history()) {
      point.entrant = entrant_ids_[source][index(point.entrant)];
      inserter_.add(point);
    }
  }

  const std::deque<MergeSource>& sources_;
  TournamentSettings settings_;
  Database& result_;
  bool first_is_output_;
  Inserter inserter_;
  ForfeitRates forfeit_rates_;
  MergeFindings findings_;
  std::vector<Entrant> result_entrants_;
  // For each source, this maps its entrants' ids to those that they have in the result.
  std::vector<Entrants> entrant_ids_;
  std::vector<std::vector<Call>> calls_;
  std::map<std::pair<std::size_t, CallId>, CallId> call_ids_;
};

}  // namespace

MergeFindings merge_matches(const std::deque<MergeSource>& sources, const MergeSource& leader,
                            Database& result, bool first_is_output) {
  return Merger(sources, leader, result, first_is_output).merge();
}

}  // namespace snakeladder
