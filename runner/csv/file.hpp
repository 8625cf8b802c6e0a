#pragma once

#include "runner/base/line_reader.hpp"
#include "runner/base/strings.hpp"
#include "runner/csv/layout.hpp"

namespace snakeladder {

// A file of results, which stands at one row at a time and knows its cells by their roles. Files
// that were joined have several headers, each with the rows below it.
class CsvFile {
 public:
  // Reads up to the first header. All methods throw std::invalid_argument with the line and the
  // cause.
  CsvFile(const fs::path& path, CsvOptions options);

  // Takes up the layout of the next header. Call it at the start, and after each header's last row.
  bool next_header();
  // Goes to the next row under the present header, past blank lines and repeats of that header.
  bool next_row();

  const std::string& name() const { return lines_.name(); }
  std::int64_t line() const { return line_; }
  const CsvOptions& options() const { return options_; }
  const CsvLayout& layout() const { return layout_; }

  // These are empty for a column that the row or the file lacks.
  std::string_view cell(std::size_t column) const;
  std::string_view cell(CsvRole role) const;
  // Returns an id as text, in which 7.0 becomes 7.
  std::string_view id(CsvRole role) const;
  // Hashes the texts in these columns.
  std::int64_t key_of_cells(const CsvColumns& columns) const;
  // These give the header and the value for a message, as in `result is "1-0"`.
  std::string quote(std::size_t column) const;
  std::string quote(CsvRole role) const { return quote(layout_.column(role).value()); }

  void require(std::initializer_list<CsvRole> roles) const;
  [[noreturn]] void fail(std::string_view cause, const CsvRemedies& remedies = {}) const;
  [[noreturn]] void fail_at(std::int64_t line, std::string_view cause,
                            const CsvRemedies& remedies = {}) const;

 private:
  std::optional<CsvLayout> layout_in(const std::string& record) const;
  bool may_be_header() const;
  bool read_record(std::string& record);

  CsvOptions options_;
  LineReader lines_;
  std::int64_t line_ = 1;
  CsvLayout layout_;
  std::optional<CsvLayout> next_layout_;
  std::vector<std::string> fields_;
};

// Hashes several texts and numbers to one number. Its 64 bits tell a billion ids apart.
template <typename... Parts>
std::int64_t csv_key(const Parts&... parts) {
  const std::array hashes{std::hash<Parts>()(parts)...};
  const std::string_view bytes(reinterpret_cast<const char*>(hashes.data()), sizeof hashes);
  return static_cast<std::int64_t>(std::hash<std::string_view>()(bytes));
}

// Counts the rows that are left out for one reason, in order to tell the user once.
class LeftOutRows {
 public:
  void add(std::int64_t line);
  // Says, for example, "left out 2 games" and then `why`. Says nothing if there are none.
  void tell(const CsvFile& file, std::string_view one, std::string_view several,
            std::string_view why) const;

 private:
  std::int64_t count_ = 0;
  std::int64_t first_line_ = 0;
};

}  // namespace snakeladder
