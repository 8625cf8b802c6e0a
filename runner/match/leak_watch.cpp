#include "runner/match/leak_watch.hpp"

#include "runner/sandbox/environment.hpp"

namespace snakeladder {
namespace {

// The kernel's usual vm.max_map_count. The runner's /proc does not show the machine's own.
constexpr std::int64_t most_mappings = 65530;

// The sandbox's limit, or the shell's if that is lower.
std::int64_t limit_on(int resource, rlim_t in_sandbox = std::numeric_limits<std::int64_t>::max()) {
  return static_cast<std::int64_t>(std::min(in_sandbox, inherited_limit(resource)));
}

}  // namespace

void LeakWatch::measure(const Child& child, const Census& census, const Allowance& allowance,
                        std::int64_t bytes_held) {
  const Census::Footprint& footprint = census.footprint();
  if (footprint.address_space != footprint_.address_space || footprint.data != footprint_.data) {
    mappings_ = census.count_mappings(child.uid_to_look_as());
  }
  footprint_ = footprint;
  working_bytes_ = std::max(working_bytes_, footprint.given_back);

  std::vector<Gauge> gauges{
      {bytes_held, allowance.memory_bytes - working_bytes_},
      {census.threads(), allowance.threads},
      {footprint.descriptors, limit_on(RLIMIT_NOFILE, descriptors_in_play)},
      {child.scratch_files(), most_scratch_files},
      // A thread that has ended keeps its stack until it is joined, which shows only in these
      // three.
      {footprint.data, limit_on(RLIMIT_DATA, address_space_backstop(allowance))},
      {footprint.address_space, limit_on(RLIMIT_AS)},
      {mappings_, most_mappings},
      {footprint.stack, limit_on(RLIMIT_STACK, stack_bytes)},
      {footprint.queued_signals, limit_on(RLIMIT_SIGPENDING, most_queued_signals)},
      {census.processor_time().total() / std::chrono::seconds(1), limit_on(RLIMIT_CPU)}};

  gauges_.resize(gauges.size());
  least_used_.resize(gauges.size(), std::numeric_limits<std::int64_t>::max());
  has_grown_ = false;
  for (std::size_t at = 0; at < gauges.size(); ++at) {
    has_grown_ = has_grown_ || gauges[at].used > gauges_[at].used;
    least_used_[at] = std::min(least_used_[at], gauges[at].used);
  }
  gauges_ = std::move(gauges);
}

bool LeakWatch::has_room_left() const {
  for (std::size_t at = 0; at < gauges_.size(); ++at) {
    const auto [used, limit] = gauges_[at];
    if (used - least_used_[at] > std::max<std::int64_t>(limit - used, 0)) {
      return false;
    }
  }
  return true;
}

}  // namespace snakeladder
