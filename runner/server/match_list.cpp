#include "runner/server/match_list.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/entrant_names.hpp"

namespace snakeladder {
namespace {

class MatchQuery {
 public:
  MatchQuery(const HttpRequest& request, const LiveTournament::Snapshot& snapshot)
      : query_(request.query), snapshot_(snapshot) {
    constexpr std::array<std::string_view, 10> known{"bot",      "opponent", "outcome", "death",
                                                     "scenario", "round",    "before",  "after",
                                                     "limit",    "offset"};
    std::erase_if(query_, [](const auto& pair) { return pair.second.empty(); });
    for (const auto& [key, value] : query_) {
      if (std::ranges::count(known, key) == 0) {
        throw HttpRefusal(400, "the filters are " + joined(known));
      }
    }
    bots_ = entrants_for("bot");
    opponents_ = entrants_for("opponent");
    outcome_ = keyword_for("outcome", outcomes);
    death_ = keyword_for("death", deaths);
    if (outcome_ && !query_.contains("bot")) {
      throw HttpRefusal(400, "outcome needs a bot");
    }
    if (query_.contains("round")) {
      round_ = number_for("round", 0, std::numeric_limits<std::uint32_t>::max());
    }
    before_ = match_for("before");
    after_ = match_for("after");
    if (const auto name = query_.find("scenario"); name != query_.end()) {
      scenario_ = name->second;
      if (std::ranges::count(snapshot.scenarios, name->second) == 0) {
        throw HttpRefusal(404, "there is no such scenario");
      }
    }
  }

  std::string answer() const {
    const std::size_t offset = number_for("offset", 0, 10'000);
    const auto order =
        after_ != nullptr ? MatchIndex::Order::oldest_first : MatchIndex::Order::newest_first;
    const auto found =
        snapshot_.index.list(order, offset + number_for("limit", 50, 1000),
                             [&](const MatchIndex::Entry& entry) { return wants(entry); });
    return json_array(std::span(found).subspan(std::min(offset, found.size())),
                      [&](const MatchIndex::Entry& entry) { return json_of(entry); });
  }

 private:
  static constexpr std::array<std::string_view, 3> outcomes{"win", "draw", "loss"};
  // These words are in the order of Death. One more at the end stands for any forfeit.
  static constexpr auto deaths = [] {
    std::array<std::string_view, death_names.size() + 1> words{};
    std::ranges::copy(death_names, words.begin());
    words.front() = "survived";
    words.back() = "forfeit";
    return words;
  }();

  // Says for each entrant whether the filter wants it. A filter that is not given wants all.
  std::vector<bool> entrants_for(const char* key) const {
    const auto name = query_.find(key);
    std::vector<bool> wanted(snapshot_.registry.entrants.size(), name == query_.end());
    if (name == query_.end()) {
      return wanted;
    }
    try {
      for (const EntrantId bot : entrants_named(snapshot_.registry, name->second, "")) {
        wanted[index(bot)] = true;
      }
    } catch (const std::invalid_argument&) {
      throw HttpRefusal(404, fmt::format("there is no such {}", key));
    }
    return wanted;
  }

  std::optional<std::size_t> keyword_for(const char* key,
                                         std::span<const std::string_view> known) const {
    const auto word = query_.find(key);
    if (word == query_.end()) {
      return std::nullopt;
    }
    const auto found = find_keyword(word->second, known);
    if (!found) {
      throw HttpRefusal(400, fmt::format("{} is one of {}", key, joined(known)));
    }
    return found;
  }

  std::size_t number_for(const char* key, std::int64_t usual, std::int64_t most) const {
    const auto text = query_.find(key);
    const std::int64_t number =
        text != query_.end() ? parse_integer(text->second).value_or(-1) : usual;
    if (number < 0 || number > most) {
      throw HttpRefusal(400, fmt::format("{} is a whole number from 0 to {}", key, most));
    }
    return number;
  }

  const MatchIndex::Match* match_for(const char* key) const {
    if (!query_.contains(key)) {
      return nullptr;
    }
    const auto id = std::int64_t(number_for(key, 0, id_limit));
    const MatchIndex::Match* match = snapshot_.index.find(MatchId{id});
    if (match == nullptr) {
      throw HttpRefusal(404, fmt::format("there is no match {}", id));
    }
    return match;
  }

  // A bot that is left out of the ranking has its matches when it is asked for, as in `export`.
  bool counts(const MatchIndex::Entry& entry) const {
    const auto is_left_out = [&](const MatchIndex::Seat& seat) {
      return snapshot_.counting.leaves_out(EntrantId{seat.entrant});
    };
    const auto is_appealing = [&](const MatchIndex::Seat& seat) {
      return is_left_out(seat) && query_.contains("bot") && bots_[seat.entrant];
    };
    return std::ranges::any_of(entry.seats, is_appealing) ||
           (std::ranges::none_of(entry.seats, is_left_out) &&
            contains(snapshot_.counting.ranges, entry.match->id));
  }

  static std::string_view outcome_of(const MatchIndex::Seat& seat, const MatchIndex::Entry& entry) {
    // As in the ranking, copies of a bot win or draw together, and draw if they have no rival.
    bool is_at_top = false;
    bool has_rival = false;
    bool has_rival_at_top = false;
    for (const MatchIndex::Seat& other : entry.seats) {
      const bool is_rival = other.entrant != seat.entrant;
      has_rival = has_rival || is_rival;
      is_at_top = is_at_top || (!is_rival && other.place == 1);
      has_rival_at_top = has_rival_at_top || (is_rival && other.place == 1);
    }
    if (!is_at_top) {
      return "loss";
    }
    return has_rival_at_top || (!has_rival && entry.seats.size() > 1) ? "draw" : "win";
  }

  // The filters on the bot, its outcome and its death must all hold for one and the same seat.
  bool fits(const MatchIndex::Seat& seat, const MatchIndex::Entry& entry) const {
    const auto is_opponent = [&](const MatchIndex::Seat& other) {
      return &other != &seat && opponents_[other.entrant];
    };
    const bool has_wanted_death = !death_ || std::size_t(seat.death) == death_ ||
                                  (*death_ == deaths.size() - 1 && is_forfeit(seat.death));
    return bots_[seat.entrant] && has_wanted_death &&
           (!outcome_ || outcome_of(seat, entry) == outcomes[*outcome_]) &&
           (!query_.contains("opponent") || std::ranges::any_of(entry.seats, is_opponent));
  }

  bool is_in_period(const MatchIndex::Match& match) const {
    return (!round_ || match.round == *round_) &&
           (before_ == nullptr || match.recency() < before_->recency()) &&
           (after_ == nullptr || match.recency() > after_->recency());
  }

  bool wants(const MatchIndex::Entry& entry) const {
    return is_in_period(*entry.match) &&
           std::ranges::any_of(entry.seats, [&](const auto& seat) { return fits(seat, entry); }) &&
           counts(entry) &&
           (scenario_ ? snapshot_.scenarios[entry.match->scenario] == scenario_
                      : !snapshot_.counting.leaves_out(ScenarioId{entry.match->scenario}));
  }

  std::string json_of(const MatchIndex::Entry& entry) const {
    const MatchIndex::Match& match = *entry.match;
    const auto seat_json = [&](const MatchIndex::Seat& seat) {
      const Entrant& entrant = snapshot_.registry.entrants[seat.entrant];
      return json_fields(
          {{"bot", json_string(entrant.name)},
           {"version", json_string(entrant.version)},
           {"place", std::to_string(seat.place)},
           {"death", seat.death == Death::none ? "null" : json_string(name(seat.death))}});
    };
    return json_fields(
        {{"match_id", std::to_string(number(match.id))},
         {"time",
          match.ended_ms > 0 ? json_string(describe_utc_time(match.ended_ms / 1000)) : "null"},
         {"scenario", json_string(snapshot_.scenarios[match.scenario])},
         {"round", std::to_string(match.round)},
         {"ticks", std::to_string(match.ticks)},
         {"seats", json_array(entry.seats, seat_json)}});
  }

  std::map<std::string, std::string> query_;
  const LiveTournament::Snapshot& snapshot_;
  std::vector<bool> bots_;
  std::vector<bool> opponents_;
  std::optional<std::size_t> outcome_;
  std::optional<std::size_t> death_;
  std::optional<std::string> scenario_;
  std::optional<std::size_t> round_;
  const MatchIndex::Match* before_ = nullptr;
  const MatchIndex::Match* after_ = nullptr;
};

}  // namespace

std::string match_list_json(const HttpRequest& request, const LiveTournament::Snapshot& snapshot) {
  return MatchQuery(request, snapshot).answer();
}

}  // namespace snakeladder
