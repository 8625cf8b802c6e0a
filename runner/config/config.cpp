#include "runner/config/config.hpp"

#include <random>
#include <set>

#include "runner/base/line_reader.hpp"
#include "runner/base/unicode.hpp"
#include "runner/config/bot_section.hpp"
#include "runner/config/design.hpp"
#include "runner/config/keys.hpp"
#include "runner/config/machine_section.hpp"
#include "runner/config/section.hpp"
#include "runner/schedule/contest.hpp"
#include "storage/records.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t largest_file = std::size_t{4} << 20U;
constexpr std::size_t longest_line = 16384;
constexpr std::size_t longest_name = 100;
constexpr int most_memory_mb = 1 << 20;

using Keys = std::vector<std::string_view>;

class ConfigReader {
 public:
  explicit ConfigReader(Config& config) : config_(config) {
    top_keys_.insert(top_keys_.end(), {"board", "limits", "scenario", "bot", "machine"});
    for (const auto& [keys, home] :
         {std::pair(&top_keys_, "at the top, before any table"),
          std::pair(&board_keys_, "under [board]"), std::pair(&limit_keys_, "under [limits]"),
          std::pair(&bot_keys_, "under a [[bot]]"),
          std::pair(&machine_keys_, "under a [[machine]]")}) {
      for (const std::string_view key : *keys) {
        homes_.try_emplace(key, home);
      }
    }
    homes_["board"] = "at the top; a [[scenario]] takes the board's keys as its own";
  }

  void read(const toml::table& root, Need need) {
    const Section top = section(root, top_keys_);
    require_no_lists(top);
    read_top(top);
    const Section board = section(top.table("board"), board_keys_);
    require_no_lists(board);
    read_board(board, config_.match.rules);
    read_limits(section(top.table("limits"), limit_keys_));

    read_bots(top);
    for (const toml::table* table : top.tables("machine")) {
      config_.machines.push_back(read_machine(section(*table, machine_keys_), config_.machines));
    }
    Keys scenario_keys = board_keys_;
    scenario_keys.insert(scenario_keys.end(), {"name", "players"});
    for (const toml::table* table : top.tables("scenario")) {
      read_scenario(section(*table, scenario_keys), need);
    }

    require_fit_for_format(top);
    // With scenarios, the top level only lends them its settings, and seats nobody itself.
    const Need top_need = config_.named_scenarios.empty() ? need : Need::settings;
    const Rules& rules = config_.match.rules;
    const int seats = top_need == Need::settings ? 1 : config_.players;
    if (const std::string why = why_board_is_too_small(rules, seats); !why.empty()) {
      if (!top.has("board")) {
        top.fail("players", why);
      }
      board.fail(board.has("width") ? "width" : "start_length", why);
    }
    require_bots(top, config_.players, top_need);
  }

 private:
  Section section(const toml::table& table, const Keys& keys) const {
    return {table, config_.file, keys, homes_};
  }

  void read_top(const Section& top) {
    if (top.has("format")) {
      config_.format = &all_formats()[top.keyword<std::size_t>("format", format_names())];
    }
    top.read("players", config_.players, 1, max_seats);
    top.read("rounds", config_.rounds, 1, 1'000'000'000'000);
    top.read("max_tables", config_.max_tables, 1, largest_max_tables);
    top.read("seed", config_.seed, 0, std::numeric_limits<std::int64_t>::max());
    config_.gives_seed = top.has("seed");
    if (top.has("keep_logs")) {
      config_.match.keep_logs = top.keyword<KeepLogs>("keep_logs", keep_logs_names);
    }
    if (top.has("rank_by")) {
      std::vector<std::string> keys;
      top.read("rank_by", keys);
      config_.rank_by = top.at_key("rank_by", [&] { return parse_rank_by(joined(keys, ",")); });
    }
  }

  void read_bots(const Section& top) {
    std::map<std::string, std::uint32_t> lines;
    std::set<std::string> former_names;
    for (const toml::table* table : top.tables("bot")) {
      const Section bot = section(*table, bot_keys_);
      BotSpec spec = read_bot(bot);
      former_names.insert(spec.was);
      for (const auto& [key, name] : {std::pair("name", spec.name), std::pair("was", spec.was)}) {
        if (lines.contains(name)) {
          bot.fail(key,
                   fmt::format("duplicate name \"{}\": it is already used on line {}{}", name,
                               lines[name],
                               former_names.contains(name)
                                   ? "; `was` gives a bot's former name, which no other may have"
                                   : ""));
        }
        if (!name.empty()) {
          lines[name] = bot.line(key);
        }
      }
      std::vector<BotSpec>& list = spec.is_sidelined() ? config_.sidelined : config_.bots;
      list.push_back(std::move(spec));
      if (config_.bots.size() + config_.sidelined.size() > most_listed_bots) {
        bot.fail("name", fmt::format("more than {} bots", most_listed_bots));
      }
    }
  }

  void require_fit_for_format(const Section& top) const {
    const Format& format = *config_.format;
    if (format.why_not_playable != nullptr) {
      if (const std::string why = format.why_not_playable(config_.scenarios()); !why.empty()) {
        top.fail("format", why);
      }
    }
    if (top.has("max_tables") && !format.seats_copies()) {
      top.fail("max_tables", "max_tables goes with format = \"mixtures\"");
    }
    if (config_.rounds > format.most_rounds) {
      top.fail("rounds",
               fmt::format("this format takes at most {} rounds", with_commas(format.most_rounds)));
    }
  }

  static void require_no_lists(const Section& section) {
    if (const std::vector<Factor> listed = listed_factors(section); !listed.empty()) {
      const Factor& factor = listed.front();
      section.fail(factor.name, fmt::format("{} takes one value here; a list of values belongs "
                                            "under a [[scenario]]",
                                            factor.name));
    }
  }

  void read_limits(const Section& section) {
    Limits& limits = config_.match.limits;
    section.read("move_ms", limits.move_ms, 1, day_ms);
    section.read("reserve_ms", limits.reserve_ms, 0, day_ms);
    section.read("startup_ms", limits.startup_ms, 1, day_ms);
    section.read("memory_mb", limits.memory_mb, 1, most_memory_mb);
    section.read("processes", limits.processes, 1, 4096);
    section.read("build_ms", limits.build_ms, 1, day_ms);
    section.read("build_memory_mb", limits.build_memory_mb, 1, most_memory_mb);
    section.read("sandbox", limits.sandbox);
    section.read("reference_speed", limits.reference_speed, 0.01, 1000);
  }

  void read_scenario(const Section& section, Need need) {
    Scenario scenario{.name = "", .players = config_.players, .rules = config_.match.rules};
    section.read("name", scenario.name);
    if (trimmed(scenario.name).empty() || printable(scenario.name) != scenario.name ||
        count_characters(scenario.name) > longest_name) {
      section.fail("name", fmt::format("a scenario needs a name, of up to {} printable characters",
                                       longest_name));
    }
    claim_scenario_name(section, scenario.name);
    const bool has_lists = !listed_factors(section).empty();
    for (Scenario& one : scenarios_in(section, scenario, config_.named_scenarios.size())) {
      if (has_lists) {
        claim_scenario_name(section, one.name);
      }
      if (const std::string why = why_board_is_too_small(one.rules, one.players); !why.empty()) {
        section.fail(section.has("width") ? "width" : "players",
                     has_lists ? fmt::format("in {}, {}", one.name, why) : why);
      }
      require_bots(section, one.players, need);
      config_.named_scenarios.push_back(std::move(one));
    }
    config_.has_design = config_.has_design || has_lists;
    if (const std::string why = config_.has_design ? why_design_is_too_large(config_) : "";
        !why.empty()) {
      section.fail("name", why);
    }
  }

  void claim_scenario_name(const Section& section, const std::string& name) {
    if (count_characters(name) > longest_name) {
      section.fail("name", fmt::format("the name {} has over {} characters; shorten its start",
                                       name, longest_name));
    }
    if (scenario_lines_.contains(name)) {
      section.fail("name", fmt::format("duplicate scenario \"{}\": line {} already makes one", name,
                                       scenario_lines_.at(name)));
    }
    scenario_lines_[name] = section.line("name");
  }

  void require_bots(const Section& section, int players, Need need) const {
    const int needed = need == Need::full_table ? players : config_.bots_needed_for(players);
    if (need != Need::settings && std::ssize(config_.bots) < needed) {
      section.fail("players",
                   fmt::format("fewer bots than seats: players = {}, but there {} {}{}", players,
                               config_.bots.size() == 1 ? "is" : "are",
                               counted(std::ssize(config_.bots), "bot"),
                               config_.sidelined.empty()
                                   ? ""
                                   : " besides those that are disqualified or not understood"));
    }
  }

  Config& config_;
  Keys top_keys_ = keys_of_table("");
  Keys board_keys_ = keys_of_table("board");
  Keys limit_keys_ = keys_of_table("limits");
  Keys bot_keys_ = keys_of_table("bot");
  Keys machine_keys_ = keys_of_table("machine");
  // This says where each key belongs, for the message about one in the wrong table.
  std::map<std::string_view, std::string_view> homes_;
  std::map<std::string, std::uint32_t> scenario_lines_;  // by name
};

// A config's text need not come from a file, so the line reader's own limit is not enough.
void require_within_limits(std::string_view text, const fs::path& file) {
  std::size_t number = 0;
  std::size_t size = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (line.size() > longest_line) {
      refuse("{}:{}: the line is longer than {} bytes", file.string(), number, longest_line);
    }
    size += line.size() + 1;
    if (size > largest_file) {
      refuse("{}:{}: a config may be at most 4 MiB", file.string(), number);
    }
  }
}

}  // namespace

const BotSpec* Config::find_bot(std::string_view name) const {
  for (const auto key : {&BotSpec::name, &BotSpec::was, &BotSpec::submission}) {
    for (const std::vector<BotSpec>* list : {&bots, &sidelined}) {
      if (const auto found = std::ranges::find(*list, name, key);
          found != list->end() && !name.empty()) {
        return &*found;
      }
    }
  }
  return nullptr;
}

std::vector<BotSpec> Config::all_bots() const {
  std::vector<BotSpec> all = bots;
  all.insert(all.end(), sidelined.begin(), sidelined.end());
  return all;
}

std::vector<Scenario> Config::scenarios() const {
  return named_scenarios.empty() ? std::vector{Scenario{.players = players, .rules = match.rules}}
                                 : named_scenarios;
}

int Config::most_players() const { return most_players_in(scenarios()); }

int most_players_in(std::span<const Scenario> scenarios) {
  return scenarios.empty() ? 1 : std::ranges::max(scenarios, {}, &Scenario::players).players;
}

Config parse_config(std::string text, const fs::path& file, Need need) {
  require_within_limits(text, file);
  Config config{.file = file,
                .folder = fs::weakly_canonical(fs::absolute(file).parent_path()),
                .text = std::move(text)};
  try {
    ConfigReader(config).read(toml::parse(config.text), need);
  } catch (const toml::parse_error& error) {
    const bool is_value = error.description().find("value type") != std::string_view::npos;
    refuse("{}:{}: {}{}", file.string(), error.source().begin.line, error.description(),
           is_value ? "; text goes in straight double quotes" : "");
  }
  return config;
}

Config load_config(const fs::path& file, Need need) {
  LineReader reader(file, longest_line);
  std::string text;
  for (std::string line; text.size() <= largest_file && reader.next(line);) {
    text += line + '\n';
  }
  return parse_config(std::move(text), file, need);
}

Config load_config_or_defaults(const std::optional<std::string>& file) {
  return file || fs::exists(default_config_name)
             ? load_config(file.value_or(default_config_name), Need::settings)
             : Config();
}

std::int64_t random_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::int64_t>(0, (std::int64_t{1} << 53U) - 1)(device);
}

std::string why_board_is_too_small(const Rules& rules, int players) {
  if (players <= start_capacity(rules)) {
    return {};
  }
  return fmt::format("a {}x{} board is too small for {} of start_length {}: it has room for {}",
                     rules.width, rules.height, counted(players, "snake"), rules.start_length,
                     start_capacity(rules));
}

std::string why_name_is_bad(std::string_view name) {
  if (trimmed(name).empty()) {
    return "a bot needs a name";
  }
  if (count_characters(name) > longest_name) {
    return fmt::format("a name may have at most {} characters", longest_name);
  }
  if (printable(name) != name) {
    return fmt::format("the name \"{}\" is not printable text", printable(name));
  }
  if (name.find('@') != std::string_view::npos || name.starts_with(builtin_prefix)) {
    return fmt::format("the name \"{}\" may not hold @ or start with builtin:", name);
  }
  return {};
}

RankBy parse_rank_by(std::string_view keys_with_commas) {
  RankBy rank_by;
  for (const std::string_view word : split(keys_with_commas, ',')) {
    rank_by.push_back(parse_keyword<RankKey>(word, rank_key_names, "rank_by key"));
  }
  if (rank_by.empty()) {
    refuse("rank_by needs at least one of {}", joined(rank_key_names));
  }
  return rank_by;
}

std::string describe(const RankBy& rank_by) {
  std::vector<std::string_view> names;
  for (const RankKey key : rank_by) {
    names.push_back(rank_key_names[static_cast<std::size_t>(key)]);
  }
  return joined(names, ",");
}

}  // namespace snakeladder
