// A frame is four bytes of size, lowest first, then the message, then a line break. The line break
// is for launchers such as srun, which pass output on a line at a time.
#include "runner/remote/messages.hpp"

#include <fmt/format.h>

#include "engine/board_fields.hpp"
#include "runner/config/config.hpp"
#include "storage/match_fields.hpp"

namespace snakeladder {

constexpr std::size_t size_bytes = 4;

template <typename Way>
void fields(Way& packing, Rules& rules) {
  for_each_board_field(rules, [&]<typename Value>(const BoardField& field, Value& value) {
    packing.within(value, field.least, std::is_same_v<Value, bool> ? 1 : field.most);
  });
}

template <typename Way>
void fields(Way& packing, Limits& limits) {
  for (int* limit : {&limits.move_ms, &limits.reserve_ms, &limits.startup_ms, &limits.memory_mb,
                     &limits.processes, &limits.build_ms, &limits.build_memory_mb}) {
    packing.within(*limit, 0, day_ms);
  }
  packing(limits.sandbox);
}

template <typename Way>
void fields(Way& packing, RankKey& key) {
  packing.choice(key, rank_key_names.size());
}

template <typename Way>
void fields(Way& packing, Builtin& builtin) {
  packing.choice(builtin, builtin_names.size());
}

template <typename Way>
void fields(Way& packing, Scenario& scenario) {
  packing.within(scenario.players, 1, max_seats);
  packing(scenario.rules);
}

template <typename Way>
void fields(Way& packing, ParamValue& value) {
  packing.within(value.kind, 0, static_cast<int>(ParamValue::Kind::word));
  packing(value.text);
}

template <typename Way>
void fields(Way& packing, BotOptions& options) {
  packing(options.params, options.env, options.keep_alive, options.move_ms, options.read_hash);
}

template <typename Way>
void fields(Way& /*packing*/, Pulse& /*pulse*/) {}

template <typename Way>
void fields(Way& /*packing*/, Stop& /*stop*/) {}

template <typename Way>
void fields(Way& packing, Terms& terms) {
  packing.choice(terms.match.keep_logs, keep_logs_names.size());
  packing.list(terms.scenarios, 1, most_scenarios);
  packing(terms.match.limits, terms.rank_by, terms.yardstick, terms.folder, terms.own_files,
          terms.bot_dirs);
}

template <typename Way>
void fields(Way& packing, Hello& hello) {
  packing.within(hello.cores, 1, most_workers);
  packing.within(hello.slots, 1, most_workers);
  packing(hello.host, hello.speed, hello.slowdown, hello.sandbox);
}

template <typename Way>
void fields(Way& packing, Refusal& refusal) {
  packing(refusal.cause);
}

template <typename Way>
void fields(Way& packing, Offer& offer) {
  packing(offer.number, offer.name, offer.manifest, offer.read_list, offer.options);
}

template <typename Way>
void fields(Way& packing, Want& want) {
  packing(want.offer, want.of_read_list);
  packing.within(want.first_file, 0, std::numeric_limits<int>::max());
  packing.within(want.offset, 0, id_limit);
}

template <typename Way>
void fields(Way& packing, FilePiece& piece) {
  packing(piece.bytes, piece.ends_file, piece.is_executable, piece.modified_ns);
}

template <typename Way>
void fields(Way& packing, Files& files) {
  packing(files.offer, files.pieces);
}

template <typename Way>
void fields(Way& packing, Ready& ready) {
  packing(ready.offer, ready.failure);
}

template <typename Way>
void fields(Way& packing, Entry& entry) {
  packing.choice(entry.algorithm, algorithm_names.size());
  packing(entry.entrant, entry.name, entry.seed_name, entry.version, entry.builtin, entry.offer,
          entry.options);
}

template <typename Way>
void fields(Way& packing, SeatOrder& seat) {
  packing(seat.entrant, seat.trial_params);
}

template <typename Way>
void fields(Way& packing, MatchOrder& order) {
  packing(order.rules, order.seed);
  packing.list(order.seats, 1, max_seats);
}

template <typename Way>
void fields(Way& packing, Lease& lease) {
  packing(lease.number, lease.matches);
}

template <typename Way>
void fields(Way& packing, LeaseResults& results) {
  packing(results.lease, results.records);
}

namespace {

template <std::size_t Kind = 0>
Message blank_message(std::size_t kind) {
  if constexpr (Kind + 1 < std::variant_size_v<Message>) {
    if (kind != Kind) {
      return blank_message<Kind + 1>(kind);
    }
  }
  return Message(std::in_place_index<Kind>);
}

template <typename Way>
void carry_message(Way& packing, Message& message) {
  std::size_t kind = message.index();
  packing.choice(kind, std::variant_size_v<Message>);
  if (kind != message.index()) {
    message = blank_message(kind);
  }
  std::visit([&](auto& content) { fields(packing, content); }, message);
}

void require_allowed_size(std::size_t size) {
  if (size > most_message_bytes) {
    throw MalformedMessage(fmt::format("a message of {} bytes is over the limit of {} MiB", size,
                                       most_message_bytes >> 20U));
  }
}

}  // namespace

void append_message(std::string& bytes, Message message) {
  std::string body;
  Packer packer(body);
  carry_message(packer, message);
  require_allowed_size(body.size());
  for (std::size_t at = 0; at < size_bytes; ++at) {
    bytes += static_cast<char>(body.size() >> (8 * at));
  }
  bytes.append(body) += '\n';
}

std::optional<Message> take_message(std::string_view& bytes) {
  if (bytes.size() < size_bytes) {
    return std::nullopt;
  }
  std::size_t size = 0;
  for (std::size_t at = 0; at < size_bytes; ++at) {
    size |= std::size_t{static_cast<unsigned char>(bytes[at])} << (8 * at);
  }
  require_allowed_size(size);
  if (bytes.size() <= size_bytes + size) {
    return std::nullopt;
  }
  Unpacker unpacker(bytes.substr(size_bytes, size), 2 * most_message_bytes);
  Message message;
  try {
    carry_message(unpacker, message);
  } catch (const Unpackable& error) {
    throw MalformedMessage(fmt::format("a message is malformed: {}", error.what()));
  }
  if (!unpacker.is_at_end() || bytes[size_bytes + size] != '\n') {
    throw MalformedMessage("a message does not end where it should");
  }
  bytes.remove_prefix(size_bytes + size + 1);
  return message;
}

}  // namespace snakeladder
