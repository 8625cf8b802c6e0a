#pragma once

#include <cstdint>

namespace snakeladder {

constexpr double normal_95 = 1.959963984540054;

// A standard error times this factor is half the width of a 95% interval.
double student_95(std::int64_t degrees_of_freedom);
// Gives the probability that luck alone puts an estimate this many standard errors out, on one
// side.
double student_tail(double distance, std::int64_t degrees_of_freedom);

// This is the inverse of student_tail: it gives the distance that has this chance.
double student_distance(double tail, std::int64_t degrees_of_freedom);

// A figure with its 95% interval. NaN stands for what the data cannot tell.
struct Estimate {
  double value;
  double low;
  double high;
};

// Estimates a rate or a mean as amount / base. Groups are taken to be independent of each other,
// but the matches within a group are not.
class GroupedRatio {
 public:
  void add_group(double amount, double base) {
    ++groups_;
    amount_ += amount;
    base_ += base;
    amount_squares_ += amount * amount;
    base_squares_ += base * base;
    products_ += amount * base;
  }

  std::int64_t groups() const { return groups_; }
  double amount() const { return amount_; }
  double base() const { return base_; }
  double value() const { return amount_ / base_; }
  double variance() const;

  // The interval is cut off at `least`, which the mean cannot lie below.
  Estimate as_mean(double least = 0) const;
  Estimate as_share() const;

 private:
  std::int64_t groups_ = 0;
  double amount_ = 0;
  double base_ = 0;
  double amount_squares_ = 0;
  double base_squares_ = 0;
  double products_ = 0;
};

// Gives Wilson's interval for a share, with as many trials as its variance is worth. So 0 of 20
// does not come out as certain. Without a variance to go by, each group counts as one trial.
Estimate share_estimate(double share, double variance, std::int64_t groups);

}  // namespace snakeladder
