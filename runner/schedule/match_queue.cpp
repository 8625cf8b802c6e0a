#include "runner/schedule/match_queue.hpp"

#include <algorithm>
#include <utility>

#include "storage/group_gatherer.hpp"

namespace snakeladder {

Group group_of(const MatchRecord& match, int stride) {
  const std::size_t players = match.seats.size();
  const std::size_t rotation = index(match.id) - index(first_match_of(match.group, stride));
  Group group{match.group, match.scenario, match.round, match.seed,
              std::vector<EntrantId>(players)};
  for (Seat seat = 0; seat < players; ++seat) {
    group.seats[(seat + rotation) % players] = match.seats[seat].entrant;
  }
  return group;
}

MatchQueue::MatchQueue(Scheduler& scheduler, int stride, std::function<bool(MatchId)> is_stored,
                       std::function<bool()> should_stop)
    : scheduler_(scheduler),
      stride_(stride),
      is_stored_(std::move(is_stored)),
      should_stop_(std::move(should_stop)) {}

void MatchQueue::resume(const std::function<void(const MatchVisitor&)>& for_each_stored) {
  if (!scheduler_.needs_results()) {
    return;
  }
  GroupGatherer gatherer([this](std::span<const MatchRecord> matches) { take_up(matches); });
  for_each_stored([&](const MatchRecord& match) { gatherer.add(match); });
  gatherer.finish();
}

void MatchQueue::take_up(std::span<const MatchRecord> matches) {
  Group group = group_of(matches.front(), stride_);
  const bool is_cut_short = matches.size() < group.seats.size();
  const bool is_to_finish = is_cut_short && scheduler_.wants_finished(group);
  if (is_to_finish) {
    taken_up_.push_back(group.id);
    enqueue(std::move(group), matches);
  } else {
    scheduler_.on_result({group, matches, true});
  }
}

void MatchQueue::enqueue(Group group, std::span<const MatchRecord> played) {
  const auto shared = std::make_shared<const Group>(std::move(group));
  const std::size_t waiting_before = waiting_.size();
  for (std::size_t rotation = 0; rotation < shared->seats.size(); ++rotation) {
    const MatchId id = first_match_of(shared->id, stride_) + std::int64_t(rotation);
    if (!is_stored_(id)) {
      waiting_.push_back({id, rotation, shared});
    }
  }
  if (waiting_.size() > waiting_before && scheduler_.needs_results()) {
    open_[shared->id] = {shared, {played.begin(), played.end()}};
  }
}

std::variant<Rotation, Wait, Done> MatchQueue::next() {
  while (waiting_.empty()) {
    if (should_stop_()) {
      return Done();
    }
    auto next = scheduler_.next();
    if (std::holds_alternative<Wait>(next)) {
      return Wait();
    }
    auto* group = std::get_if<Group>(&next);
    if (group == nullptr) {
      return Done();
    }
    if (!std::ranges::binary_search(taken_up_, group->id)) {
      enqueue(std::move(*group), {});
    }
  }
  Rotation rotation = std::move(waiting_.front());
  waiting_.pop_front();
  return rotation;
}

void MatchQueue::on_match(const MatchRecord& match) {
  const auto open = open_.find(match.group);
  if (open == open_.end()) {
    return;
  }
  // The copy leaves out the replay and the logs, which are large.
  open->second.matches.push_back({match.id, match.group, match.scenario, match.round, match.seed,
                                  match.ticks, match.ended_ms, match.call, match.seats,
                                  match.forfeits});
  if (open->second.is_whole()) {
    deliver(open_.extract(open).mapped());
  }
}

bool MatchQueue::withdraw(GroupId group) {
  const auto open = open_.find(group);
  if (open == open_.end() || scheduler_.still_wants(*open->second.group)) {
    return false;
  }
  ++open->second.withdrawn;
  if (open->second.is_whole()) {
    deliver(open_.extract(open).mapped());
  }
  return true;
}

void MatchQueue::deliver(OpenGroup& open) {
  std::ranges::sort(open.matches, {}, &MatchRecord::id);
  scheduler_.on_result({*open.group, open.matches});
}

void MatchQueue::finish() {
  for (auto& [id, open] : std::exchange(open_, {})) {
    if (!open.matches.empty()) {
      deliver(open);
    }
  }
}

}  // namespace snakeladder
