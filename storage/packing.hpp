// Turns values into bytes and back. One function `fields(packing, value)` for each type serves both
// ways, so that the two cannot drift apart.
//
// An integer takes seven bits a byte, with its sign in the lowest bit. A text or a list begins with
// its size. The bytes are never stored, so their form may change with any release. JSON would cost
// more than a match of built-in bots does.
#pragma once

#include <bit>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "runner/values/ids.hpp"

namespace snakeladder {

struct Unpackable : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// Has what both directions share. `Way` adds number(), size() and text().
template <typename Way>
class Packing {
 public:
  static constexpr std::size_t any_size = std::numeric_limits<int>::max();

  template <typename... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }

  // Carries an integer or an enum, which a reader refuses unless it lies in this range.
  template <typename Value>
  void within(Value& value, std::int64_t least, std::int64_t most) {
    value = static_cast<Value>(self().number(static_cast<std::int64_t>(value), least, most));
  }

  template <typename Enum>
  void choice(Enum& value, std::size_t choices) {
    within(value, 0, static_cast<std::int64_t>(choices) - 1);
  }

  template <typename Value>
  void list(std::vector<Value>& values, std::size_t least, std::size_t most) {
    values.resize(self().size(values.size(), least, most, sizeof(Value)));
    for (Value& value : values) {
      carry(value);
    }
  }

 private:
  Way& self() { return static_cast<Way&>(*this); }

  template <typename Value>
  void carry(Value& value) {
    if constexpr (std::is_integral_v<Value>) {
      within(value, std::numeric_limits<Value>::min(), std::numeric_limits<Value>::max());
    } else if constexpr (Id<Value>) {
      within(value, std::numeric_limits<std::int64_t>::min(),
             std::numeric_limits<std::int64_t>::max());
    } else {
      fields(self(), value);
    }
  }

  void carry(double& value) {
    auto bits = std::bit_cast<std::int64_t>(value);
    carry(bits);
    value = std::bit_cast<double>(bits);
  }

  void carry(std::string& value) { self().text(value); }

  template <typename Value>
  void carry(std::vector<Value>& values) {
    list(values, 0, any_size);
  }

  template <typename Value>
  void carry(std::optional<Value>& value) {
    bool is_there = value.has_value();
    carry(is_there);
    if (is_there) {
      carry(value ? *value : value.emplace());
    }
  }

  template <typename Value, typename Order>
  void carry(std::map<std::string, Value, Order>& values) {
    std::vector<std::pair<std::string, Value>> pairs(values.begin(), values.end());
    carry(pairs);
    values.insert(pairs.begin(), pairs.end());
  }

  template <typename Value>
  void carry(std::pair<std::string, Value>& pair) {
    (*this)(pair.first, pair.second);
  }
};

class Packer : public Packing<Packer> {
 public:
  explicit Packer(std::string& bytes) : bytes_(bytes) {}

  std::int64_t number(std::int64_t value, std::int64_t /*least*/, std::int64_t /*most*/) {
    const auto bits = static_cast<std::uint64_t>(value);
    std::uint64_t rest = value < 0 ? ~(bits << 1U) : bits << 1U;
    for (; rest >= 0x80; rest >>= 7U) {
      bytes_ += static_cast<char>(rest | 0x80U);
    }
    bytes_ += static_cast<char>(rest);
    return value;
  }

  std::size_t size(std::size_t count, std::size_t /*least*/, std::size_t /*most*/,
                   std::size_t /*bytes_each*/) {
    return number(static_cast<std::int64_t>(count), 0, 0);
  }

  void text(const std::string& value) {
    size(value.size(), 0, 0, 1);
    bytes_ += value;
  }

 private:
  std::string& bytes_;
};

// Everything here throws Unpackable.
class Unpacker : public Packing<Unpacker> {
 public:
  // All the texts and lists that it makes may take `most_memory` bytes together.
  Unpacker(std::string_view bytes, std::size_t most_memory)
      : rest_(bytes), memory_left_(most_memory) {}

  std::int64_t number(std::int64_t /*old*/, std::int64_t least, std::int64_t most) {
    std::uint64_t bits = 0;
    for (unsigned shift = 0;; shift += 7) {
      if (rest_.empty() || shift >= 64) {
        throw Unpackable("a number has no end");
      }
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      bits |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) {
        break;
      }
    }
    const auto value = static_cast<std::int64_t>((bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U);
    if (value < least || value > most) {
      throw Unpackable("a number is out of range");
    }
    return value;
  }

  // Each item takes at least one of the bytes, but may take far more memory.
  std::size_t size(std::size_t /*old*/, std::size_t least, std::size_t most,
                   std::size_t bytes_each) {
    const auto count = static_cast<std::size_t>(
        number(0, static_cast<std::int64_t>(least), static_cast<std::int64_t>(most)));
    if (count > rest_.size() || count * bytes_each > memory_left_) {
      throw Unpackable("a list is too long");
    }
    memory_left_ -= count * bytes_each;
    return count;
  }

  void text(std::string& value) {
    const std::size_t count = size(0, 0, any_size, 1);
    value = rest_.substr(0, count);
    rest_.remove_prefix(count);
  }

  bool is_at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
  std::size_t memory_left_;
};

}  // namespace snakeladder
