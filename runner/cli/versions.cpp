#include "runner/bots/versions.hpp"

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/old_names.hpp"
#include "runner/bots/past_tests.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {
namespace {

struct ListedVersion {
  std::string bot;
  std::string version;
  fs::file_time_type first_seen;
  bool is_current = false;
  std::optional<std::string> changed{};
  GitOrigin origin{};  // It is empty if the version was never taken from git.
};

// Gives the stored versions of a bot, the oldest first.
std::vector<ListedVersion> stored_versions_of(const std::string& name, const BotStore& store,
                                              const TournamentPaths& paths) {
  const VersionFinder finder(store, paths);
  const BotSpec* spec = find_bot_by_any_name(*paths.whole_config, name);
  const std::string bot = spec != nullptr ? spec->name : name;
  const std::string current = spec != nullptr ? finder.current_if_whole(*spec) : "";
  GitOrigins origins = finder.git_origins(bot);
  std::vector<ListedVersion> listed;
  for (const std::string& version : with_versions_from_git(finder.history(bot), origins)) {
    if (const auto time = store.first_seen(version)) {
      listed.push_back({bot, version, *time, version == current, {}, origins[version]});
    }
  }
  std::ranges::stable_sort(listed, {}, &ListedVersion::first_seen);
  for (std::size_t at = 1; at < listed.size(); ++at) {
    listed[at].changed = store.difference(listed[at - 1].version, listed[at].version);
  }
  return listed;
}

std::string verdict_name_of(const PastTest& test) {
  return std::string(verdict_names[static_cast<std::size_t>(test.tally.verdict)]);
}

// A test that has played no match has no time.
std::string time_of_test(const PastTest& test) {
  return test.last_played_ms > 0 ? describe_time(test.last_played_ms / 1000) : "";
}

// Describes a test as it concerns one of its two versions. The figures are those of `sprt`.
std::string test_as_json(const PastTest& test, const std::string& version) {
  const SprtTally& tally = test.tally;
  const bool is_new = tally.new_bot.version == version;
  const Entrant& other = is_new ? tally.old_bot : tally.new_bot;
  Table record = empty_record();
  add_field(record, "role", std::string(is_new ? "new" : "old"));
  add_field(record, "against", other.name);
  add_field(record, "against_version", other.version);
  add_field(record, "verdict", verdict_name_of(test));
  add_field(record, "summary", verdict_lines(tally, test.hypotheses).front());
  add_field(record, "elo0", test.hypotheses.elo0);
  add_field(record, "elo1", test.hypotheses.elo1);
  add_field(record, "llr", tally.log_likelihood_ratio);
  add_field(record, "elo", tally.advantage.elo);
  add_field(record, "error", tally.advantage.error);
  add_field(record, "bound", text_or_missing(name(tally.advantage.bound)));
  add_field(record, "los", tally.advantage.likelihood_of_superiority);
  add_field(record, "matches", tally.matches);
  add_field(record, "forfeits", tally.forfeits.all().total());
  add_field(record, "opponents", JsonObject{json_array(test.opponents, [](const Entrant& bot) {
              return json_string(bot.name);
            })});
  add_field(record, "time", text_or_missing(time_of_test(test)));
  add_field(record, "database", test.database.string());
  add_field(record, "move_ms", std::int64_t{test.move_ms});
  return json_object(record.columns, record.rows.front());
}

std::string test_for_people(const PastTest& test) {
  const Scenario& scenario = test.scenario;
  std::vector<std::string> conditions{
      time_of_test(test), fmt::format("{} x {}", scenario.rules.width, scenario.rules.height),
      counted(scenario.players, "player")};
  std::erase(conditions, "");
  if (test.move_ms != Limits().move_ms) {
    conditions.push_back(fmt::format("{} ms a move", with_commas(test.move_ms)));
  }
  for (const Entrant& opponent : test.opponents) {
    conditions.push_back("against " + opponent.name);
  }
  return printable_lines(fmt::format("\n{}: {}\n  {}\n", test.database.string(), joined(conditions),
                                     joined(verdict_lines(test.tally, test.hypotheses), "\n  ")));
}

class Versions final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("BOT", "", "By default all that the store knows", bot_);
    parameters.input("--config", "FILE", "The store lies beside it", config_);
    declare_table_output(parameters, format_);
  }

  int run() override {
    const Config config = load_tournament(config_, Need::settings);
    const BotStore store(config.store());
    const TournamentPaths paths(config, config.default_database());
    std::vector<ListedVersion> listed;
    std::set<std::string> versions;
    for (const std::string& name : wanted_names(config, store)) {
      for (const ListedVersion& one : stored_versions_of(name, store, paths)) {
        listed.push_back(one);
        versions.insert(one.version);
      }
    }
    const std::vector<PastTest> tests = past_tests_of(versions, store);

    Table table;
    for (const char* column : {"bot", "version", "first_seen", "current", "changed", "git_ref",
                               "git_commit", "verdict", "tests"}) {
      table.columns.push_back({column});
    }
    for (const ListedVersion& one : listed) {
      table.rows.push_back(row_of(one, tests));
    }
    print_table(table, format_);
    if (format_ == OutputFormat::table) {
      std::ranges::for_each(tests, print_text, test_for_people);
    }
    return status_yes;
  }

 private:
  std::vector<std::string> wanted_names(const Config& config, const BotStore& store) const {
    std::vector<std::string> names;
    for (const BotSpec& spec : config.all_bots()) {
      names.push_back(spec.name);
    }
    std::ranges::copy_if(store.names(), std::back_inserter(names), [&](const std::string& name) {
      return find_bot_by_any_name(config, name) == nullptr;
    });
    if (bot_ && store.history(*bot_).empty() && find_bot_by_any_name(config, *bot_) == nullptr) {
      if (const std::string_view name = name_before_version(*bot_); name != *bot_) {
        refuse("versions lists all versions of a bot, so give only its name: {}", name);
      }
      refuse("neither the config nor its store has a bot \"{}\"{}", *bot_,
             suggestion(*bot_, std::vector<std::string_view>(names.begin(), names.end())));
    }
    return bot_ ? std::vector{*bot_} : names;
  }

  Row row_of(const ListedVersion& one, std::span<const PastTest> tests) const {
    std::vector<std::string> own_tests;
    std::string latest_verdict;
    for (const PastTest& test : tests) {
      if (test.compares(one.version)) {
        own_tests.push_back(test_as_json(test, one.version));
      }
      // A verdict speaks of NEW, so beside OLD it would be read the wrong way round.
      if (test.tally.new_bot.version == one.version) {
        latest_verdict = verdict_name_of(test);
      }
    }
    const bool is_for_people = format_ == OutputFormat::table;
    const auto since_1970 = std::chrono::file_clock::to_sys(one.first_seen).time_since_epoch();
    return {one.bot,
            one.version,
            describe_time(since_1970 / std::chrono::seconds(1)),
            one.is_current,
            one.changed ? Value(*one.changed) : Value(),
            text_or_missing(one.origin.ref),
            text_or_missing(is_for_people ? one.origin.commit.substr(0, commit_digits_shown)
                                          : one.origin.commit),
            text_or_missing(latest_verdict),
            is_for_people ? Value(std::ssize(own_tests)) : Value(JsonObject{json_list(own_tests)})};
  }

  static constexpr std::size_t commit_digits_shown = 10;

  std::optional<std::string> bot_;
  std::optional<std::string> config_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> versions_command() { return std::make_unique<Versions>(); }

}  // namespace snakeladder
