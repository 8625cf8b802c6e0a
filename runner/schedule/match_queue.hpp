#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "runner/schedule/scheduler.hpp"

namespace snakeladder {

// One match of a group. Its first seat goes to the group's seat number `rotation`.
struct Rotation {
  MatchId id;
  std::size_t rotation;
  std::shared_ptr<const Group> group;

  // Gives the index, in the group's seats, of the bot that has this seat in this match.
  std::size_t place_of_seat(Seat seat) const { return (seat + rotation) % group->seats.size(); }
  EntrantId entrant_in(Seat seat) const { return group->seats[place_of_seat(seat)]; }
};

// Gives the group that a stored match belongs to. first_match_of explains `stride`.
Group group_of(const MatchRecord& match, int stride);

// Stands between a scheduler, which thinks in groups, and workers, which play matches. It rotates
// the seats, leaves out what is stored, finishes groups that were cut short, and gathers results.
class MatchQueue {
 public:
  // first_match_of explains `stride`. While `should_stop` is true, next() gives Done.
  MatchQueue(Scheduler& scheduler, int stride, std::function<bool(MatchId)> is_stored,
             std::function<bool()> should_stop);

  // Tells the scheduler of the stored matches. `for_each_stored` gives them in the order of ids.
  using MatchVisitor = std::function<void(const MatchRecord&)>;
  void resume(const std::function<void(const MatchVisitor&)>& for_each_stored);

  std::variant<Rotation, Wait, Done> next();
  void on_match(const MatchRecord& match);
  // Leaves out a match in play, if the scheduler no longer wants its group. Returns whether it did.
  bool withdraw(GroupId group);
  // Call it after the last match. It gives the scheduler the groups that were cut short.
  void finish();

 private:
  struct OpenGroup {
    std::shared_ptr<const Group> group;
    std::vector<MatchRecord> matches;
    std::size_t withdrawn = 0;

    bool is_whole() const { return matches.size() + withdrawn == group->seats.size(); }
  };

  void take_up(std::span<const MatchRecord> matches);
  void enqueue(Group group, std::span<const MatchRecord> played);
  void deliver(OpenGroup& open);

  Scheduler& scheduler_;
  int stride_;
  std::function<bool(MatchId)> is_stored_;
  std::function<bool()> should_stop_;
  std::deque<Rotation> waiting_;
  std::map<GroupId, OpenGroup> open_;
  // These stored groups were cut short and are being finished. Their ids rise.
  std::vector<GroupId> taken_up_;
};

}  // namespace snakeladder
