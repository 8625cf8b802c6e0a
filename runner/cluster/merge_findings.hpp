#pragma once

#include <set>

#include "runner/analysis/forfeit_outlier.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// A file of a merge in which bots forfeit at another rate than in the others.
struct UnlikeForfeits {
  UnlikeForfeits(fs::path source, const ForfeitOutlier& outlier, std::span<const Entrant> entrants);

  std::string describe() const;

  fs::path file;
  bool has_more;
  std::string evidence;
};

// The matches that two files of a merge both hold, but that were played differently.
class Disagreements {
 public:
  struct Copy {
    const fs::path& file;
    const MatchRecord& match;
  };

  static bool differ(const MatchRecord& one, const MatchRecord& other);

  // The matches must come in the order of their ids.
  void add(Copy kept, Copy dropped, std::span<const Entrant> entrants);
  bool has_dropped_from(const fs::path& file) const { return dropped_from_.contains(file); }
  // Makes the warning name the file where it has been moved to.
  void note_move(const fs::path& from, const fs::path& to);
  // Says how many there are, gives an example, and says how to get the other copy.
  void warn(const fs::path& output) const;

 private:
  struct Example {
    MatchId id;
    bool has_other_places;
    fs::path kept_file;
    std::string kept_result;
    fs::path dropped_file;
    std::string dropped_result;
  };

  std::int64_t matches_ = 0;
  std::optional<MatchId> last_;
  std::optional<Example> example_;
  std::set<fs::path> dropped_from_;
};

// This is what a merge learns about its files, for the user to hear.
struct MergeFindings {
  std::int64_t duplicates = 0;
  std::vector<UnlikeForfeits> unlike_forfeits;
  Disagreements disagreements;
};

}  // namespace snakeladder
