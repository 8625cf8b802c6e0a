#include "runner/cli/shared_options.hpp"

#include "runner/base/interrupts.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

void declare_database(Parameters& parameters, fs::path& database) {
  database = default_database_name;
  parameters.input("DB", "", "By default tournament.db", database);
}

void declare_tournament(Parameters& parameters, std::string_view help,
                        std::optional<std::string>& config, std::optional<std::string>& database) {
  const auto take_config = [&config](const std::string& given) {
    if (config) {
      refuse("the config is named twice, as {} and as {}", *config, given);
    }
    config = given;
  };
  parameters.add("CONFIG", "", help, take_config).is_input = true;
  parameters.add("--config", "FILE", "The same as CONFIG", take_config).is_input = true;
  parameters.input("--db", "FILE", "By default the config's name with .db", database);
}

void declare_run_limits(Parameters& parameters, RunLimits& limits) {
  parameters.integer("-j,--jobs", "Matches at once; by default one for each core", limits.workers,
                     1, most_workers);
  parameters.add("--for", "TIME", "Start no match after this long, as in 90s, 15m, 8h or 2d",
                 [&limits](const std::string& given) { limits.time = parse_duration(given); });
  parameters.integer("--matches", "Stop after this many more matches", limits.matches, 0, id_limit);
  declare_machines(parameters, "Play on these machines of the config; `local` is this one",
                   limits.on);
}

void declare_machines(Parameters& parameters, std::string_view help,
                      std::vector<std::string>& names) {
  const auto take = [&names](const std::string& given) {
    if (split(given, ',').empty()) {
      refuse("name at least one machine");
    }
    for (const std::string_view name : split(given, ',')) {
      names.emplace_back(trimmed(name));
    }
  };
  parameters.add("--on", "NAME,...", help, take).repeats = true;
}

void declare_rating(Parameters& parameters, RankOptions& options) {
  parameters.add("--anchor", "NAME=ELO", "Fix this bot's rating, instead of the mean at 0",
                 [&options](const std::string& given) {
                   const std::size_t equals = given.rfind('=');
                   const auto elo = parse_number(given.substr(equals + 1));
                   if (equals == std::string::npos || !elo || std::abs(*elo) > 1e6) {
                     refuse("\"{}\" is not NAME=ELO, as in greedy=1500", given);
                   }
                   options.anchor = {given.substr(0, equals), *elo};
                 });
  parameters.add("--prior", "ELO", "The prior's deviation: 1000 by default, 0 for none, or auto",
                 [&options](const std::string& given) {
                   const double elo = parse_number(given).value_or(-1);
                   if (folded(given) != "auto" && elo != 0 && (elo < 1 || elo > 1e5)) {
                     refuse("\"{}\" is neither auto, 0 nor a number from 1 to 100000", given);
                   }
                   options.prior = elo < 0 ? Prior{.estimated = true} : Prior{elo};
                 });
  declare_scenarios(parameters, options.scenarios);
  declare_exclude(parameters, options.excluded);
  parameters.flag("--all", "List earlier bots and versions too", options.all);
}

void declare_scenarios(Parameters& parameters, ScenarioChoice& choice) {
  parameters.texts("--scenario", "NAME", "Only the matches of this scenario, or of all of NAME/...",
                   choice.words);
}

void declare_privacy(Parameters& parameters, const std::function<void(bool)>& set_public) {
  const auto has_chosen = std::make_shared<bool>(false);
  const auto choose = [=](bool is_public) {
    return [=](const std::string& /*given*/) {
      if (*has_chosen) {
        refuse("give only one of --public and --private");
      }
      *has_chosen = true;
      set_public(is_public);
    };
  };
  parameters.add("--private", "", "Put bots' stderr and this machine's paths on the page",
                 choose(false));
  parameters.add("--public", "", "Leave them out, as is the default", choose(true));
}

void declare_author(Parameters& parameters, std::optional<std::string>& name) {
  parameters.text("--as", "NAME", "Show what this bot's author may see: its stderr, and no other's",
                  name);
}

void declare_page(Parameters& parameters, PageOptions& options) {
  parameters.text("--title", "TEXT", "By default the database's name", options.title);
  declare_privacy(parameters, [&options](bool is_public) { options.is_public = is_public; });
  declare_rating(parameters, options);
}

void declare_since(Parameters& parameters, std::optional<std::int64_t>& since_ms) {
  parameters.add("--since", "TIME",
                 "Add the changes and events since then, as in 24h or 2030-01-31",
                 [&since_ms](const std::string& given) { since_ms = parse_past_time(given); });
}

void declare_rulings(Parameters& parameters) {
  const auto take = [](const std::string& given) {
    // A reader passes over a faulty config, but not over one that was asked for.
    load_config(given, Need::settings);
    named_config() = given;
  };
  parameters
      .add("--config", "FILE", "Says who is disqualified; by default the one that last played",
           take)
      .is_input = true;
}

void declare_exclude(Parameters& parameters, std::vector<std::string>& names) {
  declare_rulings(parameters);
  parameters.texts("--exclude", "NAME", "Leave this bot out, as if it had not played", names);
}

void declare_grouping(Parameters& parameters, Grouping& grouping) {
  parameters.add("--by", "KEY",
                 "A row for each bot and scenario, or each value of players or of a key of [board]",
                 [&grouping](const std::string& given) {
                   std::vector<std::string_view> keys{"scenario"};
                   std::ranges::transform(all_factors(), std::back_inserter(keys), &Factor::name);
                   const auto key = parse_keyword<std::size_t>(given, keys, "grouping");
                   grouping = {key == 0, key > 0 ? &all_factors()[key - 1] : nullptr};
                 });
}

Config load_tournament(const std::optional<std::string>& file, Need need) {
  if (!file && !fs::exists(default_config_name)) {
    refuse("there is no {} here; `snakeladder init` writes one", default_config_name);
  }
  return load_config(file.value_or(default_config_name), need);
}

void add_field(Table& record, std::string_view name, Value value) {
  record.columns.push_back({std::string(name)});
  record.rows.front().push_back(std::move(value));
}

void print_record(const Table& record, OutputFormat format) {
  if (format == OutputFormat::json) {
    print_text(json_object(record.columns, record.rows.front()) + '\n');
  } else {
    print_table(record, format);
  }
}

int finish_with_ranking(const Database& database, OutputFormat format) {
  print_ranking(rank(database, {}), format);
  return interrupt_arrived() ? interrupted_status : status_yes;
}

}  // namespace snakeladder
