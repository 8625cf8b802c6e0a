#include "runner/rating/table_equilibrium.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "runner/base/parallel.hpp"
#include "runner/rating/normal.hpp"
#include "runner/rating/payoff_model.hpp"

namespace snakeladder {
namespace {

// This says how sure one bot's lead against a mixture is.
struct LeadDoubt {
  double luck = 0;  // a variance
  // A rare result may not have been seen at all. This is how far one such group would move the
  // lead.
  double one_group = 0;
  PayoffModel::Guess guess;

  // The model is fitted to the same matches, so its error may go the same way as their luck.
  double deviation() const {
    return std::sqrt(luck + one_group * one_group) + std::sqrt(guess.variance);
  }
};

double scatter_of_groups(const GroupedRatio& share) {
  const auto groups = static_cast<double>(share.groups());
  return groups < 2 ? 0 : share.variance() * groups * (groups - 1);
}

// Few groups say little about their variance. So each estimate of one also counts this many groups
// with a variance that is known from elsewhere.
constexpr double borrowed_groups = 2;

// Gives the variance of one group at a typical lineup. It borrows the greatest that a share can
// have.
double typical_variance_in(const TableScores::Lineups& lineups) {
  double scatter = borrowed_groups / 4;
  double freedom = borrowed_groups;
  for (const auto& [lineup, played] : lineups) {
    for (const LineupScore& member : played.members) {
      if (member.share_of_rivals > 0) {
        scatter += scatter_of_groups(member.against_rivals);
        freedom += static_cast<double>(member.against_rivals.groups() - 1);
      }
    }
  }
  return scatter / freedom;
}

// Groups that all ended alike have no scatter, yet another result may only be rare. This gives the
// variance with which a lead reaches the far end of its score's interval. It is 0 for other groups.
double variance_without_scatter(const LineupScore& score) {
  if (score.against_rivals.groups() < 2 || scatter_of_groups(score.against_rivals) > 0) {
    return 0;
  }
  const auto [value, low, high] = score.against_rivals.as_share();
  return std::pow(score.share_of_rivals * std::max(value - low, high - value) / normal_95, 2);
}

// Holds the leads at all lineups of one setting. They are measured where they were played, and
// modelled elsewhere.
class SettingLeads {
 public:
  // The setting has this `weight` in the game. `dependence` multiplies all variances.
  SettingLeads(std::size_t bots, std::size_t players, const TableScores::Lineups& lineups,
               double weight, double dependence);
  SettingLeads(const SettingLeads&) = delete;
  SettingLeads& operator=(const SettingLeads&) = delete;

  // With `luck`, the leads are drawn from their uncertainty.
  void add_to(SymmetricGame& game, Random* luck) const;
  void add_doubts(std::span<const double> shares, std::vector<LeadDoubt>& doubts) const;

 private:
  double weight_of(const MeasuredLead& lead) const {
    return weight_ * (model_ ? model_->trust_in(lead) : 1);
  }
  std::vector<double> draw_errors(Random& luck) const;

  double weight_;
  // The leads of a lineup lie together. Those of bots among their own copies come last.
  std::vector<MeasuredLead> leads_;
  std::vector<double> one_group_;  // for each lead, how far one group can move it
  std::vector<const Lineup*> mixed_lineups_;
  std::optional<PayoffModel> model_;
};

SettingLeads::SettingLeads(std::size_t bots, std::size_t players,
                           const TableScores::Lineups& lineups, double weight, double dependence)
    : weight_(weight) {
  const double borrowed = borrowed_groups * typical_variance_in(lineups);
  for (const auto& [lineup, played] : lineups) {
    if (lineup.size() == 1) {
      continue;
    }
    mixed_lineups_.push_back(&lineup);
    for (std::size_t member = 0; member < lineup.size(); ++member) {
      const LineupScore& score = played.members[member];
      const auto groups = static_cast<double>(score.against_rivals.groups());
      const double of_one_group =
          (scatter_of_groups(score.against_rivals) + borrowed) / (groups - 1 + borrowed_groups);
      const double variance = std::max(std::pow(score.share_of_rivals, 2) * of_one_group / groups,
                                       variance_without_scatter(score));
      leads_.push_back({lineup[member].first, opponents_in(lineup, member), score.lead(),
                        dependence * variance});
      one_group_.push_back(score.share_of_rivals / 2 / groups);
    }
  }
  // Among its own copies a bot scores one half, whether that was played or not.
  for (std::size_t bot = 0; bot < bots; ++bot) {
    leads_.push_back({bot, {{bot, players - 1}}, 0, 0});
    one_group_.push_back(0);
  }
  if (static_cast<double>(mixed_lineups_.size()) < count_mixed_lineups(bots, players)) {
    model_.emplace(bots, players, leads_);
  }
}

// What one bot wins by luck, the others at its table lose. So the errors of a lineup are drawn
// apart and then made to cancel. That narrows them, so each is widened to its own variance again.
std::vector<double> SettingLeads::draw_errors(Random& luck) const {
  std::vector<double> errors(leads_.size());
  std::size_t first = 0;
  for (const Lineup* lineup : mixed_lineups_) {
    double sum = 0;
    double variance_of_sum = 0;
    for (std::size_t member = 0; member < lineup->size(); ++member) {
      const auto copies = static_cast<double>((*lineup)[member].second);
      const double variance = leads_[first + member].variance;
      errors[first + member] = std::sqrt(variance) * draw_normal(luck);
      sum += copies * errors[first + member];
      variance_of_sum += copies * copies * variance;
    }
    for (std::size_t member = 0; member < lineup->size(); ++member) {
      const auto copies = static_cast<double>((*lineup)[member].second);
      const double part = copies * copies * leads_[first + member].variance / variance_of_sum;
      errors[first + member] = (errors[first + member] - part * sum / copies) / std::sqrt(1 - part);
    }
    first += lineup->size();
  }
  return errors;
}

// The model's terms cover all lineups, so a played one adds only its difference from the model.
void SettingLeads::add_to(SymmetricGame& game, Random* luck) const {
  const std::vector<double> errors =
      luck != nullptr ? draw_errors(*luck) : std::vector<double>(leads_.size());
  NumberRows weights;
  if (model_) {
    weights = model_->weights(luck);
    model_->add_to(game, weights, weight_);
  }
  for (std::size_t at = 0; at < leads_.size(); ++at) {
    const MeasuredLead& one = leads_[at];
    const double modelled = model_ ? model_->lead_at(one, weights) : 0;
    game.add_payoff(one.bot, one.opponents, weight_of(one) * (one.lead + errors[at] - modelled));
  }
}

void SettingLeads::add_doubts(std::span<const double> shares,
                              std::vector<LeadDoubt>& doubts) const {
  for (std::size_t at = 0; at < leads_.size(); ++at) {
    const auto& [bot, opponents, lead, variance] = leads_[at];
    const double chance =
        weight_of(leads_[at]) * seatings_of(opponents) * chance_of_seating(opponents, shares);
    doubts[bot].luck += chance * chance * variance;
    doubts[bot].one_group = std::max(doubts[bot].one_group, chance * one_group_[at]);
  }
  if (!model_) {
    return;
  }
  // The models of several settings may all err in one way, so their deviations are added.
  const std::vector<PayoffModel::Guess> guesses = model_->guesses_against(shares);
  for (std::size_t bot = 0; bot < doubts.size(); ++bot) {
    PayoffModel::Guess& sum = doubts[bot].guess;
    sum.part += weight_ * guesses[bot].part;
    sum.variance =
        std::pow(std::sqrt(sum.variance) + weight_ * std::sqrt(guesses[bot].variance), 2);
  }
}

class MeasuredGame {
 public:
  MeasuredGame(std::size_t bots, const TableScores& scores) : bots_(bots) {
    std::map<std::size_t, std::size_t> sizes_in_scenario;
    for (const auto& [setting, lineups] : scores.settings()) {
      ++sizes_in_scenario[setting.first];
    }
    for (const auto& [setting, lineups] : scores.settings()) {
      const auto [scenario, players] = setting;
      settings_.emplace_back(bots, players, lineups,
                             1 / double(sizes_in_scenario.size() * sizes_in_scenario[scenario]),
                             double(scores.most_lineups_in_group()));
    }
  }

  SymmetricGame game(Random* luck) const {
    SymmetricGame result{bots_};
    for (const SettingLeads& setting : settings_) {
      setting.add_to(result, luck);
    }
    return result;
  }

  std::vector<LeadDoubt> doubts_against(std::span<const double> shares) const {
    std::vector<LeadDoubt> doubts(bots_);
    for (const SettingLeads& setting : settings_) {
      setting.add_doubts(shares, doubts);
    }
    return doubts;
  }

 private:
  std::size_t bots_;
  std::deque<SettingLeads> settings_;
};

// The intervals come from the equilibria of games that are drawn around the measured one. Among
// 40 r - 1 draws, the rth from each end bounds 95%. A large game gets a smaller r, to save time.
std::vector<Estimate> shares_with_intervals(const MeasuredGame& measured, std::size_t terms,
                                            std::span<const double> shares) {
  const std::size_t rank = std::clamp<std::size_t>(20'000 / terms, 1, 5);
  std::vector<std::optional<std::vector<double>>> drawn(40 * rank - 1);
  for_each_in_parallel(drawn.size(), [&](std::size_t draw) {
    Random luck(scramble(draw + 1));
    drawn[draw] = equilibrium_of(measured.game(&luck));
  });
  std::vector<Estimate> estimates;
  for (std::size_t bot = 0; bot < shares.size(); ++bot) {
    // A draw whose equilibrium was not found counts against both ends.
    std::vector<double> lows;
    std::vector<double> highs;
    for (const auto& draw : drawn) {
      lows.push_back(draw ? (*draw)[bot] : 0);
      highs.push_back(draw ? (*draw)[bot] : 1);
    }
    std::ranges::sort(lows);
    std::ranges::sort(highs, std::greater());
    estimates.push_back({shares[bot], std::min(shares[bot], lows[rank - 1]),
                         std::max(shares[bot], highs[rank - 1])});
  }
  return estimates;
}

// The search in a drawn game takes a few steps for each bot that may have a share, and each step
// goes through all terms. Among dozens of equal bots, the draws would take minutes.
bool is_too_long_to_draw(std::size_t terms, std::span<const Estimate> gains) {
  constexpr std::size_t most_work = 500'000;
  const std::size_t in_doubt =
      std::ranges::count_if(gains, [](const Estimate& gain) { return gain.high > 0; });
  return in_doubt * terms > most_work;
}

}  // namespace

std::optional<TableEquilibrium> find_table_equilibrium(std::size_t bots,
                                                       const TableScores& scores) {
  const MeasuredGame measured(bots, scores);
  const SymmetricGame game = measured.game(nullptr);
  const std::optional<std::vector<double>> shares = equilibrium_of(game);
  if (!shares) {
    return std::nullopt;
  }
  TableEquilibrium found{{}, other_equilibria_of(game, *shares)};
  // A mixture truly scores one half against itself, so a lead is a gain. A model may miss that by a
  // little. The doubts are those of the leads, so the intervals lie around these.
  const std::vector<double> leads = game.payoffs_against(*shares);
  const std::vector<double> gains = game.gains_against(*shares);
  const std::vector<LeadDoubt> doubts = measured.doubts_against(*shares);
  const double reach = deviations_in_gain(bots);
  for (std::size_t bot = 0; bot < bots; ++bot) {
    found.shown.scores.push_back(0.5 + gains[bot]);
    found.shown.gains.push_back(
        gain_estimate(gains[bot], leads[bot], reach * doubts[bot].deviation()));
    found.most_modelled = std::max(found.most_modelled, doubts[bot].guess.part);
  }
  if (is_too_long_to_draw(game.terms.size(), found.shown.gains)) {
    for (const double share : *shares) {
      found.shown.shares.push_back({share, NAN, NAN});
    }
  } else {
    found.shown.shares = shares_with_intervals(measured, game.terms.size(), *shares);
  }
  return found;
}

}  // namespace snakeladder
