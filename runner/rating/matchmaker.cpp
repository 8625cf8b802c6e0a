// A ladder is a round robin with weights. A pair is worth what one more match of it would gain,
// divided by how often it has met. So equal bots meet in turn, and pairs that were neglected are
// made up for. Tables take turns between two meanings of gain:
//
// - The order: how much it would narrow the ratings of two bots that have many near rivals. This
//   favours close pairs. Alone, it would let groups of bots drift apart.
// - The scale: how much it would lower the sum of all ratings' variances. This favours pairs that
//   few matches tie together, however far apart they are.
//
// Where results defy the model, as rock-paper-scissors does, any weights bend the ratings. So the
// more they do, the more tables simply go to the pairs that have met least.
//
// No bot gets over 1.8 times an even share, or over 0.9 if no rival is within its reach, unless it
// is still catching up with the rest.
#include "runner/rating/matchmaker.hpp"

#include <utility>

#include "runner/rating/normal.hpp"

namespace snakeladder {
namespace {

// In a larger field, seats are filled from a sample of this many.
constexpr std::size_t most_candidates = 96;
// At least this share of the tables goes to the pairs that have met least, so that a cycle shows
// even between bots that the ratings keep far apart.
constexpr double least_even_share = 0.02;
// A bot past its share is seated only if no other can be.
constexpr double past_its_share = 1e-100;

double cubed(double value) { return value * value * value; }

// Gives a random number from 0 to 1, which is always the same for one pair.
double lot_of(std::size_t one, std::size_t other) {
  const auto [first, second] = std::minmax(one, other);
  return uniform_from(scramble(scramble(first) + second));
}

}  // namespace

void Matchmaker::grow(std::size_t entrants) {
  ratings_.grow(entrants);
  bots_.resize(std::max(bots_.size(), entrants));
}

void Matchmaker::set_active(std::vector<std::size_t> entrants) {
  active_ = std::move(entrants);
  fitted_ = false;
  doubt_ = {};
}

void Matchmaker::recall(GroupPlacings group, std::size_t scenario) {
  std::vector<std::size_t> table(group.front().size());
  std::ranges::transform(group.front(), table.begin(), &Placing::entrant);
  count_seats(table, std::ssize(group));
  ratings_.observe(group, scenario);
}

void Matchmaker::forget_results() {
  ratings_ = {};
  ratings_.grow(bots_.size());
  meetings_ = {};
  for (Bot& bot : bots_) {
    bot = {.is_reference = bot.is_reference};
  }
  fitted_ = false;
  doubt_ = {};
}

void Matchmaker::observe(GroupPlacings group, std::size_t scenario) {
  for (const Placing& placing : group.front()) {
    // Each match in play has an equal part in what was promised.
    Bot& bot = bots_[placing.entrant];
    const std::int64_t in_play = bot.seated - ratings_[placing.entrant].matches;
    const std::int64_t left = in_play - std::ssize(group);
    bot.promised *= left > 0 ? double(left) / double(in_play) : 0;
    // A group that an earlier call began was never booked, so its seats are counted here.
    bot.seated -= std::min<std::int64_t>(left, 0);
  }
  ratings_.observe(group, scenario);
}

void Matchmaker::refit(std::size_t draws) {
  const Information information = ratings_.refit();
  fitted_ = true;
  even_share_ = std::clamp(2 * (ratings_.misfit() - 1), least_even_share, 1.0);
  // Equals come in any order, so that the config's favours nobody.
  random_.shuffle<std::size_t>(active_);
  std::ranges::stable_sort(active_, std::greater(),
                           [&](std::size_t bot) { return ratings_[bot].strength; });
  weigh_bots();
  sample_drift(information);
  if (claim_) {
    list_bots_to_test();
    doubt_ = doubt_about(*claim_, contenders(), ratings_.last_fit(), information, dispersion_,
                         draws, random_);
  }
}

void Matchmaker::weigh_bots() {
  const std::size_t count = active_.size();
  const std::size_t stride = (count + most_candidates - 1) / most_candidates;
  std::vector<std::int64_t> seated;
  for (std::size_t at = 0; at < count; ++at) {
    Bot& bot = bots_[active_[at]];
    const auto information_with = [&](std::size_t other) {
      return other < count && other != at
                 ? information_between(ratings_[active_[at]].odds, ratings_[active_[other]].odds)
                 : 0;
    };
    bot.closeness = std::min(1.0, 6 * std::max(information_with(at - 1), information_with(at + 1)));
    double rivals = 1 / double(stride);
    for (std::size_t other = stride / 2; other < count; other += stride) {
      rivals += cubed(4 * information_with(other));
    }
    bot.importance = bot.urgency.value_or(rivals * rivals);
    seated.push_back(bot.seated);
  }
  std::ranges::nth_element(seated, seated.begin() + std::ssize(seated) / 2);
  median_seated_ = seated[count / 2];
}

// A match of a and b lowers the sum of the variances by its information times the squared length
// of H^-1 (e_a - e_b). The diagonal of H gives the part of that which lies in a and b themselves.
// The rest is estimated from H^-1 times random signs, less what the diagonal explains.
void Matchmaker::sample_drift(const Information& information) {
  std::vector<Lanes> signs(information.size());
  std::vector<std::size_t> rated;
  std::ranges::copy_if(active_, std::back_inserter(rated),
                       [&](std::size_t bot) { return ratings_[bot].matches > 0; });
  Lanes mean{};
  for (const std::size_t bot : rated) {
    signs[bot] = random_signs(random_);
    std::ranges::transform(mean, signs[bot], mean.begin(), [&](double sum, double sign) {
      return sum + sign / double(rated.size());
    });
  }
  for (const std::size_t bot : rated) {
    std::ranges::transform(signs[bot], mean, signs[bot].begin(), std::minus());
  }
  const std::vector<Lanes> moves = information.solve(signs, 1e-2);
  for (const std::size_t bot : active_) {
    std::ranges::transform(moves[bot], signs[bot], bots_[bot].drift.begin(),
                           [&](double move, double sign) {
                             return static_cast<float>(move - sign / information.of(bot));
                           });
  }
}

double Matchmaker::worth(std::size_t one, std::size_t other, Aim aim) const {
  const double groups = double(meetings_.get(one, other)) / double(players_);
  if (aim == Aim::evenness) {
    // Among pairs that have met equally often, the bots that have played least go first.
    return 1 / (1 + groups + 1e-9 * double(bots_[one].seated + bots_[other].seated));
  }
  // With the lot, pairs that have never met are drawn by their worth. Always taking the closest
  // would stretch the scale of a large field by several percent.
  const double turns = groups + lot_of(one, other);
  const double near = 4 * information_between(ratings_[one].odds, ratings_[other].odds);
  const auto own_part = [&](std::size_t bot) { return variance(bot) * variance(bot); };
  if (aim == Aim::order) {
    const double gain =
        near * (bots_[one].importance * own_part(one) + bots_[other].importance * own_part(other));
    return cubed(gain * gain) / turns;
  }
  float drift = 0;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const float apart = bots_[one].drift[lane] - bots_[other].drift[lane];
    drift += apart * apart;
  }
  // A bot's own variance is better lowered against a near rival, so that part counts less here.
  return cubed(near * (near * (own_part(one) + own_part(other)) + drift / lane_count)) / turns;
}

bool Matchmaker::is_catching_up(std::size_t bot) const {
  return double(bots_[bot].seated) < double(median_seated_) * (0.2 + 0.5 * bots_[bot].closeness);
}

double Matchmaker::allowance(std::size_t bot) const {
  return bots_[bot].free_from <= double(tables_) ? 1 : past_its_share;
}

std::vector<std::size_t> Matchmaker::contenders() const {
  std::vector<std::size_t> bots = active_;
  std::erase_if(bots, [&](std::size_t bot) { return bots_[bot].is_reference; });
  return bots;
}

// A reference must be rated, although no doubt would ever get it a table.
void Matchmaker::list_bots_to_test() {
  to_test_ = contenders();
  to_test_.resize(std::min(to_test_.size(), claim_.value().count));
  std::ranges::copy_if(active_, std::back_inserter(to_test_),
                       [&](std::size_t bot) { return bots_[bot].is_reference; });
}

std::size_t Matchmaker::least_seated_of(std::span<const std::size_t> bots) const {
  return std::ranges::min(bots, {}, [&](std::size_t bot) { return bots_[bot].seated; });
}

std::int64_t Matchmaker::matches_to_test_leaders() const {
  const auto seats = std::int64_t(fewest_players_);
  std::int64_t most = 0;
  std::int64_t sum = 0;
  for (const std::size_t bot : to_test_) {
    const std::int64_t lacking = groups_to_test_a_leader * seats - bots_[bot].seated;
    most = std::max(most, lacking);
    sum += std::max<std::int64_t>(lacking, 0);
  }
  return std::max(most, sum / seats);
}

bool Matchmaker::claim_is_settled() const {
  return doubt_.share <= Doubt::tolerated && matches_to_test_leaders() == 0;
}

std::vector<std::size_t> Matchmaker::first_seats(Aim aim) {
  const auto any_below = [&](std::size_t count) {
    return random_.below(static_cast<std::uint32_t>(count));
  };
  if (claim_is_open()) {
    if (doubt_.share <= Doubt::tolerated) {
      return {least_seated_of(to_test_)};
    }
    const auto [insider, outsider] = doubt_.pairs[any_below(doubt_.pairs.size())];
    return {insider, outsider};
  }
  if (aim == Aim::order) {
    return {std::ranges::max(active_, {}, [&](std::size_t bot) {
      return allowance(bot) * bots_[bot].importance * variance(bot) * variance(bot);
    })};
  }
  // A random bot's best partner, with its own best partner, is nearly as good as the best of all
  // pairs.
  std::vector<std::size_t> pair{active_[any_below(active_.size())]};
  fill(pair, 2, aim);
  return {pair.back()};
}

// Each seat goes to the candidate that is worth most with all who sit already.
void Matchmaker::fill(std::vector<std::size_t>& table, std::size_t seats, Aim aim) {
  struct Candidate {
    std::size_t bot;
    double worth = 0;
  };
  std::vector<Candidate> candidates;
  const std::size_t stride = std::max<std::size_t>(1, active_.size() / (most_candidates + seats));
  for (std::size_t at = 0; at < active_.size(); at += stride) {
    const auto choices = static_cast<std::uint32_t>(std::min(stride, active_.size() - at));
    const std::size_t bot = active_[at + (choices > 1 ? random_.below(choices) : 0)];
    if (std::ranges::count(table, bot) == 0) {
      candidates.push_back({bot});
    }
  }
  std::size_t counted = 0;
  while (table.size() < seats) {
    for (; counted < table.size(); ++counted) {
      for (Candidate& candidate : candidates) {
        candidate.worth += allowance(candidate.bot) * worth(table[counted], candidate.bot, aim);
      }
    }
    const auto best = std::ranges::max_element(candidates, {}, &Candidate::worth);
    table.push_back(best->bot);
    candidates.erase(best);
  }
}

void Matchmaker::count_seats(std::span<const std::size_t> table, std::int64_t matches) {
  for (std::size_t seat = 0; seat < table.size(); ++seat) {
    bots_[table[seat]].seated += matches;
    for (const std::size_t other : table.first(seat)) {
      // A table that is recalled from another format may have copies of a bot.
      if (other != table[seat]) {
        meetings_.at(table[seat], other) += matches;
      }
    }
  }
}

// Counts the table as in play, and charges it to each of its bots' share.
void Matchmaker::book(std::span<const std::size_t> table) {
  // A bot may run this many tables ahead of its share.
  constexpr double leeway = 2;
  const auto players = static_cast<double>(players_);
  count_seats(table, std::ssize(table));
  for (const std::size_t entrant : table) {
    Bot& bot = bots_[entrant];
    for (const std::size_t other : table) {
      bot.promised += other == entrant
                          ? 0
                          : players * pair_weight(players_) *
                                information_between(ratings_[entrant].odds, ratings_[other].odds);
    }
    if (!is_catching_up(entrant) && !claim_is_open()) {
      const double shares = 0.9 + 0.9 * std::max(bot.closeness, even_share_);
      const double interval = double(active_.size()) / players / shares;
      bot.free_from = std::max(bot.free_from, double(tables_) - leeway * interval) + interval;
    }
  }
  ++tables_;
}

Matchmaker::Aim Matchmaker::next_aim() {
  if (claim_is_open()) {
    return Aim::order;
  }
  even_tables_owed_ += even_share_;
  if (even_tables_owed_ >= 1) {
    --even_tables_owed_;
    return Aim::evenness;
  }
  const Aim aim = scale_is_next_ ? Aim::scale : Aim::order;
  scale_is_next_ = !scale_is_next_;
  return aim;
}

std::vector<std::size_t> Matchmaker::next_table(std::optional<std::size_t> guest) {
  const auto worth_a_fit = static_cast<std::int64_t>(std::max(players_, active_.size() / 2));
  if (!fitted_ || ratings_.fit_is_due(worth_a_fit)) {
    refit();
  }
  std::vector<std::size_t> table;
  if (guest) {
    table = {*guest};
    fill(table, players_, Aim::order);
  } else if (players_ == 1) {
    table = {least_seated_of(active_)};
  } else {
    const Aim aim = next_aim();
    table = first_seats(aim);
    fill(table, players_, aim);
  }
  book(table);
  return table;
}

}  // namespace snakeladder
