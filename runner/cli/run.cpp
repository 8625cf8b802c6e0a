#include "runner/tournament/run.hpp"

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/bots/venue.hpp"
#include "runner/cli/estimate_options.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/embedded/files.hpp"
#include "runner/match/speed.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/preview.hpp"
#include "runner/tournament/seed.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

Shard parse_shard(const std::string& given) {
  const auto parts = split(given, '/');
  const auto index = parts.size() == 2 ? parse_integer(parts[0]) : std::nullopt;
  const auto count = parts.size() == 2 ? parse_integer(parts[1]) : std::nullopt;
  if (!index || !count || *index < 0 || *index >= *count || *count > 1'000'000) {
    refuse("\"{}\" is not I/N with I from 0 to N - 1, as in 0/4", given);
  }
  return {*index, *count};
}

// A shard takes the seed of the databases that it will be merged with.
void settle_seed_of_shard(Config& config, const fs::path& file, Shard shard) {
  if (config.gives_seed) {
    return;
  }
  std::vector<fs::path> databases{file, config.default_database()};
  for (const fs::path& other : entries_of(config.folder)) {
    const std::string name = other.filename();
    if (name.starts_with(config.file.stem().string() + ".shard-") &&
        name.ends_with(fmt::format("-of-{}.db", shard.count))) {
      databases.push_back(other);
    }
  }
  const fs::path source = settle_seed(config, databases);
  say("note: {} gives no seed, so other machines need this one in their config, or their shards "
      "will not merge. It is in {}{}",
      config.file.string(),
      std::ranges::count(databases, source) != 0 ? "the table settings of " : "",
      fs::proximate(source).string());
}

Config demo_config() {
  Config config =
      parse_config(std::string(embedded_file("configs/demo.toml")), "demo.toml", Need::full_table);
  say("no {} here, so this is the demo; `snakeladder init` starts your own", default_config_name);
  return config;
}

class Run final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_tournament(parameters, "By default tournament.toml, or the demo if there is none",
                       config_, database_);
    declare_run_limits(parameters, limits_);
    parameters.flag("--dry-run", "Print the number of matches to play, and play none", dry_run_);
    estimate_.declare(parameters);
    parameters.flag("--skip-broken", "Play without bots that are missing or do not build",
                    skip_broken_);
    parameters.add("--shard", "I/N", "Play only share I of N, counting from 0",
                   [this](const std::string& given) { shard_ = parse_shard(given); });
    declare_table_output(parameters, format_);
  }

  int run() override {
    estimate_.require_sense();
    if (dry_run_ && estimate_.is_wanted) {
      refuse("give only one of --dry-run and --estimate");
    }
    Config config = config_ || fs::exists(default_config_name)
                        ? load_tournament(config_, Need::tables_of_format)
                        : demo_config();
    fs::path file = config.default_database();
    if (shard_) {
      require_plan_in_advance(config, "--shard");
      file.replace_extension(fmt::format(".shard-{}-of-{}.db", shard_->index, shard_->count));
    }
    file = database_.value_or(file);
    if (dry_run_ || estimate_.is_wanted) {
      limits_.require_machines_in(config);
      take_seed_from(file, config);
      require_countable(config);
      tell_of_samples(config);
      return dry_run_ ? print_count(config, file) : print_estimate(config, file);
    }

    limits_.choose_machines_of(config);
    const Venue venue(config, file, Venue::Guests::bots_of_config);
    // Shards have no contact with each other, so their yardstick is the speed 1.
    if (shard_ && runs_processes(config.bots)) {
      limits_.speed = adapt_to_this_machine(config.match.limits, limits_.workers, 1);
    }
    const BotBuilder builder = venue.builder();
    if (shard_) {
      settle_seed_of_shard(config, file, *shard_);
    } else {
      settle_seed(config, file);
    }
    auto [database, field] =
        open_for_run(config, file, builder, skip_broken_,
                     shard_ ? Database::Journal::rollback : Database::Journal::write_ahead);
    if (shard_) {
      Editor(database).save_settings({{"shards", std::to_string(shard_->count)}});
    }
    const Driver::Setup setup{"run", database, builder.sandbox(), TournamentSettings::of(config),
                              limits_};
    if (config.format->is_contest()) {
      play_contest(setup, field.ready);
    } else {
      play_missing(setup, field.ready, shard_.value_or(Shard()));
    }
    return finish_with_ranking(database, format_);
  }

 private:
  std::vector<Contestant> built_bots(const Config& config, const fs::path& file,
                                     const BotBuilder& builder) const {
    return playable_field(config, builder, build_for_preview(config, builder), {config, file},
                          skip_broken_)
        .ready;
  }

  int print_count(const Config& config, const fs::path& file) const {
    // Only a build can tell which bots are broken.
    const Preview preview(
        config, file,
        skip_broken_
            ? built_bots(config, file, Venue(config, file, Venue::Guests::bots_of_config).builder())
            : unbuilt_bots(config, file));
    const std::int64_t missing = preview.missing_matches(shard_.value_or(Shard()));
    print_text(fmt::format("{}\n", std::min(missing, limits_.matches.value_or(missing))));
    return status_yes;
  }

  int print_estimate(const Config& config, const fs::path& file) const {
    const BotBuilder builder = Venue(config, file, Venue::Guests::bots_of_config).builder();
    const Preview preview(config, file, built_bots(config, file, builder));
    return estimate_.print(forecast_run({preview, builder.sandbox(), limits_, estimate_.cores},
                                        shard_.value_or(Shard())),
                           format_);
  }

  std::optional<std::string> config_;
  std::optional<std::string> database_;
  RunLimits limits_;
  bool dry_run_ = false;
  EstimateOptions estimate_;
  bool skip_broken_ = false;
  std::optional<Shard> shard_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> run_command() { return std::make_unique<Run>(); }

}  // namespace snakeladder
