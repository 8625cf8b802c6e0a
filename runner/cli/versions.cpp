#include "runner/bots/versions.hpp"

#include "runner/base/strings.hpp"
#include "runner/cli/shared_options.hpp"

namespace snakeladder {
namespace {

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
    std::vector<std::string> names;
    for (const BotSpec& spec : config.all_bots()) {
      names.push_back(spec.name);
    }
    std::ranges::copy_if(store.names(), std::back_inserter(names),
                         [&](const std::string& name) { return config.find_bot(name) == nullptr; });
    if (bot_ && store.history(*bot_).empty() && config.find_bot(*bot_) == nullptr) {
      refuse("neither the config nor its store has a bot \"{}\"{}", *bot_,
             suggestion(*bot_, std::vector<std::string_view>(names.begin(), names.end())));
    }
    Table table{{{"bot"}, {"version"}, {"first_seen"}, {"current"}, {"changed"}}};
    for (const std::string& name : bot_ ? std::vector{*bot_} : names) {
      const BotSpec* spec = config.find_bot(name);
      add_rows(table, store, spec != nullptr ? spec->name : name,
               spec != nullptr ? VersionFinder(store, paths).current_if_whole(*spec) : "");
    }
    print_table(table, format_);
    return status_yes;
  }

 private:
  // Adds a row for each stored version of a bot, the oldest first.
  static void add_rows(Table& table, const BotStore& store, const std::string& name,
                       const std::string& current) {
    std::vector<std::pair<fs::file_time_type, std::string>> versions;
    for (const std::string& version : store.history(name)) {
      if (const auto time = store.first_seen(version)) {
        versions.emplace_back(*time, version);
      }
    }
    std::ranges::stable_sort(versions, {}, [](const auto& one) { return one.first; });
    const std::string* before = nullptr;
    for (const auto& [time, version] : versions) {
      const auto change = before != nullptr ? store.difference(*before, version) : std::nullopt;
      const auto since_1970 = std::chrono::file_clock::to_sys(time).time_since_epoch();
      table.rows.push_back({name, version, describe_time(since_1970 / std::chrono::seconds(1)),
                            version == current, change ? Value(*change) : Value()});
      before = &version;
    }
  }

  std::optional<std::string> bot_;
  std::optional<std::string> config_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> versions_command() { return std::make_unique<Versions>(); }

}  // namespace snakeladder
