#include "runner/tournament/ladder.hpp"

#include <deque>

#include "runner/rating/matchmaker.hpp"
#include "runner/store/lineup.hpp"
#include "runner/text/console.hpp"
#include "runner/text/table.hpp"
#include "runner/tournament/follower.hpp"
#include "runner/tournament/tournament.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// The standings and the choice of tables. Workers, the refitting thread and the following thread
// share it, and none holds its lock for long.
class Ladder {
 public:
  Ladder(const Database& database, const Terms& terms, std::span<const Contestant> field)
      : terms_(terms),
        next_group_(first_free_group(database.stages(), terms.players, database.last_match_id())),
        matchmaker_(terms.players, scramble(terms.seed) + next_group_) {
    set_field(field, database.entrants().size());
    take_up(database);
    refit();
    recorded_at_ = matches_;
  }

  void set_field(std::span<const Contestant> field, std::size_t entrants) {
    const std::lock_guard lock(mutex_);
    totals_.grow(entrants);
    played_.resize(totals_.size());
    field_.clear();
    std::vector<std::size_t> active;
    for (const Contestant& contestant : field) {
      // Matches in play point at these, so none is ever removed.
      field_[contestant.entrant] =
          &known_.try_emplace(contestant.entrant, contestant).first->second;
      active.push_back(contestant.entrant);
    }
    matchmaker_.set_active(std::move(active));
  }

  Fixture next() {
    const std::lock_guard lock(mutex_);
    if (waiting_.empty()) {
      std::vector<const Contestant*> table;
      for (const std::size_t entrant : matchmaker_.next_table()) {
        table.push_back(field_.at(static_cast<std::int64_t>(entrant)));
      }
      // Each group is a round of its own, so no seed comes twice.
      const Fixture first =
          first_of_group(next_group_, next_group_, std::move(table), terms_.seed, ladder_kind);
      ++next_group_;
      for (int rotation = 0; rotation < terms_.players; ++rotation) {
        waiting_.push_back(rotated(first, first.id + rotation));
      }
    }
    Fixture fixture = std::move(waiting_.front());
    waiting_.pop_front();
    return fixture;
  }

  void observe(const MatchRecord& match) {
    const std::lock_guard lock(mutex_);
    matchmaker_.observe(count(match));
  }

  bool refit_is_due() {
    const std::lock_guard lock(mutex_);
    return snakeladder::refit_is_due(matches_, fitted_at_, field_.size()) ||
           (matches_ > fitted_at_ && Clock::now() - fitted_when_ > 1s);
  }

  // The fit works on a copy, so that play goes on meanwhile.
  void refit() {
    std::unique_lock lock(mutex_);
    const PairTotals totals = totals_;
    const std::int64_t matches = matches_;
    lock.unlock();
    Fit fit = fit_strengths(totals, {fit_.prior_deviation, true}, fit_.strengths);
    lock.lock();
    matchmaker_.adopt(totals, fit);
    fit_ = std::move(fit);
    fitted_at_ = matches;
    fitted_when_ = Clock::now();
  }

  // Points come often at first and then every five minutes, so their number grows slowly.
  std::vector<RatingPoint> points_to_record(bool at_the_end) {
    const std::lock_guard lock(mutex_);
    const bool due = at_the_end || fitted_at_ >= recorded_at_ + recorded_at_ / 10 ||
                     Clock::now() - recorded_when_ > 5min;
    if (!due || fitted_at_ == recorded_at_) {
      return {};
    }
    recorded_at_ = fitted_at_;
    recorded_when_ = Clock::now();
    return standings();
  }

  std::vector<std::string> leaderboard() {
    const std::lock_guard lock(mutex_);
    Table table{{{"rank"}, {"bot"}, {"elo", 0}, {"matches"}}};
    for (const RatingPoint& point : standings()) {
      table.rows.push_back({std::ssize(table.rows) + 1, field_.at(point.entrant)->name, point.elo,
                            played_[point.entrant]});
    }
    return aligned_lines(table);
  }

 private:
  std::span<const Placing> count(const MatchRecord& match) {
    placings_.clear();
    for (const SeatRecord& seat : match.seats) {
      placings_.push_back({static_cast<std::size_t>(seat.entrant), double(seat.place)});
      ++played_[seat.entrant];
    }
    totals_.add(placings_);
    ++matches_;
    return placings_;
  }

  // Counts what is stored, and queues the rest of any ladder group that was cut short.
  void take_up(const Database& database) {
    const std::int64_t ladder_starts = database.stages().back().first_group;
    std::int64_t group = -1;
    std::int64_t first_id = 0;
    SeatSet stored = 0;
    const auto close_group = [&] {
      if (group >= ladder_starts && std::popcount(stored) < terms_.players) {
        finish_group(database.match(first_id), stored);
      }
    };
    database.for_each_match(Database::Detail::places, [&](const MatchRecord& match) {
      count(match);
      if (match.group() != group) {
        close_group();
        group = match.group();
        first_id = match.id;
        stored = 0;
      }
      stored |= seat_bit(match.id % terms_.players);
    });
    close_group();
  }

  void finish_group(const MatchRecord& match, SeatSet stored) {
    Fixture fixture{match.id, match.round, match.seed};
    for (const SeatRecord& seat : match.seats) {
      if (!field_.contains(seat.entrant)) {
        return;
      }
      fixture.seats.push_back(field_.at(seat.entrant));
    }
    for (int rotation = 0; rotation < terms_.players; ++rotation) {
      if ((stored & seat_bit(rotation)) == 0) {
        waiting_.push_back(rotated(fixture, match.group() * terms_.players + rotation));
      }
    }
  }

  // Of the bots in play, best first and centred on them.
  std::vector<RatingPoint> standings() const {
    std::vector<RatingPoint> points;
    double sum = 0;
    for (const auto& [entrant, contestant] : field_) {
      if (entrant < std::ssize(fit_.strengths) && played_[entrant] > 0) {
        points.push_back(
            {fitted_at_, entrant, std::time(nullptr), fit_.strengths[entrant] * elo_per_strength});
        sum += points.back().elo;
      }
    }
    for (RatingPoint& point : points) {
      point.elo -= sum / static_cast<double>(points.size());
    }
    std::ranges::sort(points, std::greater(), &RatingPoint::elo);
    return points;
  }

  Terms terms_;
  std::mutex mutex_;
  std::int64_t next_group_;
  Matchmaker matchmaker_;
  std::map<std::int64_t, Contestant> known_;
  std::map<std::int64_t, const Contestant*> field_;
  std::deque<Fixture> waiting_;
  PairTotals totals_;
  std::vector<Placing> placings_;
  std::vector<std::int64_t> played_;
  std::int64_t matches_ = 0;
  Fit fit_{.prior_deviation = Prior().deviation};
  std::int64_t fitted_at_ = 0;
  Clock::time_point fitted_when_;
  std::int64_t recorded_at_ = 0;
  Clock::time_point recorded_when_ = Clock::now();
};

void open_ladder_stage(const Database& database, int players) {
  std::vector<StageRecord> stages = database.stages();
  if (stages.empty() || stages.back().kind != ladder_kind) {
    stages.push_back(
        {std::string(ladder_kind), first_free_group(stages, players, database.last_match_id())});
    database.save_stages(stages);
  }
}

void record_ratings(Ladder& ladder, Writer& writer, bool at_the_end) {
  if (const auto points = ladder.points_to_record(at_the_end); !points.empty()) {
    writer.transact([&](const Database& /*database*/, Inserter& inserter) {
      for (const RatingPoint& point : points) {
        inserter.add(point);
      }
    });
  }
}

// Repeats a chore on a thread, resting nine times as long as it took, within these bounds.
std::jthread repeat(Duration least_rest, Duration most_rest, std::function<void()> chore) {
  return std::jthread([=, chore = std::move(chore)](const std::stop_token& stop) {
    std::string last_fault;
    for (Duration took{}; rest(stop, std::clamp(9 * took, least_rest, most_rest));) {
      const Clock::time_point start = Clock::now();
      try {
        chore();
      } catch (const std::exception& fault) {
        if (std::exchange(last_fault, fault.what()) != fault.what()) {
          say("warning: {}", last_fault);
        }
      }
      took = Clock::now() - start;
    }
  });
}

}  // namespace

Database play_ladder(const Config& config, const fs::path& file, const Effort& effort) {
  // A process may join at any time, so the sandbox is needed even if all are built in now.
  const Workshop workshop(config, file, true);
  std::optional<Database> present = open_if_present(file, config, Database::Journal::write_ahead);
  Follower follower(config, file, workshop);
  Workshop::Field field = workshop.prepare_all(config.bots);
  if (std::ssize(field.ready) < config.players) {
    refuse_broken(field.broken, "\nThat leaves fewer bots than seats.");
  }
  for (const auto& [name, cause] : field.broken) {
    say("warning: {} cannot play, and joins when it is mended: {}", name, cause);
  }
  Database database = present ? std::move(*present) : Database::open_to_write(file);
  require_same_terms(database, config, false);
  database.connection().transaction([&] {
    adopt_terms(database, config);
    enter_field(database, field);
    open_ladder_stage(database, config.players);
  });
  for (const Contestant& contestant : field.ready) {
    workshop.announce(contestant);
  }

  const Terms terms = Terms::of(config);
  Ladder ladder(database, terms, field.ready);
  {
    Sitting sitting(database, workshop.sandbox(), terms, effort);
    bool field_changed = false;
    std::jthread following = repeat(250ms, 600ms, [&] {
      field_changed = follower.update(field) || field_changed;
      if (field_changed) {
        std::size_t entrants = 0;
        sitting.writer().transact([&](const Database& held, Inserter& /*inserter*/) {
          enter_field(held, field);
          entrants = held.entrants().size();
        });
        ladder.set_field(field.ready, entrants);
        field_changed = false;
      }
    });
    std::jthread refitting = repeat(10ms, 1min, [&] {
      if (ladder.refit_is_due()) {
        ladder.refit();
        record_ratings(ladder, sitting.writer(), false);
      }
    });
    sitting.play({.schedule = [&] { return ladder.next(); },
                  .observe = [&](const MatchRecord& match) { ladder.observe(match); },
                  .status = [&] { return ladder.leaderboard(); }});
    following = {};
    refitting = {};
    ladder.refit();
    record_ratings(ladder, sitting.writer(), true);
  }
  return database;
}

}  // namespace snakeladder
