#pragma once

#include <cstring>
#include <functional>
#include <optional>
#include <type_traits>

#include "storage/sqlite.hpp"

namespace snakeladder {

// Rows are sorted by these, in this order.
struct SortKey {
  std::int64_t group = 0;
  std::int64_t match = 0;
  std::int64_t line = 0;
};

// Brings rows that come in any order together by group and match, in a temporary file, so that a
// CSV of any length is ranked in constant memory. All rows of one sorter have the same type.
class RowSorter {
 public:
  RowSorter();

  template <typename Row>
  void add(const SortKey& key, const Row& row) {
    static_assert(std::is_trivially_copyable_v<Row>);
    add_bytes(key, {reinterpret_cast<const char*>(&row), sizeof(row)});
  }

  // Finds two lines that put one match in different groups, if there are any.
  std::optional<std::pair<std::int64_t, std::int64_t>> find_split_match() const;
  // Ends the adding.
  void sort();

  template <typename Row>
  void for_each(const std::function<void(const SortKey&, const Row&)>& visit) const {
    for_each_as_bytes([&](const SortKey& key, std::string_view bytes) {
      Row row{};
      std::memcpy(&row, bytes.data(), sizeof(row));
      visit(key, row);
    });
  }

 private:
  void add_bytes(const SortKey& key, std::string_view bytes);
  void for_each_as_bytes(const std::function<void(const SortKey&, std::string_view)>& visit) const;

  SqliteConnection connection_;
  std::optional<Statement> insert_;
};

}  // namespace snakeladder
