#include "runner/analysis/survival.hpp"

#include <algorithm>

#include "runner/analysis/profiles.hpp"

namespace snakeladder {

Survival::Survival(const std::vector<bool>& wanted, int longest_match)
    : ticks_per_step_(std::max(1, (longest_match + 1999) / 2000)) {
  const std::size_t last = step_of(longest_match);
  for (std::size_t point = 1; point <= points; ++point) {
    point_steps_.push_back((last * point + points - 1) / points);
  }
  point_steps_.erase(std::unique(point_steps_.begin(), point_steps_.end()), point_steps_.end());
  for (const bool has_curve : wanted) {
    curves_.push_back(
        {std::vector<Step>(has_curve ? last + 1 : 0), std::vector<double>(point_steps_.size())});
  }
}

void Survival::count(GroupRecords group) {
  for (const MatchRecord& match : group) {
    for (const SeatRecord& seat : match.seats) {
      if (Curve& curve = curves_[index(seat.entrant)]; !curve.steps.empty()) {
        Step& step = curve.steps[step_of(ticks_alive(match, seat))];
        ++step.leaving;
        step.deaths += seat.death != Death::none ? 1 : 0;
      }
    }
  }
}

void Survival::draw_curves() {
  for (Curve& curve : curves_) {
    if (curve.steps.empty()) {
      continue;
    }
    std::int64_t at_risk = 0;
    for (auto step = curve.steps.rbegin(); step != curve.steps.rend(); ++step) {
      at_risk += step->leaving;
      step->at_risk = at_risk;
    }
    double alive = 1;
    double greenwood = 0;
    for (Step& step : curve.steps) {
      if (step.deaths > 0) {
        const auto left = static_cast<double>(step.at_risk - step.deaths);
        alive *= left / double(step.at_risk);
        greenwood += left > 0 ? double(step.deaths) / (double(step.at_risk) * left) : 0;
      }
      step.alive = alive;
      step.greenwood = greenwood;
    }
    for (const std::size_t step : point_steps_) {
      curve.greenwoods.push_back(curve.steps[step].greenwood);
    }
  }
}

// This is the infinitesimal jackknife. The variance of log(alive) is the sum of the squares of each
// group's pull on it.
void Survival::weigh(GroupRecords group) {
  for (const EntrantId member : bots_in(group)) {
    Curve& curve = curves_[index(member)];
    if (curve.steps.empty()) {
      continue;
    }
    std::array<double, points> pulls{};
    for_each_seat_of(member, group, [&](const MatchRecord& match, const SeatRecord& seat) {
      const std::size_t end = step_of(ticks_alive(match, seat));
      const std::int64_t left = curve.steps[end].at_risk - curve.steps[end].deaths;
      const double by_death = seat.death != Death::none && left > 0 ? 1 / double(left) : 0;
      const double after_end = curve.steps[end].greenwood - by_death;
      for (std::size_t point = 0; point < point_steps_.size(); ++point) {
        pulls[point] += end <= point_steps_[point] ? after_end : curve.greenwoods[point];
      }
    });
    ++curve.groups;
    for (std::size_t point = 0; point < point_steps_.size(); ++point) {
      curve.variances[point] += pulls[point] * pulls[point];
    }
  }
}

Table Survival::table(const RankedBots& ranked) const {
  Table result{{{"bot"}, {"tick"}, {"at_risk"}}};
  add_estimate_columns(result.columns, "alive", 3);
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    const Curve& curve = curves_[index(ranked[bot].entrant.id)];
    const double small_sample =
        curve.groups > 1 ? double(curve.groups) / double(curve.groups - 1) : 0;
    for (std::size_t point = 0; point < point_steps_.size(); ++point) {
      const Step& step = curve.steps[point_steps_[point]];
      if (step.at_risk == 0 && step.alive > 0) {
        break;
      }
      const double variance = step.alive * step.alive * curve.variances[point] * small_sample;
      // With no death so far, only the matches that lasted this long vouch for it.
      const std::int64_t groups =
          step.alive < 1 ? curve.groups : std::min(curve.groups, step.at_risk);
      result.rows.push_back({ranked[bot].label,
                             static_cast<std::int64_t>(point_steps_[point]) * ticks_per_step_,
                             step.at_risk});
      add_estimate(result.rows.back(), share_estimate(step.alive, variance, groups));
    }
  }
  return result;
}

}  // namespace snakeladder
