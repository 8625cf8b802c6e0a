#include "runner/tournament/open_tournament.hpp"

#include "runner/base/progress.hpp"
#include "runner/bots/named_bots.hpp"
#include "runner/bots/renames.hpp"
#include "runner/stored/counted.hpp"
#include "runner/stored/events.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/stored/rulings.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// Opening to write migrates a file and sets its journal, which a call that is refused must not do.
void check_without_writing(const Config& config, const fs::path& file, std::string_view command) {
  if (const std::optional<Database> database = read_if_used(file)) {
    require_same_settings(*database, config, command);
  }
}

}  // namespace

void require_ready_bots(int needed, const BotBuilder::Field& field) {
  if (std::ssize(field.ready) < needed) {
    refuse_broken(field.broken, "\nThat leaves fewer bots than seats.");
  }
}

Database open_to_play(const Config& config, const fs::path& file, Database::Journal journal,
                      std::string_view command) {
  check_without_writing(config, file, command);
  Database database = Database::open_to_write(file, journal, mode_for_readers_of(config.file));
  require_same_settings(database, config, command);
  return database;
}

OpenTournament open_tournament(const Config& config, const fs::path& file,
                               const BotBuilder& builder, Database::Journal journal,
                               const OpeningSteps& steps) {
  const Progress progress("opening the tournament");
  std::optional<Database> database;
  const auto open = [&] { database.emplace(open_to_play(config, file, journal, "run")); };
  // This comes before any slow build, so that a second runner or a changed locked key is refused at
  // once.
  if (has_older_format(file)) {
    check_without_writing(config, file, "run");
    const RunnerLock no_other_runner(file);
  } else if (kind_of_file(file) != FileKind::missing_or_empty) {
    open();
  }
  BotBuilder::Field field = steps.prepare();
  if (!database) {
    open();
  }
  OpenTournament opened{std::move(database).value(), std::move(field)};
  opened.database.connection().transaction([&] {
    adopt_settings(opened.database, config);
    save_current_scenarios(opened.database, scenarios_to_play(opened.database, config));
    noting_events(opened.database, [&] {
      Editor(opened.database).save_registry(registry_under(config, opened.database));
      keep_seed_names(opened.field.ready, opened.database.entrants());
      enter_field(opened.database, opened.field, config);
    });
    steps.add_stage(opened.database, opened.field);
    store_counting(opened.database);
  });
  follow_renames(builder.paths());
  for (const Contestant& contestant : opened.field.ready) {
    builder.announce(contestant);
  }
  return opened;
}

}  // namespace snakeladder
