#include "runner/bots/past_tests.hpp"

#include "runner/base/console.hpp"
#include "runner/base/hash.hpp"
#include "runner/schedule/stages.hpp"

namespace snakeladder {
namespace {

std::optional<PastTest> test_of_any(const std::set<std::string>& versions, const fs::path& file) {
  const Database database = Database::open_to_read(file);
  const std::vector<StageRecord> stages = database.stages();
  const auto is_wanted = [&](const Entrant& entrant) { return versions.contains(entrant.version); };
  // This spares reading the matches of other bots' tests.
  if (stages.empty() || stages.back().kind != sprt_kind ||
      std::ranges::none_of(database.entrants(), is_wanted)) {
    return std::nullopt;
  }
  const std::optional<StoredSprt> test = stored_sprt_in(database, stages.back());
  if (!test || !(is_wanted(test->tally.new_bot) || is_wanted(test->tally.old_bot))) {
    return std::nullopt;
  }
  return PastTest{*test, fs::proximate(file), database.last_match_time()};
}

}  // namespace

void BotStore::note_test(const fs::path& database) const {
  // A path inside the config's folder is kept relative, so that it holds when that folder is moved.
  const fs::path folder = real_path(root_.parent_path());
  const fs::path file = real_path(database);
  const std::string path = is_within(file, folder) ? file.lexically_relative(folder) : file;
  fs::create_directories(root_ / "tests");
  write_file_whole(root_ / "tests" / hash_of_text(path).substr(0, 32), path);
}

std::set<fs::path> BotStore::test_databases() const {
  std::set<fs::path> files;
  for (const fs::path& file : entries_of(root_ / sprt_kind)) {
    if (file.extension() == ".db") {
      files.insert(real_path(file));
    }
  }
  for (const fs::path& note : entries_of(root_ / "tests")) {
    files.insert(real_path(root_.parent_path() / read_if_present(note.c_str()).value_or("")));
  }
  std::error_code gone;
  std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, gone); });
  return files;
}

std::vector<PastTest> past_tests_of(const std::set<std::string>& versions, const BotStore& store) {
  std::vector<PastTest> tests;
  for (const fs::path& file : store.test_databases()) {
    try {
      if (std::optional<PastTest> test = test_of_any(versions, file)) {
        tests.push_back(std::move(*test));
      }
    } catch (const std::exception& error) {
      say("warning: a test is left out: {}", error.what());
    }
  }
  std::ranges::stable_sort(tests, {}, &PastTest::last_played_ms);
  return tests;
}

}  // namespace snakeladder
